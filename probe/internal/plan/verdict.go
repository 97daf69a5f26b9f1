package plan

import (
	"slices"

	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/redact"
)

// Fill is all that bears on the verdict of a fill.
type Fill struct {
	Status redact.Status
	// Field is nil if no one field was compared. Element is then not set.
	Field   *seen.Field
	Element Element
	// Ambiguous is true if another usable field matches too.
	Ambiguous       bool
	LandedElsewhere bool
	// TargetNext is the next step for the target itself.
	TargetNext redact.Next
	// Length and Letters measure the wanted text, as page.Secret does.
	Length, Letters int
}

// LandedElsewhere reports whether the text went to another field, which has the focus. own
// may be nil. A part of a longer text can fit a secret by chance, so that does not count
// against a target that is filled.
func LandedElsewhere(own *seen.Field, focus seen.Fill) bool {
	return focus.HoldsText || focus.EndsInSecret && (own == nil || own.Relation == redact.MatchEmpty)
}

// Judgement is the verdict of a fill, and what to do about it.
type Judgement struct {
	Verdict redact.Verdict
	Signs   []redact.Sign
	Next    redact.Next
}

// Judge gives the verdict. It says landed only if nothing observed speaks against that.
func Judge(f Fill) Judgement {
	j := Judgement{Signs: f.signs()}
	switch {
	case f.hasFailed():
		j.Verdict, j.Next = redact.VerdictFailed, f.afterFailure()
		// The others say only that the field lacks the text.
		j.Signs = slices.DeleteFunc(j.Signs, func(s redact.Sign) bool {
			return s == redact.SignNotCommitted || s == redact.SignSubmitDisabled || s == redact.SignUnusableField
		})
	case len(j.Signs) > 0:
		j.Verdict, j.Next = redact.VerdictDoubtful, f.afterSigns(j.Signs)
	case f.Field == nil:
		j.Verdict, j.Next = redact.VerdictUnverified, f.targetNextOr(redact.NextLook)
	case f.Field.Same:
		j.Verdict, j.Next = redact.VerdictLanded, redact.NextNone
	default:
		j.Verdict, j.Next = redact.VerdictUnverified, redact.NextNone
	}
	return j
}

func (f Fill) hasFailed() bool {
	field := f.Field
	switch {
	case field == nil:
		return f.Status == redact.StatusNotFound || f.Status == redact.StatusDetached
	case field.Same:
		return false
	case field.Relation == redact.MatchUnreadable:
		return f.LandedElsewhere || slices.Contains(field.Validity, redact.ValidityBadInput) || f.Element.Has(redact.KindDisabled, redact.KindReadonly) && !field.Beside
	case field.Relation == redact.MatchFilled:
		return f.Length == 0 || f.isTooLong() || field.LengthDiffers != nil && *field.LengthDiffers
	}
	return !field.Sensitive || f.Length > 0 // an emptied secret is as it was wanted
}

// isTooLong reports whether the field cannot hold the text. A mask may drop the
// separators from a card number or a code.
func (f Fill) isTooLong() bool {
	length := f.Length
	if f.Field.Sensitive && !f.Field.IsPassword {
		length = f.Letters
	}
	return f.Field.MaxLength >= 0 && length > f.Field.MaxLength
}

func (f Fill) signs() []redact.Sign {
	var field seen.Field
	if f.Field != nil {
		field = *f.Field
	}
	holds := map[redact.Sign]bool{
		redact.SignInvalid:        len(field.Validity) > 0,
		redact.SignChoicePending:  field.ChoicePending,
		redact.SignNotCommitted:   field.WaitsForLeave,
		redact.SignSubmitDisabled: field.SubmitDisabled,
		redact.SignSeveralMatches: f.Ambiguous,
		redact.SignUnusableField:  f.Field != nil && !field.Beside && f.isUnusable(),
	}
	return slices.DeleteFunc(redact.Sign("").Words(), func(s redact.Sign) bool { return !holds[s] })
}

// isUnusable reports whether no person could see or reach the field.
func (f Fill) isUnusable() bool {
	e := f.Element.ForClick()
	// A menu over a field is most often its own. A styled select lies over a transparent one.
	return e.Standing() != Usable && (e.Standing() != Covered || e.Cover.Kind != redact.CoverMenu) || e.Has(redact.KindTransparent) && !e.IsSelect
}

// afterSigns picks the sign that must be dealt with first. A field that waits for a pick,
// or for the focus to leave, is often invalid until then.
func (f Fill) afterSigns(signs []redact.Sign) redact.Next {
	has := func(s redact.Sign) bool { return slices.Contains(signs, s) }
	isOnlyMarked := f.Field != nil && !slices.ContainsFunc(f.Field.Validity, func(v redact.Validity) bool {
		return v != redact.ValidityAriaInvalid && v != redact.ValidityCustomError
	})
	switch {
	case has(redact.SignSeveralMatches):
		return redact.NextChoose
	case has(redact.SignUnusableField):
		return f.targetNextOr(redact.NextLook)
	case has(redact.SignChoicePending):
		return redact.NextPick
	case has(redact.SignNotCommitted) && isOnlyMarked:
		return redact.NextLeave
	case has(redact.SignInvalid):
		return redact.NextChangeText
	}
	return redact.NextUseKeys
}

func (f Fill) afterFailure() redact.Next {
	switch {
	case f.Field == nil:
		return f.targetNextOr(redact.NextLook)
	case f.Field.IsDate:
		return f.targetNextOr(redact.NextUseKeys)
	case f.isTooLong():
		return f.targetNextOr(redact.NextChangeText)
	}
	return f.targetNextOr(redact.NextRefill)
}

func (f Fill) targetNextOr(otherwise redact.Next) redact.Next {
	if f.TargetNext == redact.NextNone {
		return otherwise
	}
	return f.TargetNext
}
