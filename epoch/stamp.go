// Package epoch says whether a frame still holds the same document.
//
// [Capture] a [Stamp] when the agent observes the page, and pass it to
// probe.WithEpoch. A navigation, a reload, a javascript: URL and document.open
// each make another document. history.pushState and a new hash do not, and a
// page restored from the back-forward cache is the document that it was.
package epoch

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/page"

	"github.com/controlprobe/controlprobe/frames"
	"github.com/controlprobe/controlprobe/internal/wire"
)

// ErrChanged means that a document is not the one that was expected.
var ErrChanged = wire.ErrChanged

// Stamp records which document each frame of a tab held. It holds nothing in the
// browser, needs no closing, and is safe to share. It prints no ids.
type Stamp struct {
	// A closure keeps the ids from fmt, even inside a caller's unexported field.
	lookup func(page.FrameID) (identity, bool)
}

// An Option changes how [Capture] works.
type Option func(*settings)

type settings struct{ timeout time.Duration }

// WithTimeout sets how long frames have to answer. The default is 3 s.
func WithTimeout(d time.Duration) Option { return func(s *settings) { s.timeout = d } }

// Capture stamps every frame of client's page. A child frame that has not loaded
// or does not answer in time is left out, and later counts as a new frame. The
// top frame is required: if it cannot be stamped, the error says why.
func Capture(ctx context.Context, client *cdp.Client, options ...Option) (Stamp, error) {
	stamp, err := capture(ctx, client, options)
	if err != nil {
		return Stamp{}, fmt.Errorf("epoch: %w", err)
	}
	return stamp, nil
}

func capture(ctx context.Context, client *cdp.Client, options []Option) (Stamp, error) {
	s := settings{timeout: wire.DefaultTimeout}
	if err := wire.Configure(ctx, &s, options, &s.timeout); err != nil {
		return Stamp{}, err
	}
	tab, err := frames.Open(client)
	if err != nil {
		return Stamp{}, err
	}
	work, cancel := context.WithTimeoutCause(ctx, s.timeout, frames.ErrTimeout)
	defer cancel()
	defer tab.Close(work)

	var (
		wg    sync.WaitGroup
		mu    sync.Mutex
		ids   = map[page.FrameID]identity{}
		queue wire.Queue
		fault error
	)
	walkErr := tab.Walk(work, func(f *frames.Frame) {
		wg.Go(func() {
			if f.Parent != nil {
				defer queue.Enter(f.Client())()
			}
			id, err := identify(work, f)
			mu.Lock()
			defer mu.Unlock()
			// A frame that was listed but not held can still be told by its loader.
			if id.loader != "" && !errors.Is(err, frames.ErrNotLoaded) {
				ids[f.ID] = id
			}
			if fault == nil && err != nil && (f.Parent == nil || errors.Is(err, frames.ErrClosed) || errors.Is(err, frames.ErrProtocol)) {
				fault = err
				cancel()
			}
		})
	})
	wg.Wait()
	for _, err := range []error{ctx.Err(), fault, walkErr} {
		if err != nil {
			return Stamp{}, err
		}
	}
	return Stamp{func(frame page.FrameID) (identity, bool) { id, ok := ids[frame]; return id, ok }}, nil
}

func identify(ctx context.Context, f *frames.Frame) (identity, error) {
	listed := identity{loader: f.LoaderID()}
	if errors.Is(f.Err(), frames.ErrLoadFailed) {
		return listed, nil // an error page has no script to replace it
	}
	world, err := f.World(ctx)
	if err != nil {
		return listed, err
	}
	doc, err := Hold(ctx, f, world)
	if err != nil {
		return listed, err
	}
	return doc.id, nil
}

// IsZero reports whether s did not come from a successful [Capture].
func (s Stamp) IsZero() bool { return s.lookup == nil }

// Has reports whether s has a record of f.
func (s Stamp) Has(f *frames.Frame) bool {
	_, ok := s.find(f)
	return ok
}

// Check returns [ErrChanged] if f is known to hold another document than it did
// at [Capture], or is the top frame of another tab. doc is f's held document; if
// it is nil, only navigations and reloads are noticed.
func (s Stamp) Check(f *frames.Frame, doc *Document) error {
	then, ok := s.find(f)
	switch {
	case s.IsZero(), f.LoaderID() == "", !ok && f.Parent != nil:
		return nil
	case then.loader != f.LoaderID(), doc != nil && then.document != 0 && then != doc.id:
		return ErrChanged
	}
	return nil
}

func (s Stamp) find(f *frames.Frame) (identity, bool) {
	if s.IsZero() {
		return identity{}, false
	}
	return s.lookup(f.ID)
}
