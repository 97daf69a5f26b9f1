package bench_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/mafredri/cdp"

	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

// A call is one of the library's, with the check of its answer.
type call struct {
	name string
	ask  func(*testing.B, *cdp.Client, page) (answer fmt.Stringer, isRight bool, err error)
}

// patient keeps the largest pages from timing out. It changes nothing else.
var patient = probe.WithTimeout(time.Minute)

var (
	probeControls = call{"ProbeControls", func(b *testing.B, client *cdp.Client, p page) (fmt.Stringer, bool, error) {
		report, err := probe.ProbeControls(b.Context(), client, probe.WithTarget(p.target()), patient)
		return report, p.isReported(report), err
	}}
	checkTarget = call{"CheckTarget", func(b *testing.B, client *cdp.Client, p page) (fmt.Stringer, bool, error) {
		check, err := probe.CheckTarget(b.Context(), client, p.target(), p.options...)
		return check, isReady(check), err
	}}
	locate = call{"Locate", func(b *testing.B, client *cdp.Client, p page) (fmt.Stringer, bool, error) {
		place, err := probe.Locate(b.Context(), client, p.target(), p.options...)
		return place, place.Clickable && place.Node != 0, err
	}}
	checkFill = call{"CheckFill", func(b *testing.B, client *cdp.Client, p page) (fmt.Stringer, bool, error) {
		check, err := probe.CheckFill(b.Context(), client, p.target(), typed, p.options...)
		return check, p.hasLanded(check), err
	}}

	allCalls = []call{probeControls, checkTarget, locate, checkFill}
)

// on returns the call as a contender, for a client whose tab shows p.
func (c call) on(b *testing.B, client *cdp.Client, p page) contender {
	return func() time.Duration {
		start := time.Now()
		answer, isRight, err := c.ask(b, client, p)
		took := time.Since(start)
		if err != nil || !isRight {
			b.Fatalf("%s: error %v, answer:\n%s", c.name, err, answer)
		}
		return took
	}
}

func isReady(check probe.TargetCheck) bool {
	return check.Status == redact.StatusFound && check.Matches == 1 && check.Next == redact.NextNone
}

func (p page) isReported(report probe.ControlProbe) bool {
	if report.FramesOmitted > 0 || report.Target == nil || report.Target.Next != redact.NextNone {
		return false
	}
	inputs := 0
	for _, frame := range report.Frames {
		if frame.Counts == nil {
			return false
		}
		inputs += frame.Counts.Inputs
	}
	return p.hasInputs(inputs)
}

// hasLanded lets an app have doubts of its own, such as a button that waits for another field.
func (p page) hasLanded(check probe.FillCheck) bool {
	return check.Relation == redact.MatchEqual && (check.Verdict == redact.VerdictLanded || p.isApp())
}

func allCallsOn(b *testing.B, client *cdp.Client, p page) (contenders []contender) {
	for _, c := range allCalls {
		contenders = append(contenders, c.on(b, client, p))
	}
	return contenders
}
