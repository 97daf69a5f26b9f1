package probe

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/controlprobe/controlprobe/frames"
)

// inDocumentOrder lists a frame and all below it, parents first. Children that
// their parent could not place come last, in an order that does not depend on
// which answered first.
func inDocumentOrder(w *view) []*view {
	// Out-of-process frames are listed apart from their parent. One that the parent
	// does not hold belongs to an earlier document, perhaps in the back-forward cache.
	w.children = slices.DeleteFunc(w.children, func(child *view) bool {
		return errors.Is(child.linkErr, frames.ErrDetached) && child.Client() != w.Client()
	})
	order := func(child *view) int {
		if child.place == nil {
			return math.MaxInt
		}
		return child.place.Order
	}
	slices.SortFunc(w.children, func(a, b *view) int {
		return cmp.Or(cmp.Compare(order(a), order(b)), cmp.Compare(a.URL(), b.URL()), cmp.Compare(a.ID, b.ID))
	})
	all := []*view{w}
	for _, child := range w.children {
		all = append(all, inDocumentOrder(child)...)
	}
	return all
}

// area is how much of a frame can be rendered: no more than of any frame above.
// A frame that its parent could not place ranks just above the hidden ones.
func (w *view) area() float64 {
	switch {
	case w.parent == nil:
		return math.Inf(1)
	case w.place == nil:
		return min(math.SmallestNonzeroFloat64, w.parent.area())
	}
	return min(w.place.Area, w.parent.area())
}

// chooseFrames picks the frames that a report lists, and keeps their order: the
// top one, then each wanted one with its ancestors, then the rest by area. A
// wanted frame may be nil.
func chooseFrames(all []*view, wanted ...*view) []*view {
	ranked := all[:1:1]
	for _, w := range wanted {
		for ; w != nil; w = w.parent {
			ranked = append(ranked, w)
		}
	}
	byArea := slices.Clone(all)
	slices.SortStableFunc(byArea, func(a, b *view) int { return cmp.Compare(b.area(), a.area()) })

	kept := map[*view]bool{}
	for _, w := range append(ranked, byArea...) {
		if len(kept) < MaxFrames {
			kept[w] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(w *view) bool { return !kept[w] })
}
