package frames

import (
	"context"
	"sync"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/target"

	"github.com/controlprobe/controlprobe/internal/wire"
)

// maxSessions bounds the out-of-process frames that one walk attaches to. Later
// ones have ErrTooLarge.
const maxSessions = 128

// Walk calls visit for each frame, a parent before its children, as soon as the
// frame is known to exist. To keep a stuck frame from delaying the others, visit
// should leave the frame's methods to another goroutine.
//
// A renderer that has not answered when ctx ends hides its own subframes, but not
// the out-of-process frames directly below it. The top frame is always visited
// unless Walk returns [ErrClosed] or [ErrNotPage]. Any other error means that
// out-of-process frames may be missing.
func (t *Tab) Walk(ctx context.Context, visit func(*Frame)) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	w := &walk{tab: t, ctx: ctx, abort: cancel, listed: map[page.FrameID]*Frame{}, more: make(chan struct{}, 1)}
	var listErr error
	w.wg.Go(w.readTop)
	w.wg.Go(func() { listErr = w.listRemotes() })
	go func() { w.wg.Wait(); close(w.more) }()
	for visited, open := 0, true; open; {
		_, open = <-w.more
		w.mu.Lock()
		fresh := w.order[visited:]
		w.mu.Unlock()
		for _, f := range fresh {
			visit(f)
		}
		visited += len(fresh)
	}
	if cause := context.Cause(ctx); wire.IsFatal(cause) {
		return cause
	}
	return listErr
}

type walk struct {
	tab   *Tab
	ctx   context.Context
	abort context.CancelCauseFunc
	wg    sync.WaitGroup
	more  chan struct{} // order has grown

	mu        sync.Mutex
	order     []*Frame
	listed    map[page.FrameID]*Frame
	unclaimed []remote // of any tab
	sessions  int
}

// locked runs work on the walk's state, after ending the walk if err is fatal.
func (w *walk) locked(err error, work func()) {
	if wire.IsFatal(err) {
		w.abort(err)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	work()
	w.claim()
	select {
	case w.more <- struct{}{}:
	default:
	}
}

func (w *walk) listRemotes() error {
	all, err := w.tab.remotes(w.ctx)
	w.locked(err, func() { w.unclaimed = all })
	return err
}

func (w *walk) readTop() {
	top := func(id page.FrameID) *Frame {
		if len(w.order) == 0 {
			w.list(id, nil)
		}
		return w.order[0]
	}
	// The browser process can name the top frame when its renderer cannot.
	describe := sync.OnceValue(func() target.Info {
		info, err := w.tab.info(w.ctx)
		w.locked(err, func() {
			if err == nil && !wire.IsFatal(context.Cause(w.ctx)) {
				top(page.FrameID(info.TargetID))
			}
		})
		return info
	})
	tree, err := w.tab.root.frameTree(w.ctx, func() { w.wg.Go(func() { describe() }) })
	if err != nil && !wire.IsFatal(err) {
		tree.Frame.URL = describe().URL
	}
	w.locked(err, func() {
		if !wire.IsFatal(err) || len(w.order) > 0 {
			w.settle(top(tree.Frame.ID), w.tab.root, tree, err)
		}
	})
}

func (w *walk) list(id page.FrameID, parent *Frame) *Frame {
	f := &Frame{ID: id, Parent: parent, tab: w.tab, ready: make(chan struct{})}
	w.listed[id] = f
	w.order = append(w.order, f)
	return f
}

// claim lists and starts to read each out-of-process frame whose parent is listed.
func (w *walk) claim() {
	for claimed := true; claimed; {
		claimed = false
		for _, r := range w.unclaimed {
			if r.Parent == "" || w.listed[r.Parent] == nil || w.listed[r.ID] != nil {
				continue
			}
			f := w.list(r.ID, w.listed[r.Parent])
			w.sessions++
			allowed := w.sessions <= maxSessions
			w.wg.Go(func() { w.readRemote(f, r.URL, allowed) })
			claimed = true
		}
	}
}

func (w *walk) readRemote(f *Frame, url string, allowed bool) {
	var s *session
	var tree page.FrameTree
	err := ErrTooLarge
	if allowed {
		s, err = w.attach(f.ID)
	}
	if err == nil {
		tree, err = s.frameTree(w.ctx, func() {})
	}
	if err != nil {
		tree.Frame.URL = url
	}
	w.locked(err, func() { w.settle(f, s, tree, err) })
}

func (w *walk) attach(id page.FrameID) (*session, error) {
	conn, err := w.tab.relay.attach(w.ctx, target.ID(id))
	if err != nil {
		return nil, err
	}
	return newSession(cdp.NewClient(conn))
}

// settle records what a renderer said of a frame, and lists its subframes.
func (w *walk) settle(f *Frame, s *session, tree page.FrameTree, err error) {
	f.session, f.url, f.loader, f.err = s, tree.Frame.URL, tree.Frame.LoaderID, err
	switch {
	case err != nil:
	case tree.Frame.UnreachableURL != nil:
		f.url, f.err = *tree.Frame.UnreachableURL, ErrLoadFailed
	case f.url == "":
		// A lazy or pending frame would read as an empty, complete document.
		f.err = ErrNotLoaded
	}
	close(f.ready)
	for _, child := range tree.ChildFrames {
		if w.listed[child.Frame.ID] == nil { // or it changed process between two listings
			w.settle(w.list(child.Frame.ID, f), s, child, nil)
		}
	}
}
