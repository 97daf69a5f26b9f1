package probetest

import (
	"fmt"
	"testing"

	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

// FillCheck returns nil if the result of probe.CheckFill is as expected, or else what differs.
type FillCheck func(probe.FillCheck) error

// AssertFill fails the test, without stopping it, for each check that fails.
func AssertFill(t testing.TB, fill probe.FillCheck, checks ...FillCheck) {
	t.Helper()
	assertEach(t, fill, checks)
}

// Verdict checks the verdict of a fill. A filled password is at best unverified.
func Verdict(want redact.Verdict) FillCheck {
	return func(fill probe.FillCheck) error {
		switch {
		case fill.Verdict == "":
			return fmt.Errorf("%w: the fill has no verdict; it is the zero value, or of version 1", ErrNotSeen)
		case fill.Verdict == want:
			return nil
		case fill.Status == redact.StatusUndetermined:
			return fmt.Errorf("%w:\n%s", errUndetermined, fill)
		}
		return fmt.Errorf("probetest: the fill's verdict: got %s, want %s:\n%s", fill.Verdict, want, fill)
	}
}

// Focus checks where the focus was after a fill.
func Focus(want redact.Focus) FillCheck {
	return func(fill probe.FillCheck) error {
		switch fill.Focus {
		case want:
			return nil
		case redact.FocusUndetermined, "":
			return fmt.Errorf("%w: the focus is undetermined:\n%s", ErrNotSeen, fill)
		}
		return fmt.Errorf("probetest: the focus: got %s, want %s:\n%s", fill.Focus, want, fill)
	}
}
