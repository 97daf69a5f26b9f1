package probe

import (
	"cmp"
	"context"
	"errors"

	"github.com/controlprobe/controlprobe/frames"
	"github.com/controlprobe/controlprobe/internal/wire"
)

// place is the result of place in js/locate.js.
type place struct {
	ID      int
	Order   int
	Area    float64
	Focused bool
	Scrolls bool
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

// scrolls reports whether the frame's element lets a person scroll it.
func (w *view) scrolls() bool { return w.place == nil || w.place.Scrolls }
