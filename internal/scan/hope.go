package scan

import (
	"context"
	"slices"
	"sync"

	"github.com/controlprobe/controlprobe/internal/page"
	"github.com/controlprobe/controlprobe/redact"
)

// A hopeful scan reads only the top document of the top renderer, and returns. While the
// later stages work, the browser's counts confirm that the rest of the renderer has no
// match and no unknown shadow root.

// mayHope reports whether it is worth reading the first of a renderer's frames ahead of the others.
func (r *reading) mayHope(frames []*frame) bool {
	if len(frames) == 1 {
		return r.Hopeful
	}
	// On a new document the others would wait for several round trips.
	return r.Hopeful && r.Hasty && r.questions().Matches != nil && (isResident(frames[0]) || !r.isDistant())
}

// hope ends a renderer's scan after its top frame, if that is likely to prove enough.
func (h *hunt) hope(countAny func() (int, error)) bool {
	top, others := h.frames[0], h.frames[1:]
	isWanted := func(f *frame) bool { return h.isWanted(f.ID) }
	if !top.isWalked() || top.Inventory.NeedsTree || len(others) > 0 && (len(top.Found) == 0 || top.Found[0].Count == 0 || slices.ContainsFunc(others, isWanted)) {
		return false
	}
	var roots, matches page.Question
	if last, _ := residents.Get(top.ID); top.isResumed && !last.hasEveryRoot {
		return false
	}
	if !top.isResumed {
		inRoots, err := countAny()
		if err != nil || inRoots > top.tally.any {
			return false
		}
		remember(h.frames, inRoots)
	}
	switch isCounted := top.isRootless && !top.isResumed; {
	case len(others) > 0 && top.isRootless:
		matches = h.questions.MatchesOrAny
	case len(others) > 0:
		roots, matches = h.questions.Any, h.questions.Matches
	case !isCounted:
		roots = h.questions.Any
	}

	for _, f := range others {
		if f.Failure == "" {
			f.Failure, f.Skipped = redact.ReasonTimeout, true
		}
	}
	agree := sync.OnceValue(func() bool { return h.agreesWithTop(roots, matches) })
	go agree()
	// Another renderer may yet find a match below one of the others.
	h.result.IsConfirmed = func() bool { return agree() && !slices.ContainsFunc(others, isWanted) }
	return true
}

// agreesWithTop reports whether the browser counts no more than script saw in the top frame.
func (h *hunt) agreesWithTop(roots, matches page.Question) bool {
	ctx, cancel := context.WithDeadline(h.outer, h.deadline)
	defer cancel()
	counts, err := h.from.count(ctx, roots, matches)
	h.from.done(h.outer)
	if err != nil {
		return false
	}
	top, found := h.frames[0], 0
	for i, finder := range h.Finders {
		if finder.Searches() {
			found += top.Found[i].Count
		}
	}
	if counts[0] > top.tally.any || counts[1] > found {
		return false
	}
	if counts[0] == 0 {
		remember(h.frames, 0)
		return true
	}
	// See hunt for why script tallies again.
	after, err := top.document.Tally(ctx, roots)
	return err == nil && counts[0] <= after[0]
}
