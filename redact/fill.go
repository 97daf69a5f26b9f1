package redact

// Match is how a field's text stands to the text that was wanted.
type Match string

// The matches. Line endings and Unicode composition never count as a difference.
const (
	MatchEqual             Match = "equal"
	MatchEmpty             Match = "empty"
	MatchFilled            Match = "filled" // a sensitive field that is not empty; it is never compared
	MatchWhitespaceDiffers Match = "whitespace_differs"
	MatchCaseDiffers       Match = "case_differs"
	MatchCutShort          Match = "cut_short"   // a prefix of the wanted text
	MatchReformatted       Match = "reformatted" // only the presentation changed, as by a mask
	MatchAltered           Match = "altered"     // the same letters and digits, with a sign, a symbol or the value changed
	MatchAtEnd             Match = "at_end"      // the wanted text, after other text
	MatchAtStart           Match = "at_start"    // the wanted text, before other text
	MatchContained         Match = "contained"   // the wanted text, among other text
	MatchDifferent         Match = "different"
	MatchUnreadable        Match = "unreadable" // the page does not hold the field's whole text
)

// Focus says which field has the keyboard focus.
type Focus string

// The places of the focus.
const (
	FocusTarget         Focus = "target"
	FocusOtherField     Focus = "other_field"
	FocusSensitiveField Focus = "sensitive_field" // a sensitive field other than the target
	FocusNone           Focus = "none"            // no field
	FocusUndetermined   Focus = "undetermined"    // in a frame that could not be read
)

// Caret says where the caret is in a field's text.
type Caret string

// The places of the caret.
const (
	CaretStart  Caret = "start"
	CaretMiddle Caret = "middle"
	CaretEnd    Caret = "end"
	CaretNone   Caret = "none" // no focus, a selection, or a type that hides its caret
)
