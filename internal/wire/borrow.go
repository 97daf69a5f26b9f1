package wire

import (
	"context"
	"errors"
	"sync"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/accessibility"
	"github.com/mafredri/cdp/protocol/dom"
)

// Domain is a protocol domain that can be borrowed: turned on if the caller has
// it off, and then turned off again.
type Domain struct {
	// test is a harmless call that fails with ErrOff or ErrNoNode.
	test            func(context.Context, *cdp.Client) error
	enable, disable func(context.Context, *cdp.Client) error
	// cached is true if using the domain leaves a cache, even while it is off.
	cached bool
}

// Accessibility must be borrowed around any look-up. The first look-up builds a
// cache that slows the page, and only enable followed by disable drops it.
var Accessibility = &Domain{
	test: func(ctx context.Context, c *cdp.Client) error {
		_, err := c.Accessibility.GetChildAXNodes(ctx, accessibility.NewGetChildAXNodesArgs("0"))
		return err
	},
	enable:  func(ctx context.Context, c *cdp.Client) error { return c.Accessibility.Enable(ctx) },
	disable: func(ctx context.Context, c *cdp.Client) error { return c.Accessibility.Disable(ctx) },
	cached:  true,
}

// DOM must be borrowed around DOM.performSearch. A caller with the domain off
// has no node ids to lose when it is turned off again.
var DOM = &Domain{
	test: func(ctx context.Context, c *cdp.Client) error {
		_, err := c.DOM.PushNodeByPathToFrontend(ctx, dom.NewPushNodeByPathToFrontendArgs("none,none"))
		return err
	},
	enable:  func(ctx context.Context, c *cdp.Client) error { return c.DOM.Enable(ctx, nil) },
	disable: func(ctx context.Context, c *cdp.Client) error { return c.DOM.Disable(ctx) },
}

// Shared marks the DOM domain of a client whose session a driver uses too. A driver turns
// domains on and off at any moment, and nothing tells its enable from ours. So there DOM,
// which costs nothing while no node has been asked for, is left on, and Accessibility is
// turned on only for the moment that it takes to drop the cache.
type Shared interface{ SharedWithDriver() }

// Loan is one domain on one client. Calls that overlap share it: each would
// otherwise take the other's enable for the caller's.
type Loan struct {
	loanKey
	shared    bool // see Shared
	borrowers int  // guarded by loans

	turn    chan struct{} // held while the domain is tested or switched; guards the rest
	tested  bool
	ours    bool // the caller had the domain off
	on      bool
	touched bool // an enable was sent
	revived bool // the caller turned the domain off during the loan, and so wants it off
}

type loanKey struct {
	domain *Domain
	client *cdp.Client
}

var loans = struct {
	sync.Mutex
	of map[loanKey]*Loan
}{of: map[loanKey]*Loan{}}

// Borrow learns whether the caller has d on. knownOff saves asking, on a session
// of our own. The loan must be returned, even after an error.
func (d *Domain) Borrow(ctx context.Context, c *cdp.Client, knownOff bool) (*Loan, error) {
	key := loanKey{d, c}
	loans.Lock()
	l := loans.of[key]
	if l == nil {
		_, shared := c.DOM.(Shared)
		l = &Loan{loanKey: key, shared: shared, turn: make(chan struct{}, 1)}
		loans.of[key] = l
	}
	l.borrowers++
	loans.Unlock()

	return l, l.inTurn(ctx, func() error { return l.test(ctx, knownOff) })
}

func (l *Loan) test(ctx context.Context, knownOff bool) error {
	if l.tested {
		return nil
	}
	err := ErrOff
	if !knownOff {
		err = Do(ctx, l.bind(l.domain.test))
	}
	l.ours = errors.Is(err, ErrOff)
	l.on = err == nil || errors.Is(err, ErrNoNode)
	if l.tested = l.ours || l.on; l.tested {
		return nil
	}
	return err
}

// Enable makes sure that the domain is on, unless that can wait for Return.
func (l *Loan) Enable(ctx context.Context) error {
	if l.shared && l.domain.cached {
		return nil
	}
	return l.inTurn(ctx, func() (err error) {
		if err = l.test(ctx, false); err == nil && !l.on {
			l.touched = true
			err = Do(ctx, l.bind(l.domain.enable))
			l.on = err == nil
		}
		return err
	})
}

// Use makes a call that needs the domain on, in the same round trip as turning it on. If
// the call came first, or another user of the session has turned the domain off, it is
// turned on again and the call is repeated.
func (l *Loan) Use(ctx context.Context, call func() error) error {
	const maxRepeats = 5
	enabled := func() error { return nil }
	err := l.inTurn(ctx, func() (err error) {
		if err = l.test(ctx, false); err == nil && !l.on {
			l.on, l.touched, enabled = true, true, Ahead(ctx, l.bind(l.domain.enable))
		}
		return err
	})
	if err == nil {
		err = call()
	}
	_ = enabled() // if that failed, so has the call
	for i := 0; i < maxRepeats && errors.Is(err, ErrOff); i++ {
		if err = l.inTurn(ctx, func() error {
			l.revived = !l.shared
			return Do(ctx, l.bind(l.domain.enable))
		}); err == nil {
			err = call()
		}
	}
	return err
}

// Ours reports whether the domain will be turned off again. It holds still from a
// successful Borrow until Return.
func (l *Loan) Ours() bool { return l.ours && !l.shared }

// Return ends one borrowing. The last one puts the domain back as it was.
func (l *Loan) Return(ctx context.Context) {
	loans.Lock()
	if l.borrowers > 1 {
		l.borrowers--
		loans.Unlock()
		return
	}
	l.turn <- struct{}{} // free: only a borrower ever holds it
	loans.Unlock()

	if l.shared {
		l.tested, l.ours = false, false // the driver may have turned it on since
	}
	// A look-up may have gone out beside a test that failed.
	if l.domain.cached && !l.tested {
		Undo(ctx, func(ctx context.Context) error { return l.test(ctx, false) })
	}
	if l.domain.cached && l.ours && !l.on {
		Undo(ctx, l.bind(l.domain.enable))
	}
	if l.revived || l.ours && (l.touched || l.domain.cached) {
		Undo(ctx, l.bind(l.domain.disable))
	}
	l.tested, l.ours, l.on, l.touched, l.revived = false, false, false, false, false

	loans.Lock()
	defer loans.Unlock()
	<-l.turn
	if l.borrowers--; l.borrowers == 0 {
		delete(loans.of, l.loanKey)
	}
}

func (l *Loan) inTurn(ctx context.Context, work func() error) error {
	select {
	case l.turn <- struct{}{}:
		defer func() { <-l.turn }()
		return work()
	case <-ctx.Done():
		return ErrTimeout
	}
}

func (l *Loan) bind(call func(context.Context, *cdp.Client) error) func(context.Context) error {
	return func(ctx context.Context) error { return call(ctx, l.client) }
}
