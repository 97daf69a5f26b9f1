package wire

import (
	"context"
	"sync/atomic"
	"time"
)

// Ahead starts a call, and returns once its request has most likely been written. A call
// that follows is then answered after it, in the same round trip. Nothing promises that
// order, so the follower must notice if it came first, and wait and try again.
func Ahead(ctx context.Context, method func(context.Context) error) (wait func() error) {
	const longest = time.Millisecond
	written, done := make(chan struct{}), make(chan struct{})
	var err error
	go func() {
		defer close(done)
		err = Do(ctx, func(ctx context.Context) error { return method(&writeWatcher{Context: ctx, written: written}) })
	}()
	select {
	case <-written:
	case <-done:
	case <-time.After(longest):
	}
	return func() error { <-done; return err }
}

// writeWatcher notices rpcc's progress, which it does not report. rpcc asks for Done
// once as it starts to write a request, and again when it has.
type writeWatcher struct {
	context.Context
	asked   atomic.Int32
	written chan struct{}
}

func (w *writeWatcher) Done() <-chan struct{} {
	if w.asked.Add(1) == 2 {
		close(w.written)
	}
	return w.Context.Done()
}
