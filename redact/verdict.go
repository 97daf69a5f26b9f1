package redact

// Verdict says whether the app took the text of a fill.
type Verdict string

// The verdicts on a fill.
const (
	VerdictLanded     Verdict = "landed"     // it holds the text or the same value, with no Sign
	VerdictDoubtful   Verdict = "doubtful"   // it holds the text, or may, and there is a Sign
	VerdictUnverified Verdict = "unverified" // the text cannot be compared, and there is no Sign
	VerdictFailed     Verdict = "failed"     // it does not hold the text
)

// Sign is something observed which suggests that the app has not taken a
// field's text.
type Sign string

// The signs, in the order that fill checks list them.
const (
	SignInvalid        Sign = "invalid"         // it has a Validity flag
	SignChoicePending  Sign = "choice_pending"  // its list of suggestions is open
	SignNotCommitted   Sign = "not_committed"   // it has the focus, and listens for change or blur but not input
	SignSubmitDisabled Sign = "submit_disabled" // its button is disabled, with no other field empty or invalid
	SignSeveralMatches Sign = "several_matches" // another usable field matches too
	SignUnusableField  Sign = "unusable_field"  // no person can see or reach the field
)

// Validity says why a field is invalid: a flag of the browser's ValidityState,
// or aria-invalid.
type Validity string

// The validity flags.
const (
	ValidityValueMissing    Validity = "value_missing"    // required, and empty
	ValidityTypeMismatch    Validity = "type_mismatch"    // not the email address or URL that its type asks for
	ValidityPatternMismatch Validity = "pattern_mismatch" // does not match its pattern
	ValidityTooLong         Validity = "too_long"         // longer than maxlength
	ValidityTooShort        Validity = "too_short"        // shorter than minlength
	ValidityRangeUnderflow  Validity = "range_underflow"  // below min
	ValidityRangeOverflow   Validity = "range_overflow"   // above max
	ValidityStepMismatch    Validity = "step_mismatch"    // between two steps
	ValidityBadInput        Validity = "bad_input"        // the browser cannot parse it
	ValidityCustomError     Validity = "custom_error"     // the page called setCustomValidity
	ValidityAriaInvalid     Validity = "aria_invalid"     // the page set aria-invalid
)
