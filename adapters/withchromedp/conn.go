// Package withchromedp connects controlprobe to a tab that chromedp is driving.
//
// It works over chromedp's own connection and session, so the browser needs no debugging
// port. Its calls and chromedp's may overlap. It needs chromedp v0.22.1 or later.
package withchromedp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	cdproto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/dom"
	"github.com/mafredri/cdp/protocol/target"

	"github.com/controlprobe/controlprobe/internal/adapter"
	"github.com/controlprobe/controlprobe/internal/driver"
	"github.com/controlprobe/controlprobe/internal/page"
	"github.com/controlprobe/controlprobe/internal/session"
	"github.com/controlprobe/controlprobe/internal/wire"
	"github.com/controlprobe/controlprobe/probe"
)

const name = "withchromedp"

// Conn is a connection to one tab. It is safe for concurrent use.
type Conn struct {
	// Client is for the calls of package probe. For events, listen through chromedp.
	Client *cdp.Client

	tab   session.Session
	pumps sync.WaitGroup
}

// Connect opens a connection to the tab of a chromedp context. Like chromedp.Run, it opens
// the tab if need be. The connection lasts, through navigations, until the tab or the
// connection is closed.
func Connect(ctx context.Context) (*Conn, error) {
	t, err := targetOf(ctx)
	if err != nil {
		return nil, err
	}
	// chromedp drops the messages of a flat session that it did not open itself, so the
	// client is left with the default way to cross-site frames.
	link := driver.NewLink(t.Call, wire.ErrClosed)
	c := &Conn{Client: link.Client()}
	c.tab = session.Session{Pipe: link.Pipe, Client: c.Client, Detach: func(context.Context) { link.Pipe.End() }}
	c.listen(link, t, chromedp.FromContext(ctx).Browser)
	if err := adapter.Share(ctx, name, c.tab); err != nil {
		return nil, err
	}
	return c, nil
}

// Target names a node that chromedp found. ctx is the context that found it: the tab's, or
// one that chromedp.WithTargetID made for a cross-site frame. A node of an earlier document
// gives a target that is not_found.
func (c *Conn) Target(ctx context.Context, node *chromedp.Node) (probe.Target, error) {
	if node == nil || node.Node == nil {
		return probe.Target{}, errors.New(name + ": the node is nil")
	}
	t, err := targetOf(ctx)
	if err != nil {
		return probe.Target{}, err
	}
	return adapter.Do(ctx, name, func(ctx context.Context) (probe.Target, error) {
		return adapter.Target(adapter.FindThrough(ctx, c.tab, t.Call, func(l *page.Lease) (page.Address, error) {
			address, err := l.AddressOfNode(ctx, dom.BackendNodeID(node.BackendNodeID))
			if err == nil {
				err = checkDocument(ctx, node)
			}
			return address, err
		}))
	})
}

// checkDocument returns wire.ErrChanged for a node of a document that the tab has left.
// Node ids start again in a new process, so its id may name some other element by now.
func checkDocument(ctx context.Context, node *chromedp.Node) error {
	root := node
	for parent := node; parent != nil; {
		root = parent
		root.RLock()
		parent = root.Parent
		root.RUnlock()
	}
	if root == node {
		return nil // it is not from chromedp's tree
	}
	// A query for nothing is the one way to be shown the current tree.
	var current *chromedp.Node
	err := chromedp.Do(ctx, chromedp.Query(chromedp.CSS("*"), chromedp.AtLeast(0),
		chromedp.ByFunc(func(context.Context, *chromedp.Target, *chromedp.Node) ([]cdproto.NodeID, error) { return nil, nil }),
		chromedp.WaitFunc(func(_ context.Context, _ *chromedp.Target, frame *chromedp.Frame, _ runtime.ExecutionContextID, _ ...cdproto.NodeID) ([]*chromedp.Node, error) {
			frame.RLock()
			defer frame.RUnlock()
			current = frame.Root
			return []*chromedp.Node{}, nil
		})))
	if err == nil && current != root {
		return wire.ErrChanged
	}
	return wire.Classify(err)
}

// Close ends the connection, and leaves the tab open. It detaches from cross-site frames, which
// resets some of their emulation (see docs/limits.md), so keep one Conn while the tab is in use.
func (c *Conn) Close() error {
	session.Close(c.tab)
	c.pumps.Wait()
	return nil
}

// targetOf returns the target of a chromedp context, guarded against the library's world.
func targetOf(ctx context.Context) (*chromedp.Target, error) {
	t, err := chromedp.Run(ctx, func(_ context.Context, t *chromedp.Target) (*chromedp.Target, error) { return t, nil })
	if c := chromedp.FromContext(ctx); c != nil && c.Browser != nil {
		select {
		case <-c.Browser.LostConnection: // chromedp reports that as a cancelled context
			err = wire.ErrClosed
		default:
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	driver.GuardChromedp(t)
	return t, nil
}

// listen gives the link the events that the library needs, and ends it when the tab goes.
func (c *Conn) listen(link *driver.Link, t *chromedp.Target, browser *chromedp.Browser) {
	const detached = "Target.detachedFromTarget"
	for _, method := range []string{"Target.receivedMessageFromTarget", "Inspector.targetCrashed", detached} {
		events, stop := t.Subscribe(method)
		c.pumps.Go(func() {
			defer stop()
			driver.Forward(link, method, events)
			link.Pipe.End()
		})
	}
	// Only the browser's session hears that the tab has closed.
	detaches, stop := browser.Subscribe(detached)
	context.AfterFunc(link.Pipe.Context(), stop)
	c.pumps.Go(func() {
		defer link.Pipe.End()
		for params := range detaches {
			var event target.DetachedFromTargetReply
			if json.Unmarshal(params, &event) == nil && string(event.SessionID) == string(t.SessionID) {
				return
			}
		}
	})
}
