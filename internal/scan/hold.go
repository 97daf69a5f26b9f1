package scan

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/controlprobe/controlprobe/internal/page"
	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/internal/wire"
)

// resident is what a frame held when it was last read.
type resident struct {
	loader string
	world  runtime.ExecutionContextID
	// These describe its renderer's share of the tab.
	isAlone, isRootless bool
	// hasEveryRoot is true if script saw, in this frame, all that the browser counted in shadow roots.
	hasEveryRoot bool
}

// residents saves round trips on a document seen before. A frame id is a random token, so
// one table serves every browser, and a hold refuses an entry that has gone stale.
var residents wire.Memo[seen.FrameID, resident]

// isResident reports whether a frame has the document that it had when it was last read.
func isResident(f *frame) bool {
	last, _ := residents.Get(f.ID)
	return last.loader == f.Identity.Loader
}

// remember notes a renderer's frames for later calls. inRoots is its answer to the question Any.
func remember(frames []*frame, inRoots int) {
	for _, f := range frames {
		if f.isWalked() {
			residents.Put(f.ID, resident{f.Identity.Loader, f.world, len(frames) == 1, inRoots == 0, f.tally.any >= inRoots})
		}
	}
}

// resume starts to hold the document that a frame had last time, before the renderer has
// said whether it still does. Its result is nil if that fails.
func (r *reading) resume(ctx context.Context, client *cdp.Client, scan seen.Scan) func() *frame {
	last, isKnown := residents.Get(scan.ID)
	if !isKnown || r.pool.Version.Load() == 0 {
		return func() *frame { return nil }
	}
	resumed := sync.OnceValue(func() *frame {
		f := &frame{Scan: scan, isRootless: last.isRootless}
		if f.Identity.Loader = last.loader; r.holdIn(ctx, r.lease(client), f, last.world, last.isAlone) != nil {
			return nil
		}
		return f
	})
	go resumed()
	return resumed
}

// hold takes hold of a frame's document, and starts on the frames below it.
func (r *reading) hold(ctx context.Context, from renderer, f *frame) error {
	resumed := from.resumed
	if f.ID != f.Process && isResident(f) {
		resumed = r.resume(ctx, from.Client, f.Scan)
	} else if f.ID != f.Process {
		resumed = func() *frame { return nil }
	}
	if held := resumed(); held != nil && held.Identity.Loader == f.Identity.Loader {
		f.document, f.world, f.nodes, f.isRootless, f.isResumed = held.document, held.world, held.nodes, held.isRootless, true
	} else if err := r.holdAfresh(ctx, from, f); err != nil {
		return err
	}
	if f.Identity.Document = f.document.Node; !f.Initial || !f.document.Blank {
		f.Address = f.document.Origin
	}
	if r.isDistant() {
		f.document.DeferNothing()
	}
	r.meet(f.document.Below)
	return nil
}

func (r *reading) holdAfresh(ctx context.Context, from renderer, f *frame) error {
	isAlone := len(from.tree.ChildFrames) == 0
	var guess, world runtime.ExecutionContextID
	if f.ID == f.Process {
		guess = from.world
	}
	// The guess was asked for beside the frame tree. Had the process changed between
	// the two, it could name the page's own world, so a second answer must bear it out.
	var held error
	err := wire.All(ctx,
		func(ctx context.Context) (err error) { world, err = from.World(ctx, f.ID); return err },
		func(ctx context.Context) error {
			if guess != 0 {
				held = r.holdIn(ctx, from.Lease, f, guess, isAlone)
			}
			return nil
		})
	if err == nil && world != guess {
		held = r.holdIn(ctx, from.Lease, f, world, isAlone)
	}
	return cmp.Or(err, held)
}

// holdIn holds the document in a world, and the nodes that finders name in it.
func (r *reading) holdIn(ctx context.Context, lease *page.Lease, f *frame, world runtime.ExecutionContextID, isAlone bool) (err error) {
	f.world = world
	if !slices.ContainsFunc(r.Finders, func(finder seen.Finder) bool { return finder.Node != 0 || finder.Object != "" }) {
		next := r.queryFor(f)
		f.document, err = lease.Hold(ctx, f.Identity.Loader, world, &next)
		return err
	}
	return wire.All(ctx,
		func(ctx context.Context) (err error) {
			f.document, err = lease.Hold(ctx, f.Identity.Loader, world, nil)
			return err
		},
		func(ctx context.Context) (err error) {
			f.nodes, err = r.resolveNodes(ctx, lease, f, isAlone)
			return err
		})
}

func (r *reading) resolveNodes(ctx context.Context, lease *page.Lease, f *frame, isAlone bool) (map[int]runtime.RemoteObjectID, error) {
	nodes := map[int]runtime.RemoteObjectID{}
	for i, finder := range r.Finders {
		if finder.Frame != f.ID && lease.Client != r.client {
			continue
		}
		node, err := r.nodeFor(finder, f.Scan, isAlone)
		if err != nil {
			return nil, err
		} else if node == 0 {
			continue
		}
		if handle, err := lease.Resolve(ctx, f.world, node); err == nil {
			nodes[i] = handle
		} else if !errors.Is(err, wire.ErrNoNode) {
			return nil, err
		}
	}
	return nodes, nil
}
