// Package probetest asserts the structure of a page's forms in tests.
//
// To pin a whole form, take its [Outline] and compare it with a golden file:
//
//	outline, err := probetest.Outline(ctx, client, probe.Selector("#signup"))
//	...
//	probetest.AssertOutline(t, outline, probetest.GoldenOutline("testdata/signup.txt"))
//
// A [Check] looks at a report and returns an error. Call one directly, or through
// [Assert], or until it passes with [Wait] or [WaitFor]:
//
//	target := probe.WithTarget(probe.Selector("#email"))
//	report := probetest.WaitFor(t, client, probetest.Unblocked(), target)
//	probetest.Assert(t, report, probetest.Matches(1), probetest.NoMarkers("hunter2"))
//
// [AssertFill] does the same for the result of probe.CheckFill.
//
// Not seen is not absent: a check fails with [ErrNotSeen] if a part of the page that
// bears on it could not be read. No message holds page text.
package probetest

import (
	"errors"
	"fmt"
	"testing"

	"github.com/controlprobe/controlprobe/probe"
)

// ErrNotSeen is wrapped when a check fails because what was read cannot settle it.
var ErrNotSeen = errors.New("probetest: not seen is not absent")

var errNilCheck = errors.New("probetest: the check is nil")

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

func (c Check) run(report probe.ControlProbe) error {
	switch {
	case c == nil:
		return errNilCheck
	case len(report.Frames) == 0:
		return fmt.Errorf("%w: the report is the zero value", ErrNotSeen)
	}
	return c(report)
}

// assertEach is for checks whose errors say all that was seen.
func assertEach[R any, C ~func(R) error](t testing.TB, result R, checks []C) {
	t.Helper()
	for _, check := range checks {
		if check == nil {
			t.Errorf("%v", errNilCheck)
		} else if err := check(result); err != nil {
			t.Errorf("%v", err)
		}
	}
}
