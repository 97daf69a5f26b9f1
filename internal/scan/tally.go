package scan

import (
	"context"
	"errors"

	"github.com/controlprobe/controlprobe/internal/page"
	"github.com/controlprobe/controlprobe/internal/wire"
)

// tally answers the questions Any and Wanted.
type tally struct{ any, wanted int }

func (t tally) minus(u tally) tally { return tally{t.any - u.any, t.wanted - u.wanted} }

// tallyOf takes the answer to Any, and that to Wanted if it was asked too.
func tallyOf(answers []int) tally {
	if len(answers) == 1 {
		return tally{any: answers[0]}
	}
	return tally{answers[0], answers[1]}
}

// unasked stands for the answer to a question that was not put.
const unasked = -1

// countFirst is the browser's count beside the first walk. Few pages have a closed root, so
// Wanted is asked only of a distant browser, where a round of the hunt takes long.
func (h *hunt) countFirst(ctx context.Context) (tally, error) {
	if h.isDistant() {
		return h.countBoth(ctx)
	}
	counts, err := h.from.count(ctx, h.questions().Any)
	if err != nil {
		return tally{}, err
	}
	return tally{counts[0], unasked}, nil
}

func (h *hunt) countBoth(ctx context.Context) (tally, error) {
	counts, err := h.from.count(ctx, h.questions().Any, h.questions().Wanted)
	if err != nil {
		return tally{}, err
	}
	return tallyOf(counts), nil
}

// retally has a frame's script answer both questions.
func (h *hunt) retally(ctx context.Context, f *frame) error {
	answers, err := f.document.Tally(ctx, h.questions().Any, h.questions().Wanted)
	if err == nil {
		f.tally = tallyOf(answers)
	}
	return err
}

// tallied sums the frames' latest tallies.
func (h *hunt) tallied() (sum tally) {
	for _, f := range h.frames {
		sum = tally{sum.any + f.tally.any, sum.wanted + f.tally.wanted}
	}
	return sum
}

// excess returns, for each question, how much more the browser counts than script does.
// Script tallies after the count, and before has any tallies from before it.
func (h *hunt) excess(ctx context.Context, before []int, questions ...page.Question) ([]int, error) {
	counts, err := h.from.count(ctx, questions...)
	if err != nil {
		return nil, err
	}
	tallies := make([][]int, len(h.frames))
	if err := wire.Each(ctx, len(h.frames), func(ctx context.Context, i int) (err error) {
		if tallies[i], err = h.frames[i].document.Tally(ctx, questions...); errors.Is(err, wire.ErrChanged) {
			return nil // its roots have gone with it
		}
		return err
	}); err != nil {
		return nil, err
	}
	for i := range counts {
		after := 0
		for _, t := range tallies {
			if t != nil {
				after += t[i]
			}
		}
		if before != nil {
			after = min(after, before[i])
		}
		counts[i] -= after
	}
	return counts, nil
}
