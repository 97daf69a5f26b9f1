package scan

import (
	"context"
	"slices"

	"github.com/mafredri/cdp/protocol/dom"

	"github.com/controlprobe/controlprobe/internal/page"
	"github.com/controlprobe/controlprobe/internal/wire"
)

// counter has a renderer count. No node and no text crosses the connection.
type counter struct {
	*page.Lease
	dom *wire.Loan
}

// borrow takes the domain that counts need, until done is called or the lease is closed.
func (c *counter) borrow(ctx context.Context) {
	c.dom, _ = c.Borrow(ctx, wire.DOM) // a count tries again
}

func (c *counter) done(ctx context.Context) { c.Return(ctx, c.dom) }

// abandon is done for a renderer that has been silent. The call will not wait for its reply.
func (c *counter) abandon() {
	ended, cancel := context.WithCancel(context.Background())
	cancel()
	c.done(ended)
}

// count answers questions, all in one round trip.
func (c *counter) count(ctx context.Context, questions ...page.Question) ([]int, error) {
	var searches []page.Search
	for _, search := range slices.Concat(questions...) {
		if !slices.Contains(searches, search) {
			searches = append(searches, search)
		}
	}
	found := make([]int, len(searches))
	if err := wire.Each(ctx, len(searches), func(ctx context.Context, i int) (err error) {
		found[i], err = c.search(ctx, searches[i].Padded())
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

func (c *counter) search(ctx context.Context, text string) (int, error) {
	discard := func(ctx context.Context, reply *dom.PerformSearchReply) error {
		return wire.Tell(ctx, c.Client.DOM.DiscardSearchResults, dom.NewDiscardSearchResultsArgs(reply.SearchID))
	}
	var reply *dom.PerformSearchReply
	err := c.dom.Use(ctx, func() (err error) {
		reply, err = wire.Acquire(ctx, func(ctx context.Context) (*dom.PerformSearchReply, error) {
			return c.Client.DOM.PerformSearch(ctx, dom.NewPerformSearchArgs(text))
		}, discard)
		return err
	})
	if err != nil {
		return 0, err
	}
	if !c.dom.Ours() { // or else turning the domain off discards it
		c.Later(func(ctx context.Context) error { return discard(ctx, reply) })
	}
	return reply.ResultCount, nil
}
