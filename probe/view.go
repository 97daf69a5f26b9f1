package probe

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/mafredri/cdp/protocol/dom"
	"github.com/mafredri/cdp/protocol/network"
	"github.com/mafredri/cdp/protocol/page"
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
	entered  atomic.Bool
	worldID  runtime.ExecutionContextID
	doc      *epoch.Document
	world    script.World
	named    any // the target, as the argument that search takes
	found    survey
	// consulted waits for the look-ups on found. It is nil if a survey is due.
	consulted func() ([]verdict, error)
	verdicts  []verdict // one for each of found.Groups; nil until they are known

	place   *place // nil unless the parent has vouched for the frame
	linkErr error

	mu  sync.Mutex
	err error
}

// survey is the result of search in js/locate.js, and of survey in js/survey.js,
// which adds the fields from Secrets on.
type survey struct {
	BadSelector    bool
	Matches        int
	Sensitive      bool // of the first match
	ShadowChildren int
	Places         []*place
	FocusBelow     bool
	HasFocus       bool
	Unparsed       bool
	placeOf        map[page.FrameID]*place

	Secrets    int
	Stranger   bool // the first match is no field
	Groups     []group
	Asks       int
	NeedsRoles bool
	Shortlist  []entry
}

// place is the result of place in js/locate.js.
type place struct {
	ID      int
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
			w.startConsulting()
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
	if w.entered.Load() || ctx.Err() != nil && !w.eager && w.Err() == nil {
		return
	}
	defer w.entered.Store(true)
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
	if err := w.world.Install(ctx, w.firstModules()...); err != nil {
		return err
	}
	if err := w.look(ctx, surveying); err != nil {
		return err
	}
	return w.openClosedRoots(ctx, surveying)
}

// firstModules lists what to install on entering. Most child frames never reach
// the second stage, and the top frame saves a round trip by getting all at once.
func (w *view) firstModules() []string {
	switch top := w.parent == nil; {
	case top && w.visit.counting:
		return []string{"survey", "inspect"}
	case top:
		return []string{"compare"}
	case w.eager && w.visit.counting:
		return []string{"survey"}
	}
	return []string{"locate"}
}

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

// look walks the document, and surveys its fields if asked to.
func (w *view) look(ctx context.Context, surveying bool) error {
	selector, err := w.world.SendText(ctx, w.visit.selector())
	if err != nil {
		return err
	}
	call := w.world.Prepare("search", selector, redact.Sensitive(), w.named)
	if surveying {
		call = w.world.Prepare("survey", selector, redact.Sensitive(), MaxDetails, w.named)
	}
	_, items, err := script.Items(ctx, w.Client(), call, w.Group())
	if err != nil {
		return err
	}
	var found survey
	if len(items) == 0 || script.Decode([]byte(items[0].String), &found) != nil || len(found.Places) != len(items)-1 {
		return wire.ErrProtocol
	}
	found.placeOf = map[page.FrameID]*place{}
	for i, window := range items[1:] {
		found.placeOf[window.Frame] = found.Places[i]
	}
	switch {
	case found.BadSelector:
		return errBadSelector
	case surveying && !found.sound():
		return wire.ErrProtocol
	case found.Unparsed:
		return frames.ErrNotLoaded
	}
	w.found = found
	return nil
}

// link finds the frame's element in the parent's held document. That gives the
// frame's place, and proves that both belong to one page.
func (w *view) link(ctx context.Context) error {
	if w.parent == nil {
		return nil
	}
	if w.parent.enter(ctx); !w.parent.searched() {
		return cmp.Or(w.parent.failure(), wire.ErrTimeout)
	}
	if w.place = w.parent.found.placeOf[w.ID]; w.place != nil {
		return nil
	}
	// An embed element does not show its window, or else the frame has gone.
	id, err := w.Owner(ctx)
	if err != nil {
		return err
	}
	owner, err := w.parent.resolve(ctx, id)
	if err == nil {
		err = w.parent.world.Call(ctx, &w.place, "place", owner)
	}
	if errors.Is(err, wire.ErrNoNode) || err == nil && w.place == nil {
		return frames.ErrDetached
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

// scrolls reports whether the frame's element lets a person scroll it.
func (w *view) scrolls() bool { return w.place == nil || w.place.Scrolls }
