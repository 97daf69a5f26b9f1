package probe

import (
	"context"
	"embed"
	"sync"
	"sync/atomic"

	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/controlprobe/controlprobe/epoch"
	"github.com/controlprobe/controlprobe/frames"
	"github.com/controlprobe/controlprobe/internal/script"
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
