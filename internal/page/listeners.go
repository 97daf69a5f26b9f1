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

// listeners lists the listeners that a handle's own world has on its node.
//
// It must never pierce. That lists other worlds' listeners too, and doing so from an
// isolated world corrupts the renderer's heap: Chromium 156 crashes at a later collection.
func (l *Lease) listeners(ctx context.Context, handle runtime.RemoteObjectID) ([]domdebugger.EventListener, error) {
	reply, err := wire.Call(ctx, l.Client.DOMDebugger.GetEventListeners, domdebugger.NewGetEventListenersArgs(handle))
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(reply.Listeners, func(l domdebugger.EventListener) bool { return l.BackendNodeID == nil }), nil
}

// ungrouped takes a handle that is in no group, until Close. For a handle in a group, the
// browser would send the source of each of the page's listeners.
func (l *Lease) ungrouped(ctx context.Context, take func(context.Context) (runtime.RemoteObject, error)) (runtime.RemoteObject, error) {
	release := func(ctx context.Context, object runtime.RemoteObject) error {
		if object.ObjectID == nil {
			return nil
		}
		return wire.Tell(ctx, l.Client.Runtime.ReleaseObject, runtime.NewReleaseObjectArgs(*object.ObjectID))
	}
	object, err := wire.Acquire(ctx, take, release)
	if err == nil {
		l.Later(func(ctx context.Context) error { return release(ctx, object) })
	}
	return object, err
}

// focusedControl returns a handle, in the page's world, on the text control that has the focus
// in the renderer's outermost document. It is empty if there is none, or the page has patched
// the way to it.
func (l *Lease) focusedControl(ctx context.Context) runtime.RemoteObjectID {
	object, _ := l.ungrouped(ctx, func(ctx context.Context) (runtime.RemoteObject, error) {
		return script.Peek(ctx, l.Client, focusedElement)
	})
	if object.ClassName == nil || *object.ClassName != "HTMLInputElement" && *object.ClassName != "HTMLTextAreaElement" {
		return ""
	}
	return handleOf(object)
}

// eventsHeard lists the events that the page listens for on an ungrouped handle of its world.
func (l *Lease) eventsHeard(ctx context.Context, handle runtime.RemoteObjectID) (events []string, err error) {
	listeners, err := l.listeners(ctx, handle)
	for _, listener := range listeners {
		events = append(events, listener.Type)
	}
	return events, err
}

// newMark names an event that never comes: see js/scan/marks.js.
func newMark() string { return "controlprobe-" + rand.Text() }

// markedNode returns the node that has a mark, or 0.
func markedNode(listeners []domdebugger.EventListener, mark string) dom.BackendNodeID {
	if i := slices.IndexFunc(listeners, func(l domdebugger.EventListener) bool { return l.Type == mark }); i >= 0 {
		return *listeners[i].BackendNodeID
	}
	return 0
}

// NodeIDs returns the backend node id of each reference's first element, or 0 for one that has gone.
func (d *Document) NodeIDs(ctx context.Context, refs ...seen.Ref) ([]dom.BackendNodeID, error) {
	mark, nodes := newMark(), make([]dom.BackendNodeID, len(refs))
	d.lease.Later(func(ctx context.Context) error { return d.world.Call(ctx, nil, "unmark") })
	return nodes, wire.Each(ctx, len(refs), func(ctx context.Context, i int) error {
		handle, err := d.handle(ctx, "mark", mark, refs[i])
		if errors.Is(err, wire.ErrNoNode) {
			return nil
		} else if err != nil {
			return err
		}
		listeners, err := d.lease.listeners(ctx, handle)
		nodes[i] = markedNode(listeners, mark)
		return err
	})
}
