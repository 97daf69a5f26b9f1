package plan_test

import (
	"math/rand/v2"
	"testing"

	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/probe/internal/plan"
	"github.com/controlprobe/controlprobe/redact"
)

var (
	css       = seen.Finder{CSS: "input"}
	oneField  = seen.Found{Ref: 1, Count: 1, IsField: true}
	oneSecret = seen.Found{Ref: 1, Count: 1, IsField: true, Sensitive: true}
)

func (scans tab) find(id seen.FrameID, found ...seen.Found) { scans.scan(id).Found = found }

func TestTheStatusOfATarget(t *testing.T) {
	const found, sensitive, detached = redact.StatusFound, redact.StatusSensitive, redact.StatusDetached
	const notFound, undetermined = redact.StatusNotFound, redact.StatusUndetermined
	focus, node, nodeInA, object := seen.Finder{Focus: true}, seen.Finder{Node: 7}, seen.Finder{Node: 7, Frame: "ta"}, seen.Finder{Object: "7"}
	nothing := func(tab) {}
	hang := func(s tab) { s.fail("ta", redact.ReasonTimeout) }
	crossSite := func(s tab) { s.scan("ta").Process = "ta" }
	for name, c := range map[string]struct {
		finder seen.Finder
		change func(tab)
		status redact.Status
		count  int
	}{
		"no match":                       {css, nothing, notFound, 0},
		"matches in two frames":          {css, func(s tab) { s.find("t", oneField); s.find("tb", seen.Found{Count: 2}) }, found, 3},
		"XPath is tried in every frame":  {seen.Finder{XPath: "//input"}, func(s tab) { s.find("tb", oneField) }, found, 1},
		"the first match is sensitive":   {css, func(s tab) { s.find("ta", oneSecret); s.find("tb", oneField) }, sensitive, 2},
		"a later match is sensitive":     {css, func(s tab) { s.find("ta", oneField); s.find("tb", oneSecret) }, found, 2},
		"no match, and a hung frame":     {css, hang, undetermined, 0},
		"a match, and a hung frame":      {css, func(s tab) { hang(s); s.find("tb", oneField) }, found, 1},
		"a match in a frame that failed": {css, func(s tab) { s.find("ta", oneField); s.scan("ta").Failure = redact.ReasonCrashed }, undetermined, 0},
		"it could be an unreached field": {css, func(s tab) { s[0].Unreached, s[0].Unsure = 1, true }, undetermined, 0},
		"it is no unreached field":       {css, func(s tab) { s[0].Unreached = 1 }, notFound, 0},

		"the focus is on a field":            {focus, func(s tab) { s.find("t", oneField); hang(s) }, found, 1},
		"another frame's own active element": {focus, func(s tab) { s.find("tb", oneField) }, notFound, 0},
		"the focus is in a hung frame":       {focus, func(s tab) { s[0].FocusBelow, s.place("ta").Focused = true, true; hang(s) }, undetermined, 0},
		"the focus may be in a closed root":  {focus, func(s tab) { s.find("t", seen.Found{Count: 1}); s[0].Unreached = 1 }, undetermined, 0},

		"a node in its frame":                  {nodeInA, func(s tab) { s.find("ta", oneField) }, found, 1},
		"a node that has left its frame":       {nodeInA, func(s tab) { s.fail("tb", redact.ReasonTimeout) }, detached, 0},
		"a node of a document that has gone":   {nodeInA, func(s tab) { s.fail("ta", redact.ReasonDocumentChanged) }, detached, 0},
		"a node in a hung frame":               {nodeInA, hang, undetermined, 0},
		"a node whose frame has gone":          {seen.Finder{Node: 7, Frame: "gone"}, nothing, detached, 0},
		"a node whose frame may be unlisted":   {seen.Finder{Node: 7, Frame: "late"}, func(s tab) { s.addUnscanned("t") }, undetermined, 0},
		"a node with no frame":                 {node, func(s tab) { s.find("tb", oneField) }, found, 1},
		"a node that no frame has":             {node, nothing, detached, 0},
		"a node that may be another process's": {node, crossSite, undetermined, 0},
		"an object that is out of the page":    {object, func(s tab) { crossSite(s); s.find("t", seen.Found{Resolved: true}) }, detached, 0},
	} {
		scans := tabOf("ta", "tb")
		c.change(scans)
		m := scans.join().Matches(0, c.finder)
		expect(t, name, m.Status(), c.status)
		expect(t, name+": Count", m.Count(), c.count)
	}
}

func TestEachFinderHasItsOwnMatches(t *testing.T) {
	scans := tabOf()
	scans.find("t", seen.Found{}, oneField)
	expect(t, "the first", scans.join().Matches(0, css).In, nil)
	expect(t, "the second", scans.join().Matches(1, css).In, []plan.Match{{Frame: "t", Found: oneField}})
}

func TestNotFoundMeansThatEveryFrameWasWhollyRead(t *testing.T) {
	forSeeds(t, func(r *rand.Rand) {
		scans := randomTab(r, 6)
		flawed := someOf(r, 6, scans)
		for _, s := range flawed {
			anyOf(r, []func(*seen.Scan){
				func(s *seen.Scan) { scans.fail(s.ID, anyOf(r, redact.Reason("").Words())) },
				func(s *seen.Scan) { scans.addUnscanned(s.ID) },
				func(s *seen.Scan) { s.Loading = true },
				func(s *seen.Scan) { s.Unsure = true },
				func(s *seen.Scan) { s.HiddenFrames = 1 },
			})(scans.scan(s.ID))
		}
		want := redact.StatusNotFound
		if len(flawed) > 0 {
			want = redact.StatusUndetermined
		}
		expect(t, "status", scans.join().Matches(0, css).Status(), want)
	})
}

func TestMiss(t *testing.T) {
	notLoaded := seen.Scan{Failure: redact.ReasonNotLoaded, Initial: true}
	for name, c := range map[string]struct {
		frame   *plan.Frame
		loading bool
		skipped []seen.FrameID
	}{
		"an unlisted frame":           {frame: nil},
		"a hung frame":                {frame: &plan.Frame{Scan: seen.Scan{Failure: redact.ReasonTimeout}}},
		"one that was not waited for": {frame: &plan.Frame{Scan: seen.Scan{ID: "ta", Failure: redact.ReasonTimeout, Skipped: true}}, skipped: []seen.FrameID{"ta"}},
		"one that is partly loaded":   {frame: &plan.Frame{Scan: seen.Scan{Summary: seen.Summary{Loading: true}}}, loading: true},
		"one that is on its way":      {frame: &plan.Frame{Scan: notLoaded, Place: &seen.Place{}}, loading: true},
		"waiting loads no lazy frame": {frame: &plan.Frame{Scan: notLoaded, Place: &seen.Place{Lazy: true}}},
	} {
		var m plan.Matches
		m.Miss(c.frame)
		expect(t, name, m, plan.Matches{Unseen: true, Loading: c.loading, Skipped: c.skipped})
	}
}

func TestNthCountsFromZeroAcrossFrames(t *testing.T) {
	var m plan.Matches
	m.Add("t", seen.Found{Count: 2})
	m.Add("ta", seen.Found{})
	m.Add("tb", seen.Found{Count: 1})
	expect(t, "frames with a match", len(m.In), 2)
	type nth struct {
		frame  seen.FrameID
		within int
		ok     bool
	}
	for index, want := range []nth{{"t", 0, true}, {"t", 1, true}, {"tb", 0, true}, {}} {
		match, within, ok := m.Nth(index)
		expect(t, "Nth", nth{match.Frame, within, ok}, want)
	}
}
