package probe

import (
	"context"
	"sync"
	"time"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/dom"

	"github.com/controlprobe/controlprobe/internal/wire"
)

// shadowChildren matches each element directly inside a shadow root. The browser
// also looks for a query as plain text, so it has a name that no page holds.
const shadowChildren = ":host > :not(controlprobe-7c1e5b09)"

// census tells whether script has seen every shadow root of one session's frames.
// DOM.performSearch enters closed roots and returns only a number, so comparing
// it with what the walks saw costs no page text.
type census struct {
	counted chan struct{} // closed once total and err are set
	total   int
	err     error

	mu    sync.Mutex
	seen  map[*view]int
	sum   int
	busy  int           // eager frames that may yet add to the sum
	round chan struct{} // closed when none is busy
}

// censusOf returns a session's census. The first call starts the browser's count,
// alongside the frame's own calls.
func (v *visit) censusOf(ctx context.Context, client *cdp.Client) *census {
	stored, started := v.censuses.LoadOrStore(client, &census{counted: make(chan struct{}), seen: map[*view]int{}, round: make(chan struct{})})
	c, _ := stored.(*census)
	if started {
		return c
	}
	v.cleanup.Go(func() {
		if client != v.client { // the session is lent, and all that is in it goes with it
			c.count(ctx, client, wire.Do(ctx, func(ctx context.Context) error { return client.DOM.Enable(ctx, nil) }))
			return
		}
		loan, err := wire.DOM.Borrow(ctx, client, false)
		defer loan.Return(v.work)
		if err == nil {
			err = loan.Enable(ctx)
		}
		// Turning the domain off again discards the search too.
		if reply := c.count(ctx, client, err); reply != nil && !loan.Ours() {
			wire.Undo(v.work, func(ctx context.Context) error { return discard(ctx, client, reply) })
		}
	})
	return c
}

// count runs the search, unless turning the domain on has failed with err.
func (c *census) count(ctx context.Context, client *cdp.Client, err error) (reply *dom.PerformSearchReply) {
	defer close(c.counted)
	if c.err = err; err == nil {
		reply, c.err = search(ctx, client)
	}
	if c.err == nil {
		c.total = reply.ResultCount
	}
	return reply
}

func search(ctx context.Context, client *cdp.Client) (*dom.PerformSearchReply, error) {
	return wire.Acquire(ctx,
		func(ctx context.Context) (*dom.PerformSearchReply, error) {
			return client.DOM.PerformSearch(ctx, dom.NewPerformSearchArgs(shadowChildren))
		},
		func(ctx context.Context, late *dom.PerformSearchReply) error { return discard(ctx, client, late) })
}

func discard(ctx context.Context, client *cdp.Client, search *dom.PerformSearchReply) error {
	return client.DOM.DiscardSearchResults(ctx, dom.NewDiscardSearchResultsArgs(search.SearchID))
}

func (c *census) join()  { c.addBusy(1) }
func (c *census) leave() { c.addBusy(-1) }

// addBusy returns the channel that ends the current round.
func (c *census) addBusy(n int) <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	round := c.round
	if c.busy += n; c.busy == 0 {
		close(c.round)
		c.round = make(chan struct{})
	}
	return round
}

// settle takes what w has seen, and reports whether every root is accounted for.
// If not, it lets the session's other frames catch up first, since the missing
// roots may be theirs.
func (c *census) settle(ctx context.Context, w *view) (bool, error) {
	const patience = 250 * time.Millisecond
	select {
	case <-c.counted:
	case <-ctx.Done():
		return false, wire.ErrTimeout
	}
	if c.err != nil {
		return false, c.err
	}
	if agreed := c.agrees(w); agreed || !w.eager {
		return agreed, nil
	}
	select {
	case <-c.addBusy(-1):
	case <-time.After(patience):
	case <-ctx.Done():
	}
	c.addBusy(1)
	return c.agrees(w), nil
}

func (c *census) agrees(w *view) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sum += w.found.ShadowChildren - c.seen[w]
	c.seen[w] = w.found.ShadowChildren
	return c.sum == c.total
}
