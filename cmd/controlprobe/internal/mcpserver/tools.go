package mcpserver

import (
	"context"

	"github.com/controlprobe/controlprobe/cmd/controlprobe/internal/tabs"
	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

type tabsResult struct {
	Tabs tabs.List `json:"tabs"`
}

func (r tabsResult) String() string { return r.Tabs.String() }

func (s *server) listTabs(ctx context.Context, _ struct{}) (tabsResult, error) {
	list, err := s.Tabs.List(ctx)
	return tabsResult{list}, err
}

type checkTargetInput struct {
	targetInput
	ForClick bool `json:"for_click,omitempty" jsonschema:"judge an element that takes a click and no text, such as a button, a checkbox or a select"`
}

func (s *server) checkTarget(ctx context.Context, in checkTargetInput) (check probe.TargetCheck, err error) {
	err = s.onTarget(ctx, in.targetInput, func(t tab, target probe.Target) (_ redact.Status, err error) {
		options := []probe.Option{probe.WithTimeout(t.timeout)}
		if in.ForClick {
			options = append(options, probe.ForClick())
		}
		check, err = probe.CheckTarget(ctx, t.client, target, options...)
		return check.Status, err
	})
	return check, err
}

func (s *server) locate(ctx context.Context, in targetInput) (place probe.Place, err error) {
	err = s.onTarget(ctx, in, func(t tab, target probe.Target) (_ redact.Status, err error) {
		place, err = probe.Locate(ctx, t.client, target, probe.WithTimeout(t.timeout))
		return place.Status, err
	})
	return place, err
}

type checkFillInput struct {
	targetInput
	Text string `json:"text" jsonschema:"the whole text that the field should now hold"`
}

func (s *server) checkFill(ctx context.Context, in checkFillInput) (result fillResult, err error) {
	if len(in.Text) > maxTextBytes {
		return result, errLongText
	}
	err = s.onTarget(ctx, in.targetInput, func(t tab, target probe.Target) (_ redact.Status, err error) {
		if result, err = s.compare(ctx, t, target, in.Text); err != nil {
			return "", err
		}
		return result.Target.Status, nil
	})
	return result, err
}

func (s *server) probe(ctx context.Context, in targetInput) (report probe.ControlProbe, err error) {
	if in == (targetInput{Tab: in.Tab}) {
		err = s.inTab(ctx, in.Tab, func(t tab) (err error) {
			report, err = probe.ProbeControls(ctx, t.client, probe.WithTimeout(t.timeout))
			return err
		})
		return report, err
	}
	err = s.onTarget(ctx, in, func(t tab, target probe.Target) (_ redact.Status, err error) {
		if report, err = probe.ProbeControls(ctx, t.client, probe.WithTimeout(t.timeout), probe.WithTarget(target)); err != nil {
			return "", err
		}
		return report.Target.Status, nil
	})
	return report, err
}
