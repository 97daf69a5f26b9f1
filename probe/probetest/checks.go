package probetest

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

// ErrNotSeen is wrapped when a check fails because the report cannot settle it.
var ErrNotSeen = errors.New("probetest: not seen is not absent")

// States checks the state of every frame, in order. No frame may be omitted.
func States(want ...redact.State) Check {
	return func(report probe.ControlProbe) error {
		var got []redact.State
		for _, f := range report.Frames {
			got = append(got, f.State)
		}
		if !slices.Equal(got, want) {
			return fmt.Errorf("probetest: frame states: got %v, want %v", got, want)
		}
		return noneOmitted(report)
	}
}

// Counts checks the counts of the frame with an index.
func Counts(frame int, want probe.Counts) Check {
	return func(report probe.ControlProbe) error {
		if frame < 0 || frame >= len(report.Frames) {
			return fmt.Errorf("probetest: there is no frame %d among %d", frame, len(report.Frames))
		}
		switch f := report.Frames[frame]; {
		case f.Counts == nil:
			return notSeen(f)
		case *f.Counts != want:
			return fmt.Errorf("probetest: counts of frame %d: got %+v, want %+v", frame, *f.Counts, want)
		}
		return nil
	}
}

var errNoTarget = errors.New("probetest: the report has no target; pass probe.WithTarget")

// Found checks that the target is in the page, sensitive or not.
func Found() Check {
	return func(report probe.ControlProbe) error {
		switch t := report.Target; {
		case t == nil:
			return errNoTarget
		case t.Frame == nil:
			return fmt.Errorf("probetest: the target is %s, want found", t.Status)
		}
		return nil
	}
}

// Findings checks that the target has exactly these findings, in any order.
func Findings(want ...redact.Kind) Check {
	want = slices.Compact(slices.Sorted(slices.Values(want)))
	return onFindings(func(got []redact.Kind) error {
		if slices.Sort(got); !slices.Equal(got, want) {
			return fmt.Errorf("probetest: the target's findings: got %v, want %v", got, want)
		}
		return nil
	})
}

// Unblocked checks that no finding of the target stops typing or a click.
func Unblocked() Check {
	return onFindings(func(got []redact.Kind) error {
		if got = slices.DeleteFunc(got, func(k redact.Kind) bool { return !k.Blocks() }); len(got) > 0 {
			return fmt.Errorf("probetest: the target is blocked by %v", got)
		}
		return nil
	})
}

// onFindings runs check once it is sure that all of the target's findings were
// seen. Those depend only on its own frame and the frames above.
func onFindings(check func([]redact.Kind) error) Check {
	return func(report probe.ControlProbe) error {
		if err := Found()(report); err != nil {
			return err
		}
		switch {
		case report.Target.Findings == nil:
			return fmt.Errorf("%w: the target is sensitive; pass probe.WithSensitiveFindings", ErrNotSeen)
		case !report.SeenFromTop(*report.Target.Frame):
			return fmt.Errorf("%w: a frame above the target is unavailable", ErrNotSeen)
		}
		var kinds []redact.Kind
		for _, f := range report.Target.Findings {
			kinds = append(kinds, f.Kind)
		}
		return check(kinds)
	}
}

// Complete checks that no frame is unavailable, truncated or omitted.
func Complete() Check {
	return func(report probe.ControlProbe) error {
		for _, f := range report.Frames {
			if f.State != redact.StateAvailable && f.State != redact.StateEmpty {
				return notSeen(f)
			}
		}
		if err := noneOmitted(report); err != nil || report.Complete {
			return err
		}
		return fmt.Errorf("%w: the report is not complete", ErrNotSeen)
	}
}

// Absent checks that the target is nowhere in a complete report.
func Absent() Check {
	return func(report probe.ControlProbe) error {
		switch t := report.Target; {
		case t == nil:
			return errNoTarget
		case t.Frame != nil:
			return fmt.Errorf("probetest: the target is in frame %d, want absent", *t.Frame)
		case t.Status == redact.StatusUndetermined:
			return errors.Join(fmt.Errorf("%w: the target is undetermined", ErrNotSeen), Complete()(report))
		}
		return Complete()(report)
	}
}

// NoMarkers checks that text planted in the page is in neither the JSON nor the
// printed form of a complete report, in any case. A failure gives a marker's
// position among the arguments, and not the marker.
func NoMarkers(markers ...string) Check {
	return func(report probe.ControlProbe) error {
		if len(markers) == 0 || slices.Contains(markers, "") {
			return errors.New("probetest: NoMarkers needs markers, and none of them empty")
		}
		data, err := json.Marshal(report)
		if err != nil {
			return fmt.Errorf("probetest: the report holds text outside its vocabulary: %w", redact.ErrNotAWord)
		}
		forms := strings.ToLower(string(data) + "\n" + report.String())
		for i, marker := range markers {
			if strings.Contains(forms, strings.ToLower(marker)) {
				return fmt.Errorf("%w: marker %d", errMarker, i+1)
			}
		}
		return Complete()(report)
	}
}

var errMarker = errors.New("probetest: the report holds planted text")

func notSeen(f probe.Frame) error {
	return fmt.Errorf("%w: frame %d is %s", ErrNotSeen, f.Index, strings.TrimSpace(fmt.Sprint(f.State, " ", f.Reason)))
}

func noneOmitted(report probe.ControlProbe) error {
	if report.FramesOmitted > 0 {
		return fmt.Errorf("%w: %d frames were omitted", ErrNotSeen, report.FramesOmitted)
	}
	return nil
}
