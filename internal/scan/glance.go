package scan

import (
	"context"
	"maps"
	"slices"

	"github.com/mafredri/cdp"

	"github.com/controlprobe/controlprobe/internal/seen"
)

// A hopeful, hasty scan glances at a cross-site renderer before it reads it. The browser
// counts the matches there, and the frames that no other document can name, which needs no
// script. A renderer with none is passed over, unless it is wanted for another reason.

// glance is a count under way.
type glance struct {
	done     chan struct{} // closed once the rest is set
	isBarren bool
}

func (r *reading) mayGlance() bool {
	return r.Hopeful && r.Hasty && r.Everywhere && len(r.questions().Matches) > 0
}

// glanceAtKnown starts on the frames that earlier calls attached to, before the top document has named them.
func (r *reading) glanceAtKnown() {
	for id, client := range r.pool.Clients() {
		if r.mayGlance() {
			r.glanceAt(seen.FrameID(id), client)
		}
	}
}

// glanceAt starts a renderer's glance, unless that has begun.
func (r *reading) glanceAt(id seen.FrameID, client *cdp.Client) *glance {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.glances[id] == nil {
		g := &glance{done: make(chan struct{})}
		r.glances[id] = g
		r.glancing.Go(func() {
			defer close(g.done)
			g.isBarren = r.isBarren(client)
		})
	}
	return r.glances[id]
}

// isBarren reports whether a renderer is sure to have no match, and to hide no frame.
func (r *reading) isBarren(client *cdp.Client) bool {
	c := counter{Lease: r.lease(client)}
	c.borrow(r.ctx)
	var counts []int
	if watch(r.ctx, client, func(ctx context.Context) (err error) {
		counts, err = c.count(ctx, r.questions().MatchesOrFrames)
		return err
	}) != nil {
		c.abandon()
		return false
	}
	c.done(r.outer)
	return counts[0] == 0
}

// passOver reports whether a renderer need not be read. It stops waiting when ctx ends.
func (r *reading) passOver(ctx context.Context, id seen.FrameID, client *cdp.Client) bool {
	if !r.mayGlance() || r.isWanted(id) {
		return false
	}
	g := r.glanceAt(id, client)
	select {
	case <-g.done:
	case <-ctx.Done():
		return false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if !g.isBarren || r.wanted[id] {
		return false
	}
	r.claimed[id], r.passed[id] = false, true
	return true
}

// readPassed reads the renderers that were passed over, if no frame had a match. Only
// that tells a target that is absent from one that may yet load.
func (r *reading) readPassed() {
	select {
	case <-r.matched:
	default:
		r.want(slices.Collect(maps.Keys(r.passed))...)
		r.wg.Wait()
	}
}
