package scan

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/controlprobe/controlprobe/internal/page"
	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/internal/wire"
)

// maxRounds bounds a hunt. Each round asks one batch of hosts in each frame.
const maxRounds = 10

// hunt finds the closed shadow roots of one renderer's frames. The browser counts
// what is in all roots, and script what is in those that it knows; hosts are asked
// until the two agree.
//
// A count and a walk are two moments, and the page changes between them. So script
// tallies both before and after the browser counts, and the lower tally stands.
type hunt struct {
	*reading
	from   renderer
	frames []*frame
	// firstCount waits for countFirst, which runs once.
	firstCount func() (tally, error)
}

// run takes the browser's count from the time of the first walk. It leaves the frames
// with every root that can be reached entered, and their counts settled.
func (h *hunt) run(ctx context.Context, counted tally) {
	if counted.any > 0 {
		h.each(h.frames, func(f *frame) error { return h.walkWhole(ctx, f) })
	}
	h.frames = slices.DeleteFunc(slices.Clone(h.frames), func(f *frame) bool { return !f.isWalked() })
	if counted.any == 0 || len(h.frames) == 0 {
		h.askTree(ctx)
		return
	}
	known := h.tallied().any
	missing := counted.any - known
	if missing <= 0 {
		// All seems to be known, so the tree is asked while that is checked.
		var excess []int
		var err error
		_ = wire.All(ctx,
			func(context.Context) error { h.askTree(ctx); return nil },
			func(context.Context) error { excess, err = h.excess(ctx, []int{known}, h.questions().Any); return nil })
		if err != nil {
			h.each(h.frames, func(*frame) error { return err })
			return
		}
		missing = excess[0]
	}
	if missing > 0 {
		h.eachInTime(func(f *frame) error {
			if f.isHunted = true; f.tally.any == 0 {
				return nil
			}
			return h.retally(ctx, f)
		})
		wanted := missing // until a count says otherwise
		if counted.wanted != unasked && counted.any > known {
			wanted = counted.wanted - h.tallied().wanted
		}
		h.pursue(ctx, tally{missing, wanted})
		h.askTree(ctx)
	}
}

// pursue asks hosts, round after round, and then records what is still missing.
func (h *hunt) pursue(ctx context.Context, missing tally) {
	// Roots that hold nothing wanted can still bear on findings, but are worth only spare time.
	leisure := h.start.Add(h.deadline.Sub(h.start) / 2)
	guessed := false
	for round, progress := 0, true; round < maxRounds; round++ {
		if missing.wanted <= 0 && (missing.any <= 0 || !progress || time.Now().After(leisure)) {
			break
		}
		isStuck := !progress && !slices.ContainsFunc(h.frames, func(f *frame) bool { return f.catch.Left > 0 })
		if isStuck && guessed {
			break
		}
		guessed = guessed || isStuck
		before := h.tallied()
		var counted tally
		err := wire.All(ctx,
			func(ctx context.Context) (err error) { counted, err = h.countBoth(ctx); return err },
			func(context.Context) error {
				h.eachInTime(func(f *frame) error { return h.ask(ctx, f, !progress, isStuck) })
				return nil
			})
		progress = slices.ContainsFunc(h.frames, func(f *frame) bool { return len(f.catch.Roots) > 0 })
		if !progress && h.isCertain() {
			return
		}
		h.eachInTime(func(f *frame) error { return h.enter(ctx, f) })
		if err != nil || ctx.Err() != nil {
			break
		}
		after := h.tallied()
		if !progress {
			after = tally{min(before.any, after.any), min(before.wanted, after.wanted)}
		}
		// New roots were in no tally before the count. With none known then, no others were growing.
		if missing = counted.minus(after); progress && missing.wanted <= 0 && before.wanted > 0 {
			if excess, err := h.excess(ctx, []int{after.any, after.wanted}, h.questions().Any, h.questions().Wanted); err == nil {
				missing = tallyOf(excess)
			}
		}
	}
	if missing.wanted > 0 {
		h.recordMissing(ctx, missing.wanted)
	}
}

// ask asks some of a frame's hosts for their roots. After a round that found none,
// counts first narrow down which hosts to ask.
func (h *hunt) ask(ctx context.Context, f *frame, narrow, guess bool) (err error) {
	last := f.catch
	f.catch.Roots = nil
	if guess {
		if !last.Certain {
			f.catch.Roots, err = f.document.GuessRoots(ctx)
		}
		return err
	}
	if narrow && last.Left > 0 && h.questions().Wanted[0].Way != page.ByText {
		if err := h.narrow(ctx, f); err != nil {
			return err
		}
	}
	catch, err := f.document.AskHosts(ctx, int(h.pool.Version.Load()))
	if err == nil {
		f.catch, f.hasEnclosed = catch, f.hasEnclosed || catch.Guarded > 0
	}
	return err
}

func (h *hunt) narrow(ctx context.Context, f *frame) error {
	const maxSplits = 5
	var counts []int
	for range maxSplits {
		parts, err := f.document.SplitHosts(ctx, h.questions().Wanted[0], counts)
		if err != nil || len(parts) == 0 {
			return err
		}
		if counts, err = h.from.count(ctx, parts...); err != nil {
			return err
		}
	}
	return nil
}

// enter walks a frame again with the roots that were caught, or else only tallies it.
func (h *hunt) enter(ctx context.Context, f *frame) error {
	if len(f.catch.Roots) == 0 {
		return h.retally(ctx, f)
	}
	return h.walk(ctx, f, f.catch.Roots)
}

// isCertain reports whether every possible host has answered.
func (h *hunt) isCertain() bool {
	return !slices.ContainsFunc(h.frames, func(f *frame) bool { return f.Failure == "" && !f.catch.Certain })
}

// recordMissing gives what could not be reached to the frame that is likeliest to have it.
func (h *hunt) recordMissing(ctx context.Context, wanted int) {
	missing, err := h.excess(ctx, nil, h.questions().Fields, h.questions().Frames)
	if err != nil {
		missing = []int{wanted, 0} // out of time to tell them apart
	}
	suspects := slices.DeleteFunc(slices.Clone(h.frames), func(f *frame) bool { return f.Failure != "" || f.catch.Certain })
	for _, f := range suspects {
		f.Unsure = true
	}
	if len(suspects) > 0 {
		f := suspects[max(0, slices.IndexFunc(suspects, func(f *frame) bool { return f.hasEnclosed }))]
		f.Unreached, f.HiddenFrames = max(missing[0], 0), f.HiddenFrames+max(missing[1], 0)
	}
}

// askTree settles the counts that markup does not.
func (h *hunt) askTree(ctx context.Context) {
	h.each(h.frames, func(f *frame) (err error) {
		if f.Inventory.NeedsTree {
			var summary seen.Summary
			if summary, err = f.document.AskTree(ctx, f.Summary); err == nil {
				f.Inventory, f.Found = summary.Inventory, summary.Found
				f.Inventory.NeedsTree = false
			}
		}
		return err
	})
}

// eachInTime is each, for work that a frame can do without if time runs out.
func (h *hunt) eachInTime(work func(*frame) error) {
	h.each(h.frames, func(f *frame) error {
		if err := work(f); !errors.Is(err, wire.ErrTimeout) {
			return err
		}
		return nil
	})
}
