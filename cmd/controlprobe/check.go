package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

func check(flags *flag.FlagSet) func(context.Context, *browser, streams) error {
	selector := flags.String("target", "", "a CSS `selector` for the field (required)")
	settle := flags.Duration("settle", 0, "how long the app has to validate, format or reset the field")
	wait := flags.Duration("wait", 5*time.Second, "how long an app has to render the target")
	asJSON := flags.Bool("json", false, "print JSON in place of text")

	return func(ctx context.Context, b *browser, std streams) error {
		switch {
		case *selector == "":
			return errors.New("check needs -target, and the wanted text on standard input")
		case *wait < 0:
			return errors.New("-wait must not be negative")
		}
		want, err := readWanted(ctx, std.in)
		if err != nil {
			return err
		}
		client, err := b.openTab(ctx)
		if err != nil {
			return err
		}
		isFound := func(c probe.FillCheck) bool { return c.Target.Matches > 0 }
		fill, err := lookUntil(ctx, *wait, isFound, func() (probe.FillCheck, error) {
			return probe.CheckFill(ctx, client, probe.Selector(*selector), want, probe.WithTimeout(b.timeout), probe.WithSettle(*settle))
		})
		if err != nil {
			return err
		}
		// A filled password is unverified with nothing to do next. An undetermined target has a next step.
		return conclude(std.out, fill, *asJSON, fill.Verdict == redact.VerdictLanded || fill.Verdict == redact.VerdictUnverified && fill.Next == redact.NextNone)
	}
}

// readWanted reads the wanted text, less a byte-order mark and the one line ending that
// echo or an editor adds.
func readWanted(ctx context.Context, in io.Reader) (string, error) {
	const mostAdded = len("\ufeff\r\n")
	var data []byte
	done := make(chan error, 1)
	go func() { // so that Ctrl-C ends a wait on a terminal
		var err error
		data, err = io.ReadAll(io.LimitReader(in, int64(probe.MaxWantBytes+mostAdded+1)))
		done <- err
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case err := <-done:
		if err != nil {
			return "", fmt.Errorf("reading the wanted text: %w", err)
		}
	}
	text, hasEnding := strings.CutSuffix(strings.TrimPrefix(string(data), "\ufeff"), "\n")
	if hasEnding {
		text = strings.TrimSuffix(text, "\r")
	}
	if len(text) > probe.MaxWantBytes {
		return "", fmt.Errorf("the wanted text is longer than %d bytes", probe.MaxWantBytes)
	}
	return text, nil
}
