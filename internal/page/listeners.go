package page

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"

	"github.com/mafredri/cdp/protocol/dom"
	"github.com/mafredri/cdp/protocol/domdebugger"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/controlprobe/controlprobe/internal/script"
	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/internal/wire"
)

// listeners lists the listeners of the node that a call returns, from every world,
// and with a depth of -1 those of all below it too.
func (l *Lease) listeners(ctx context.Context, call *runtime.CallFunctionOnArgs, depth int) ([]domdebugger.EventListener, error) {
	release := func(ctx context.Context, handle runtime.RemoteObjectID) error {
		return l.Client.Runtime.ReleaseObject(ctx, runtime.NewReleaseObjectArgs(handle))
	}
	// For a handle in a group, the browser would send each listener's source.
	handle, err := wire.Acquire(ctx, func(ctx context.Context) (runtime.RemoteObjectID, error) {
		return script.Handle(ctx, l.Client, call, "")
	}, release)
	if err != nil {
		return nil, err
	}
	l.Later(func(ctx context.Context) error { return release(ctx, handle) })
	reply, err := wire.Call(ctx, l.Client.DOMDebugger.GetEventListeners, domdebugger.NewGetEventListenersArgs(handle).SetDepth(depth).SetPierce(true))
	if err != nil {
		return nil, err
	}
	return reply.Listeners, nil
}

// listenersOf is Lease.listeners for one of the library's functions.
func (d *Document) listenersOf(ctx context.Context, depth int, name string, args ...any) ([]domdebugger.EventListener, error) {
	call, err := d.world.Prepare(ctx, name, args...)
	if err != nil {
		return nil, err
	}
	return d.lease.listeners(ctx, call, depth)
}

// newMark names an event that never comes: see js/scan/marks.js.
func newMark() string { return "controlprobe-" + rand.Text() }

func (d *Document) unmark(ctx context.Context) {
	wire.Undo(ctx, func(ctx context.Context) error { return d.world.Call(ctx, nil, "unmark") })
}

// markedNode returns the node that has a mark, or 0.
func markedNode(listeners []domdebugger.EventListener, mark string) dom.BackendNodeID {
	if i := slices.IndexFunc(listeners, func(l domdebugger.EventListener) bool { return l.Type == mark && l.BackendNodeID != nil }); i >= 0 {
		return *listeners[i].BackendNodeID
	}
	return 0
}

// NodeID returns the backend node id of a reference's first element, or 0 if it has gone.
func (d *Document) NodeID(ctx context.Context, ref seen.Ref) (dom.BackendNodeID, error) {
	mark := newMark()
	defer d.unmark(ctx)
	listeners, err := d.listenersOf(ctx, 1, "markOne", mark, ref)
	if errors.Is(err, wire.ErrNoNode) {
		return 0, nil
	}
	return markedNode(listeners, mark), err
}
