package redact

import "strings"

// Tag is an HTML element name, "custom" for a custom element, or "other":
//
//	a article aside b blockquote body button canvas caption code dd details
//	dialog div dl dt em embed fieldset figure footer form h1 h2 h3 h4 h5 h6
//	header html i iframe img input label legend li main menu nav object ol
//	option output p pre search section select slot small span strong summary
//	svg table tbody td textarea tfoot th thead tr ul custom other
type Tag string

// TagCustom stands for every custom element.
const TagCustom Tag = "custom"

// TagOf reduces an element's local name to a [Tag].
func TagOf(name string) Tag {
	if strings.Contains(name, "-") {
		return TagCustom
	}
	return reduce[Tag](name)
}

// Role is an accessibility role, "none" for an ignored node, or "other":
//
//	textbox searchbox combobox spinbutton listbox button checkbox radio slider
//	switch link group form dialog application document paragraph generic none
//	other
type Role string

// The roles of a field that takes text, and of an ignored node.
const (
	RoleTextbox    Role = "textbox"
	RoleSearchbox  Role = "searchbox"
	RoleCombobox   Role = "combobox"
	RoleSpinbutton Role = "spinbutton"
	RoleNone       Role = "none"
)

// RoleOf reduces an accessibility role to a [Role].
func RoleOf(role string) Role { return reduce[Role](role) }

// InputType is the type of an input element, or "other":
//
//	text search email url tel password number date time datetime-local month
//	week checkbox radio range color file hidden button submit reset image other
type InputType string

// InputTypeOf reduces an input's type to an [InputType].
func InputTypeOf(name string) InputType { return reduce[InputType](name) }

// Display is a computed CSS display value, or "other":
//
//	none contents block inline inline-block flow-root flex inline-flex grid
//	inline-grid list-item table inline-table table-caption table-cell table-row
//	table-row-group table-header-group table-footer-group other
type Display string

// DisplayOf reduces a computed display value to a [Display].
func DisplayOf(value string) Display { return reduce[Display](value) }

// Visibility is a computed CSS visibility value, or "other":
//
//	visible hidden collapse other
type Visibility string

// VisibilityOf reduces a computed visibility value to a [Visibility].
func VisibilityOf(value string) Visibility { return reduce[Visibility](value) }
