package plan_test

import (
	"testing"

	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/probe/internal/plan"
	"github.com/controlprobe/controlprobe/redact"
)

func TestJoinElement(t *testing.T) {
	type observation = seen.Observation
	sight := func(x, y float64) seen.Sight {
		return seen.Sight{Shown: []float64{0, 0, 200, 200}, Points: [][2]float64{{x, y}, {1, 1}}}
	}
	menu, dialog := seen.Cover{Kind: redact.CoverMenu}, seen.Cover{Kind: redact.CoverDialog, Modal: true, Buttons: 2}
	// Each row changes a plain field in a frame, and says what that changes in the element.
	for name, c := range map[string]struct {
		change  func(own, above *observation)
		partial bool
		want    func(*plan.Element)
	}{
		"the point is the top viewport's": {func(_, _ *observation) {}, false, func(*plan.Element) {}},
		"no point past an unread frame":   {func(_, _ *observation) {}, true, func(e *plan.Element) { e.Partial, e.Point = true, nil }},
		"no point if it is disabled": {func(own, _ *observation) { own.Findings = depths{redact.KindDisabled: 0} }, false,
			func(e *plan.Element) { e.Findings, e.Point = element(1, redact.KindDisabled).Findings, nil }},
		"its frame is out of view": {func(_, above *observation) { above.Sight, above.IsCutOff = seen.Sight{}, true }, false,
			func(e *plan.Element) { e.Point, e.InViewport, e.IsCutOff = nil, false, true }},
		"what it is comes from its own document": {func(own, _ *observation) { own.Sensitive, own.IsSelect, own.OpensOnClick = true, true, true }, false,
			func(e *plan.Element) { e.Sensitive, e.IsSelect, e.OpensOnClick = true, true, true }},
		"any document can make it wait": {func(own, above *observation) { own.Busy, above.Settling = true, true }, false,
			func(e *plan.Element) { e.Busy, e.Settling = true, true }},
		"its own cover": {func(own, _ *observation) { own.Cover = &menu }, false,
			func(e *plan.Element) { e.Cover = &plan.Cover{Cover: menu, Frame: "ta"} }},
		"the outermost cover": {func(own, above *observation) { own.Cover, above.Cover = &menu, &dialog }, false,
			func(e *plan.Element) { e.Cover = &plan.Cover{Cover: dialog, Frame: "t"} }},
		"no cover before layout": {func(own, above *observation) { own.Cover, above.Skipped = &menu, true }, false, func(*plan.Element) {}},
		"the outermost opener": {func(own, above *observation) {
			own.HiddenBy, own.Opener, above.HiddenBy, above.Opener = redact.HiddenByDetails, 2, redact.HiddenByTabPanel, 3
		}, false, func(e *plan.Element) { e.HiddenBy, e.Opener = redact.HiddenByTabPanel, plan.Spot{Frame: "t", Ref: 3} }},
		"an opener in a hidden frame is none": {func(own, above *observation) {
			own.HiddenBy, own.Opener, above.HiddenBy = redact.HiddenByDetails, 2, redact.HiddenByStyle
		}, false, func(e *plan.Element) { e.HiddenBy = redact.HiddenByStyle }},
	} {
		trail := []observation{{Frame: "ta", Ref: 1, Sight: sight(5, 5)}, {Frame: "t", Sight: sight(105, 55)}}
		c.change(&trail[0], &trail[1])
		plain := plan.Element{Spot: plan.Spot{Frame: "ta", Ref: 1}, Findings: []plan.Finding{}, InViewport: true, Point: &[2]float64{105, 55}}
		expect(t, name, plan.JoinElement(trail, c.partial), with(plain, c.want))
	}
}

func TestDroppingFindings(t *testing.T) {
	kinds := []redact.Kind{redact.KindDisabled, redact.KindReadonly, redact.KindNotEditable, redact.KindCovered, redact.KindCustomEditor, redact.KindMoving}
	e := element(1, kinds...)
	expect(t, "ForClick", e.ForClick(), element(1, redact.KindDisabled, redact.KindCovered, redact.KindMoving))
	expect(t, "Without", e.Without(redact.Kind.Blocks).Findings, element(1, redact.KindCustomEditor, redact.KindMoving).Findings)
	expect(t, "the original", e, element(1, kinds...))
	expect(t, "Has one of two", e.Has(redact.KindInert, redact.KindCovered), true)
	expect(t, "Has neither", e.Has(redact.KindInert, redact.KindOffscreen), false)
}

func TestStanding(t *testing.T) {
	for name, c := range map[string]struct {
		element plan.Element
		want    plan.Standing
	}{
		"under a bar":              {under(redact.CoverBar, 1, redact.KindCovered), plan.Covered},
		"behind a modal":           {under(redact.CoverDialog, 1, redact.KindBehindModal), plan.Covered},
		"inert under a dialog":     {under(redact.CoverDialog, 1, redact.KindInert), plan.Covered},
		"scroll-locked by a modal": {under(redact.CoverDialog, 1, redact.KindOffscreen), plan.Covered},
		"inert with no dialog":     {element(1, redact.KindInert), plan.Locked},
		"read-only":                {element(1, redact.KindReadonly), plan.Locked},
		"disabled and covered":     {under(redact.CoverBar, 1, redact.KindDisabled, redact.KindCovered), plan.Locked},
		"off screen":               {element(1, redact.KindOffscreen), plan.Hidden},
		"disabled and invisible":   {element(1, redact.KindDisabled, redact.KindInvisible), plan.Hidden},
	} {
		expect(t, name, c.element.Standing(), c.want)
	}
	for _, kind := range redact.Kind("").Words() {
		expect(t, "usable though "+string(kind), element(1, kind).Standing() == plan.Usable, !kind.Blocks())
	}
}
