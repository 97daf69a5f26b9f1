package redact

import (
	"fmt"
	"slices"
)

// Kind names something observed about a field. It is not a proven cause.
// It is a [Word] with a class and advice.
type Kind Word[kinds]

// The kinds of finding.
const (
	KindDisabled          Kind = "disabled"
	KindReadonly          Kind = "readonly"
	KindNotEditable       Kind = "not_editable"
	KindNotRendered       Kind = "not_rendered"
	KindInvisible         Kind = "invisible"
	KindInert             Kind = "inert"
	KindBehindModal       Kind = "behind_modal"
	KindCovered           Kind = "covered"
	KindNoPointerEvents   Kind = "no_pointer_events"
	KindZeroSize          Kind = "zero_size"
	KindOffscreen         Kind = "offscreen"
	KindFormatConstrained Kind = "format_constrained"
	KindCustomEditor      Kind = "custom_editor"
	KindAriaDisabled      Kind = "aria_disabled"
	KindAriaHidden        Kind = "aria_hidden"
	KindTransparent       Kind = "transparent"
	KindMoving            Kind = "moving"
)

// Class says what a kind of finding gets in the way of.
type Class = Word[classes]

// The classes of finding. The first two block a fill.
const (
	ClassStopsTyping Class = "stops_typing"
	ClassStopsClick  Class = "stops_click"
	ClassAdvisory    Class = "advisory"
)

// Source says where a finding comes from.
type Source = Word[sources]

// The sources of a finding.
const (
	SourceSelf     Source = "self"
	SourceAncestor Source = "ancestor" // an element above the field, in its own document
	SourceFrame    Source = "frame"    // a document above the field's own
)

// Class returns the class of k, or "" when k is not a kind.
func (k Kind) Class() Class { return k.entry().class }

// Blocks reports whether k stops typing or stops a click.
func (k Kind) Blocks() bool { return k.Class() == ClassStopsTyping || k.Class() == ClassStopsClick }

// Advice returns one fixed sentence on what to check next.
func (k Kind) Advice() string { return k.entry().advice }

// Words returns every kind, in the order that reports list them.
func (Kind) Words() []Kind {
	all := make([]Kind, len(kindTable))
	for i, e := range kindTable {
		all[i] = e.kind
	}
	return all
}

// Valid is [Word.Valid].
func (k Kind) Valid() bool { return Word[kinds](k).Valid() }

// String is [Word.String].
func (k Kind) String() string { return Word[kinds](k).String() }

// Format is [Word.Format].
func (k Kind) Format(f fmt.State, verb rune) { Word[kinds](k).Format(f, verb) }

// MarshalText is [Word.MarshalText].
func (k Kind) MarshalText() ([]byte, error) { return Word[kinds](k).MarshalText() }

// UnmarshalText is [Word.UnmarshalText].
func (k *Kind) UnmarshalText(text []byte) error { return (*Word[kinds])(k).UnmarshalText(text) }

type kindEntry struct {
	kind   Kind
	class  Class
	advice string
}

func (k Kind) entry() kindEntry {
	if i := slices.IndexFunc(kindTable, func(e kindEntry) bool { return e.kind == k }); i >= 0 {
		return kindTable[i]
	}
	return kindEntry{}
}

// kindTable is in the order that reports list findings.
var kindTable = []kindEntry{
	{KindDisabled, ClassStopsTyping, "Check for an earlier step or choice that enables it."},
	{KindReadonly, ClassStopsTyping, "Check whether a click unlocks it or opens a picker."},
	{KindNotEditable, ClassStopsTyping, "Look for an editable field inside it or a control that unlocks it."},
	{KindNotRendered, ClassStopsTyping, "Look for a closed section, tab or dialog, or a visible twin."},
	{KindInvisible, ClassStopsTyping, "Look for the step that reveals it, or a visible twin."},
	{KindInert, ClassStopsTyping, "Look for an open panel or pending step that holds the page."},
	{KindBehindModal, ClassStopsTyping, "Check the open dialog first; keys may land in it."},
	{KindCovered, ClassStopsClick, "Look for a banner, backdrop or loading veil over it."},
	{KindNoPointerEvents, ClassStopsClick, "Look for an open menu or dialog, or a busy state."},
	{KindZeroSize, ClassStopsClick, "Look for the visible widget that stands in for it."},
	{KindOffscreen, ClassStopsClick, "Look for a closed drawer, collapsed panel or scroll lock."},
	{KindFormatConstrained, ClassAdvisory, "Check that the text fits its format or length."},
	{KindCustomEditor, ClassAdvisory, "Use key presses; it has no value to set."},
	{KindAriaDisabled, ClassAdvisory, "Check whether the page means it to be used yet."},
	{KindAriaHidden, ClassAdvisory, "Look for an open dialog; role look-ups will miss it."},
	{KindTransparent, ClassAdvisory, "Check whether it is fading in or backs a styled widget."},
	{KindMoving, ClassAdvisory, "Check whether the animation ends before clicking."},
}

type (
	kinds   struct{}
	classes struct{}
	sources struct{}
)

var kindWords = spell(Kind("").Words()...)

func (kinds) words() []string   { return kindWords }
func (classes) words() []string { return spell(ClassStopsTyping, ClassStopsClick, ClassAdvisory) }
func (sources) words() []string { return spell(SourceSelf, SourceAncestor, SourceFrame) }
