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

const (
	pollInterval = 25 * time.Millisecond
	// partingTimeout bounds the probe that shows the page after a wait has failed.
	partingTimeout = 300 * time.Millisecond
)

// Wait looks at the page until check passes or ctx ends. It returns the last
// report, and on failure an error that wraps both ctx's and the check's.
//
// For [Found], [Absent], [Findings], [Unblocked] and [Enabled] it polls with
// probe.CheckTarget, and probes the whole page only for the report that it returns.
// Any other check gets a whole report each time.
//
// It keeps waiting through navigations, so do not pass probe.WithEpoch. It turns
// on probe.WithSensitiveFindings, so that a password field has all its findings.
func Wait(ctx context.Context, client *cdp.Client, check Check, options ...probe.Option) (probe.ControlProbe, error) {
	if check == nil {
		return probe.ControlProbe{}, errNilCheck
	}
	w := waiter{client: client, check: check, unmet: errors.New("no probe finished")}
	w.options = append([]probe.Option{probe.WithSensitiveFindings()}, options...)
	if target, ok := probe.TargetIn(options...); ok && check.isTargetCheck() {
		w.target = &target
	}
	for {
		switch err := w.look(ctx); {
		case err == nil && w.unmet == nil:
			return w.report, nil
		case errors.Is(err, epoch.ErrChanged):
			w.unmet = err
		case err != nil && (ctx == nil || ctx.Err() == nil):
			return w.report, err
		}
		select {
		case <-ctx.Done():
			return w.partingReport(ctx), fmt.Errorf("probetest: gave up waiting (%w): %w", ctx.Err(), w.unmet)
		case <-time.After(pollInterval):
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

type waiter struct {
	client  *cdp.Client
	check   Check
	options []probe.Option
	target  *probe.Target // set if the check needs nothing else

	report probe.ControlProbe // the latest
	unmet  error              // nil only once the check has passed on report
}

// look runs the check once. Its error is a call's, and the check's goes in w.unmet.
func (w *waiter) look(ctx context.Context) error {
	if w.target != nil {
		seen, err := probe.CheckTarget(ctx, w.client, *w.target, w.options...)
		if err != nil {
			return err
		}
		if unmet := w.check(reportOf(seen)); unmet != nil {
			w.unmet = unmet
			return nil //nolint:nilerr // the call succeeded
		}
	}
	report, err := probe.ProbeControls(ctx, w.client, w.options...)
	if err == nil {
		w.report, w.unmet = report, w.check(report)
	}
	return err
}

// partingReport returns the report for a wait whose ctx has ended. Polling a target
// has left none that is recent.
func (w *waiter) partingReport(ctx context.Context) probe.ControlProbe {
	if w.target == nil {
		return w.report
	}
	report, err := probe.ProbeControls(context.WithoutCancel(ctx), w.client, append(w.options, probe.WithTimeout(partingTimeout))...)
	if err != nil {
		return w.report
	}
	return report
}
