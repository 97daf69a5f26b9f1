package probetest

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

var errNoTarget = errors.New("probetest: the report has no target; pass probe.WithTarget")

// targetCheck is a check that needs only what probe.CheckTarget says.
type targetCheck func(probe.TargetReport) error

// onReport is the targetCheck as a Check.
func (c targetCheck) onReport(report probe.ControlProbe) error {
	if report.Target == nil {
		return errNoTarget
	}
	t := *report.Target
	// A stored report of version 1 has no Partial and no Next.
	t.Partial = t.Partial || t.Frame != nil && !report.SeenFromTop(*t.Frame)
	err := c(t)
	if err != nil && t.Next != "" {
		return fmt.Errorf("%w; next: %s", err, t.Next)
	}
	return err
}

// isTargetCheck reports whether c is some targetCheck's onReport. A Check is a plain
// function, so only its code can tell. A caller's function that wraps one is not: it
// may look at the frames too.
func (c Check) isTargetCheck() bool {
	return reflect.ValueOf(c).Pointer() == reflect.ValueOf(targetCheck(nil).onReport).Pointer()
}

// reportOf returns a report with no frames, which is enough for a targetCheck.
func reportOf(c probe.TargetCheck) probe.ControlProbe {
	return probe.ControlProbe{Target: &probe.TargetReport{
		Status: c.Status, Matches: c.Matches, Findings: c.Findings, Partial: c.Partial, Cover: c.Cover, HiddenBy: c.HiddenBy, Next: c.Next,
	}}
}

var errUndetermined = fmt.Errorf("%w: the target is undetermined", ErrNotSeen)

func found(t probe.TargetReport) error {
	switch t.Status {
	case redact.StatusFound, redact.StatusSensitive:
		return nil
	case redact.StatusUndetermined:
		return errUndetermined
	}
	return fmt.Errorf("probetest: the target is %s, want found", t.Status)
}

// Found checks that the target is in the page, sensitive or not.
func Found() Check { return targetCheck(found).onReport }

// Absent checks that the target is not in the page. It fails with [ErrNotSeen] only if
// the target could be in a part that was not read.
func Absent() Check {
	return targetCheck(func(t probe.TargetReport) error {
		switch {
		case t.Status == redact.StatusNotFound, t.Status == redact.StatusDetached:
			return nil
		case t.Status == redact.StatusUndetermined:
			return errUndetermined
		case t.Frame != nil:
			return fmt.Errorf("probetest: the target is in frame %d, want absent", *t.Frame)
		}
		return errors.New("probetest: the target is in the page, want absent")
	}).onReport
}

// Findings checks that the target has exactly these findings, in any order. A sensitive
// target has only those that block, unless probe.WithSensitiveFindings was given.
func Findings(want ...redact.Kind) Check {
	want = slices.Compact(slices.Sorted(slices.Values(want)))
	return onFindings(func(t probe.TargetReport, got []redact.Kind) error {
		slices.Sort(got)
		isLacking := !slices.ContainsFunc(got, func(k redact.Kind) bool { return !slices.Contains(want, k) })
		switch {
		case slices.Equal(got, want), t.Partial && isLacking:
			return nil // for a partial target, onFindings says that it cannot be settled
		case t.Status == redact.StatusSensitive && slices.Equal(got, only(want, redact.Kind.Blocks)):
			return fmt.Errorf("%w: the target's findings: got %v, want %v; it is sensitive, so the rest need probe.WithSensitiveFindings", ErrNotSeen, got, want)
		}
		return fmt.Errorf("probetest: the target's findings: got %v, want %v", got, want)
	})
}

// Unblocked checks that no finding of the target stops typing or a click. For a button,
// a checkbox or a select, pass probe.ForClick.
func Unblocked() Check {
	return onFindings(func(_ probe.TargetReport, got []redact.Kind) error {
		if got = only(got, redact.Kind.Blocks); len(got) > 0 {
			return fmt.Errorf("probetest: the target is blocked by %v", got)
		}
		return nil
	})
}

// Enabled checks that the target, such as a button, is neither disabled nor marked
// aria-disabled. It may still be hidden or covered: see [Unblocked].
func Enabled() Check {
	return onFindings(func(_ probe.TargetReport, got []redact.Kind) error {
		got = only(got, func(k redact.Kind) bool { return k == redact.KindDisabled || k == redact.KindAriaDisabled })
		if len(got) > 0 {
			return fmt.Errorf("probetest: the target is %s, want enabled", got[0])
		}
		return nil
	})
}

// onFindings makes a check of a found target's findings. It can fail on those that were
// seen, but passes only if none can be missing.
func onFindings(check func(probe.TargetReport, []redact.Kind) error) Check {
	return targetCheck(func(t probe.TargetReport) error {
		if err := found(t); err != nil {
			return err
		}
		if t.Findings == nil {
			return fmt.Errorf("%w: the report withholds the target's findings", ErrNotSeen)
		}
		var kinds []redact.Kind
		for _, f := range t.Findings {
			kinds = append(kinds, f.Kind)
		}
		if err := check(t, kinds); err != nil || !t.Partial {
			return err
		}
		return fmt.Errorf("%w: a frame above the target was not read", ErrNotSeen)
	}).onReport
}

func only(kinds []redact.Kind, keep func(redact.Kind) bool) []redact.Kind {
	return slices.DeleteFunc(slices.Clone(kinds), func(k redact.Kind) bool { return !keep(k) })
}

// Matches checks how many elements the target matches in the frames that could be read.
func Matches(want int) Check {
	// It is no targetCheck to Wait, since probe.CheckTarget does not count in a slow frame.
	return func(report probe.ControlProbe) error {
		return targetCheck(func(t probe.TargetReport) error {
			switch {
			case t.Status == redact.StatusUndetermined:
				return errUndetermined
			case t.Matches != want:
				return fmt.Errorf("probetest: the target's matches: got %d, want %d", t.Matches, want)
			}
			return nil
		}).onReport(report)
	}
}

// Focused checks that the target has the focus. A report does not say so of a sensitive
// target: for one, use [Focus].
func Focused() Check {
	return func(report probe.ControlProbe) error {
		return targetCheck(func(t probe.TargetReport) error {
			if err := found(t); err != nil {
				return err
			}
			if t.Status == redact.StatusSensitive {
				return fmt.Errorf("%w: the target is sensitive; use Focus on the result of probe.CheckFill", ErrNotSeen)
			}
			for _, f := range report.Frames {
				i := slices.IndexFunc(f.Controls, func(c probe.Control) bool { return c.Focused })
				if i >= 0 && f.Controls[i].Relation == redact.RelationTarget {
					return nil
				} else if i >= 0 {
					return fmt.Errorf("probetest: the focus is on another %s in frame %d, want the target", f.Controls[i].Tag, f.Index)
				}
			}
			return errors.New("probetest: the target does not have the focus")
		}).onReport(report)
	}
}
