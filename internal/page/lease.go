package page

import (
	"context"
	"crypto/rand"
	"sync"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/controlprobe/controlprobe/internal/wire"
)

// Lease is what one call has taken in one renderer, and must give back.
type Lease struct {
	Client *cdp.Client

	own   bool
	group func() string // names the remote objects; the first use arranges their release

	mu   sync.Mutex
	undo []func(context.Context)
	last []func(context.Context) error
}

// NewLease starts a lease. own is true for a session of the library's, in which no
// caller has turned a domain on.
func NewLease(client *cdp.Client, own bool) *Lease {
	l := &Lease{Client: client, own: own}
	l.group = sync.OnceValue(func() string {
		group := "controlprobe-" + rand.Text()
		l.Later(func(ctx context.Context) error {
			return client.Runtime.ReleaseObjectGroup(ctx, runtime.NewReleaseObjectGroupArgs(group))
		})
		return group
	})
	return l
}

// Later adds a clean-up call for Close to send.
func (l *Lease) Later(call func(context.Context) error) {
	l.add(func(ctx context.Context) { wire.Undo(ctx, call) })
}

// Last adds a clean-up call that needs the lease's remote objects. Close sends it just
// ahead of their release, and does not mind if it comes too late.
func (l *Lease) Last(call func(context.Context) error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.last = append(l.last, call)
}

// Borrow borrows a protocol domain until Close.
func (l *Lease) Borrow(ctx context.Context, domain *wire.Domain) (*wire.Loan, error) {
	loan, err := domain.Borrow(ctx, l.Client, l.own)
	l.add(loan.Return)
	return loan, err
}

func (l *Lease) add(undo func(context.Context)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.undo = append(l.undo, undo)
}

// Close gives everything back, in one round trip. It does so even if ctx has ended,
// and then waits for the browser only briefly.
func (l *Lease) Close(ctx context.Context) {
	var wg sync.WaitGroup
	defer wg.Wait()
	l.mu.Lock()
	undos, last := l.undo, l.last
	l.undo, l.last = nil, nil
	l.mu.Unlock()
	for _, call := range last {
		wait := wire.Ahead(ctx, call)
		wg.Go(func() { _ = wait() })
	}
	for _, undo := range undos {
		wg.Go(func() { undo(ctx) })
	}
}
