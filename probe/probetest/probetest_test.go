package probetest_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/probe/probetest"
	"github.com/controlprobe/controlprobe/redact"
)

func TestMain(m *testing.M) { bt.Main(m) }

var target = probe.WithTarget(probe.Selector("#target"))

func reportOn(t *testing.T, html string) probe.ControlProbe {
	t.Helper()
	return bt.Must(probe.ProbeControls(t.Context(), bt.Open(t, html).Client, target, probe.WithTimeout(time.Minute)))
}

func expect(t *testing.T, name string, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && (!strings.Contains(err.Error(), want) || strings.Contains(err.Error(), bt.Marker)) {
		t.Errorf("%s: got %v, want %q", name, err, want)
	}
}

func TestChecks(t *testing.T) {
	report := reportOn(t, `<input id=target value=CANARY disabled style="opacity:0">`+bt.Frame("b", "", ""))
	for i, c := range []struct {
		check probetest.Check
		want  string
	}{
		{probetest.States("available", "empty"), ""},
		{probetest.States("available"), "got [available empty], want [available]"},
		{probetest.Counts(0, probe.Counts{Inputs: 1}), ""},
		{probetest.Counts(1, probe.Counts{Inputs: 1}), "got {Inputs:0"},
		{probetest.Counts(2, probe.Counts{}), "no frame 2"},
		{probetest.Found(), ""},
		{probetest.Absent(), "is in frame 0"},
		{probetest.Findings(redact.KindTransparent, redact.KindDisabled), ""},
		{probetest.Findings(), "got [disabled transparent], want []"},
		{probetest.Unblocked(), "blocked by [disabled]"},
		{probetest.Complete(), ""},
		{probetest.NoMarkers(bt.Marker), ""},
		{probetest.NoMarkers(bt.Marker, "B.LOCALHOST"), "marker 2"},
		{probetest.NoMarkers(), "needs markers"},
	} {
		expect(t, fmt.Sprint("check ", i), c.check(report), c.want)
	}
	expect(t, "absent", probetest.Absent()(reportOn(t, "<input>")), "")
}

func TestNotSeenIsNotAbsent(t *testing.T) {
	for name, html := range map[string]string{
		"unavailable": `<iframe src="` + bt.URL("b", "", "X-Frame-Options", "DENY") + `"></iframe>`,
		"truncated":   strings.Repeat("<input>", 9),
		"omitted":     strings.Repeat("<iframe></iframe>", 12),
	} {
		report := reportOn(t, html)
		for _, check := range []probetest.Check{probetest.Absent(), probetest.NoMarkers(bt.Marker), probetest.Complete()} {
			if err := check(report); !errors.Is(err, probetest.ErrNotSeen) || !strings.Contains(err.Error(), name) {
				t.Errorf("%s: got %v", name, err)
			}
		}
	}
	if err := probetest.Unblocked()(reportOn(t, `<input id=target type=password>`)); !errors.Is(err, probetest.ErrNotSeen) {
		t.Errorf("a sensitive target: got %v", err)
	}
	report := reportOn(t, bt.Frame("b", `<input id=target>`, ""))
	report.Frames[0] = probe.Frame{State: redact.StateUnavailable, Reason: redact.ReasonTimeout}
	if err := probetest.Findings()(report); !errors.Is(err, probetest.ErrNotSeen) {
		t.Errorf("an unseen frame above: got %v", err)
	}
}

type recorder struct {
	testing.TB
	said []string
}

func (r *recorder) Errorf(format string, args ...any) {
	r.said = append(r.said, fmt.Sprintf(format, args...))
}

func TestAssertReportsEachFailureAndNoMarker(t *testing.T) {
	r := &recorder{TB: t}
	probetest.Assert(r, reportOn(t, `<input id=target readonly>`), probetest.Found(), probetest.Unblocked(), probetest.NoMarkers("localhost"), nil)
	if len(r.said) != 3 || !strings.Contains(r.said[0], "frame 0") || strings.Contains(r.said[1], "localhost") {
		t.Errorf("said %q", r.said)
	}
}

func TestWait(t *testing.T) {
	p := bt.Open(t, "")
	steps := []string{
		`location = '` + bt.URL("b", `<input id=target type=password disabled>`) + `'`,
		`target.disabled = false`,
	}
	for i, until := range []probetest.Check{probetest.Found(), probetest.Unblocked()} {
		failures := 0
		probetest.WaitFor(t, p.Client, func(report probe.ControlProbe) error {
			err := until(report)
			if err != nil {
				if failures++; failures == 2 {
					p.Eval(steps[i])
				}
			}
			return err
		}, target)
		if failures < 2 {
			t.Errorf("step %d passed before the page changed", i)
		}
	}

	ctx, cancel := context.WithCancel(t.Context())
	report, err := probetest.Wait(ctx, p.Client, func(report probe.ControlProbe) error { cancel(); return probetest.Absent()(report) }, target)
	if expect(t, "giving up", err, "want absent"); !errors.Is(err, context.Canceled) || report.Target == nil {
		t.Errorf("got %v, %v", report, err)
	}
	_, err = probetest.Wait(t.Context(), nil, probetest.Found())
	expect(t, "a nil client", err, "client is nil")
}
