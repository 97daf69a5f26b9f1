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
		public.Target = p.Target.Status
	}
	for i, frame := range p.Frames {
		public.Frames = append(public.Frames, redact.PublicFrame{State: frame.State, Reason: frame.Reason})
		for _, c := range frame.Controls {
			node := redact.PublicNode{Frame: &i, Relation: c.Relation, Tag: c.Tag, Role: c.Role, InputType: c.InputType, Editable: &c.Editable}
			for _, finding := range c.Findings {
				node.Findings = append(node.Findings, finding.Kind)
			}
			public.Nodes = append(public.Nodes, node)
		}
	}
	// The parser is the one judge of what a public report may hold.
	data, err := json.Marshal(public)
	if err != nil {
		return redact.Public{}, fmt.Errorf("probe: the stage, failure or an alias is refused: %w", redact.ErrNotAWord)
	}
	return redact.ParsePublic(data)
}
