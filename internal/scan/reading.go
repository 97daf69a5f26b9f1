package scan

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mafredri/cdp"

	"github.com/controlprobe/controlprobe/internal/page"
	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/internal/wire"
	"github.com/controlprobe/controlprobe/redact"
)

// reading is one scan under way. It starts a goroutine for each renderer as its
// frames come to light, and collects what they hand in.
type reading struct {
	*Tab
	Query
	outer           context.Context // outlasts the scan
	ctx             context.Context // outlasts deadline
	abort           context.CancelCauseFunc
	start, deadline time.Time
	wg, glancing    sync.WaitGroup

	trip    atomic.Int64  // how long the top frame took to answer
	matched chan struct{} // closed once a finder has matched
	match   func()

	// questions must not be called before the browser has been asked for its version.
	questions func() page.Questions

	mu sync.Mutex
	roster
	top     seen.FrameID
	glances map[seen.FrameID]*glance
	scans   map[seen.FrameID]seen.Scan
	result  Result
}

func (t *Tab) read(outer context.Context, deadline time.Time, q Query) (Result, error) {
	ctx, abort := context.WithCancelCause(outer)
	r := &reading{Tab: t, Query: q, outer: outer, ctx: ctx, abort: abort, start: time.Now(), deadline: deadline, matched: make(chan struct{}),
		roster: newRoster(), glances: map[seen.FrameID]*glance{}, scans: map[seen.FrameID]seen.Scan{},
		result: Result{Documents: map[seen.FrameID]*page.Document{}, Clients: map[seen.FrameID]*cdp.Client{}, IsConfirmed: func() bool { return true }}}
	r.match = sync.OnceFunc(func() { close(r.matched) })
	r.questions = sync.OnceValue(func() page.Questions { return page.QuestionsFor(int(t.pool.Version.Load()), q.Finders) })
	r.Needed = slices.Clone(q.Needed)
	r.glanceAtKnown()
	r.readTop()
	r.wg.Wait()
	r.readPassed()
	abort(nil) // ends the glances that nothing waited for
	r.glancing.Wait()
	if err := context.Cause(ctx); endsCall(err) {
		r.result.IsConfirmed()
		return Result{}, err
	}

	r.result.Scans = []seen.Scan{r.scans[r.top]}
	for id, parent := range r.parents {
		scan, isRead := r.scans[id]
		if !r.claimed[id] {
			scan, isRead = seen.Scan{ID: id, Parent: parent, Failure: redact.ReasonTimeout, Skipped: true}, true
		}
		if isRead && id != r.top {
			r.result.Scans = append(r.result.Scans, scan)
		}
	}
	return r.result, nil
}

func endsCall(err error) bool {
	return wire.IsFatal(err) || errors.Is(err, page.ErrNotNode) || errors.As(err, new(page.SyntaxError))
}

// reasonOf gives the word for a frame's error, and ends the scan if it must.
func (r *reading) reasonOf(err error) redact.Reason {
	if endsCall(err) {
		r.abort(err)
	}
	return wire.ReasonOf(err)
}

// handIn takes a renderer's finished frames.
func (r *reading) handIn(client *cdp.Client, frames ...*frame) {
	for _, f := range frames {
		r.mu.Lock()
		// A frame that moved to another process meanwhile is handed in twice.
		if earlier, twice := r.scans[f.ID]; !twice || earlier.Failure != "" {
			r.scans[f.ID], r.result.Documents[f.ID], r.result.Clients[f.Process] = f.Scan, f.document, client
		}
		r.mu.Unlock()
		if f.Failure != "" && !f.Skipped && r.OnFailure != nil && r.ctx.Err() == nil {
			r.OnFailure()
		}
	}
}
