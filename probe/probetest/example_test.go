package probetest_test

import (
	"fmt"

	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/probe/probetest"
	"github.com/controlprobe/controlprobe/redact"
)

// A check is a function, so it needs no testing.TB.
func ExampleAbsent() {
	report := probe.ControlProbe{ // as from probe.ProbeControls
		Target: &probe.TargetReport{Status: redact.StatusUndetermined, Next: redact.NextWait},
		Frames: []probe.Frame{{State: redact.StateUnavailable, Reason: redact.ReasonNotLoaded}},
	}
	fmt.Println(probetest.Absent()(report))
	// Output: probetest: not seen is not absent: the target is undetermined; next: wait
}

func ExampleInlineOutline() {
	outline := probe.Outline{ // as from probetest.Outline
		Status: redact.StatusFound,
		Controls: []probe.OutlineControl{
			{Kind: redact.ControlEmail, Required: true},
			{Kind: redact.ControlSensitive},
			{Kind: redact.ControlSubmit, States: []redact.Kind{redact.KindDisabled}, Blocked: true},
		},
	}
	fmt.Println(probetest.InlineOutline(`
		email required
		sensitive
		submit`)(outline))
	// Output:
	// probetest: the page (+) differs from the inline outline (-); if that is meant, edit it to match:
	//      2  email required
	//      3  sensitive
	// -    4  submit
	// +       submit disabled
}

func ExampleVerdict() {
	fill := probe.FillCheck{ // as from probe.CheckFill
		Verdict: redact.VerdictFailed, Status: redact.StatusFound, Relation: redact.MatchEmpty, Next: redact.NextRefill,
	}
	fmt.Println(probetest.Verdict(redact.VerdictLanded)(fill))
	// Output:
	// probetest: the fill's verdict: got failed, want landed:
	// failed; next: refill. Clear the field, and fill it again.
	// empty: the field is empty
}
