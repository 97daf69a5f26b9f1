package seen

import "github.com/controlprobe/controlprobe/redact"

// Fill is the result of compareFill in js/text/compare.js.
type Fill struct {
	Focus redact.Focus
	// HoldsText is true if another field has the focus, and holds the text. EndsInSecret is
	// true if what is before that field's caret ends in something that fits a page.Secret.
	HoldsText, EndsInSecret bool
	// Field is nil if the document does not hold the field.
	Field *Field
}

// Field is how a field stands after a fill.
type Field struct {
	Relation redact.Match
	// Same is true if it holds the text, or the same value in its own format.
	Same      bool
	Sensitive bool
	// Beside is true if it is empty, and shows a choice beside it.
	Beside bool
	// LengthDiffers is set only if a sensitive field's length was judged.
	LengthDiffers *bool
	Structure     *struct {
		ParagraphsWanted, ParagraphsFound int
		Caret                             redact.Caret
	}

	Validity                      []redact.Validity
	ChoicePending, SubmitDisabled bool
	MaxLength                     int // or -1
	IsPassword, IsDate            bool
	// CommitsOnLeave is true if it has the focus, and its change event waits for
	// the focus to go.
	CommitsOnLeave bool
	// WaitsForLeave is true if, besides, that is all that the page listens for.
	WaitsForLeave bool `json:"-"`
}
