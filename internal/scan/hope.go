package scan

import (
	"context"
	"sync"

	"github.com/controlprobe/controlprobe/internal/page"
	"github.com/controlprobe/controlprobe/redact"
)

// Of the top renderer, a hopeful scan reads only the top document, and returns. While the
// later stages work, the browser's counts confirm that the rest of the renderer has no
// match and no unknown shadow root.

// mayHope reports whether it is worth reading the first of a renderer's frames ahead of the others.
func (r *reading) mayHope(frames []*frame) bool {
	if len(frames) == 1 {
		return r.Hopeful
	}
	// If the others prove to be needed, on a new document they have waited several round trips.
	return r.Hopeful && r.Hasty && r.questions().Matches != nil && (isResident(frames[0]) || !r.isDistant())
}

// hope ends a renderer's scan after its top frame, if that is likely to prove enough.
func (h *hunt) hope() bool {
	top, others := h.frames[0], h.frames[1:]
	if !top.isWalked() || top.Inventory.NeedsTree || !h.expectsNoOtherRoot() {
		return false
	}
	if hasMatch := len(top.Found) > 0 && top.Found[0].Count > 0; len(others) > 0 && (!hasMatch || h.wantsAny(others)) {
		return false
	}
	for _, f := range others {
		if f.Failure == "" {
			f.Failure, f.Skipped = redact.ReasonTimeout, true
		}
	}
	agree := sync.OnceValue(h.agreesWithTop)
	go agree()
	// Another renderer may yet find a match below one of the others.
	h.result.IsConfirmed = func() bool { return agree() && !h.wantsAny(others) }
	return true
}

// expectsNoOtherRoot reports whether the top frame's walk saw all that the browser last counted
// in shadow roots. For a document that was read before, that count is an earlier call's.
func (h *hunt) expectsNoOtherRoot() bool {
	top := h.frames[0]
	if !top.isResumed {
		counted, err := h.firstCount()
		if err != nil {
			return false
		}
		remember(h.frames, counted.any)
	}
	last, _ := residents.Get(top.ID)
	return last.hasEveryRoot
}

// openQuestions returns what the browser has yet to count. Either may be nil.
func (h *hunt) openQuestions() (roots, matches page.Question) {
	switch top, all := h.frames[0], h.questions(); {
	case len(h.frames) > 1 && top.isRootless:
		return nil, all.MatchesOrAny
	case len(h.frames) > 1:
		return all.Any, all.Matches
	case top.isRootless && !top.isResumed: // this call has counted
		return nil, nil
	default:
		return all.Any, nil
	}
}

// agreesWithTop reports whether the browser counts no more than script saw in the top frame.
func (h *hunt) agreesWithTop() bool {
	roots, matches := h.openQuestions()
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
