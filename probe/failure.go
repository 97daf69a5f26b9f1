package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/controlprobe/controlprobe/epoch"
	"github.com/controlprobe/controlprobe/frames"
	"github.com/controlprobe/controlprobe/redact"
)

func (w *view) failure() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.err
}

func (w *view) ok() bool { return w.failure() == nil }

// fail records err, which may be nil, after finding out what lies behind it.
func (w *view) fail(ctx context.Context, err error) {
	switch {
	case err == nil, errors.Is(err, frames.ErrClosed):
	case w.Crashed():
		err = frames.ErrCrashed
	case w.parent != nil && isGone(err):
		// A removed frame and one that changed process fail alike. The parent knows.
		if _, owned := w.Owner(ctx); owned == nil {
			err = epoch.ErrChanged
		} else if errors.Is(owned, frames.ErrDetached) {
			err = owned
		}
	}
	w.record(err)
}

// record keeps the frame's first error, and ends the call if it must.
func (w *view) record(err error) {
	if err == nil {
		return
	}
	w.mu.Lock()
	first := w.err == nil
	if first {
		w.err = err
	}
	w.mu.Unlock()
	switch {
	case errors.Is(err, frames.ErrClosed), errors.Is(err, ErrInvalidTarget):
		w.visit.stop(err)
	case w.parent == nil && isGone(err):
		w.visit.stop(errTopChanged)
	case first:
		w.visit.ask()
	}
}

var (
	errTopChanged = fmt.Errorf("top frame: %w", epoch.ErrChanged)
	// errStale means that a frame's fields have changed since its survey.
	errStale = errors.New("the survey is out of date")
)

// isGone reports whether err means that a document is no longer there.
func isGone(err error) bool {
	return errors.Is(err, epoch.ErrChanged) || errors.Is(err, frames.ErrDetached)
}

var reasons = map[error]redact.Reason{
	frames.ErrTimeout:    redact.ReasonTimeout,
	frames.ErrCrashed:    redact.ReasonCrashed,
	frames.ErrDetached:   redact.ReasonDetached,
	epoch.ErrChanged:     redact.ReasonDocumentChanged,
	errStale:             redact.ReasonDocumentChanged,
	frames.ErrNotLoaded:  redact.ReasonNotLoaded,
	frames.ErrLoadFailed: redact.ReasonLoadFailed,
	frames.ErrTooLarge:   redact.ReasonTooLarge,
}

func reasonFor(err error) redact.Reason {
	return cmp.Or(reasons[err], redact.ReasonProtocolError)
}
