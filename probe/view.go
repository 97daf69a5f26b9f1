package probe

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"sync"

	"github.com/mafredri/cdp/protocol/dom"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/controlprobe/controlprobe/epoch"
	"github.com/controlprobe/controlprobe/frames"
	"github.com/controlprobe/controlprobe/internal/script"
	"github.com/controlprobe/controlprobe/internal/wire"
	"github.com/controlprobe/controlprobe/redact"
)

//go:embed js/*.js
var sources embed.FS

var library = sync.OnceValue(func() *script.Library { return script.NewLibrary(sources, "js") })

// view is what one visit knows of one frame.
type view struct {
	*frames.Frame
	visit    *visit
	parent   *view
	children []*view
	census   *census
	eager    bool // it is read in full without waiting to be chosen

	entering sync.Mutex
	entered  bool
	worldID  runtime.ExecutionContextID
	doc      *epoch.Document
	world    script.World
	named    any // the target, as the argument that locate takes
	found    survey
	loan     *wire.Loan
	verdicts []verdict // one for each of found.Groups; nil until they are known

	owner   runtime.RemoteObjectID // the frame's element, in the parent's world
	place   *place                 // nil unless the parent has vouched for the frame
	linkErr error

	mu  sync.Mutex
	err error
}

// survey is the result of locate in js/locate.js, and of survey in js/survey.js,
// which adds the fields from Secrets on.
type survey struct {
	BadSelector    bool
	Matches        int
	Sensitive      bool // of the first match
	ShadowChildren int
	Frames         int
	FocusBelow     bool
	HasFocus       bool
	Loading        bool

	Secrets    int
	Stranger   bool // the first match is no field
	Groups     []group
	Asks       int
	NeedsRoles bool
	Shortlist  []entry
}

// place is the result of place in js/locate.js.
type place struct {
	Order   int
	Area    float64
	Focused bool
	Scrolls bool
}

// read is one frame's first stage.
func (w *view) read() {
	ctx := w.visit.early
	if w.eager {
		var linking sync.WaitGroup
		defer linking.Wait()
		linking.Go(func() { w.linkErr = w.link(ctx) })
		if w.enter(ctx); w.ok() && w.visit.counting {
			w.fail(ctx, w.classify(ctx))
		}
		return
	}
	w.linkErr = w.link(ctx)
	if w.Err() != nil || w.place != nil && w.place.Focused || w.mayHoldTarget() {
		defer w.visit.queue.Enter(w.Client())()
		w.enter(ctx)
	}
}

// enter holds the frame's document and searches it, once. A frame that is not
// eager, and whose turn comes too late, is left for the second stage.
func (w *view) enter(ctx context.Context) {
	w.entering.Lock()
	defer w.entering.Unlock()
	if w.entered || ctx.Err() != nil && !w.eager && w.Err() == nil {
		return
	}
	w.entered = true
	err := w.visit.stamp.Check(w.Frame, nil)
	if err == nil {
		err = w.Err()
	}
	if err == nil {
		err = w.search(ctx)
	}
	w.fail(ctx, err)
}

func (w *view) search(ctx context.Context) error {
	surveying := w.eager && w.visit.counting
	w.world.Library, w.world.Client = library(), w.Client()
	w.census = w.visit.censusOf(ctx, w.Client())
	if w.eager {
		w.census.join()
		defer w.census.leave()
	}
	if err := w.hold(ctx); err != nil {
		return err
	}
	if err := w.visit.stamp.Check(w.Frame, w.doc); err != nil {
		return err
	}
	modules := []string{"locate"}
	if w.eager {
		modules = w.visit.modules()
	}
	if err := w.world.Install(ctx, modules...); err != nil {
		return err
	}
	if err := w.look(ctx, surveying); err != nil {
		return err
	}
	return w.openClosedRoots(ctx, surveying)
}

// modules lists what a frame needs for both stages.
func (v *visit) modules() []string {
	if v.counting {
		return []string{"survey", "inspect"}
	}
	return []string{"compare"}
}

func (w *view) hold(ctx context.Context) (err error) {
	if w.worldID, err = w.World(ctx); err != nil {
		return err
	}
	err = wire.All(ctx,
		func(ctx context.Context) (err error) { w.doc, err = epoch.Hold(ctx, w.Frame, w.worldID); return err },
		func(ctx context.Context) error { return w.world.Look(ctx, w.worldID) },
		func(ctx context.Context) (err error) { w.named, err = w.nameTarget(ctx); return err })
	if err == nil {
		w.world.Held = w.doc.Handle
	}
	return err
}

// look walks the document, and surveys its fields if asked to.
func (w *view) look(ctx context.Context, surveying bool) error {
	name, selector := "locate", ""
	if surveying {
		name = "survey"
	}
	if w.visit.target != nil {
		selector = w.visit.target.selector
	}
	var found survey
	if err := w.world.CallWithText(ctx, &found, name, selector, redact.Sensitive(), w.named, MaxDetails); err != nil {
		return err
	}
	switch {
	case found.BadSelector:
		return errBadSelector
	case surveying && !found.sound():
		return wire.ErrProtocol
	case found.Loading && found.Matches+found.Secrets+len(found.Groups) == 0 && found.Frames == 0:
		return frames.ErrNotLoaded // what has been parsed so far says nothing of the rest
	}
	w.found = found
	return nil
}

// link asks the parent's held document for the frame's element. That gives the
// frame's place, and proves that both belong to one page.
func (w *view) link(ctx context.Context) error {
	if w.parent == nil {
		return nil
	}
	id, err := w.Owner(ctx)
	if w.parent.enter(ctx); err != nil {
		return err
	}
	if err := cmp.Or(w.parent.failure(), wire.Classify(ctx.Err())); err != nil {
		return err
	}
	if w.owner, err = w.parent.resolve(ctx, id); errors.Is(err, wire.ErrNoNode) {
		return frames.ErrDetached
	} else if err != nil {
		return err
	}
	var found *place
	if err := w.parent.world.Call(ctx, &found, "place", w.owner); err != nil {
		return err
	}
	if found == nil {
		return frames.ErrDetached
	}
	w.place = found
	return nil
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

// scrolls reports whether the frame's element lets a person scroll it.
func (w *view) scrolls() bool { return w.place == nil || w.place.Scrolls }
