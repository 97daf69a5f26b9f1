// Package adapter has what the modules in adapters share.
package adapter

import (
	"cmp"
	"context"
	"fmt"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/target"

	"github.com/controlprobe/controlprobe/internal/driver"
	"github.com/controlprobe/controlprobe/internal/page"
	"github.com/controlprobe/controlprobe/internal/session"
	"github.com/controlprobe/controlprobe/internal/wire"
	"github.com/controlprobe/controlprobe/probe"
)

// Do runs one of an adapter's calls, for as long as a probe would unless ctx has a
// deadline. name starts its error.
func Do[R any](ctx context.Context, name string, work func(context.Context) (R, error)) (R, error) {
	bounded := ctx
	if _, hasDeadline := ctx.Deadline(); !hasDeadline {
		var cancel context.CancelFunc
		bounded, cancel = context.WithTimeout(ctx, wire.DefaultTimeout)
		defer cancel()
	}
	result, err := work(bounded)
	if err != nil {
		err = fmt.Errorf("%s: %w", name, cmp.Or(ctx.Err(), err))
	}
	return result, err
}

// Share readies a client on the driver's own session with a tab, and checks that the tab is
// there. If it is not, the session is ended.
//
// A second session would keep the two apart, but at each navigation the browser restores
// the later session last, which clears the print media and platform that the driver emulates.
func Share(ctx context.Context, name string, tab session.Session) error {
	driver.MarkShared(tab.Client)
	_, err := Do(ctx, name, func(ctx context.Context) (*target.GetTargetInfoReply, error) {
		return wire.Call(ctx, tab.Client.Target.GetTargetInfo, target.NewGetTargetInfoArgs())
	})
	if err != nil {
		tab.Pipe.End()
	}
	return err
}

// Find runs find on the renderer that client is on, and gives back what it took there.
func Find(ctx context.Context, client *cdp.Client, find func(*page.Lease) (page.Address, error)) (page.Address, error) {
	lease := page.NewLease(client, false)
	defer lease.Close(ctx)
	return find(lease)
}

// FindThrough is Find in a session of the driver's, which is on the tab or on one of its frames.
func FindThrough(ctx context.Context, tab session.Session, call driver.Call, find func(*page.Lease) (page.Address, error)) (page.Address, error) {
	link := driver.NewLink(call, wire.ErrDetached)
	defer link.Pipe.End()
	defer context.AfterFunc(tab.Pipe.Context(), link.Pipe.End)()
	address, err := Find(ctx, link.Client(), find)
	if tab.Pipe.Context().Err() != nil {
		return page.Address{}, wire.ErrClosed
	}
	return address, err
}

// Target turns Find's outcome into a target. An element that has gone is no error: every
// call says not_found for it, as it would had the element gone a moment later.
func Target(address page.Address, err error) (probe.Target, error) {
	switch {
	case page.IsGone(err):
		return probe.Selector(":not(*)"), nil
	case err != nil:
		return probe.Target{}, err
	}
	return probe.Node(address.Frame, address.Node), nil
}
