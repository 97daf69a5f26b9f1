// Package probetest asserts the structure of a page's inputs in tests.
//
// A [Check] looks at a report and returns an error. Call one directly, or through
// [Assert], or until it passes with [Wait] or [WaitFor]:
//
//	target := probe.WithTarget(probe.Selector("#email"))
//	report := probetest.WaitFor(t, client, probetest.Unblocked(), target)
//	probetest.Assert(t, report, probetest.NoMarkers("hunter2"), probetest.Golden("testdata/signup.json"))
//
// Not seen is not absent: a check of absence fails with [ErrNotSeen] if a frame
// was unavailable, truncated or omitted. No message holds page text.
package probetest

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/mafredri/cdp"

	"github.com/controlprobe/controlprobe/epoch"
	"github.com/controlprobe/controlprobe/probe"
)

// Check returns nil if a report is as expected, or else what differs.
type Check func(probe.ControlProbe) error

// Assert fails the test, without stopping it, for each check that fails.
func Assert(t testing.TB, report probe.ControlProbe, checks ...Check) {
	t.Helper()
	for _, check := range checks {
		switch err := check.run(report); {
		case errors.Is(err, errMarker):
			t.Errorf("%v", err) // printing the report would print the marker
		case err != nil:
			t.Errorf("%v\nin the report:\n%s", err, report)
		}
	}
}

var errNilCheck = errors.New("probetest: the check is nil")

func (c Check) run(report probe.ControlProbe) error {
	switch {
	case c == nil:
		return errNilCheck
	case len(report.Frames) == 0:
		return fmt.Errorf("%w: the report is the zero value", ErrNotSeen)
	}
	return c(report)
}

// Wait probes the page until check passes or ctx ends. It returns the last
// report, and on failure an error that wraps both ctx's and the check's.
//
// It keeps waiting through navigations, so do not pass probe.WithEpoch. It turns
// on probe.WithSensitiveFindings, so that a password field can be waited for.
func Wait(ctx context.Context, client *cdp.Client, check Check, options ...probe.Option) (probe.ControlProbe, error) {
	const interval = 25 * time.Millisecond
	var last probe.ControlProbe
	if check == nil {
		return last, errNilCheck
	}
	options = append([]probe.Option{probe.WithSensitiveFindings()}, options...)
	unmet := errors.New("no probe finished")
	for {
		switch report, err := probe.ProbeControls(ctx, client, options...); {
		case err == nil:
			if last, unmet = report, check(report); unmet == nil {
				return report, nil
			}
		case errors.Is(err, epoch.ErrChanged):
			unmet = err
		case ctx == nil || ctx.Err() == nil:
			return last, err
		}
		select {
		case <-ctx.Done():
			return last, fmt.Errorf("probetest: gave up waiting (%w): %w", ctx.Err(), unmet)
		case <-time.After(interval):
		}
	}
}

// WaitFor is [Wait] for up to 10 s. It stops the test if check never passes.
func WaitFor(t testing.TB, client *cdp.Client, check Check, options ...probe.Option) probe.ControlProbe {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
	defer cancel()
	report, err := Wait(ctx, client, check, options...)
	if err != nil {
		t.Fatalf("%v\nin the last report:\n%s", err, report)
	}
	return report
}
