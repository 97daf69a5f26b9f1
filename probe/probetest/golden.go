package probetest

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/controlprobe/controlprobe/internal/strictjson"
	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

// Keep names something that a golden file leaves out unless asked.
type Keep int

// What can be kept. Each varies between machines or runs.
const (
	KeepSizes Keep = iota + 1
	KeepPorts
)

// Golden compares the report with the JSON file at path. Run the test with
// -probetest.update to write the file. Sizes are written as 0 and origins without
// their ports, unless kept.
//
// A version 1 file is compared only on what that version could say.
func Golden(path string, keep ...Keep) Check {
	return func(report probe.ControlProbe) error {
		if *update {
			return writeGolden(path, steady(report, keep))
		}
		stored, source, err := readGolden(path)
		if err != nil {
			return fmt.Errorf("probetest: %w; -probetest.update writes the file", err)
		}
		ignore := func(string) bool { return false }
		if stored.Version == 1 {
			report, ignore = withVersion1Findings(report), beyondVersion1(stored, source)
		}
		lines, err := differences(steady(report, keep), steady(stored, keep), ignore)
		if err != nil {
			return fmt.Errorf("probetest: %w", err)
		}
		if len(lines) > 0 {
			return fmt.Errorf("probetest: the report differs from %s (-probetest.update rewrites it):\n%s", path, strings.Join(lines, "\n"))
		}
		return nil
	}
}

// clone returns a copy of report with a target, frames and controls of its own.
func clone(report probe.ControlProbe) probe.ControlProbe {
	if report.Target != nil {
		target := *report.Target
		report.Target = &target
	}
	report.Frames = slices.Clone(report.Frames)
	for i := range report.Frames {
		report.Frames[i].Controls = slices.Clone(report.Frames[i].Controls)
	}
	return report
}

var port = regexp.MustCompile(`:\d+$`)

// steady returns a copy of report without what varies between runs.
func steady(report probe.ControlProbe, keep []Keep) probe.ControlProbe {
	report = clone(report)
	for i := range report.Frames {
		f := &report.Frames[i]
		if !slices.Contains(keep, KeepPorts) {
			f.Origin = redact.OriginOf(port.ReplaceAllString(f.Origin.String(), ""))
		}
		if !slices.Contains(keep, KeepSizes) {
			for j := range f.Controls {
				f.Controls[j].Width, f.Controls[j].Height = 0, 0
			}
		}
	}
	return report
}

var goldenFormat = strictjson.Format{
	MaxBytes: maxFileBytes,
	Required: []string{"$.version", "$.frames"},
	Ranges:   map[string]strictjson.Range{"$.version": {Min: 1, Max: probe.Version}},
}

func writeGolden(path string, report probe.ControlProbe) error {
	data, err := json.MarshalIndent(report, "", "  ")
	if err != nil {
		return fmt.Errorf("probetest: %w", err)
	}
	return writeFile(path, append(data, '\n'))
}

func readGolden(path string) (report probe.ControlProbe, source strictjson.Source, err error) {
	data, err := readFile(path)
	if err != nil {
		return report, source, err
	}
	if source, err = goldenFormat.Decode(data, &report); err != nil {
		return report, source, fmt.Errorf("%s: %w", path, err)
	}
	return report, source, nil
}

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

// differences lists where the JSON of two reports differs, one place a line. It
// skips the keys whose path is to be ignored.
func differences(got, want probe.ControlProbe, ignore func(path string) bool) ([]string, error) {
	data, err := json.Marshal([]probe.ControlProbe{got, want})
	if err != nil {
		return nil, err
	}
	var both [2]any
	err = json.Unmarshal(data, &both)
	return differ("$", both[0], both[1], ignore), err
}

func differ(path string, got, want any, ignore func(path string) bool) (lines []string) {
	gotParts, wantParts := parts(got), parts(want)
	if gotParts == nil || wantParts == nil {
		if a, b := brief(got), brief(want); a != b {
			return []string{fmt.Sprintf("  %s: got %s, want %s", strings.TrimPrefix(path, "$."), a, b)}
		}
		return nil
	}
	all := maps.Clone(gotParts)
	maps.Copy(all, wantParts)
	for _, step := range slices.Sorted(maps.Keys(all)) {
		if isKey := step[0] == '.'; !isKey || !ignore(path+step) {
			lines = append(lines, differ(path+step, gotParts[step], wantParts[step], ignore)...)
		}
	}
	return lines
}

// parts returns the members of an object or array, or nil for any other value.
func parts(value any) map[string]any {
	members := map[string]any{}
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			members["."+key] = member
		}
	case []any:
		for i, member := range value {
			members[fmt.Sprintf("[%d]", i)] = member
		}
	default:
		return nil
	}
	return members
}

func brief(value any) string {
	const most = 120
	if value == nil {
		return "nothing"
	}
	data, _ := json.Marshal(value) // it came from JSON
	if len(data) > most {
		return string(data[:most]) + "..."
	}
	return string(data)
}
