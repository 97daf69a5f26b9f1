// Package withplaywright connects controlprobe to a Chromium page that playwright-go is driving.
//
// It works over Playwright's own connection, in sessions of its own, so its calls and
// Playwright's may overlap. It needs github.com/mxschmitt/playwright-go v0.6201.1 or later.
package withplaywright

import (
	"context"
	"errors"
	"fmt"

	"github.com/mafredri/cdp"
	"github.com/mxschmitt/playwright-go"

	"github.com/controlprobe/controlprobe/internal/adapter"
	"github.com/controlprobe/controlprobe/internal/page"
	"github.com/controlprobe/controlprobe/internal/session"
	"github.com/controlprobe/controlprobe/internal/wire"
	"github.com/controlprobe/controlprobe/probe"
)

const name = "withplaywright"

// ErrSeveral means that a locator matches more than one element. As for Playwright's own
// actions, narrow it with First or Nth.
var ErrSeveral = errors.New("the locator matches several elements")

// Conn is a connection to one page. It is safe for concurrent use.
type Conn struct {
	// Client is for the calls of package probe.
	Client *cdp.Client

	tab    session.Session
	frames *frameSessions
}

// Connect opens a connection to a page. It lasts, through navigations, until the page or
// the connection is closed. ctx bounds only the opening.
func Connect(ctx context.Context, p playwright.Page) (*Conn, error) {
	if p == nil {
		return nil, errors.New(name + ": the page is nil")
	}
	tab, err := adapter.Do(ctx, name, func(ctx context.Context) (session.Session, error) { return openTab(ctx, p) })
	if err != nil {
		return nil, err
	}
	c := &Conn{Client: tab.Client, tab: tab, frames: newFrameSessions(p, tab)}
	session.Use(c.Client, c.frames.attach)
	return c, nil
}

// Target names the element that a locator matches now, in any frame. It does not wait for
// one: with no match, the target is not_found. With several, the error is [ErrSeveral].
func (c *Conn) Target(ctx context.Context, locator playwright.Locator) (probe.Target, error) {
	if locator == nil {
		return probe.Target{}, errors.New(name + ": the locator is nil")
	}
	return adapter.Do(ctx, name, func(ctx context.Context) (probe.Target, error) {
		return adapter.Target(c.find(ctx, locator))
	})
}

// Close ends the connection, and leaves the page open. Ending a session resets some of the
// page's emulation (see docs/integrations.md), so keep one Conn for as long as the page is in use.
func (c *Conn) Close() error {
	c.frames.close()
	session.Close(c.tab)
	return nil
}

// find has Playwright park a locator's element, and collects it: Playwright gives out no ids.
func (c *Conn) find(ctx context.Context, locator playwright.Locator) (page.Address, error) {
	if c.tab.Pipe.Context().Err() != nil {
		return page.Address{}, wire.ErrClosed
	}
	function, key := page.Parking()
	// Evaluate would make a handle, and Playwright previews each one with its attributes.
	result, err := await(ctx, func() (any, error) { return locator.EvaluateAll(function, key) })
	var parked page.Parked
	if err == nil {
		err = recode(result, &parked)
	}
	switch {
	case err != nil:
		return page.Address{}, locatorError(err)
	case parked.Count == 0:
		return page.Address{}, wire.ErrNoNode
	case parked.Count > 1:
		return page.Address{}, fmt.Errorf("%w: %d", ErrSeveral, parked.Count)
	}
	clients := []*cdp.Client{c.Client}
	if !parked.Top {
		clients = append(clients, c.frames.clients(ctx)...)
	}
	return findInAny(ctx, clients, func(ctx context.Context, l *page.Lease) (page.Address, error) {
		return l.AddressOfParked(ctx, key, parked)
	})
}

// locatorError drops Playwright's message, whose call log can quote the page.
func locatorError(err error) error {
	switch meaning := wire.Classify(err); {
	case wire.SessionEnded(err):
		return wire.ErrClosed
	case errors.Is(meaning, wire.ErrProtocol):
		return errors.New("the locator could not be evaluated; its Count method gives the reason")
	default:
		return meaning
	}
}

// findInAny asks every renderer at once, so that a stuck one delays no other's answer.
func findInAny(ctx context.Context, clients []*cdp.Client, find func(context.Context, *page.Lease) (page.Address, error)) (page.Address, error) {
	type outcome struct {
		address page.Address
		err     error
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	outcomes := make(chan outcome, len(clients))
	for _, client := range clients {
		go func() {
			address, err := adapter.Find(ctx, client, func(l *page.Lease) (page.Address, error) { return find(ctx, l) })
			outcomes <- outcome{address, err}
		}()
	}
	failure := wire.ErrNoNode
	for range clients {
		switch got := <-outcomes; {
		case got.err == nil, wire.IsFatal(got.err):
			return got.address, got.err
		case !page.IsGone(got.err):
			failure = got.err
		}
	}
	return page.Address{}, failure
}
