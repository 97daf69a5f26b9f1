package scan

import (
	"context"
	"maps"
	"slices"

	"github.com/mafredri/cdp"

	"github.com/controlprobe/controlprobe/internal/seen"
)

// A hopeful, hasty scan glances at a cross-site renderer before it reads it: the browser counts
// the matches there, and the frames that no other document can name, which needs no script. One that has none is passed over, unless it is
// wanted for another reason or no frame has a match.

// glance is a count under way.
type glance struct {
	done     chan struct{} // closed once the rest is set
	hasMatch bool          // or may have
}

func (r *reading) mayGlance() bool {
	return r.Hopeful && r.Hasty && r.Everywhere && len(r.questions().Matches) > 0
}

// glanceAtKnown starts on the frames that earlier calls attached to, before the top document has named them.
func (r *reading) glanceAtKnown() {
	if r.mayGlance() {
		for id, client := range r.pool.Clients() {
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
			c := counter{Lease: r.lease(client)}
			c.borrow(r.ctx)
			var counts []int
			err := watch(r.ctx, client, func(ctx context.Context) (err error) {
				counts, err = c.count(ctx, r.questions().MatchesOrFrames)
				return err
			})
			if g.hasMatch = err != nil || counts[0] > 0; err == nil {
				c.done(r.outer)
			} else {
				c.abandon()
			}
		})
	}
	return r.glances[id]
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
	if g.hasMatch || r.wanted[id] {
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
