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

// maxSessions bounds the cross-site frames that one scan reads. Later ones are too large.
const maxSessions = 128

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

	mu       sync.Mutex
	top      seen.FrameID
	parents  map[seen.FrameID]seen.FrameID // every frame that has come to light
	claimed  map[seen.FrameID]bool         // those that a goroutine is reading
	wanted   map[seen.FrameID]bool         // those that may not be passed over
	passed   map[seen.FrameID]bool
	glances  map[seen.FrameID]*glance
	sessions int
	scans    map[seen.FrameID]seen.Scan
	result   Result
}

func (t *Tab) read(outer context.Context, deadline time.Time, q Query) (Result, error) {
	ctx, abort := context.WithCancelCause(outer)
	r := &reading{Tab: t, Query: q, outer: outer, ctx: ctx, abort: abort, start: time.Now(), deadline: deadline, matched: make(chan struct{}),
		parents: map[seen.FrameID]seen.FrameID{}, claimed: map[seen.FrameID]bool{}, scans: map[seen.FrameID]seen.Scan{},
		wanted: map[seen.FrameID]bool{}, passed: map[seen.FrameID]bool{}, glances: map[seen.FrameID]*glance{},
		result: Result{Documents: map[seen.FrameID]*page.Document{}, Clients: map[seen.FrameID]*cdp.Client{}, IsConfirmed: func() bool { return true }}}
	r.match = sync.OnceFunc(func() { close(r.matched) })
	r.Needed = slices.Clone(q.Needed)
	r.glanceAtKnown()
	r.readTop()
	r.wg.Wait()
	r.readPassed()
	abort(nil)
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

// claim notes frames that are in a renderer that is being read.
func (r *reading) claim(frames []seen.Scan) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, f := range frames {
		r.parents[f.ID], r.claimed[f.ID] = f.Parent, true
	}
}

// meet takes frames that a document has named, and starts to read each that is wanted
// and in no renderer that is being read. It may prove to be in its parent's.
func (r *reading) meet(links []page.Link, needed ...seen.FrameID) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, link := range links {
		if _, known := r.parents[link.ID]; !known {
			r.parents[link.ID] = link.Parent
		}
		if r.Everywhere {
			r.launch(link.ID)
		}
	}
	r.Needed = append(r.Needed, needed...)
	r.launchWanted(r.Needed)
}

// want has frames, and those above them, read even if they have no match.
func (r *reading) want(ids ...seen.FrameID) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.launchWanted(ids)
}

func (r *reading) isWanted(id seen.FrameID) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.wanted[id]
}

func (r *reading) launchWanted(ids []seen.FrameID) {
	for _, id := range ids {
		for ; r.parents[id] != ""; id = r.parents[id] {
			r.wanted[id] = true
			r.launch(id)
		}
	}
}

func (r *reading) launch(id seen.FrameID) {
	if r.claimed[id] || r.passed[id] && !r.wanted[id] {
		return
	}
	r.claimed[id] = true
	root := seen.Scan{ID: id, Parent: r.parents[id], Process: id}
	if !r.passed[id] {
		r.sessions++
	}
	if r.sessions > maxSessions && !r.passed[id] {
		root.Failure = redact.ReasonTooLarge
		r.scans[id] = root
		return
	}
	r.wg.Go(func() { r.readRemote(root) })
}

// isNeeded reports whether a frame is, or is above, one that the query needs.
func (r *reading) isNeeded(frame seen.FrameID) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.ContainsFunc(r.Needed, func(id seen.FrameID) bool {
		for id != "" && id != frame {
			id = r.parents[id]
		}
		return id == frame
	})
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
