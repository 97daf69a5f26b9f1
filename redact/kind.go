package redact

// Kind names something observed about a field. It is not a proven cause.
// Each kind has a class and advice.
type Kind string

// The kinds of finding, in the order that reports list them.
const (
	KindDisabled             Kind = "disabled"
	KindReadonly             Kind = "readonly"
	KindNotEditable          Kind = "not_editable"
	KindNotRendered          Kind = "not_rendered"
	KindInvisible            Kind = "invisible"
	KindInert                Kind = "inert"
	KindBehindModal          Kind = "behind_modal"
	KindCovered              Kind = "covered"
	KindNoPointerEvents      Kind = "no_pointer_events"
	KindZeroSize             Kind = "zero_size"
	KindOffscreen            Kind = "offscreen"
	KindFacingAway           Kind = "facing_away" // on the hidden back of an element turned in 3D
	KindFormatConstrained    Kind = "format_constrained"
	KindCustomEditor         Kind = "custom_editor"
	KindAriaDisabled         Kind = "aria_disabled"
	KindAriaHidden           Kind = "aria_hidden"
	KindTransparent          Kind = "transparent"
	KindMoving               Kind = "moving"
	KindPartlyCovered        Kind = "partly_covered"         // its centre is covered, and another part is not
	KindCoveredUntilScrolled Kind = "covered_until_scrolled" // scrolling brings it out from under a cover
)

// Class says what a kind of finding gets in the way of.
type Class string

// The classes of finding. The first two block a fill.
const (
	ClassStopsTyping Class = "stops_typing"
	ClassStopsClick  Class = "stops_click"
	ClassAdvisory    Class = "advisory"
)

// Source says where a finding comes from.
type Source string

// The sources of a finding.
const (
	SourceSelf     Source = "self"
	SourceAncestor Source = "ancestor" // an element above the field, in its own document
	SourceFrame    Source = "frame"    // a document above the field's own
)

// Class returns the class of k, or "" when k is not a kind.
func (k Kind) Class() Class { return kindTable[k].class }

// Blocks reports whether k stops typing or stops a click.
func (k Kind) Blocks() bool { return k.Class() == ClassStopsTyping || k.Class() == ClassStopsClick }

// Advice returns one fixed sentence on what to check next.
func (k Kind) Advice() string { return kindTable[k].advice }

var kindTable = map[Kind]struct {
	class  Class
	advice string
}{
	KindDisabled:             {ClassStopsTyping, "Check for an earlier step or choice that enables it."},
	KindReadonly:             {ClassStopsTyping, "Check whether a click unlocks it or opens a picker."},
	KindNotEditable:          {ClassStopsTyping, "It takes no text; to type, look for another element or a step that unlocks it."},
	KindNotRendered:          {ClassStopsTyping, "Look for a closed section, tab or dialog, or a visible twin."},
	KindInvisible:            {ClassStopsTyping, "Look for the step that reveals it, or a visible twin."},
	KindInert:                {ClassStopsTyping, "Look for an open panel or pending step that holds the page."},
	KindBehindModal:          {ClassStopsTyping, "Check the open dialog first; keys may land in it."},
	KindCovered:              {ClassStopsClick, "Look for a banner, backdrop or loading veil over it."},
	KindNoPointerEvents:      {ClassStopsClick, "Look for an open menu or dialog, or a busy state."},
	KindZeroSize:             {ClassStopsClick, "Look for the visible widget that stands in for it."},
	KindOffscreen:            {ClassStopsClick, "Look for a widget that stands in for it, or for what brings it into view."},
	KindFacingAway:           {ClassStopsClick, "Look for the control that turns its side to the front."},
	KindFormatConstrained:    {ClassAdvisory, "It takes only a set format or length; enter a date or time with key presses."},
	KindCustomEditor:         {ClassAdvisory, "Click the editor and insert the text; setting a value may not reach it."},
	KindAriaDisabled:         {ClassAdvisory, "Check whether the page means it to be used yet."},
	KindAriaHidden:           {ClassAdvisory, "Look for an open dialog; role look-ups will miss it."},
	KindTransparent:          {ClassAdvisory, "Check whether it is fading in or backs a styled widget."},
	KindMoving:               {ClassAdvisory, "Check whether the animation ends before clicking."},
	KindPartlyCovered:        {ClassAdvisory, "Click a part that is not covered; a click at its centre misses it."},
	KindCoveredUntilScrolled: {ClassAdvisory, "Scroll it out from under the cover before clicking."},
}
