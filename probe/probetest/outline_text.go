package probetest

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

// line is one control of a written outline, as probe.OutlineControl prints it.
type line struct {
	number int
	text   string
}

// parseOutline reads a written outline. A byte-order mark, blank lines, the kind of white
// space and the order of a control's states do not count. No error repeats the text.
func parseOutline(text string) ([]line, error) {
	if len(text) > maxFileBytes {
		return nil, fmt.Errorf("larger than %d bytes", maxFileBytes)
	}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\ufeff"))
	var lines []line
	for i, written := range strings.Split(text, "\n") {
		if strings.TrimSpace(written) == "" {
			continue
		}
		control, err := parseControl(written)
		if err == nil && len(lines) == probe.MaxOutlineControls {
			err = fmt.Errorf("more than %d controls", probe.MaxOutlineControls)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
		lines = append(lines, line{i + 1, control.String()})
	}
	return lines, nil
}

func parseControl(written string) (control probe.OutlineControl, err error) {
	if !utf8.ValidString(written) || strings.ContainsRune(written, 0) {
		return control, errors.New("not UTF-8 text; save the file as UTF-8")
	}
	words := strings.Fields(written)
	if control.Kind.UnmarshalText([]byte(words[0])) != nil {
		return control, fmt.Errorf("word 1 is not a kind of control; want one of %v", control.Kind.Words())
	}
	states := words[1:]
	allowed := statesOf(control.Kind)
	for i, state := range states {
		if !slices.Contains(allowed, state) {
			return control, fmt.Errorf("word %d is not a state of this kind of control; want any of %v", i+2, allowed)
		}
	}
	control.Required, control.Blocked = slices.Contains(states, "required"), slices.Contains(states, "blocked")
	control.States = only(redact.Kind("").Words(), func(k redact.Kind) bool { return slices.Contains(states, k.String()) })
	return control, nil
}

// statesOf lists the words that may follow a kind.
func statesOf(kind redact.ControlKind) []string {
	if kind == redact.ControlSensitive {
		return []string{"blocked"}
	}
	words := []string{"required"}
	for _, state := range probe.OutlineStates() {
		words = append(words, state.String())
	}
	return words
}
