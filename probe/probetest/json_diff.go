package probetest

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/controlprobe/controlprobe/probe"
)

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
