package page

import (
	"cmp"
	"context"
	_ "embed"
	"errors"

	"github.com/mafredri/cdp/protocol/dom"
	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/controlprobe/controlprobe/internal/script"
	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/internal/wire"
)

var (
	//go:embed handover.js
	handoverJS string

	park        = script.Standalone(handoverJS, "park")
	collect     = script.Standalone(handoverJS, "collect")
	ownDocument = script.Standalone(handoverJS, "ownDocument")
	ownWindow   = script.Standalone(handoverJS, "ownWindow")
)

// Address names a driver's element in a way that holds in every session. The methods that
// give one send no attribute and no value, and change no DOM. For their errors, see [IsGone].
type Address struct {
	Frame page.FrameID
	Node  dom.BackendNodeID
}

// AddressOfNode finds the frame of a node in the lease's renderer.
func (l *Lease) AddressOfNode(ctx context.Context, node dom.BackendNodeID) (Address, error) {
	object, err := l.Resolve(ctx, 0, node)
	if err != nil {
		return Address{}, err
	}
	return l.address(ctx, object, node)
}

// AddressOfObject takes a handle from the lease's own session.
func (l *Lease) AddressOfObject(ctx context.Context, object runtime.RemoteObjectID) (Address, error) {
	mark := newMark()
	defer wire.Undo(ctx, func(ctx context.Context) error {
		return script.Value(ctx, l.Client, setMark.On(object, mark, false), nil)
	})
	node, err := l.nodeByMark(ctx, object, mark)
	if err != nil {
		return Address{}, err
	}
	return l.address(ctx, object, node)
}

// Parking is for a driver that gives out no handles, and can only run a function. It returns
// the source of one that takes an array of elements and the key, and leaves the element for
// AddressOfParked if there is just one. The function's result is a [Parked].
func Parking() (function, key string) {
	return park.In(0).FunctionDeclaration, newMark()
}

// Parked says how many elements there were, and whether in the top frame.
type Parked struct {
	Count int
	Top   bool
}

// AddressOfParked collects an element from whichever of the renderer's frames has it.
func (l *Lease) AddressOfParked(ctx context.Context, key string, parked Parked) (Address, error) {
	var reply *page.GetFrameTreeReply
	if err := wire.Do(ctx, func(ctx context.Context) (err error) { reply, err = l.Client.Page.GetFrameTree(ctx); return err }); err != nil {
		return Address{}, err
	}
	frames := []page.FrameTree{reply.FrameTree}
	for i := 0; i < len(frames) && !parked.Top; i++ {
		frames = append(frames, frames[i].ChildFrames...)
	}
	objects := make([]runtime.RemoteObjectID, len(frames))
	if err := wire.Each(ctx, len(frames), func(ctx context.Context, i int) (err error) {
		if objects[i], err = l.collect(ctx, seen.FrameID(frames[i].Frame.ID), key); IsGone(err) {
			return nil
		}
		return err
	}); err != nil {
		return Address{}, err
	}
	if object := cmp.Or(objects...); object != "" {
		return l.AddressOfObject(ctx, object)
	}
	return Address{}, wire.ErrNoNode
}

// IsGone reports whether an error in place of an [Address] means that the element is not there.
func IsGone(err error) bool {
	return errors.Is(err, wire.ErrNoNode) || errors.Is(err, wire.ErrChanged) || errors.Is(err, wire.ErrDetached)
}

// collect reaches a frame's own world through its document. The other way to it is
// Runtime.enable, which would send the page's console messages.
func (l *Lease) collect(ctx context.Context, frame seen.FrameID, key string) (runtime.RemoteObjectID, error) {
	world, err := l.World(ctx, frame)
	if err != nil {
		return "", err
	}
	_, items, err := script.Items(ctx, l.Client, ownDocument.In(world), l.group())
	if err != nil || len(items) != 1 {
		return "", cmp.Or(err, wire.ErrProtocol)
	}
	document, err := l.Resolve(ctx, 0, items[0].Node.ID)
	if err != nil {
		return "", err
	}
	return script.Handle(ctx, l.Client, collect.On(document, key), l.group())
}

func (l *Lease) address(ctx context.Context, object runtime.RemoteObjectID, node dom.BackendNodeID) (Address, error) {
	_, items, err := script.Items(ctx, l.Client, ownWindow.On(object), l.group())
	switch {
	case err != nil:
		return Address{}, err
	case len(items) != 1 || items[0].Frame == "":
		return Address{}, wire.ErrNoNode // its document is in no frame
	}
	return Address{Frame: items[0].Frame, Node: node}, nil
}
