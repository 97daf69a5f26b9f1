package page

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/controlprobe/controlprobe/internal/wire"
)

// Lease is what one call has taken in one renderer, and must give back.
type Lease struct {
	Client *cdp.Client

	own bool
	wg  sync.WaitGroup

	mu    sync.Mutex
	name  string // of the remote objects' group, once it is used
	loans []*wire.Loan
	later []func(context.Context) error
}

// NewLease starts a lease. own is true for a session of the library's, in which no
// caller has turned a domain on.
func NewLease(client *cdp.Client, own bool) *Lease { return &Lease{Client: client, own: own} }

// group names the remote objects that Close releases.
func (l *Lease) group() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.name == "" {
		l.name = "controlprobe-" + rand.Text()
	}
	return l.name
}

// Later adds a clean-up call for Close to send, ahead of the release of the remote objects.
func (l *Lease) Later(call func(context.Context) error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.later = append(l.later, call)
}

// Borrow borrows a protocol domain until Return or Close.
func (l *Lease) Borrow(ctx context.Context, domain *wire.Domain) (*wire.Loan, error) {
	loan, err := domain.Borrow(ctx, l.Client, l.own)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.loans = append(l.loans, loan)
	return loan, err
}

// Return starts to give a domain back. Close waits for that.
func (l *Lease) Return(ctx context.Context, loan *wire.Loan) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if i := slices.Index(l.loans, loan); i >= 0 {
		l.loans = slices.Delete(l.loans, i, i+1)
		l.wg.Go(func() { loan.Return(ctx) })
	}
}

// Close gives everything back. It does so even if ctx has ended, and then waits for the
// browser only briefly.
func (l *Lease) Close(ctx context.Context) {
	l.mu.Lock()
	loans, calls, group := slices.Clone(l.loans), l.later, l.name
	l.later, l.name = nil, ""
	l.mu.Unlock()
	for _, loan := range loans {
		l.Return(ctx, loan)
	}
	if group != "" {
		calls = append(calls, func(ctx context.Context) error {
			return wire.Tell(ctx, l.Client.Runtime.ReleaseObjectGroup, runtime.NewReleaseObjectGroupArgs(group))
		})
	}
	wire.Post(ctx, l.Client, calls)
	l.wg.Wait()
}
