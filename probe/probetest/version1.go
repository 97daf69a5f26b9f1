package probetest

import (
	"slices"
	"strings"

	"github.com/controlprobe/controlprobe/internal/strictjson"
	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

// omittedInVersion1 are the keys that version 1 left out when they were empty.
// A file that lacks one says that it is empty.
var omittedInVersion1 = []string{
	"target", "frame", "findings", "depth", "parent", "reason", "counts", "controls",
	"relation", "input_type", "hidden", "inert", "aria_hidden",
}

// beyondVersion1 returns a test for the keys that a version 1 file is silent on.
func beyondVersion1(stored probe.ControlProbe, source strictjson.Source) func(path string) bool {
	sensitive := stored.Target != nil && stored.Target.Status == redact.StatusSensitive
	return func(path string) bool {
		switch {
		case path == "$.version":
			return true
		case source.Has(path):
			return false
		case path == "$.target.findings":
			// Version 1 gave a sensitive target its findings only when asked.
			return sensitive
		}
		return !slices.Contains(omittedInVersion1, path[strings.LastIndex(path, ".")+1:])
	}
}

// withVersion1Findings returns a copy of report without the advisory findings that
// version 1 could not hold. A new finding that blocks is still a difference.
func withVersion1Findings(report probe.ControlProbe) probe.ControlProbe {
	known := func(findings []probe.Finding) []probe.Finding {
		return slices.DeleteFunc(slices.Clone(findings), func(f probe.Finding) bool {
			return f.Kind == redact.KindPartlyCovered || f.Kind == redact.KindCoveredUntilScrolled
		})
	}
	report = clone(report)
	if report.Target != nil {
		report.Target.Findings = known(report.Target.Findings)
	}
	for _, f := range report.Frames {
		for i := range f.Controls {
			f.Controls[i].Findings = known(f.Controls[i].Findings)
		}
	}
	return report
}
