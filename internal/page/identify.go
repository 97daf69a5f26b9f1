package page

import (
	"cmp"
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

	proxyNode      = script.Standalone(objectJS, "proxyNode")
	setMark        = script.Standalone(objectJS, "setMark")
	focusedElement = script.Standalone(objectJS, "focusedElement")
)

// ErrNotNode means that a caller's handle is on something else.
var ErrNotNode = errors.New("the object id does not name a DOM node")

// Identified is a caller's element, as a node that our own world can resolve: the
// element, or one of its attributes. It is zero if the element has gone.
//
// Its document must be known first. A node that is resolved in another frame's world
// gets that frame's prototypes, and keeps them.
type Identified struct {
	Node dom.BackendNodeID
	// Loader is empty if the page has patched away the means to learn it.
	Loader string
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
	case err != nil && !errors.Is(err, wire.ErrProtocol):
		return Identified{}, err
	}
	identified := Identified{Node: node}
	if len(items) == 2 {
		identified = Identified{cmp.Or(node, items[1].Node.ID), string(items[0].Node.Loader)}
	}
	if identified.Node != 0 {
		return identified, nil
	}

	mark := newMark()
	l.Later(func(ctx context.Context) error {
		return script.Value(ctx, l.Client, setMark.On(object, mark, false), nil)
	})
	identified.Node, err = l.nodeByMark(ctx, object, mark)
	return identified, err
}

// nodeByMark marks a handle's node in the handle's own world, and returns its id. The caller
// must remove the mark, even after an error.
func (l *Lease) nodeByMark(ctx context.Context, object runtime.RemoteObjectID, mark string) (dom.BackendNodeID, error) {
	marked, err := l.ungrouped(ctx, func(ctx context.Context) (runtime.RemoteObject, error) {
		handle, err := script.Handle(ctx, l.Client, setMark.On(object, mark, true), "")
		return runtime.RemoteObject{ObjectID: &handle}, err
	})
	if err != nil {
		return 0, err
	}
	listeners, err := l.listeners(ctx, handleOf(marked))
	node := markedNode(listeners, mark)
	if err == nil && node == 0 {
		err = wire.ErrProtocol
	}
	return node, err
}
