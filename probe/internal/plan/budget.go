package plan

import (
	"cmp"
	"slices"

	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/redact"
)

// Bid is one frame's claim on the details.
type Bid struct {
	// Shortlist are its first few fields, and Relatives those that have to do with its
	// first match. A field may be in both.
	Shortlist, Relatives          []seen.Entry
	Rendered, HasTarget, HasFocus bool
}

// entries lists the bid's fields once each, in document order.
func (b Bid) entries() []seen.Entry {
	all := slices.Concat(b.Relatives, b.Shortlist)
	slices.SortStableFunc(all, func(x, y seen.Entry) int { return x.Order - y.Order })
	return slices.CompactFunc(all, func(x, y seen.Entry) bool { return x.Ref == y.Ref })
}

// The ranks of a field, best first.
const (
	rankTarget = iota
	rankPartOfTarget
	rankSameSelector
	rankFocused
	rankRest
)

// ShareDetails hands out up to most details among the bids. It returns each frame's
// winners, best first, with their relation and focus made true of the whole page.
func ShareDetails(bids []Bid, most int) [][]seen.Entry {
	type claim struct {
		seen.Entry
		frame, rank int
	}
	var claims []claim
	for frame, b := range bids {
		for _, e := range b.entries() {
			e.Rendered = e.Rendered && b.Rendered
			e.Focused = e.Focused && b.HasFocus
			if !b.HasTarget {
				e.Relation = ""
			}
			if e.Relation == "" && e.Matched {
				e.Relation = redact.RelationSameSelector
			}
			claims = append(claims, claim{e, frame, rankOf(e)})
		}
	}

	won := make([][]seen.Entry, len(bids))
	hidden := func(c claim) int {
		if c.Rendered {
			return 0
		}
		return 1
	}
	for range min(most, len(claims)) {
		// Among equals, the frame with the fewest so far wins, and then the earliest.
		best := slices.MinFunc(claims, func(a, b claim) int {
			return cmp.Or(a.rank-b.rank, hidden(a)-hidden(b), len(won[a.frame])-len(won[b.frame]))
		})
		won[best.frame] = append(won[best.frame], best.Entry)
		claims = slices.DeleteFunc(claims, func(c claim) bool { return c == best })
	}
	return won
}

func rankOf(e seen.Entry) int {
	switch {
	case e.Relation == redact.RelationTarget:
		return rankTarget
	case e.Relation == redact.RelationSameSelector:
		return rankSameSelector
	case e.Relation != "":
		return rankPartOfTarget
	case e.Focused:
		return rankFocused
	}
	return rankRest
}
