package probe

import (
	"encoding/json"
	"fmt"

	"github.com/controlprobe/controlprobe/redact"
)

// Public reduces the report to one that can be published: no origins and no
// sizes, with each frame's state kept. stage and failure say what the agent was
// doing and what went wrong, and functions is its call path as aliases:
//
//	public, err := report.Public("fill", "covered", "f1", "f2")
//
// It fails if a word is not on its list.
func (p ControlProbe) Public(stage redact.Stage, failure redact.Failure, functions ...redact.Alias) (redact.Public, error) {
	public := redact.Public{Version: redact.PublicVersion, Stage: stage, Error: failure, Functions: functions, FramesOmitted: p.FramesOmitted}
	if p.Target != nil {
		p.Target.check().addTo(&public)
	}
	for i, frame := range p.Frames {
		public.Frames = append(public.Frames, redact.PublicFrame{State: frame.State, Reason: frame.Reason})
		for _, c := range frame.Controls {
			public.Nodes = append(public.Nodes, redact.PublicNode{Frame: &i, Relation: c.Relation, Tag: c.Tag, Role: c.Role,
				InputType: c.InputType, Editable: &c.Editable, Findings: kindsOf(c.Findings)})
		}
	}
	return vetted(public)
}

// Public is [ControlProbe.Public] for a check of a target.
func (c TargetCheck) Public(stage redact.Stage, failure redact.Failure, functions ...redact.Alias) (redact.Public, error) {
	public := redact.Public{Version: redact.PublicVersion, Stage: stage, Error: failure, Functions: functions}
	c.addTo(&public)
	return vetted(public)
}

// Public is [ControlProbe.Public] for a check of a fill.
func (c FillCheck) Public(stage redact.Stage, failure redact.Failure, functions ...redact.Alias) (redact.Public, error) {
	public := redact.Public{Version: redact.PublicVersion, Stage: stage, Error: failure, Functions: functions}
	if c.Target != nil {
		c.Target.addTo(&public)
	}
	public.Target, public.Next, public.Verdict, public.Relation, public.Signs, public.Validity = c.Status, c.Next, c.Verdict, c.Relation, c.Signs, c.Validity
	return vetted(public)
}

func (c TargetCheck) addTo(public *redact.Public) {
	public.Target, public.Findings, public.HiddenBy, public.Next = c.Status, kindsOf(c.Findings), c.HiddenBy, c.Next
	if c.Cover != nil {
		public.Cover = c.Cover.Kind
	}
}

func kindsOf(findings []Finding) (kinds []redact.Kind) {
	for _, f := range findings {
		kinds = append(kinds, f.Kind)
	}
	return kinds
}

// vetted passes a public report through the parser, the one judge of what it may hold.
func vetted(public redact.Public) (redact.Public, error) {
	data, err := json.Marshal(public)
	if err != nil {
		return redact.Public{}, fmt.Errorf("probe: the stage, failure or an alias is refused: %w", redact.ErrNotAWord)
	}
	return redact.ParsePublic(data)
}
