// Package epoch says whether a frame still holds the same document.
//
// [Capture] a [Stamp] when the agent observes the page, and pass it to
// probe.WithEpoch. A navigation, a reload, a javascript: URL and document.open
// each make another document. history.pushState and a new hash do not, and a
// page restored from the back-forward cache is the document that it was.
package epoch

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/mafredri/cdp"

	"github.com/controlprobe/controlprobe/internal/scan"
	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/internal/wire"
	"github.com/controlprobe/controlprobe/redact"
)

// ErrChanged means that a document is not the one that was expected.
var ErrChanged error

// It is set here, so that the documentation shows no internal name.
func init() { ErrChanged = wire.ErrChanged }

// Stamp records which document each frame of a tab held. It holds nothing in the
// browser, needs no closing, and is safe to share. It prints no ids.
type Stamp struct{ record }

type record = seen.Stamp

// IsZero reports whether s did not come from a successful [Capture].
func (s Stamp) IsZero() bool { return s.record.IsZero() }

// An Option changes how [Capture] works.
type Option func(*settings)

type settings struct{ timeout time.Duration }

// WithTimeout sets how long frames have to answer. The default is 3 s.
func WithTimeout(d time.Duration) Option { return func(s *settings) { s.timeout = d } }

// Capture stamps every frame of client's page. A child frame that has not loaded
// or does not answer in time is left out, and later counts as a new frame. The
// top frame is required: if it cannot be stamped, the error says why.
func Capture(ctx context.Context, client *cdp.Client, options ...Option) (Stamp, error) {
	scans, err := capture(ctx, client, options)
	if err != nil {
		return Stamp{}, fmt.Errorf("epoch: %w", err)
	}
	return Stamp{seen.StampOf(scans)}, nil
}

func capture(ctx context.Context, client *cdp.Client, options []Option) ([]seen.Scan, error) {
	s := settings{timeout: wire.DefaultTimeout}
	if err := wire.Configure(ctx, &s, options, &s.timeout); err != nil {
		return nil, err
	}
	tab, err := scan.Open(client)
	if err != nil {
		return nil, err
	}
	deadline := time.Now().Add(s.timeout)
	work, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	defer tab.Close(work)
	result, err := tab.Scan(work, deadline, scan.Query{Everywhere: true})
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	for i, frame := range result.Scans {
		// An error page has no script to replace it, and a huge one was held before it was walked.
		isStamped := frame.Failure == redact.ReasonLoadFailed || frame.Failure == redact.ReasonTooLarge
		// A child that was refused is there, and must not pass for a new frame later.
		if frame.Failure != "" && !isStamped && (i == 0 || frame.Failure == redact.ReasonProtocolError) {
			return nil, wire.ErrorOf(frame.Failure)
		}
	}
	return result.Scans, nil
}
