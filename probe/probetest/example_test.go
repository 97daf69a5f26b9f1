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
		Target: &probe.TargetReport{Status: redact.StatusNotFound},
		Frames: []probe.Frame{{State: redact.StateTruncated, Counts: &probe.Counts{Inputs: 9, Omitted: 1}}},
	}
	fmt.Println(probetest.Absent()(report))
	// Output: probetest: not seen is not absent: frame 0 is truncated
}
