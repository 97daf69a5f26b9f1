package wire

import (
	"context"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/runtime"
)

// Ahead starts a call, and returns once its request has most likely been written. A call
// that follows is then answered after it, in the same round trip. Nothing promises that
// order, so the follower must notice if it came first, and wait and try again.
func Ahead(ctx context.Context, method func(context.Context) error) (wait func() error) {
	const longest = time.Millisecond
	var err error
	written, done := start(ctx, func(ctx context.Context) { err = Do(ctx, method) })
	select {
	case <-written:
	case <-done:
	case <-time.After(longest):
	}
	return func() error { <-done; return err }
}

// Post sends clean-up calls in order, each as Undo does. Each must make one request, through
// Do. On cdp's own client Post returns once they are written, since whatever the caller
// sends next comes after them. A driver promises no order, so there it waits for the replies.
func Post(ctx context.Context, client *cdp.Client, calls []func(context.Context) error) {
	const patience = 500 * time.Millisecond
	// A busy machine can hold a write up. Past this, order gives way to returning on time.
	inOrder, stop := context.WithTimeout(context.WithoutCancel(ctx), 4*writeTime)
	defer stop()
	var replies []<-chan struct{}
	isOwn := reflect.TypeOf(client.Runtime) == reflect.TypeOf(runtime.NewClient(nil))
	for _, call := range calls {
		written, done := start(ctx, func(ctx context.Context) {
			if !isOwn {
				Undo(ctx, call)
				return
			}
			unhurried, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
			defer cancel()
			Undo(unhurried, call)
		})
		if !isOwn {
			replies = append(replies, done)
		}
		select {
		case <-written:
		case <-done:
		case <-inOrder.Done():
		}
	}
	for _, done := range replies {
		<-done
	}
}

// onWrite is the key of a function in a context, for Do to call once its request is written.
type onWrite struct{}

// start runs work, and tells when its first request is written and when it has returned.
func start(ctx context.Context, work func(context.Context)) (written, done <-chan struct{}) {
	wrote, returned := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(returned)
		work(context.WithValue(ctx, onWrite{}, sync.OnceFunc(func() { close(wrote) })))
	}()
	return wrote, returned
}

// watched returns the context to give rpcc. Nothing may derive another from it, since that
// asks for Done too.
func watched(ctx context.Context) context.Context {
	if tell, ok := ctx.Value(onWrite{}).(func()); ok {
		return &writeWatcher{Context: ctx, tell: tell}
	}
	return ctx
}

// writeWatcher notices rpcc's progress, which it does not report. rpcc asks for Done
// once as it starts to write a request, and again when it has.
type writeWatcher struct {
	context.Context
	asked atomic.Int32
	tell  func()
}

func (w *writeWatcher) Done() <-chan struct{} {
	if w.asked.Add(1) == 2 {
		w.tell()
	}
	return w.Context.Done()
}
