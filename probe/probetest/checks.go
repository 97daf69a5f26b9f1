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

// NoMarkers checks that text planted in the page is in neither the JSON nor the
// printed form of a report, in any case. Every frame must have been read, but may be
// truncated. A failure gives a marker's position among the arguments, and not the marker.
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
		for _, f := range report.Frames {
			if f.State == redact.StateUnavailable {
				return notSeen(f)
			}
		}
		return noneOmitted(report)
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
