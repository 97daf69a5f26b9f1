// Package wire makes protocol calls as a guest on the caller's connection: in
// order, on time, and with errors that hold no page text.
package wire

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	// writeTime is ample for a request to reach the socket. rpcc writes each one
	// from a goroutine of its own, so a clean-up sent the instant that a call is
	// abandoned could overtake the call that it is meant to undo.
	writeTime = 15 * time.Millisecond
	// cleanupTime is how long a clean-up call waits for its reply once the work has ended.
	cleanupTime = 20 * time.Millisecond
	// inFlight bounds the calls that one Each has under way.
	inFlight = 1024
)

// Call invokes a cdp method. It sends nothing once ctx has ended, and it never
// returns a reply with an error: rpcc may still be decoding into that reply.
func Call[A, R any](ctx context.Context, method func(context.Context, A) (R, error), args A) (reply R, err error) {
	var got R
	err = Do(ctx, func(ctx context.Context) (err error) {
		got, err = method(ctx, args)
		return err
	})
	if err == nil {
		reply = got
	}
	return reply, err
}

// Tell is Call for a method with no reply.
func Tell[A any](ctx context.Context, method func(context.Context, A) error, args A) error {
	return Do(ctx, func(ctx context.Context) error { return method(ctx, args) })
}

// Do is Call for a method of any other shape. method must give its context straight to cdp.
func Do(ctx context.Context, method func(context.Context) error) error {
	if ctx.Err() != nil {
		return ErrTimeout
	}
	ctx, stop := Linger(ctx, writeTime)
	defer stop()
	return Classify(method(watched(ctx)))
}

// Each runs n calls at once, so that together they cost one round trip.
func Each(ctx context.Context, n int, call func(ctx context.Context, i int) error) error {
	if n == 1 {
		return call(ctx, 0)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(inFlight)
	for i := range n {
		group.Go(func() error { return call(ctx, i) })
	}
	return group.Wait()
}

// All is Each for calls that differ.
func All(ctx context.Context, calls ...func(context.Context) error) error {
	return Each(ctx, len(calls), func(ctx context.Context, i int) error { return calls[i](ctx) })
}

// Linger returns a context that ends d after ctx does.
func Linger(ctx context.Context, d time.Duration) (context.Context, context.CancelFunc) {
	later, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(d, cancel) })
	return later, func() { stop(); cancel() }
}

// Undo sends a clean-up call, and once more if that fails. Once ctx has ended it
// waits only briefly for the reply: a stuck renderer keeps the call in its queue.
func Undo(ctx context.Context, method func(context.Context) error) {
	attempt := func() error {
		ctx, stop := Linger(ctx, cleanupTime)
		defer stop()
		return Classify(method(ctx))
	}
	late := ctx.Err() != nil
	if err := attempt(); errors.Is(err, ErrProtocol) || errors.Is(err, ErrTimeout) && !late {
		_ = attempt()
	}
}

// Acquire runs a call whose reply names something that must be given back, such
// as a session. If ctx ends first, the reply is awaited in the background and
// passed to undo.
func Acquire[R any](ctx context.Context, call func(context.Context) (R, error), undo func(context.Context, R) error) (R, error) {
	const patience = 5 * time.Second
	type outcome struct {
		reply R
		err   error
	}
	var none R
	if ctx.Err() != nil {
		return none, ErrTimeout
	}
	done := make(chan outcome)
	waiting, stop := Linger(ctx, writeTime)
	defer stop()
	go func() {
		late, cancel := Linger(ctx, patience)
		defer cancel()
		reply, err := call(late)
		select {
		case done <- outcome{reply, Classify(err)}:
		case <-waiting.Done():
			if err == nil {
				Undo(ctx, func(ctx context.Context) error { return undo(ctx, reply) })
			}
		}
	}()
	select {
	case got := <-done:
		if got.err != nil {
			return none, got.err
		}
		return got.reply, nil
	case <-waiting.Done():
		return none, ErrTimeout
	}
}
