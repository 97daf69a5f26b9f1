package main

import (
	"context"
	"errors"
	"flag"
	"slices"
	"time"

	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

func inspect(flags *flag.FlagSet) func(context.Context, *browser, streams) error {
	selector := flags.String("target", "", "a CSS `selector` for the field of interest")
	forClick := flags.Bool("click", false, "judge the target as one that takes a click and no text, such as a button")
	wait := flags.Duration("wait", 5*time.Second, "how long an app has to render the target, or any field")
	asJSON := flags.Bool("json", false, "print JSON in place of text")

	return func(ctx context.Context, b *browser, std streams) error {
		options := []probe.Option{probe.WithTimeout(b.timeout)}
		if isSet(flags, "target") {
			options = append(options, probe.WithTarget(probe.Selector(*selector)))
		}
		switch {
		case *wait < 0:
			return errors.New("-wait must not be negative")
		case *forClick && !isSet(flags, "target"):
			return errors.New("-click needs -target")
		case *forClick:
			options = append(options, probe.ForClick())
		}
		client, err := b.openTab(ctx)
		if err != nil {
			return err
		}
		report, err := lookUntil(ctx, *wait, hasRendered, func() (probe.ControlProbe, error) { return probe.ProbeControls(ctx, client, options...) })
		if err != nil {
			return err
		}
		return conclude(std.out, report, *asJSON, isPresent(report) && !report.Target.Blocked())
	}
}

// isPresent reports whether the page has the target or, if there is none, any field.
func isPresent(report probe.ControlProbe) bool {
	if t := report.Target; t != nil {
		return t.Status == redact.StatusFound || t.Status == redact.StatusSensitive
	}
	return slices.ContainsFunc(report.Frames, func(f probe.Frame) bool { return f.Counts != nil && *f.Counts != probe.Counts{} })
}

// hasRendered reports whether waiting has nothing more to offer. An app may keep its form
// hidden until it has started, with nothing to say that it is busy.
func hasRendered(report probe.ControlProbe) bool {
	if t := report.Target; t != nil {
		return isPresent(report) && t.Next != redact.NextWait && (t.Next != redact.NextLook || !t.Blocked())
	}
	return isPresent(report) && !slices.ContainsFunc(report.Frames, func(f probe.Frame) bool { return f.Loading })
}
