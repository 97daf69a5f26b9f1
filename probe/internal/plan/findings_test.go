package plan_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/probe/internal/plan"
	"github.com/controlprobe/controlprobe/redact"
)

// depths gives each kind the distance from the element to its cause.
type depths = map[redact.Kind]int

func TestJoinFindings(t *testing.T) {
	type trail = []seen.Observation
	type findings = []plan.Finding
	sees := func(kinds ...redact.Kind) seen.Observation {
		o := seen.Observation{Findings: depths{}}
		for _, kind := range kinds {
			o.Findings[kind] = 0
		}
		return o
	}
	self := func(kind redact.Kind) plan.Finding { return plan.Finding{Kind: kind, Source: redact.SourceSelf} }
	frame := func(kind redact.Kind) plan.Finding { return plan.Finding{Kind: kind, Source: redact.SourceFrame} }
	for name, c := range map[string]struct {
		trail trail
		want  findings
	}{
		"none is an empty list": {trail{sees()}, findings{}},
		"in a fixed order":      {trail{sees(redact.KindMoving, redact.KindCovered, redact.KindReadonly)}, findings{self(redact.KindReadonly), self(redact.KindCovered), self(redact.KindMoving)}},
		"from an ancestor":      {trail{{Findings: depths{redact.KindInert: 2}}}, findings{{Kind: redact.KindInert, Source: redact.SourceAncestor, Depth: 2}}},
		"from two frames up":    {trail{sees(), sees(), {Findings: depths{redact.KindInert: 2}}}, findings{frame(redact.KindInert)}},
		"each kind once":        {trail{sees(redact.KindCovered), sees(redact.KindCovered)}, findings{self(redact.KindCovered)}},

		"a hidden frame is the cause":       {trail{sees(redact.KindNotRendered), sees(redact.KindNotRendered)}, findings{frame(redact.KindNotRendered)}},
		"so is a frame with no size":        {trail{sees(redact.KindZeroSize), sees(redact.KindZeroSize)}, findings{frame(redact.KindZeroSize)}},
		"not rendered is not also sizeless": {trail{sees(redact.KindZeroSize), sees(redact.KindNotRendered)}, findings{frame(redact.KindNotRendered)}},
		"inert is not also covered":         {trail{sees(redact.KindInert, redact.KindCovered)}, findings{self(redact.KindInert)}},
		"nor is behind a modal":             {trail{sees(redact.KindBehindModal, redact.KindCovered)}, findings{self(redact.KindBehindModal)}},
		"covered is not also partly so":     {trail{sees(redact.KindPartlyCovered), sees(redact.KindCovered)}, findings{frame(redact.KindCovered)}},
		"disabled is said once":             {trail{sees(redact.KindDisabled, redact.KindAriaDisabled)}, findings{self(redact.KindDisabled)}},
		"hidden and disabled are both said": {trail{sees(redact.KindDisabled, redact.KindInvisible)}, findings{self(redact.KindDisabled), self(redact.KindInvisible)}},
		"sizes mean nothing before layout":  {trail{sees(redact.KindZeroSize, redact.KindReadonly), {Skipped: true}}, findings{self(redact.KindReadonly)}},
	} {
		expect(t, name, plan.JoinFindings(c.trail), c.want)
	}
}

func TestJoiningNeitherHidesNorInventsAnObstacle(t *testing.T) {
	forSeeds(t, func(r *rand.Rand) {
		trail, observed := make([]seen.Observation, 1+r.IntN(3)), depths{}
		for i := range trail {
			trail[i].Findings = depths{}
			for _, kind := range someOf(r, 12, redact.Kind("").Words()) {
				trail[i].Findings[kind] = r.IntN(3)
			}
			maps.Copy(observed, trail[i].Findings)
		}
		isBlocked, wasBlocked := false, slices.ContainsFunc(slices.Collect(maps.Keys(observed)), redact.Kind.Blocks)
		for _, f := range plan.JoinFindings(trail) {
			_, isObserved := observed[f.Kind]
			expect(t, string(f.Kind)+" was observed, and is said once", isObserved, true)
			delete(observed, f.Kind)
			isBlocked = isBlocked || f.Kind.Blocks()
		}
		expect(t, "blocked", isBlocked, wasBlocked)
	})
}
