package probe

import (
	"cmp"
	"slices"

	"github.com/controlprobe/controlprobe/redact"
)

// entry is a field that could win a detail: see shortlist in js/shortlist.js.
type entry struct {
	ID       int
	Group    int
	Rendered bool
	Relation redact.Relation // to its own frame's first match
	Matched  bool
	Focused  bool
}

// bid is one frame's claim on the details.
type bid struct {
	entries   []entry // in document order
	rendered  bool
	hasTarget bool
	hasFocus  bool
}

// The ranks of a field, best first.
const (
	rankTarget = iota
	rankPartOfTarget
	rankSameSelector
	rankFocused
	rankRest
)

// shareDetails hands out MaxDetails among the bids. It returns each frame's
// winners, best first, with their relation and focus made true of the whole page.
func shareDetails(bids []bid, bySelector bool) [][]entry {
	type claim struct {
		entry
		frame, rank int
	}
	var claims []claim
	for frame, b := range bids {
		for _, e := range b.entries {
			e.Rendered = e.Rendered && b.rendered
			e.Focused = e.Focused && b.hasFocus
			if !b.hasTarget {
				e.Relation = ""
			}
			if e.Relation == "" && e.Matched && bySelector {
				e.Relation = redact.RelationSameSelector
			}
			claims = append(claims, claim{e, frame, rankOf(e)})
		}
	}

	won := make([][]entry, len(bids))
	hidden := func(c claim) int {
		if c.Rendered {
			return 0
		}
		return 1
	}
	for range min(MaxDetails, len(claims)) {
		// Among equals, the frame with the fewest so far wins, and then the earliest.
		best := slices.MinFunc(claims, func(a, b claim) int {
			return cmp.Or(a.rank-b.rank, hidden(a)-hidden(b), len(won[a.frame])-len(won[b.frame]))
		})
		won[best.frame] = append(won[best.frame], best.entry)
		claims = slices.DeleteFunc(claims, func(c claim) bool { return c == best })
	}
	return won
}

func rankOf(e entry) int {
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
