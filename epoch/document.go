package epoch

import (
	"context"
	_ "embed"

	"github.com/mafredri/cdp/protocol/dom"
	"github.com/mafredri/cdp/protocol/network"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/controlprobe/controlprobe/frames"
	"github.com/controlprobe/controlprobe/internal/script"
	"github.com/controlprobe/controlprobe/internal/wire"
)

//go:embed hold.js
var holdJS string

var (
	hold   = script.Standalone(holdJS, "hold")
	verify = script.Standalone(holdJS, "verify")
)

// identity tells documents apart. No one part is enough: a javascript: URL
// keeps the loader, document.open keeps the document node too, and node ids
// start again in each process.
type identity struct {
	loader         network.LoaderID
	document, root dom.BackendNodeID
}

// Document is one frame's document, held until the frame's Tab is closed.
type Document struct {
	// Handle is an object in the frame's isolated world. A call on it fails after
	// a navigation, where a call by context id or node id may reach another document.
	Handle runtime.RemoteObjectID
	// Origin is the document's own origin, which is "null" in a sandbox.
	Origin string

	frame *frames.Frame
	id    identity
}

// Hold takes hold of the document in world, which came from f.World. It returns
// [ErrChanged] if that is not the document that f had when it was listed.
func Hold(ctx context.Context, f *frames.Frame, world runtime.ExecutionContextID) (*Document, error) {
	if f.Err() != nil {
		return nil, f.Err()
	}
	handle, items, err := script.Items(ctx, f.Client(), hold.In(world), f.Group())
	switch {
	case err != nil:
		return nil, err
	case len(items) != 3:
		return nil, wire.ErrProtocol
	case items[0].Node.Loader != f.LoaderID():
		return nil, ErrChanged
	case items[1].Node.ID == 0:
		return nil, frames.ErrNotLoaded // the parser has not made the root element yet
	}
	return &Document{Handle: handle, Origin: items[2].String, frame: f, id: identity{f.LoaderID(), items[0].Node.ID, items[1].Node.ID}}, nil
}

// Verify returns [ErrChanged] if the frame has had another document since
// [Hold], even if this one has come back from the back-forward cache.
func (d *Document) Verify(ctx context.Context) error {
	return script.Value(ctx, d.frame.Client(), verify.On(d.Handle), nil)
}
