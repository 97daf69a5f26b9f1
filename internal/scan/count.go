package scan

import (
	"context"
	"errors"
	"slices"

	"github.com/mafredri/cdp/protocol/dom"

	"github.com/controlprobe/controlprobe/internal/wire"
)

// tally answers the questions Any and Wanted.
type tally struct{ any, wanted int }

// unasked stands for the answer to a question that was not put.
const unasked = -1

func (t tally) minus(u tally) tally { return tally{t.any - u.any, t.wanted - u.wanted} }

// firstCount is the browser's count beside the first walk. Most pages have no shadow root,
// so it asks about wanted elements only if a later round trip would hold up other frames.
// Otherwise any missing element is taken for a wanted one, until the next count.
func (h *hunt) firstCount(ctx context.Context, both bool) (tally, error) {
	if both {
		return h.countBoth(ctx)
	}
	counts, err := h.count(ctx, h.questions.Any)
	if err != nil {
		return tally{}, err
	}
	return tally{counts[0], unasked}, nil
}

// recount has the browser count again, between a tally that was taken and a new one.
func (h *hunt) recount(ctx context.Context, before tally) (tally, error) {
	missing, err := h.excess(ctx, [][]string{h.questions.Any, h.questions.Wanted}, []int{before.any, before.wanted})
	if err != nil {
		return tally{}, err
	}
	return tally{missing[0], missing[1]}, nil
}

// excess returns, for each question, how much more the browser counts than script does.
func (h *hunt) excess(ctx context.Context, questions [][]string, before []int) ([]int, error) {
	counts, err := h.count(ctx, questions...)
	if err != nil {
		return nil, err
	}
	tallies := make([][]int, len(h.frames))
	if err := wire.Each(ctx, len(h.frames), func(ctx context.Context, i int) (err error) {
		if tallies[i], err = h.frames[i].document.Tally(ctx, questions); errors.Is(err, wire.ErrChanged) {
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

// tallied sums the frames' latest tallies.
func (h *hunt) tallied() (sum tally) {
	for _, f := range h.frames {
		sum = tally{sum.any + f.Tallies[0], sum.wanted + f.Tallies[1]}
	}
	return sum
}

func (h *hunt) countBoth(ctx context.Context) (tally, error) {
	counts, err := h.count(ctx, h.questions.Any, h.questions.Wanted)
	if err != nil {
		return tally{}, err
	}
	return tally{counts[0], counts[1]}, nil
}

// count has the browser answer questions, all in one round trip.
func (h *hunt) count(ctx context.Context, questions ...[]string) ([]int, error) {
	searches := slices.Compact(slices.Sorted(slices.Values(slices.Concat(questions...))))
	found := make([]int, len(searches))
	if err := wire.Each(ctx, len(searches), func(ctx context.Context, i int) (err error) {
		found[i], err = h.search(ctx, searches[i])
		return err
	}); err != nil {
		return nil, err
	}
	counts := make([]int, len(questions))
	for i, question := range questions {
		for _, search := range question {
			counts[i] += found[slices.Index(searches, search)]
		}
	}
	return counts, nil
}

func (h *hunt) search(ctx context.Context, search string) (int, error) {
	client := h.from.Client
	discard := func(ctx context.Context, reply *dom.PerformSearchReply) error {
		return client.DOM.DiscardSearchResults(ctx, dom.NewDiscardSearchResultsArgs(reply.SearchID))
	}
	var reply *dom.PerformSearchReply
	err := h.from.dom.Use(ctx, func() (err error) {
		reply, err = wire.Acquire(ctx, func(ctx context.Context) (*dom.PerformSearchReply, error) {
			return client.DOM.PerformSearch(ctx, dom.NewPerformSearchArgs(search))
		}, discard)
		return err
	})
	if err != nil {
		return 0, err
	}
	if !h.from.dom.Ours() { // or else turning the domain off discards it
		h.from.Later(func(ctx context.Context) error { return discard(ctx, reply) })
	}
	return reply.ResultCount, nil
}
