package scan

import (
	"cmp"
	"context"
	"errors"
	"slices"

	protocol "github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/runtime"
	"golang.org/x/sync/errgroup"

	"github.com/controlprobe/controlprobe/internal/page"
	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/internal/wire"
	"github.com/controlprobe/controlprobe/redact"
)

// frame is a Scan in the making. One goroutine at a time works on it.
type frame struct {
	seen.Scan
	document    *page.Document
	nodes       map[int]runtime.RemoteObjectID // for each finder that names a node here
	catch       page.Catch                     // the latest
	hasEnclosed bool                           // some of its hosts could not be asked in the open
}

// isWalked reports whether the frame's document has been walked, and is still good.
func (f *frame) isWalked() bool { return f.Failure == "" && f.Root != 0 }

// framesOf lists a renderer's frames, parents first.
func framesOf(tree protocol.FrameTree, parent, process seen.FrameID) []*frame {
	listed := tree.Frame
	f := &frame{Scan: seen.Scan{ID: seen.FrameID(listed.ID), Parent: parent, Process: process, Address: listed.URL, Identity: seen.Identity{Loader: string(listed.LoaderID)}}}
	switch {
	case listed.UnreachableURL != nil:
		f.Address, f.Failure = *listed.UnreachableURL, redact.ReasonLoadFailed
	case listed.URL == "", listed.URL == ":": // the second is how Chromium 150 and older say it
		f.Address, f.Initial = "", true
	}
	all := []*frame{f}
	for _, child := range tree.ChildFrames {
		all = append(all, framesOf(child, f.ID, process)...)
	}
	return all
}

// readRenderer reads the frames of a renderer that has answered, and hands them in.
func (r *reading) readRenderer(ctx context.Context, from renderer, parent seen.FrameID) {
	frames := framesOf(from.tree, parent, seen.FrameID(from.tree.Frame.ID))
	listed := make([]seen.Scan, len(frames))
	for i, f := range frames {
		listed[i] = f.Scan
	}
	r.claim(listed)
	defer r.handIn(from.Client, frames...)

	h := &hunt{reading: r, from: from, frames: frames, questions: page.QuestionsFor(int(r.pool.Version.Load()), r.Finders)}
	h.query = page.Query{Finders: r.Finders, Searches: [][]string{h.questions.Any, h.questions.Wanted}, Details: r.Details}
	var counted tally
	err := wire.All(ctx,
		func(context.Context) error {
			r.each(frames, func(f *frame) error { return r.readFrame(ctx, from, f, h.query) })
			return nil
		},
		func(ctx context.Context) (err error) {
			if err = from.dom.Enable(ctx); err == nil {
				counted, err = h.countBoth(ctx)
			}
			return err
		})
	if err != nil {
		r.each(frames, func(*frame) error { return err })
	}
	h.run(ctx, counted)
}

func (r *reading) readFrame(ctx context.Context, from renderer, f *frame, q page.Query) error {
	if err := r.hold(ctx, from, f); err != nil || f.Initial && f.document.Blank {
		return err
	}
	// Most child frames have no later job, and the top one saves a round trip by getting all at once.
	if f.Parent == "" {
		if err := f.document.Prepare(ctx, append(slices.Clip(r.Jobs), q.Job())...); err != nil {
			return err
		}
	}
	return r.walk(ctx, f, q, nil)
}

// each works on the frames that have not failed. An error fails only its own frame.
func (r *reading) each(frames []*frame, work func(*frame) error) {
	// A renderer answers in order, so hundreds of frames at once would leave the calls
	// that matter, and the page, waiting behind them.
	const atOnce = 32
	var group errgroup.Group
	group.SetLimit(atOnce)
	for _, f := range frames {
		if f.Failure == "" {
			group.Go(func() error { f.Failure = r.reasonOf(work(f)); return nil })
		}
	}
	_ = group.Wait()
}

// hold takes hold of a frame's document, and of the nodes that finders name in it.
func (r *reading) hold(ctx context.Context, from renderer, f *frame) error {
	holdIn := func(ctx context.Context, world runtime.ExecutionContextID) error {
		return wire.All(ctx,
			func(ctx context.Context) (err error) {
				f.document, err = from.Hold(ctx, f.Identity.Loader, world)
				return err
			},
			func(ctx context.Context) (err error) { f.nodes, err = r.resolveNodes(ctx, from, f, world); return err })
	}
	var guess runtime.ExecutionContextID
	if f.ID == f.Process {
		guess = from.world
	}
	// The guess was asked for beside the frame tree. Had the process changed between
	// the two, it could name the page's own world, so a second answer must bear it out.
	var world runtime.ExecutionContextID
	var held error
	err := wire.All(ctx,
		func(ctx context.Context) (err error) { world, err = from.World(ctx, f.ID); return err },
		func(ctx context.Context) error {
			if guess != 0 {
				held = holdIn(ctx, guess)
			}
			return nil
		})
	if err == nil && world != guess {
		held = holdIn(ctx, world)
	}
	if err = cmp.Or(err, held); err != nil {
		f.document = nil
		return err
	}
	if f.Identity.Document = f.document.Node; !f.Initial || !f.document.Blank {
		f.Address = f.document.Origin
	}
	r.meet(f.document.Below)
	return nil
}

func (r *reading) resolveNodes(ctx context.Context, from renderer, f *frame, world runtime.ExecutionContextID) (map[int]runtime.RemoteObjectID, error) {
	nodes := map[int]runtime.RemoteObjectID{}
	for i, finder := range r.Finders {
		if finder.Frame != f.ID && from.Client != r.client {
			continue
		}
		node, err := r.nodeFor(finder, f.Scan, len(from.tree.ChildFrames) == 0)
		if err != nil {
			return nil, err
		} else if node == 0 {
			continue
		}
		if handle, err := from.Resolve(ctx, world, node); err == nil {
			nodes[i] = handle
		} else if !errors.Is(err, wire.ErrNoNode) {
			return nil, err
		}
	}
	return nodes, nil
}

// walk scans a held document, and starts on the frames that it shows.
func (r *reading) walk(ctx context.Context, f *frame, q page.Query, roots []runtime.RemoteObjectID) error {
	summary, err := f.document.Scan(ctx, q, f.nodes, roots)
	if err != nil {
		return err
	}
	f.Summary, f.Identity.Root = summary, summary.Root
	var links []page.Link
	var focused []seen.FrameID
	for _, place := range summary.Places {
		if links = append(links, page.Link{ID: place.Frame, Parent: f.ID}); place.Focused && r.FollowFocus {
			focused = append(focused, place.Frame)
		}
	}
	r.meet(links, focused...)
	for i, found := range summary.Found {
		if found.Count > 0 && !r.Finders[i].Focus {
			r.match()
		}
	}
	return nil
}
