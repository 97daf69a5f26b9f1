package probetest

import (
	"encoding/json"
	"fmt"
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
