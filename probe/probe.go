package probe

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/mafredri/cdp"

	"github.com/controlprobe/controlprobe/internal/wire"
)

// ProbeControls reports the structure of the inputs on client's page: counts for
// each frame, and details of up to [MaxDetails] fields. With [WithTarget], it
// also says what is in that field's way.
func ProbeControls(ctx context.Context, client *cdp.Client, options ...Option) (ControlProbe, error) { //nolint:revive // the name is the contract
	return run(ctx, client, options, true, func(v *visit) ControlProbe {
		for round := 1; ; round++ {
			failed := v.countFailed()
			report, current := v.describe(round)
			// A frame that fails late may have won the target or details. Share them again.
			if current && (v.countFailed() == failed || v.early.Err() != nil) {
				return report
			}
		}
	})
}

// describe is the second stage: choose frames, share out the details, inspect. It
// returns false if a frame's survey has proved out of date.
func (v *visit) describe(round int) (ControlProbe, bool) {
	const maxRounds = 5
	kept := chooseFrames(v.views, v.findTarget().view, v.focusedView())
	v.each(kept, func(w *view) error { return w.catchUp(v.work) })

	target, focus := v.findTarget(), v.focusedView()
	bids := make([]bid, len(kept))
	for i, w := range kept {
		if w.ok() {
			bids[i] = w.bid(w == target.view, w == focus)
		}
	}
	winners := shareDetails(bids, v.target != nil && v.target.way == bySelector)

	details := make([][]detail, len(kept))
	v.each(kept, func(w *view) (err error) {
		i := slices.Index(kept, w)
		if w == target.view && w.found.Sensitive && v.sensitiveFindings {
			winners[i] = append(winners[i], entry{ID: sensitiveTarget})
		}
		details[i], err = w.inspect(v.work, winners[i])
		if err == nil || errors.Is(err, errStale) {
			var late error
			w.verdicts, late = w.consulted()
			err = cmp.Or(late, err)
		}
		if errors.Is(err, errStale) && round < maxRounds {
			w.consulted, err = nil, nil
		}
		return err
	})
	if slices.ContainsFunc(kept, func(w *view) bool { return w.ok() && w.consulted == nil }) {
		return ControlProbe{}, false
	}
	return v.assemble(kept, details, target), true
}

// catchUp surveys a chosen frame that has no current survey.
func (w *view) catchUp(ctx context.Context) error {
	if w.consulted != nil {
		return nil
	}
	if w.enter(ctx); !w.searched() {
		return cmp.Or(w.failure(), wire.ErrTimeout)
	}
	if err := w.world.Install(ctx, "survey"); err != nil {
		return err
	}
	if err := w.look(ctx, true); err != nil {
		return err
	}
	w.startConsulting()
	return nil
}

func (w *view) bid(hasTarget, hasFocus bool) bid {
	entries := slices.DeleteFunc(slices.Clone(w.found.Shortlist), func(e entry) bool {
		return w.found.Groups[e.Group].Stranger && !hasTarget
	})
	return bid{entries: entries, rendered: w.area() > 0, hasTarget: hasTarget, hasFocus: hasFocus}
}

func (v *visit) countFailed() (n int) {
	for _, w := range v.views {
		if !w.ok() {
			n++
		}
	}
	return n
}
