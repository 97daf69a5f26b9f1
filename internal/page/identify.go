package page

import (
	"context"
	_ "embed"
	"errors"

	"github.com/mafredri/cdp/protocol/dom"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/controlprobe/controlprobe/internal/script"
	"github.com/controlprobe/controlprobe/internal/wire"
)

var (
	//go:embed object.js
	objectJS string

	proxyNode = script.Standalone(objectJS, "proxyNode")
	itself    = script.Standalone(objectJS, "itself")
)

// ErrNotNode means that a caller's handle is on something else.
var ErrNotNode = errors.New("the object id does not name a DOM node")

// Identified is a caller's element, as a node that our own world can resolve: the
// element, or one of its attributes. It is zero if the element has gone.
//
// Its document must be known first. A node that is resolved in another frame's world
// gets that frame's prototypes, and keeps them.
type Identified struct {
	Node   dom.BackendNodeID
	Loader string
	// Pending is set in place of the rest if only IdentifyByMarks can name the element
	// without sending its attributes.
	Pending runtime.RemoteObjectID
}

// Identify takes a caller's handle or, if that is empty, a node of any of the renderer's frames.
func (l *Lease) Identify(ctx context.Context, object runtime.RemoteObjectID, node dom.BackendNodeID) (Identified, error) {
	if object == "" {
		var err error
		if object, err = l.Resolve(ctx, 0, node); errors.Is(err, wire.ErrNoNode) {
			return Identified{}, nil
		} else if err != nil {
			return Identified{}, err
		}
	}
	_, items, err := script.Items(ctx, l.Client, proxyNode.On(object).SetThrowOnSideEffect(true), l.group())
	switch {
	case errors.Is(err, wire.ErrChanged), node != 0 && err == nil && len(items) == 0:
		return Identified{}, nil
	case errors.Is(err, wire.ErrNoNode), err == nil && len(items) == 0:
		return Identified{}, ErrNotNode
	case errors.Is(err, wire.ErrProtocol), err == nil && items[0].Node.ID == 0:
		return Identified{Pending: object}, nil
	case err != nil:
		return Identified{}, err
	}
	return Identified{Node: items[0].Node.ID, Loader: string(items[0].Node.Loader)}, nil
}

// IdentifyByMarks finds a pending element among scanned documents, by their loaders, at
// the cost of marking all their elements.
func (l *Lease) IdentifyByMarks(ctx context.Context, object runtime.RemoteObjectID, documents map[string]*Document) (Identified, error) {
	mark := newMark()
	var marking, unmarking []func(context.Context) error
	for loader, d := range documents {
		marking = append(marking, func(ctx context.Context) error { return d.world.Call(ctx, nil, "markAll", mark+loader) })
		unmarking = append(unmarking, func(ctx context.Context) error { d.unmark(ctx); return nil })
	}
	defer wire.All(ctx, unmarking...) //nolint:errcheck // they have no errors
	if err := wire.All(ctx, marking...); err != nil {
		return Identified{}, err
	}
	listeners, err := l.listeners(ctx, itself.On(object), 1)
	for loader := range documents {
		if node := markedNode(listeners, mark+loader); node != 0 {
			return Identified{Node: node, Loader: loader}, nil
		}
	}
	return Identified{}, err
}
