package scan

import (
	"context"
	"errors"
	"time"

	"github.com/mafredri/cdp"

	"github.com/controlprobe/controlprobe/internal/wire"
)

// slow is when a silent renderer is suspected of having crashed.
const slow = 80 * time.Millisecond

// watch runs work on a renderer, and ends it early if that has crashed.
//
// A crashed renderer takes a call and never answers, so a slow one is asked about.
// The browser process answers Inspector.enable, keeps no state for it, and
// announces a past crash again.
func watch(ctx context.Context, client *cdp.Client, work func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	crashes, err := client.Inspector.TargetCrashed(ctx)
	if err != nil {
		return wire.Classify(err)
	}
	go func() {
		if _, err := crashes.Recv(); err == nil {
			cancel(wire.ErrCrashed)
		}
	}()
	go askWhileSilent(ctx, client, cancel)

	err = work(ctx)
	if cause := context.Cause(ctx); errors.Is(cause, wire.ErrCrashed) || errors.Is(cause, wire.ErrClosed) {
		return cause
	}
	return err
}

// askWhileSilent keeps asking the browser process about a renderer until ctx ends. A driver
// may leave a request unanswered when the browser dies, and refuse only the next one.
func askWhileSilent(ctx context.Context, client *cdp.Client, end context.CancelCauseFunc) {
	for pause := slow; ; pause = time.Second {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
			go func() {
				if err := wire.Do(ctx, client.Inspector.Enable); errors.Is(err, wire.ErrClosed) {
					end(err)
				}
			}()
		}
	}
}
