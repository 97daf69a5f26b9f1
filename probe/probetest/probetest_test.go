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
		{probetest.Enabled(), "is disabled, want enabled; next: "},
		{probetest.Matches(1), ""},
		{probetest.Matches(2), "matches: got 1, want 2; next: "},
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
	refused := reportOn(t, `<iframe src="`+bt.URL("b", "", "X-Frame-Options", "DENY")+`"></iframe>`)
	truncated := reportOn(t, strings.Repeat("<input>", 21))
	omitted := reportOn(t, strings.Repeat("<iframe></iframe>", 12))
	undetermined := probe.ControlProbe{Target: &probe.TargetReport{Status: redact.StatusUndetermined}}
	for i, c := range []struct {
		err  error
		want string
	}{
		{probetest.Complete()(refused), "unavailable"},
		{probetest.Complete()(truncated), "truncated"},
		{probetest.Complete()(omitted), "omitted"},
		{probetest.NoMarkers(bt.Marker)(refused), "unavailable"},
		{probetest.NoMarkers(bt.Marker)(truncated), ""},
		{probetest.NoMarkers(bt.Marker)(omitted), "omitted"},
		{probetest.Absent()(truncated), ""},
		{probetest.Absent()(omitted), ""},
		{probetest.Absent()(undetermined), "undetermined"},
		{probetest.Matches(0)(undetermined), "undetermined"},
		{probetest.Unblocked()(undetermined), "undetermined"},
	} {
		if expect(t, fmt.Sprint("check ", i), c.err, c.want); c.err != nil && !errors.Is(c.err, probetest.ErrNotSeen) {
			t.Errorf("check %d: %v is not ErrNotSeen", i, c.err)
		}
	}
}

func TestFindingsOfAPartialTarget(t *testing.T) {
	marked := reportOn(t, bt.Frame("b", `<input id=target aria-disabled=true>`, ""))
	marked.Target.Partial = true
	stored := reportOn(t, bt.Frame("b", `<input id=target aria-disabled=true>`, "")) // as in version 1
	stored.Frames[0] = probe.Frame{State: redact.StateUnavailable, Reason: redact.ReasonTimeout}
	for _, report := range []probe.ControlProbe{marked, stored} {
		for _, check := range []probetest.Check{probetest.Unblocked(), probetest.Findings(redact.KindAriaDisabled), probetest.Findings(redact.KindAriaDisabled, redact.KindCovered)} {
			expect(t, "what may be missing", check(report), "not seen is not absent: a frame above")
		}
		expect(t, "what was seen", probetest.Findings()(report), "probetest: the target's findings: got [aria_disabled]")
	}
}

func TestFindingsOfASensitiveTarget(t *testing.T) {
	expect(t, "usable", probetest.Unblocked()(reportOn(t, `<input id=target type=password>`)), "")
	p := bt.Open(t, `<input id=target type=password disabled style="opacity:0">`)
	report := bt.Must(probe.ProbeControls(t.Context(), p.Client, target))
	both := probetest.Findings(redact.KindDisabled, redact.KindTransparent)
	expect(t, "disabled", probetest.Unblocked()(report), "blocked by [disabled]")
	expect(t, "blocking findings", probetest.Findings(redact.KindDisabled)(report), "")
	expect(t, "withheld findings", both(report), "not seen is not absent")
	expect(t, "all findings", both(bt.Must(probe.ProbeControls(t.Context(), p.Client, target, probe.WithSensitiveFindings()))), "")
	expect(t, "the focus", probetest.Focused()(report), "not seen is not absent")
}

func TestFocused(t *testing.T) {
	p := bt.Open(t, `<input id=a><input id=b><button id=c>CANARY</button>`)
	focused := func(css string) error {
		return probetest.Focused()(bt.Must(probe.ProbeControls(t.Context(), p.Client, probe.WithTarget(probe.Selector(css)))))
	}
	expect(t, "nothing", focused("#a"), "does not have the focus; next: none")
	p.Eval(`a.focus()`)
	expect(t, "the target", focused("#a"), "")
	expect(t, "another field", focused("#b"), "on another input in frame 0")
	expect(t, "not the button", focused("#c"), "on another input in frame 0")
	p.Eval(`c.focus()`)
	expect(t, "a button", focused("#c"), "")
}

func TestFillChecks(t *testing.T) {
	p := bt.Open(t, `<input id=email><input id=code maxlength=2>`)
	p.ClickOn("email")
	p.Type(bt.Marker)
	fill := bt.Must(probe.CheckFill(t.Context(), p.Client, probe.Selector("#email"), bt.Marker))
	probetest.AssertFill(t, fill, probetest.Verdict(redact.VerdictLanded), probetest.Focus(redact.FocusTarget))

	fill = bt.Must(probe.CheckFill(t.Context(), p.Client, probe.Selector("#code"), bt.Marker))
	expect(t, "verdict", probetest.Verdict(redact.VerdictLanded)(fill), "got failed, want landed:\nfailed; next: change_text")
	expect(t, "focus", probetest.Focus(redact.FocusTarget)(fill), "got other_field, want target")
	r := &recorder{TB: t}
	if probetest.AssertFill(r, probe.FillCheck{}, probetest.Verdict(""), probetest.Focus(redact.FocusNone), nil); len(r.said) != 3 {
		t.Errorf("on the zero value, said %q", r.said)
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

// Only a whole probe describes a field, so the requests show which call was made.
func TestWaitingForATargetProbesThePageOnce(t *testing.T) {
	p := bt.Open(t, `<input><button id=target disabled aria-disabled=true>CANARY</button>`)
	driver := bt.Dial(t, p.Socket())
	probes := func(work func()) int { return strings.Count(p.Tap.Record(work).Sent.String(), `"describe`) }
	one := probes(func() { bt.Must(probe.ProbeControls(t.Context(), p.Client, target)) })

	var report probe.ControlProbe
	driver.Eval(`setTimeout(() => target.disabled = false, 150), setTimeout(() => target.ariaDisabled = null, 300)`)
	all := probes(func() { report = probetest.WaitFor(t, p.Client, probetest.Enabled(), target) })
	if one == 0 || all != one || p.Eval(`target.ariaDisabled`) != "null" {
		t.Errorf("described fields %d times, and one probe does so %d times", all, one)
	}
	probetest.Assert(t, report, probetest.Complete(), probetest.Counts(0, probe.Counts{Inputs: 1, Other: 1}))
	probetest.WaitFor(t, p.Client, probetest.Unblocked(), target, probe.ForClick())

	ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
	defer cancel()
	report, err := probetest.Wait(ctx, p.Client, probetest.Absent(), target)
	if expect(t, "giving up", err, "want absent"); !errors.Is(err, context.DeadlineExceeded) || len(report.Frames) != 1 {
		t.Errorf("got %v, %v", report, err)
	}
}
