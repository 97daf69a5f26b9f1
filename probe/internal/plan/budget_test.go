package plan_test

import (
	"math/rand/v2"
	"testing"

	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/probe/internal/plan"
	"github.com/controlprobe/controlprobe/redact"
)

// bidOf is a rendered frame with n rendered fields, whose references count from 1.
func bidOf(n int) plan.Bid {
	b := plan.Bid{Rendered: true}
	for i := range n {
		b.Shortlist = append(b.Shortlist, seen.Entry{Ref: seen.Ref(i + 1), Order: i, Rendered: true})
	}
	return b
}

func TestShareDetails(t *testing.T) {
	type won = [2][]seen.Ref
	target := func(b *plan.Bid) {
		b.HasTarget, b.Relatives = true, []seen.Entry{{Ref: 9, Order: 9, Relation: redact.RelationTarget}}
	}
	for name, c := range map[string]struct {
		most   int
		change func(a, b *plan.Bid)
		want   won
	}{
		"all fit":                      {8, func(_, _ *plan.Bid) {}, won{{1, 2, 3}, {1, 2, 3}}},
		"frames take turns":            {3, func(_, _ *plan.Bid) {}, won{{1, 2}, {1}}},
		"none to give":                 {0, func(_, _ *plan.Bid) {}, won{}},
		"a hidden field is last":       {5, func(a, _ *plan.Bid) { a.Shortlist[0].Rendered = false }, won{{2, 3}, {1, 2, 3}}},
		"a hidden frame is last":       {4, func(a, _ *plan.Bid) { a.Rendered = false }, won{{1}, {1, 2, 3}}},
		"a hidden target is first":     {1, func(_, b *plan.Bid) { target(b) }, won{nil, {9}}},
		"the focus is before the rest": {1, func(_, b *plan.Bid) { b.HasFocus, b.Shortlist[2].Focused = true, true }, won{nil, {3}}},
		"only in the focused frame":    {1, func(_, b *plan.Bid) { b.Shortlist[2].Focused = true }, won{{1}}},
		"the target, its parts, its twins, the focus": {4, func(a, _ *plan.Bid) {
			target(a)
			a.HasFocus, a.Shortlist[0].Focused = true, true
			a.Shortlist[1].Matched, a.Shortlist[2].Relation = true, redact.RelationInsideTarget
		}, won{{9, 3, 2, 1}}},
		"a field on both lists wins once": {8, func(a, _ *plan.Bid) {
			a.HasTarget, a.Relatives = true, []seen.Entry{{Ref: 2, Order: 1, Relation: redact.RelationTarget}}
		}, won{{2, 1, 3}, {1, 2, 3}}},
	} {
		bids := []plan.Bid{bidOf(3), bidOf(3)}
		c.change(&bids[0], &bids[1])
		var got won
		for frame, entries := range plan.ShareDetails(bids, c.most) {
			for _, e := range entries {
				got[frame] = append(got[frame], e.Ref)
			}
		}
		expect(t, name, got, c.want)
	}
}

func TestAPageHasOneTargetAndOneFocus(t *testing.T) {
	own := []seen.Entry{{Ref: 1, Relation: redact.RelationTarget, Matched: true, Focused: true}}
	expect(t, "winners", plan.ShareDetails([]plan.Bid{{Relatives: own, HasTarget: true}, {Relatives: own, HasFocus: true}}, 8), [][]seen.Entry{
		{{Ref: 1, Relation: redact.RelationTarget, Matched: true}},
		{{Ref: 1, Relation: redact.RelationSameSelector, Matched: true, Focused: true}},
	})
}

func TestTheBudgetIsSpentAndNeverExceeded(t *testing.T) {
	forSeeds(t, func(r *rand.Rand) {
		bids, fields, most := make([]plan.Bid, 1+r.IntN(12)), 0, 1+r.IntN(8)
		for i := range bids {
			b := bidOf(1 + r.IntN(5))
			for j := range b.Shortlist {
				e := &b.Shortlist[j]
				e.Rendered, e.Focused, e.Matched = oneIn(r, 2), oneIn(r, 4), oneIn(r, 4)
			}
			b.Relatives, b.Rendered, b.HasFocus = someOf(r, 2, b.Shortlist), oneIn(r, 2), oneIn(r, 4)
			bids[i], fields = b, fields+len(b.Shortlist)
		}
		frame := r.IntN(len(bids))
		target := anyOf(r, bids[frame].Shortlist)
		target.Relation = redact.RelationTarget
		bids[frame].HasTarget, bids[frame].Relatives = true, []seen.Entry{target}

		won, details, winners := plan.ShareDetails(bids, most), 0, map[[2]int]bool{}
		for i, entries := range won {
			for _, e := range entries {
				details, winners[[2]int{i, int(e.Ref)}] = details+1, true
			}
		}
		expect(t, "details", details, min(most, fields))
		expect(t, "different fields", len(winners), details)
		expect(t, "the target is first", len(won[frame]) > 0 && won[frame][0].Ref == target.Ref, true)
	})
}
