package probetest

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/controlprobe/controlprobe/internal/strictjson"
	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

// The flag has a prefix, so that a test's own -update does not clash with it.
var update = flag.Bool("probetest.update", false, "rewrite probetest golden files")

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
func Golden(path string, keep ...Keep) Check {
	return func(report probe.ControlProbe) error {
		got, err := json.MarshalIndent(steady(report, keep), "", "  ")
		if err != nil {
			return fmt.Errorf("probetest: %w", err)
		}
		if *update {
			return errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, append(got, '\n'), 0o600))
		}
		stored, err := readGolden(path)
		if err != nil {
			return fmt.Errorf("probetest: %w; -probetest.update writes the file", err)
		}
		want, err := json.Marshal(steady(stored, keep))
		if err != nil {
			return fmt.Errorf("probetest: %w", err)
		}
		if lines := differences(got, want); len(lines) > 0 {
			return fmt.Errorf("probetest: the report differs from %s (-probetest.update rewrites it):\n%s", path, strings.Join(lines, "\n"))
		}
		return nil
	}
}

var port = regexp.MustCompile(`:\d+$`)

// steady returns a copy of report without what varies between runs.
func steady(report probe.ControlProbe, keep []Keep) probe.ControlProbe {
	report.Frames = slices.Clone(report.Frames)
	for i := range report.Frames {
		f := &report.Frames[i]
		if !slices.Contains(keep, KeepPorts) {
			f.Origin = redact.OriginOf(port.ReplaceAllString(f.Origin.String(), ""))
		}
		if !slices.Contains(keep, KeepSizes) {
			f.Controls = slices.Clone(f.Controls)
			for j := range f.Controls {
				f.Controls[j].Width, f.Controls[j].Height = 0, 0
			}
		}
	}
	return report
}

var goldenFormat = strictjson.Format{
	MaxBytes: 1 << 20,
	Required: []string{"$.version", "$.frames"},
	Ranges:   map[string]strictjson.Range{"$.version": {Min: probe.Version, Max: probe.Version}},
}

func readGolden(path string) (report probe.ControlProbe, err error) {
	file, err := os.Open(path)
	if err != nil {
		return report, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(goldenFormat.MaxBytes)+1))
	if err != nil {
		return report, err
	}
	if _, err := goldenFormat.Decode(data, &report); err != nil {
		return report, fmt.Errorf("%s: %w", path, err)
	}
	return report, nil
}

// differences lists where two JSON documents differ, one place a line.
func differences(got, want []byte) []string {
	var a, b any
	_, _ = json.Unmarshal(got, &a), json.Unmarshal(want, &b) // both were just marshalled
	return differ("", a, b)
}

func differ(path string, got, want any) (lines []string) {
	gotParts, wantParts := parts(got), parts(want)
	if gotParts == nil || wantParts == nil {
		if a, b := brief(got), brief(want); a != b {
			return []string{fmt.Sprintf("  %s: got %s, want %s", strings.TrimPrefix(path, "."), a, b)}
		}
		return nil
	}
	all := maps.Clone(gotParts)
	maps.Copy(all, wantParts)
	for _, step := range slices.Sorted(maps.Keys(all)) {
		lines = append(lines, differ(path+step, gotParts[step], wantParts[step])...)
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
