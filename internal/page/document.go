// Package page is one held document, and the only Go that knows the scripts in js.
//
// Each method calls one fixed function in the document's isolated world, through a
// handle that fails once the frame has another document. It returns a value of
// package seen, or an error of package wire.
package page

import (
	"context"
	"embed"
	"io/fs"

	"github.com/mafredri/cdp/protocol/dom"
	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/controlprobe/controlprobe/internal/script"
	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/internal/wire"
)

var (
	//go:embed js
	sources embed.FS
	//go:embed hold.js
	holdJS string

	library = mustLoad()
	hold    = script.Standalone(holdJS, "hold")
	verify  = script.Standalone(holdJS, "verify")
)

func mustLoad() *script.Library {
	files, _ := fs.Sub(sources, "js") // the name is valid
	library, err := script.Load(files)
	if err != nil {
		panic(err)
	}
	return library
}

// WorldName never varies: the browser reuses the world of a name, and keeps a
// new context for good for each new one.
const WorldName = "controlprobe"

// World returns a frame's isolated world, which shares the page's DOM and none of
// its scripts. After a navigation the id can silently name another context.
func (l *Lease) World(ctx context.Context, frame seen.FrameID) (runtime.ExecutionContextID, error) {
	reply, err := wire.Call(ctx, l.Client.Page.CreateIsolatedWorld, page.NewCreateIsolatedWorldArgs(page.FrameID(frame)).SetWorldName(WorldName))
	if err != nil {
		return 0, err
	}
	return reply.ExecutionContextID, nil
}

// Document is one frame's document, held until its lease is closed.
type Document struct {
	// Origin is the document's own, which is "null" in a sandbox.
	Origin string
	// Node is the document's backend node id.
	Node int
	// Blank is true if it has nothing in its body, and is no editor.
	Blank bool
	// Below lists the frames under it at any depth, parents first, other than those
	// in shadow roots.
	Below []Link

	lease   *Lease
	worldID runtime.ExecutionContextID
	held    runtime.RemoteObjectID
	world   *script.World
	scanned []script.Item     // what a scan that came with the hold returned, until Scan takes it
	primer  dom.BackendNodeID // see Tree in js/scan/exposure.js
}

// Link ties a frame to its parent.
type Link struct{ ID, Parent seen.FrameID }

// Hold takes hold of the document in a world. It returns wire.ErrChanged unless
// that document came from loader. If next is not nil, the first Scan will be of that query,
// with no nodes, and may be made in the same request.
func (l *Lease) Hold(ctx context.Context, loader string, world runtime.ExecutionContextID, next *Query) (*Document, error) {
	const mostData = script.PieceSize / 2 // hold itself is long
	first := []string{library.Key(), loader, "", ""}
	if next != nil {
		if data, err := script.Encode(next.args(nil)...); err == nil && script.WireSize(data) <= mostData {
			first[2], first[3] = string(next.Job()), data
		}
	}
	handle, items, err := script.Items(ctx, l.Client, hold.In(world, first), l.group())
	if err != nil {
		return nil, err
	}
	var facts struct {
		Origin          string
		Parents         []int
		Rootless, Blank bool
		Installed       []string
	}
	switch {
	case len(items) > 1 && string(items[1].Node.Loader) != loader:
		return nil, wire.ErrChanged
	case len(items) < 3 || script.Decode(items[0].String, &facts) != nil || len(facts.Parents) > len(items)-3:
		return nil, wire.ErrProtocol
	case facts.Rootless:
		return nil, wire.ErrNotLoaded // the parser has not made the root element yet
	}
	d := &Document{Origin: facts.Origin, Node: int(items[1].Node.ID), Blank: facts.Blank,
		lease: l, worldID: world, held: handle, world: library.In(l.Client, handle, loader, facts.Installed), scanned: items[3+len(facts.Parents):]}
	windows := items[2:]
	for i, parent := range facts.Parents {
		d.Below = append(d.Below, Link{seen.FrameID(windows[i+1].Frame), seen.FrameID(windows[min(parent, i)].Frame)})
	}
	return d, nil
}

// Verify returns wire.ErrChanged if the frame has had another document since Hold,
// even if this one has come back from the back-forward cache.
func (d *Document) Verify(ctx context.Context) error {
	return script.Value(ctx, d.lease.Client, verify.On(d.held), nil)
}

// Resolve gives a handle on a node in a world, or for 0 in the page's own.
func (l *Lease) Resolve(ctx context.Context, world runtime.ExecutionContextID, node dom.BackendNodeID) (runtime.RemoteObjectID, error) {
	object, err := l.resolve(ctx, l.resolveArgs(world, node))
	return handleOf(object), err
}

func (l *Lease) resolveArgs(world runtime.ExecutionContextID, node dom.BackendNodeID) *dom.ResolveNodeArgs {
	args := dom.NewResolveNodeArgs().SetBackendNodeID(node).SetObjectGroup(l.group())
	if world != 0 {
		args.SetExecutionContextID(world)
	}
	return args
}

func (l *Lease) resolve(ctx context.Context, args *dom.ResolveNodeArgs) (runtime.RemoteObject, error) {
	reply, err := wire.Call(ctx, l.Client.DOM.ResolveNode, args)
	switch {
	case err != nil:
		return runtime.RemoteObject{}, err
	case reply.Object.ObjectID == nil:
		return runtime.RemoteObject{}, wire.ErrNoNode
	}
	return reply.Object, nil
}

func handleOf(object runtime.RemoteObject) runtime.RemoteObjectID {
	if object.ObjectID == nil {
		return ""
	}
	return *object.ObjectID
}

// items calls a function that returns an array of nodes and windows.
func (d *Document) items(ctx context.Context, name string, args ...any) ([]script.Item, error) {
	return d.world.Items(ctx, d.lease.group(), name, args...)
}

// handle calls a function that returns an object.
func (d *Document) handle(ctx context.Context, name string, args ...any) (runtime.RemoteObjectID, error) {
	return d.world.Handle(ctx, d.lease.group(), name, args...)
}

// call calls a function that returns data.
func call[R any](ctx context.Context, d *Document, name string, args ...any) (R, error) {
	var result R
	err := d.world.Call(ctx, &result, name, args...)
	return result, err
}
