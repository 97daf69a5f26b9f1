package plan_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/probe/internal/plan"
	"github.com/controlprobe/controlprobe/redact"
)

type fillChange = func(*plan.Fill)

// fillOf is a usable field that holds a text of 10 letters, after some changes.
func fillOf(changes ...fillChange) plan.Fill {
	f := plan.Fill{Status: redact.StatusFound, Element: element(1), TargetNext: redact.NextNone, Length: 10, Letters: 10,
		Field: &seen.Field{Relation: redact.MatchEqual, Same: true, MaxLength: -1}}
	for _, change := range changes {
		change(&f)
	}
	return f
}

func holding(relation redact.Match) fillChange {
	return func(f *plan.Fill) {
		f.Field.Relation, f.Field.Same = relation, relation == redact.MatchEqual || relation == redact.MatchReformatted
	}
}

func password(relation redact.Match) fillChange {
	return func(f *plan.Fill) {
		holding(relation)(f)
		f.Status, f.Field.Sensitive, f.Field.IsPassword = redact.StatusSensitive, true, true
	}
}

func fillIn(e plan.Element, next redact.Next) fillChange {
	return func(f *plan.Fill) { f.Element, f.TargetNext = e, next }
}

func noField(status redact.Status, next redact.Next) fillChange {
	return func(f *plan.Fill) { *f = plan.Fill{Status: status, TargetNext: next} }
}

func invalid(flag redact.Validity) fillChange {
	return func(f *plan.Fill) { f.Field.Validity = append(f.Field.Validity, flag) }
}

func maxLength(n int) fillChange { return func(f *plan.Fill) { f.Field.MaxLength = n } }

func lengthDiffers(differs bool) fillChange {
	return func(f *plan.Fill) { f.Field.LengthDiffers = &differs }
}

func choicePending(f *plan.Fill)  { f.Field.ChoicePending = true }
func notCommitted(f *plan.Fill)   { f.Field.CommitsOnLeave, f.Field.WaitsForLeave = true, true }
func submitDisabled(f *plan.Fill) { f.Field.SubmitDisabled = true }
func severalMatches(f *plan.Fill) { f.Ambiguous, f.TargetNext = true, redact.NextChoose }
func dateInput(f *plan.Fill)      { f.Field.IsDate = true }

func TestJudge(t *testing.T) {
	empty, transparent := holding(redact.MatchEmpty), element(1, redact.KindTransparent)
	cardNumber := func(f *plan.Fill) { f.Field.IsPassword, f.Length, f.Letters = false, 19, 16 }
	for name, c := range map[string]struct {
		fill plan.Fill
		want string // the verdict, the signs and next
	}{
		"equal":                     {fillOf(), "landed [] none"},
		"in its own format":         {fillOf(holding(redact.MatchReformatted)), "landed [] none"},
		"out of view":               {fillOf(fillIn(with(element(1), func(e *plan.Element) { e.InViewport = false }), redact.NextScroll)), "landed [] none"},
		"read-only after the fill":  {fillOf(fillIn(element(1, redact.KindReadonly), redact.NextClick)), "landed [] none"},
		"focused, hearing input":    {fillOf(func(f *plan.Fill) { f.Field.CommitsOnLeave = true }), "landed [] none"},
		"a select under its facade": {fillOf(fillIn(with(transparent, func(e *plan.Element) { e.IsSelect = true }), redact.NextNone)), "landed [] none"},

		"invalid":                {fillOf(invalid(redact.ValidityPatternMismatch)), "doubtful [invalid] change_text"},
		"aria-invalid":           {fillOf(invalid(redact.ValidityAriaInvalid)), "doubtful [invalid] change_text"},
		"suggestions are open":   {fillOf(choicePending), "doubtful [choice_pending] pick"},
		"under its suggestions":  {fillOf(choicePending, fillIn(under(redact.CoverMenu, 1, redact.KindCovered), redact.NextDismiss)), "doubtful [choice_pending] pick"},
		"not committed":          {fillOf(notCommitted), "doubtful [not_committed] leave"},
		"its button is disabled": {fillOf(submitDisabled), "doubtful [submit_disabled] use_keys"},
		"and it awaits a change": {fillOf(submitDisabled, notCommitted), "doubtful [not_committed submit_disabled] leave"},
		"several matches":        {fillOf(severalMatches), "doubtful [several_matches] choose"},
		"in a closed section":    {fillOf(fillIn(hidden(1), redact.NextOpen)), "doubtful [unusable_field] open"},
		"behind a modal":         {fillOf(fillIn(under(redact.CoverDialog, 1, redact.KindBehindModal), redact.NextDismiss)), "doubtful [unusable_field] dismiss"},
		"a password, doubted":    {fillOf(password(redact.MatchFilled), submitDisabled), "doubtful [submit_disabled] use_keys"},

		"invalid until a pick":         {fillOf(invalid(redact.ValidityAriaInvalid), choicePending), "doubtful [invalid choice_pending] pick"},
		"marked invalid until left":    {fillOf(invalid(redact.ValidityAriaInvalid), notCommitted), "doubtful [invalid not_committed] leave"},
		"leaving cures no bad address": {fillOf(invalid(redact.ValidityTypeMismatch), notCommitted), "doubtful [invalid not_committed] change_text"},
		"which field comes first":      {fillOf(invalid(redact.ValidityTooShort), severalMatches), "doubtful [invalid several_matches] choose"},

		"a filled password":           {fillOf(password(redact.MatchFilled)), "unverified [] none"},
		"a password of that length":   {fillOf(password(redact.MatchFilled), lengthDiffers(false)), "unverified [] none"},
		"a card without its spaces":   {fillOf(password(redact.MatchFilled), cardNumber, maxLength(16)), "unverified [] none"},
		"a code editor":               {fillOf(holding(redact.MatchUnreadable)), "unverified [] none"},
		"perhaps in a frame not read": {fillOf(noField(redact.StatusUndetermined, redact.NextWait)), "unverified [] wait"},

		"empty":                        {fillOf(empty), "failed [] refill"},
		"altered":                      {fillOf(holding(redact.MatchAltered)), "failed [] refill"},
		"cut short, with room":         {fillOf(holding(redact.MatchCutShort), maxLength(10)), "failed [] refill"},
		"too long for the field":       {fillOf(holding(redact.MatchCutShort), maxLength(9)), "failed [] change_text"},
		"an empty date":                {fillOf(empty, dateInput), "failed [] use_keys"},
		"the target's next is first":   {fillOf(empty, dateInput, fillIn(element(1, redact.KindDisabled), redact.NextEarlierStep)), "failed [] earlier_step"},
		"no text is in a hidden field": {fillOf(empty, fillIn(hidden(1), redact.NextOpen)), "failed [] open"},
		"an empty password":            {fillOf(password(redact.MatchEmpty)), "failed [] refill"},
		"a password of another length": {fillOf(password(redact.MatchFilled), lengthDiffers(true)), "failed [] refill"},
		"a password that cannot fit":   {fillOf(password(redact.MatchFilled), maxLength(8)), "failed [] change_text"},
		"a password left uncleared":    {fillOf(password(redact.MatchFilled), func(f *plan.Fill) { f.Length, f.Letters = 0, 0 }), "failed [] refill"},
		"it landed in another field":   {fillOf(holding(redact.MatchUnreadable), func(f *plan.Fill) { f.LandedElsewhere = true }), "failed [] refill"},
		"not found":                    {fillOf(noField(redact.StatusNotFound, redact.NextLook)), "failed [] look"},
		"detached":                     {fillOf(noField(redact.StatusDetached, redact.NextLook)), "failed [] look"},
	} {
		j := plan.Judge(c.fill)
		expect(t, name, fmt.Sprint(j.Verdict, " ", j.Signs, " ", j.Next), c.want)
	}
}

func TestTheVerdictFollowsFromTheTextAndTheSigns(t *testing.T) {
	doubts := []fillChange{invalid(redact.ValidityTooShort), choicePending, notCommitted, submitDisabled, severalMatches, fillIn(hidden(1), redact.NextOpen)}
	forSeeds(t, func(r *rand.Rand) {
		relation, signs := anyOf(r, redact.Match("").Words()), someOf(r, 6, doubts)
		text := holding(relation)
		if relation == redact.MatchFilled {
			text = password(relation)
		}
		f := fillOf(append(signs, text)...)
		j := plan.Judge(f)

		want := redact.VerdictFailed
		switch mayHold := relation == redact.MatchFilled || relation == redact.MatchUnreadable; {
		case (f.Field.Same || mayHold) && len(signs) > 0:
			want = redact.VerdictDoubtful
		case f.Field.Same:
			want = redact.VerdictLanded
		case mayHold:
			want = redact.VerdictUnverified
		}
		expect(t, "verdict", j.Verdict, want)
		expect(t, "nothing is left to do", j.Next == redact.NextNone, want == redact.VerdictLanded || want == redact.VerdictUnverified)
		if want != redact.VerdictFailed {
			expect(t, "signs", len(j.Signs), len(signs))
		}
	})
}
