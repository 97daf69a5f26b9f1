package plan_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/probe/internal/plan"
	"github.com/controlprobe/controlprobe/redact"
)

func TestJoinListsFramesInDocumentOrder(t *testing.T) {
	for name, c := range map[string]struct {
		change func(tab)
		want   string
	}{
		"parents first":          {func(tab) {}, "t ta taa tb"},
		"by their elements":      {func(s tab) { s.place("ta").Order = 5 }, "t tb ta taa"},
		"with no place, last":    {func(s tab) { s[0].Places = s[0].Places[1:] }, "t tb ta taa"},
		"below an unread parent": {func(s tab) { s.fail("t", redact.ReasonTimeout); s.scan("ta").Address = "z" }, "t tb ta taa"},
		"a cross-site frame that its parent lacks is left out": {
			func(s tab) { s[0].Places, s.scan("ta").Process = s[0].Places[1:], "ta" }, "t tb"},
	} {
		scans := tabOf("ta", "tb", "taa")
		c.change(scans)
		expect(t, name, idsOf(scans.join()), c.want)
	}
}

func TestJoinDoesNotDependOnWhichFrameAnsweredFirst(t *testing.T) {
	forSeeds(t, func(r *rand.Rand) {
		scans := randomTab(r, 10)
		for _, s := range someOf(r, 4, scans) {
			scans.fail(s.ID, redact.ReasonTimeout)
		}
		before := scans.join()
		expect(t, "frames", len(before), len(scans))
		r.Shuffle(len(scans)-1, func(i, j int) { scans[i+1], scans[j+1] = scans[j+1], scans[i+1] })
		expect(t, "order", idsOf(scans.join()), idsOf(before))
	})
}

func TestJoinSaysWhyAFrameIsUnavailable(t *testing.T) {
	type reasons = [3]redact.Reason // of t, ta and taa
	const changed, timeout, detached = redact.ReasonDocumentChanged, redact.ReasonTimeout, redact.ReasonDetached
	all, topOnly := seen.StampOf(tabOf("ta", "taa")), seen.StampOf(tabOf())
	navigate := func(id seen.FrameID) func(tab) { return func(s tab) { s.scan(id).Identity.Loader = "second" } }
	blank := func(loads bool) func(tab) {
		return func(s tab) {
			s.scan("taa").Initial, s.scan("taa").HasContent, s.place("taa").Loads = true, false, loads
		}
	}
	for name, c := range map[string]struct {
		change func(tab)
		stamp  seen.Stamp
		faults plan.Faults
		want   reasons
	}{
		"nothing has changed":                {change: func(tab) {}, stamp: all},
		"a new frame is read":                {change: func(tab) {}, stamp: topOnly},
		"a navigation with no stamp":         {change: navigate("ta")},
		"the top frame has navigated":        {change: navigate("t"), stamp: all, want: reasons{changed, changed, changed}},
		"a child has navigated":              {change: navigate("ta"), stamp: all, want: reasons{"", changed, changed}},
		"a timeout spares the frames below":  {change: func(s tab) { s.fail("ta", timeout) }, stamp: all, want: reasons{"", timeout, ""}},
		"but not one that the stamp lacks":   {change: func(s tab) { s.fail("ta", timeout) }, stamp: topOnly, want: reasons{"", timeout, timeout}},
		"a removed frame takes those below":  {change: func(s tab) { s[0].Places = nil }, want: reasons{"", detached, detached}},
		"a fault after the scan":             {change: func(tab) {}, faults: plan.Faults{"ta": redact.ReasonCrashed}, want: reasons{"", redact.ReasonCrashed, ""}},
		"loading, with a field":              {change: func(s tab) { s.scan("taa").Loading = true }},
		"loading, with nothing yet":          {change: func(s tab) { s.scan("taa").Summary = seen.Summary{Loading: true} }, want: reasons{2: redact.ReasonNotLoaded}},
		"blank, with a document to come":     {change: blank(true), want: reasons{2: redact.ReasonNotLoaded}},
		"blank, with no document to wait on": {change: blank(false)},
	} {
		scans := tabOf("ta", "taa")
		c.change(scans)
		var got reasons
		for i, f := range plan.Join(scans, c.stamp, c.faults) {
			got[i] = f.Failure
			expect(t, name+": IsRead", f.IsRead(), c.want[i] == "")
		}
		expect(t, name, got, c.want)
	}
}

func TestIsGone(t *testing.T) {
	gone := slices.DeleteFunc(redact.Reason("").Words(), func(r redact.Reason) bool { return !plan.IsGone(r) })
	expect(t, "reasons", gone, []redact.Reason{redact.ReasonDetached, redact.ReasonDocumentChanged})
}

func TestWhatAScanMayHaveMissed(t *testing.T) {
	for name, c := range map[string]struct {
		change   func(tab)
		unlisted int
		isWhole  bool
	}{
		"nothing":                     {func(tab) {}, 0, true},
		"only its child failed":       {func(s tab) { s.fail("ta", redact.ReasonTimeout) }, 0, true},
		"it failed":                   {func(s tab) { s.fail("t", redact.ReasonTimeout) }, 0, false},
		"it is loading":               {func(s tab) { s[0].Loading = true }, 0, false},
		"a closed root may match":     {func(s tab) { s[0].Unreached, s[0].Unsure = 1, true }, 0, false},
		"a frame came late":           {func(s tab) { s.addUnscanned("t") }, 1, false},
		"frames have no known places": {func(s tab) { s[0].HiddenFrames = 2 }, 2, false},
	} {
		scans := tabOf("ta")
		c.change(scans)
		top := scans.join()[0]
		expect(t, name+": Unlisted", top.Unlisted(), c.unlisted)
		expect(t, name+": IsWhole", top.IsWhole(), c.isWhole)
	}
}

func TestLookingFramesUp(t *testing.T) {
	scans := tabOf("ta", "tb", "taa")
	scans.addUnscanned("t")
	tree := scans.join()
	expect(t, "a subtree", idsOf(tree.Frame("ta").Subtree()), "ta taa")
	expect(t, "an unknown id", tree.Frame("late"), nil)
	for _, c := range []struct {
		owner seen.Ref
		child *plan.Frame
		holds bool
	}{{1, tree[1], true}, {2, tree[3], true}, {9, nil, true}, {5, nil, false}} {
		if child, holds := tree[0].Child(c.owner), tree[0].Holds(c.owner); child != c.child || holds != c.holds {
			t.Errorf("element %d: got %v, %v", c.owner, child, holds)
		}
	}
}

func TestBelow(t *testing.T) {
	for name, c := range map[string]struct {
		change  func(tab)
		owners  []seen.Ref
		want    string
		isWhole bool
	}{
		"a frame and those in it":         {func(tab) {}, []seen.Ref{1}, "ta taa", true},
		"an element with no frame":        {func(tab) {}, []seen.Ref{5}, "", true},
		"a failure elsewhere is no doubt": {func(s tab) { s.fail("ta", redact.ReasonTimeout) }, []seen.Ref{2}, "tb", true},
		"nor is a late frame elsewhere":   {func(s tab) { s.addUnscanned("t") }, []seen.Ref{2}, "tb", true},
		"a late frame in the scope is":    {func(s tab) { s.addUnscanned("t") }, []seen.Ref{2, 9}, "tb", false},
		"the document is loading":         {func(s tab) { s[0].Loading = true }, nil, "", false},
		"a closed root may match":         {func(s tab) { s[0].Unsure = true }, nil, "", false},
		"a frame has no known place":      {func(s tab) { s[0].HiddenFrames = 1 }, nil, "", false},
	} {
		scans := tabOf("ta", "tb", "taa")
		c.change(scans)
		below, isWhole := scans.join()[0].Below(c.owners)
		expect(t, name, idsOf(below), c.want)
		expect(t, name+": isWhole", isWhole, c.isWhole)
	}
}

func TestWhatAFrameTakesFromTheDocumentsAbove(t *testing.T) {
	scans := tabOf("ta", "taa", "tb", "tba")
	a := scans.place("ta")
	a.Inert, a.Area, a.Scrolls = true, 10, true
	scans.place("tb").Skipped, scans.place("tba").Area = true, 20
	type state struct {
		isInert, isUnlaid, scrolls bool
		area                       float64
	}
	for id, want := range map[seen.FrameID]state{
		"t":   {scrolls: true, area: math.Inf(1)},
		"ta":  {isInert: true, scrolls: true, area: 10},
		"taa": {isInert: true, area: 10},
		"tb":  {isUnlaid: true, area: 100},
		"tba": {isUnlaid: true, area: 20},
	} {
		f := scans.join().Frame(id)
		expect(t, string(id), state{f.IsInert(), f.IsUnlaid(), f.Scrolls(), f.Area()}, want)
	}
}

func TestFocused(t *testing.T) {
	inB := func(s tab) { s[0].FocusBelow, s.place("tb").Focused = true, true }
	for name, c := range map[string]struct {
		change  func(tab)
		want    seen.FrameID
		isKnown bool
	}{
		"in the top frame":          {func(tab) {}, "t", true},
		"in a child":                {inB, "tb", true},
		"two frames down":           {func(s tab) { inB(s); s.scan("tb").FocusBelow, s.place("tba").Focused = true, true }, "tba", true},
		"beside a hung frame":       {func(s tab) { inB(s); s.fail("ta", redact.ReasonTimeout) }, "tb", true},
		"in a hung frame":           {func(s tab) { inB(s); s.fail("tb", redact.ReasonTimeout) }, "tb", false},
		"below a hung frame":        {func(s tab) { inB(s); s.fail("tb", redact.ReasonTimeout); s.scan("tba").HasFocus = true }, "tba", true},
		"in a frame with no scan":   {func(s tab) { s[0].FocusBelow = true }, "t", false},
		"the parent's word decides": {func(s tab) { inB(s); s.scan("ta").HasFocus = true }, "tb", true},
	} {
		scans := tabOf("ta", "tb", "tba")
		c.change(scans)
		f, isKnown := scans.join().Focused()
		expect(t, name, f.ID, c.want)
		expect(t, name+": isKnown", isKnown, c.isKnown)
	}
}

func TestChoose(t *testing.T) {
	scans := tabOf("ta", "taa", "tb", "tc")
	scans.place("ta").Area, scans.place("tc").Area = 0, 200
	for name, c := range map[string]struct {
		most   int
		wanted []seen.FrameID
		want   string
	}{
		"all fit":                          {12, nil, "t ta taa tb tc"},
		"the top frame comes first":        {1, []seen.FrameID{"tb"}, "t"},
		"then the largest":                 {2, nil, "t tc"},
		"a frame in a hidden one is last":  {4, nil, "t ta tb tc"},
		"a wanted frame brings its parent": {3, []seen.FrameID{"taa"}, "t ta taa"},
		"the first wanted comes first":     {2, []seen.FrameID{"tb", "tc"}, "t tb"},
		"an unknown frame takes no room":   {2, []seen.FrameID{"gone"}, "t tc"},
	} {
		expect(t, name, idsOf(scans.join().Choose(c.most, c.wanted...)), c.want)
	}
}

func TestChooseKeepsTheTargetsFrameWithinTheLimit(t *testing.T) {
	const most = 12
	forSeeds(t, func(r *rand.Rand) {
		scans := randomTab(r, 25)
		for _, s := range scans[1:] {
			scans.place(s.ID).Area = float64(r.IntN(4))
		}
		tree, target := scans.join(), anyOf(r, scans).ID
		chosen := tree.Choose(most, target)
		expect(t, "frames", len(chosen), min(most, len(scans)))
		expect(t, "has the target's", chosen.Frame(target) != nil, true)
		expect(t, "in order", slices.IsSortedFunc(chosen, func(a, b *plan.Frame) int { return slices.Index(tree, a) - slices.Index(tree, b) }), true)
		for _, f := range chosen[1:] {
			expect(t, "has the parent of "+string(f.ID), slices.Contains(chosen, f.Above), true)
		}
	})
}

func TestAFrameOfUnknownSizeIsChosenBeforeAHiddenOne(t *testing.T) {
	scans := tabOf("ta", "tb", "tba")
	scans.place("ta").Area = 0
	scans.fail("tb", redact.ReasonTimeout)
	expect(t, "frames", idsOf(scans.join().Choose(3)), "t tb tba")
}
