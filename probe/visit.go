package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/mafredri/cdp"
	"golang.org/x/sync/errgroup"

	"github.com/controlprobe/controlprobe/frames"
	"github.com/controlprobe/controlprobe/internal/script"
	"github.com/controlprobe/controlprobe/internal/wire"
)

// A call has two stages. In the first, every frame is read on its own. The second
// needs all of those answers, so the first stops waiting a little early.
const (
	// maxReserve is the most that the first stage leaves for the second.
	maxReserve = 400 * time.Millisecond
	// overtime lets the second stage run into the 200 ms that a call may overrun.
	overtime = 50 * time.Millisecond
)

// visit is one call's stay on a page. ProbeControls and CheckFill share it, and
// with it their rules on time, document identity and clean-up.
type visit struct {
	settings
	client *cdp.Client
	tab    *frames.Tab
	// counting is true if frames are to be surveyed, and not only searched.
	counting bool

	end   time.Time
	early context.Context // bounds the first stage
	work  context.Context // bounds the second
	// alive ends only if the call fails, and its cause is then the call's error.
	alive context.Context
	stop  context.CancelCauseFunc

	views    []*view // in document order once the first stage is over
	unlisted bool    // the listing failed, so frames may be missing
	object   func() (script.Node, error)
	censuses sync.Map // from *cdp.Client to *census
	queue    wire.Queue
	checking sync.Mutex

	cleanup, beforeDetach sync.WaitGroup
}

// run lists and reads the page's frames, and then lets conclude make a result.
func run[R any](ctx context.Context, client *cdp.Client, options []Option, counting bool, conclude func(*visit) R) (R, error) {
	var none R
	v := &visit{settings: settings{timeout: wire.DefaultTimeout}, client: client, counting: counting}
	err := wire.Configure(ctx, &v.settings, options, &v.timeout)
	if err = errors.Join(v.err, err); err == nil {
		v.tab, err = frames.Open(client)
	}
	if err != nil {
		return none, fmt.Errorf("probe: %w", err)
	}

	v.end = time.Now().Add(v.timeout)
	v.alive, v.stop = context.WithCancelCause(ctx)
	defer v.stop(nil)
	var cancel context.CancelFunc
	v.work, cancel = context.WithDeadline(v.alive, v.end.Add(overtime))
	defer cancel()
	v.early, cancel = context.WithDeadline(v.work, v.end.Add(-min(v.timeout/5, maxReserve)))
	defer cancel()

	var result R
	if v.readFrames(); v.alive.Err() == nil {
		result = conclude(v)
	}
	v.confirm()
	v.leave()
	if v.alive.Err() != nil {
		return none, fmt.Errorf("probe: %w", cmp.Or(ctx.Err(), context.Cause(v.alive)))
	}
	return result, nil
}

// readFrames is the first stage. Frames start as they are listed, so a stuck
// one delays no other.
func (v *visit) readFrames() {
	v.object = sync.OnceValues(v.identifyObject)
	var group errgroup.Group
	viewOf := map[*frames.Frame]*view{}
	err := v.tab.Walk(v.early, func(f *frames.Frame) {
		// Most pages have no more frames than a report holds. Beyond that, a frame is
		// entered only if it must be searched, or once it is chosen.
		w := &view{Frame: f, visit: v, parent: viewOf[f.Parent], eager: len(v.views) < MaxFrames}
		if w.parent != nil {
			w.parent.children = append(w.parent.children, w)
		}
		viewOf[f] = w
		v.views = append(v.views, w)
		group.Go(func() error { w.read(); return nil })
	})
	if wire.IsFatal(err) {
		v.stop(err)
	}
	v.unlisted = err != nil
	_ = group.Wait() // a frame's error stays with the frame
	if len(v.views) > 0 {
		v.views = inDocumentOrder(v.views[0])
		v.spreadFailures()
	}
}

// each works on views at once. An error fails only its own frame.
func (v *visit) each(views []*view, work func(*view) error) {
	var group errgroup.Group
	for _, w := range views {
		group.Go(func() error {
			if w.ok() {
				w.fail(v.work, work(w))
			}
			return nil
		})
	}
	_ = group.Wait()
	v.spreadFailures()
}

// spreadFailures fails the frames that cannot be tied to the document above them.
func (v *visit) spreadFailures() {
	for _, w := range v.views[1:] {
		switch above := w.parent.failure(); {
		case isGone(above):
			w.record(above)
		case above != nil && !v.stamp.IsZero() && !v.stamp.Has(w.Frame):
			w.record(above) // it may belong to a later document than the stamp's
		case above == nil:
			w.record(w.linkErr)
		}
	}
}

// ask asks the caller whether the result is still wanted.
func (v *visit) ask() {
	if v.check == nil {
		return
	}
	v.checking.Lock()
	defer v.checking.Unlock()
	if v.alive.Err() != nil {
		return
	}
	// The check gets time of its own, or a stuck frame would make it say stop.
	ctx, cancel := context.WithDeadline(v.alive, v.end.Add(2*overtime))
	defer cancel()
	if err := v.check(ctx); err != nil {
		v.stop(fmt.Errorf("the check said stop: %w", err))
	}
}

// confirm has the last word on whether there is a result. Each frame was verified
// by the last call to it. The top one is verified again if time has passed in the
// caller's check, or a child's trouble could be the top document going away.
func (v *visit) confirm() {
	v.ask()
	if v.alive.Err() != nil {
		return
	}
	top, doubt := v.views[0], v.check != nil
	for _, w := range v.views[1:] {
		doubt = doubt || isGone(w.failure())
	}
	if doubt && top.ok() && top.doc != nil {
		if err := top.doc.Verify(v.work); isGone(err) || errors.Is(err, frames.ErrClosed) {
			top.record(err)
		}
	}
}

// leave gives back all that the visit took.
func (v *visit) leave() {
	for _, w := range v.views {
		w.remember()
	}
	v.beforeDetach.Wait()
	v.tab.Close(v.work)
	v.cleanup.Wait()
}
