package plan_test

import (
	"math/rand/v2"
	"testing"

	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/probe/internal/plan"
	"github.com/controlprobe/controlprobe/redact"
)

// matching is the lineup of a target whose matches are all fields.
func matching(fields ...plan.Element) plan.Lineup {
	return plan.Lineup{First: fields[0], Candidates: fields}
}

// wrapping is the lineup of a wrapper or a label, which has the reference 1.
func wrapping(fields ...plan.Element) plan.Lineup {
	return plan.Lineup{First: element(1, redact.KindNotEditable), Candidates: fields}
}

func hidden(ref seen.Ref) plan.Element { return element(ref, redact.KindNotRendered) }

func unseen(l *plan.Lineup) { l.Unseen = true }

func TestWhichFieldATargetStandsFor(t *testing.T) {
	type answer struct {
		field, subject, filled seen.Ref
		hasUsable, isAmbiguous bool
	}
	for name, c := range map[string]struct {
		lineup plan.Lineup
		want   answer
	}{
		"itself":                       {matching(element(1)), answer{1, 1, 1, true, false}},
		"itself, though hidden":        {matching(hidden(1)), answer{1, 1, 1, false, false}},
		"the one usable match":         {matching(hidden(1), element(2), element(3, redact.KindDisabled)), answer{2, 2, 2, true, false}},
		"its twin in a modal":          {matching(under(redact.CoverDialog, 1, redact.KindBehindModal), element(2)), answer{2, 2, 2, true, false}},
		"two usable matches":           {matching(element(1), element(2)), answer{0, 1, 1, true, true}},
		"usable matches were left out": {with(matching(element(1)), func(l *plan.Lineup) { l.More = true }), answer{0, 1, 1, true, true}},
		"the field in a wrapper":       {wrapping(element(2)), answer{2, 2, 2, true, false}},
		"a wrapper's disabled field":   {wrapping(element(2, redact.KindDisabled)), answer{2, 2, 2, false, false}},
		"a wrapper of none":            {wrapping(), answer{0, 1, 0, false, false}},
		"a wrapper of two":             {wrapping(element(2), element(3)), answer{0, 1, 0, true, true}},
		"a wrapper of two hidden ones": {wrapping(hidden(2), hidden(3)), answer{0, 1, 0, false, false}},
		"a better one may be unseen":   {with(wrapping(hidden(2)), unseen), answer{0, 1, 0, false, false}},
	} {
		l := c.lineup
		field, ok := l.Field()
		expect(t, name, answer{field.Ref, l.Subject().Ref, l.Filled().Ref, l.HasUsable(), l.IsAmbiguous()}, c.want)
		expect(t, name+": ok", ok, c.want.field != 0)
	}
}

func TestNext(t *testing.T) {
	field := func(kinds ...redact.Kind) plan.Lineup { return matching(element(1, kinds...)) }
	changed := func(change func(*plan.Element), kinds ...redact.Kind) plan.Lineup {
		return matching(with(element(1, kinds...), change))
	}
	covered := func(cover redact.CoverKind, ref seen.Ref, kinds ...redact.Kind) plan.Element {
		return under(cover, ref, append(kinds, redact.KindCovered)...)
	}
	outOfView := func(e *plan.Element) { e.InViewport, e.Point = false, nil }
	noPoint := func(e *plan.Element) { e.Point = nil }
	button, coveredButton := element(8, redact.KindNotEditable), covered(redact.CoverBar, 8, redact.KindNotEditable)
	disabledButton := element(8, redact.KindDisabled, redact.KindNotEditable)
	for name, c := range map[string]struct {
		lineup  plan.Lineup
		opener  *plan.Element
		loading bool
		want    redact.Next
	}{
		"ready":                   {lineup: field(), want: redact.NextNone},
		"ready in a loading page": {lineup: field(), loading: true, want: redact.NextNone},
		"partly covered":          {lineup: field(redact.KindPartlyCovered), want: redact.NextNone},
		"an editor's key catcher": {lineup: field(redact.KindCustomEditor), want: redact.NextNone},
		"with a hidden twin":      {lineup: matching(element(1), hidden(2)), want: redact.NextNone},
		"a button, for a click":   {lineup: matching(button.ForClick()), want: redact.NextNone},

		"out of view":               {lineup: changed(outOfView), want: redact.NextScroll},
		"covered until scrolled":    {lineup: changed(noPoint, redact.KindCoveredUntilScrolled), want: redact.NextScroll},
		"cut off by its frame":      {lineup: changed(func(e *plan.Element) { e.Point, e.IsCutOff = nil, true }), want: redact.NextScroll},
		"read-only and out of view": {lineup: changed(outOfView, redact.KindReadonly), want: redact.NextScroll},

		"under a busy cover":        {lineup: matching(covered(redact.CoverBusy, 1)), want: redact.NextWait},
		"under a cover that fades":  {lineup: matching(with(covered(redact.CoverVeil, 1), func(e *plan.Element) { e.Cover.Leaving = true })), want: redact.NextWait},
		"in movement that will end": {lineup: changed(func(e *plan.Element) { e.Settling = true }, redact.KindMoving), want: redact.NextWait},
		"hidden in a loading page":  {lineup: matching(hidden(1)), loading: true, want: redact.NextWait},
		"disabled in a busy form":   {lineup: changed(func(e *plan.Element) { e.Busy = true }, redact.KindDisabled), want: redact.NextWait},

		"behind a modal":            {lineup: matching(under(redact.CoverDialog, 1, redact.KindBehindModal)), want: redact.NextDismiss},
		"under a menu":              {lineup: matching(covered(redact.CoverMenu, 1)), want: redact.NextDismiss},
		"out of view under a veil":  {lineup: matching(with(covered(redact.CoverVeil, 1), outOfView)), want: redact.NextDismiss},
		"disabled under a cover":    {lineup: matching(covered(redact.CoverOther, 1, redact.KindDisabled)), want: redact.NextDismiss},
		"its opener is covered":     {lineup: matching(hidden(1)), opener: &coveredButton, want: redact.NextDismiss},
		"a wrapper's covered field": {lineup: wrapping(covered(redact.CoverBar, 2)), want: redact.NextDismiss},

		"with an opener":           {lineup: matching(hidden(1)), opener: &button, want: redact.NextOpen},
		"a wrapper's closed field": {lineup: wrapping(hidden(2)), opener: &button, want: redact.NextOpen},

		"a wrapper":          {lineup: wrapping(element(2)), want: redact.NextRetarget},
		"with a usable twin": {lineup: matching(hidden(1), element(2)), want: redact.NextRetarget},
		"two usable matches": {lineup: matching(element(1), element(2)), want: redact.NextChoose},
		"a wrapper of two":   {lineup: wrapping(element(2), element(3)), want: redact.NextChoose},

		"read-only":         {lineup: field(redact.KindReadonly), want: redact.NextClick},
		"a closed combobox": {lineup: changed(func(e *plan.Element) { e.OpensOnClick = true }, redact.KindNotEditable), want: redact.NextClick},

		"disabled":               {lineup: field(redact.KindDisabled), want: redact.NextEarlierStep},
		"disabled and read-only": {lineup: field(redact.KindDisabled, redact.KindReadonly), want: redact.NextEarlierStep},
		"a disabled button":      {lineup: matching(disabledButton.ForClick()), want: redact.NextEarlierStep},

		"hidden, with no opener": {lineup: matching(hidden(1)), want: redact.NextLook},
		"a wrapper of none":      {lineup: wrapping(), want: redact.NextLook},
		"inert, with no dialog":  {lineup: field(redact.KindInert), want: redact.NextLook},
		"no click reaches it":    {lineup: changed(noPoint), want: redact.NextLook},
		"below an unread frame":  {lineup: changed(func(e *plan.Element) { e.Partial, e.Point = true, nil }), want: redact.NextLook},
	} {
		expect(t, name, plan.Advise(c.lineup, c.opener, c.loading).Next, c.want)
	}
}

func TestAdviceNamesWhatIsInTheWay(t *testing.T) {
	closed := with(hidden(2), func(e *plan.Element) { e.HiddenBy = redact.HiddenByDetails })
	covered := under(redact.CoverDialog, 3, redact.KindCovered)
	expect(t, "a cover", plan.Advise(wrapping(covered), nil, false), plan.Advice{Next: redact.NextDismiss, Cover: covered.Cover})
	expect(t, "a closed section, and its opener's cover", plan.Advise(wrapping(closed), &covered, false),
		plan.Advice{Next: redact.NextDismiss, Cover: covered.Cover, HiddenBy: redact.HiddenByDetails})
}

func TestEachNextStepCanBeTaken(t *testing.T) {
	forSeeds(t, func(r *rand.Rand) {
		fields := []plan.Element{randomElement(r, 2), randomElement(r, 3), randomElement(r, 4)}[:1+r.IntN(3)]
		l := anyOf(r, []plan.Lineup{matching(fields...), wrapping(fields...)})
		opener := anyOf(r, []*plan.Element{nil, &fields[0]})
		field, hasField := l.Field()
		advice := plan.Advise(l, opener, oneIn(r, 4))
		canBeTaken := map[redact.Next]bool{
			redact.NextNone:        l.First.Standing() == plan.Usable && l.First.Point != nil && !l.IsAmbiguous(),
			redact.NextWait:        true,
			redact.NextDismiss:     advice.Cover != nil && advice.Cover.Kind != redact.CoverBusy,
			redact.NextOpen:        opener != nil && opener.Point != nil,
			redact.NextRetarget:    hasField && field.Spot != l.First.Spot,
			redact.NextChoose:      len(fields) > 1 && !hasField,
			redact.NextClick:       l.First.Has(redact.KindReadonly) && l.First.Point != nil,
			redact.NextEarlierStep: l.Subject().Has(redact.KindDisabled),
			redact.NextLook:        advice.Cover == nil,
		}
		expect(t, string(advice.Next), canBeTaken[advice.Next], true)
	})
}
