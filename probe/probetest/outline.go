package probetest

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/mafredri/cdp"

	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

// ErrNoScope is wrapped when the scope of an outline names no element.
var ErrNoScope = errors.New("probetest: the scope is not in the page")

// Outline lists every control inside the first match of scope, its shadow roots and its
// frames, with each one's kind and states and no text. Focus, scrolling, values and sizes
// do not change it.
//
// The error wraps [ErrNoScope], probe.ErrTooManyControls, or [ErrNotSeen] if a part of the
// scope could not be read. Frames outside the scope do not matter.
func Outline(ctx context.Context, client *cdp.Client, scope probe.Target, options ...probe.Option) (probe.Outline, error) {
	outline, err := probe.OutlineOf(ctx, client, scope, options...)
	if err == nil {
		err = wasRead(outline)
	}
	if err != nil {
		return probe.Outline{}, err
	}
	return outline, nil
}

func wasRead(outline probe.Outline) error {
	switch outline.Status {
	case redact.StatusFound, redact.StatusSensitive:
		return nil
	case redact.StatusNotFound, redact.StatusDetached:
		return fmt.Errorf("%w (%s); if it comes later, wait until it is Found", ErrNoScope, outline.Status)
	case "":
		return fmt.Errorf("%w: the outline is the zero value", ErrNotSeen)
	}
	return fmt.Errorf("%w: a frame or closed shadow root that may hold the scope, or is inside it, was not read; "+
		"wait for it to load, name a smaller scope or pass probe.WithTimeout", ErrNotSeen)
}

// OutlineCheck returns nil if an outline is as expected, or else what differs.
type OutlineCheck func(probe.Outline) error

// AssertOutline fails the test, without stopping it, for each check that fails.
func AssertOutline(t testing.TB, outline probe.Outline, checks ...OutlineCheck) {
	t.Helper()
	assertEach(t, outline, checks)
}

// GoldenOutline compares the outline with the text file at path, which has one line for
// each control. Run the test with -probetest.update to write the file.
func GoldenOutline(path string) OutlineCheck {
	return func(outline probe.Outline) error {
		if err := wasRead(outline); err != nil {
			return err
		}
		if *update {
			return writeFile(path, []byte(outline.String()))
		}
		data, err := readFile(path)
		if err != nil {
			return fmt.Errorf("probetest: %w; -probetest.update writes the file", err)
		}
		return compareOutline(outline, string(data), path, "-probetest.update rewrites it")
	}
}

// InlineOutline compares the outline with want, which is written as a golden file is and
// may be indented. -probetest.update does not change it.
func InlineOutline(want string) OutlineCheck {
	return func(outline probe.Outline) error {
		if err := wasRead(outline); err != nil {
			return err
		}
		return compareOutline(outline, want, "the inline outline", "edit it to match")
	}
}

func compareOutline(outline probe.Outline, text, name, remedy string) error {
	want, err := parseOutline(text)
	if err != nil {
		return fmt.Errorf("probetest: %s: %w", name, err)
	}
	got := make([]string, len(outline.Controls))
	for i, control := range outline.Controls {
		got[i] = control.String()
	}
	if diff := diffLines(want, got); len(diff) > 0 {
		return fmt.Errorf("probetest: the page (+) differs from %s (-); if that is meant, %s:\n%s", name, remedy, strings.Join(diff, "\n"))
	}
	return nil
}
