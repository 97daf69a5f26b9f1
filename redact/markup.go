package redact

import "strings"

// Words that stand for something that the page chose.
type (
	// Tag is an HTML element name, "custom" for a custom element, or "other".
	Tag = Word[tags]
	// Role is an accessibility role, "none" for an ignored node, or "other".
	Role = Word[roles]
	// InputType is the type of an input element, or "other".
	InputType = Word[inputTypes]
	// Display is a computed CSS display value, or "other".
	Display = Word[displays]
	// Visibility is a computed CSS visibility value, or "other".
	Visibility = Word[visibilities]
)

// TagOf reduces an element's local name to a [Tag].
func TagOf(name string) Tag {
	if strings.Contains(name, "-") {
		return "custom"
	}
	return reduce[tags](name, "other")
}

// RoleOf reduces an accessibility role to a [Role].
func RoleOf(role string) Role { return reduce[roles](role, "other") }

// InputTypeOf reduces an input's type to an [InputType].
func InputTypeOf(name string) InputType { return reduce[inputTypes](name, "other") }

// DisplayOf reduces a computed display value to a [Display].
func DisplayOf(value string) Display { return reduce[displays](value, "other") }

// VisibilityOf reduces a computed visibility value to a [Visibility].
func VisibilityOf(value string) Visibility { return reduce[visibilities](value, "other") }

type (
	tags         struct{}
	roles        struct{}
	inputTypes   struct{}
	displays     struct{}
	visibilities struct{}
)

func (tags) words() []string         { return tagWords }
func (roles) words() []string        { return roleWords }
func (inputTypes) words() []string   { return inputTypeWords }
func (displays) words() []string     { return displayWords }
func (visibilities) words() []string { return visibilityWords }

var (
	tagWords = strings.Fields(`a article aside b blockquote body button canvas caption code dd details
		dialog div dl dt em embed fieldset figure footer form h1 h2 h3 h4 h5 h6 header html i iframe img
		input label legend li main menu nav object ol option output p pre search section select slot
		small span strong summary svg table tbody td textarea tfoot th thead tr ul custom other`)
	roleWords = strings.Fields(`textbox searchbox combobox spinbutton listbox button checkbox radio
		slider switch link group form dialog application document paragraph generic none other`)
	inputTypeWords = strings.Fields(`text search email url tel password number date time datetime-local
		month week checkbox radio range color file hidden button submit reset image other`)
	displayWords = strings.Fields(`none contents block inline inline-block flow-root flex inline-flex
		grid inline-grid list-item table inline-table table-caption table-cell table-row
		table-row-group table-header-group table-footer-group other`)
	visibilityWords = strings.Fields(`visible hidden collapse other`)
)
