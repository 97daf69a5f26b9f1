package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

// targetInput is how a model names an element. It has no XPath, node id or point: the
// first can test text, and the others can reach inside a field.
type targetInput struct {
	Selector string `json:"selector,omitempty" jsonschema:"CSS made of tags, #id, .class, [attribute] and [attribute=value], joined by spaces or >. The attributes are id, name, type, role, for, autocomplete, contenteditable and data-testid. It is tried in every frame and shadow root. With neither selector nor field, the element is the focused one"`
	Field    string `json:"field,omitempty" jsonschema:"in place of selector, the name of a field that the fill tool lists"`
	Within   string `json:"within,omitempty" jsonschema:"a selector for the element to search inside, such as a form or an iframe"`
	Nth      *int   `json:"nth,omitempty" jsonschema:"which match to take, from 0"`
	Step     string `json:"step,omitempty" jsonschema:"go on from the element to: field (the one that it stands for), cover (what is over it) or opener (the control that reveals it)"`
	Tab      int    `json:"tab,omitempty" jsonschema:"the tab's number, if several are open"`
}

var errNoSuchField = errors.New("the host has named no such field; the fill tool's description lists the names")

// onTarget runs work on the element that the model names. work returns the status of its search.
func (s *server) onTarget(ctx context.Context, in targetInput, work func(tab, probe.Target) (redact.Status, error)) error {
	target, err := s.targetOf(in)
	if err != nil {
		return err
	}
	searched := search{in.Selector, in.Within}
	if err := s.misses.admit(searched, time.Now()); err != nil {
		return err
	}
	return s.inTab(ctx, in.Tab, func(t tab) error {
		status, err := work(t, target)
		s.misses.record(searched, isFound(status), time.Now())
		return err
	})
}

func isFound(status redact.Status) bool {
	return status == redact.StatusFound || status == redact.StatusSensitive
}

func (s *server) targetOf(in targetInput) (target probe.Target, err error) {
	switch {
	case in.Selector != "" && in.Field != "":
		return target, errors.New("give selector or field, not both")
	case in.Selector != "":
		if target, err = safeSelector(in.Selector); err != nil {
			return target, fmt.Errorf("selector: %w", err)
		}
	case in.Field == "":
		target = probe.Focused()
	case s.Fields[in.Field] == "":
		return target, errNoSuchField
	default:
		target = probe.Selector(s.Fields[in.Field])
	}
	if in.Within != "" {
		scope, err := safeSelector(in.Within)
		if err != nil {
			return target, fmt.Errorf("within: %w", err)
		}
		target = target.Within(scope)
	}
	if in.Nth != nil {
		target = target.Nth(*in.Nth)
	}
	switch in.Step {
	case "":
		return target, nil
	case "field":
		return target.Field(), nil
	case "cover":
		return target.Cover(), nil
	case "opener":
		return target.Opener(), nil
	}
	return target, errors.New("step must be field, cover or opener")
}
