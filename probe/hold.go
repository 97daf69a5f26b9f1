package probe

import (
	"context"
	"errors"

	"github.com/mafredri/cdp/protocol/dom"
	"github.com/mafredri/cdp/protocol/network"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/controlprobe/controlprobe/epoch"
	"github.com/controlprobe/controlprobe/internal/wire"
)

// resident is an isolated world that an earlier call has used.
type resident struct {
	id      runtime.ExecutionContextID
	modules []string
}

// residents saves a round trip on a document seen before. A loader id is a random
// token, and epoch.Hold refuses an id that has gone stale.
var residents wire.Memo[network.LoaderID, resident]

// remember notes the frame's world for later calls.
func (w *view) remember() {
	if w.searched() {
		residents.Put(w.LoaderID(), resident{w.worldID, w.world.Installed()})
	}
}

func (w *view) hold(ctx context.Context) (err error) {
	if r, known := residents.Get(w.LoaderID()); known {
		w.world.Assume(r.modules)
		if err := w.holdIn(ctx, r.id); !errors.Is(err, epoch.ErrChanged) {
			return err
		}
	}
	id, err := w.World(ctx)
	if err != nil {
		return err
	}
	return w.holdIn(ctx, id, func(ctx context.Context) error { return w.world.Look(ctx, id) })
}

func (w *view) holdIn(ctx context.Context, id runtime.ExecutionContextID, also ...func(context.Context) error) error {
	w.worldID = id
	err := wire.All(ctx, append(also,
		func(ctx context.Context) (err error) { w.doc, err = epoch.Hold(ctx, w.Frame, id); return err },
		func(ctx context.Context) (err error) { w.named, err = w.nameTarget(ctx); return err })...)
	if err == nil {
		w.world.Held = w.doc.Handle
	}
	return err
}

// resolve gives a handle on a node in the frame's isolated world.
func (w *view) resolve(ctx context.Context, id dom.BackendNodeID) (runtime.RemoteObjectID, error) {
	reply, err := wire.Call(ctx, w.Client().DOM.ResolveNode,
		dom.NewResolveNodeArgs().SetBackendNodeID(id).SetExecutionContextID(w.worldID).SetObjectGroup(w.Group()))
	if err != nil {
		return "", err
	}
	if reply.Object.ObjectID == nil {
		return "", wire.ErrNoNode
	}
	return *reply.Object.ObjectID, nil
}
