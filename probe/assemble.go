package probe

import (
	"slices"

	"github.com/controlprobe/controlprobe/redact"
)

// assemble makes the report from what was read.
func (v *visit) assemble(kept []*view, details [][]detail, target sighting) ControlProbe {
	report := ControlProbe{Version: Version, FramesOmitted: len(v.views) - len(kept)}
	for _, w := range v.views {
		report.FramesOmitted += w.unlisted()
	}
	if v.target != nil {
		report.Target = &TargetReport{Status: target.status, Matches: target.matches}
	}
	if target.view != nil && (!target.view.ok() || !slices.Contains(kept, target.view)) {
		*report.Target, target.view = TargetReport{Status: redact.StatusUndetermined}, nil
	}
	report.Complete = report.FramesOmitted == 0
	for i, w := range kept {
		frame := Frame{Index: i, Parent: nearestKept(kept, w.parent), Origin: w.origin()}
		switch err := w.failure(); {
		case err != nil:
			frame.State, frame.Reason = redact.StateUnavailable, reasonFor(err)
		case w == target.view:
			report.Target.Frame = &frame.Index
			w.fill(&frame, details[i], report.Target)
		default:
			w.fill(&frame, details[i], nil)
		}
		report.Complete = report.Complete && (frame.State == redact.StateAvailable || frame.State == redact.StateEmpty)
		report.Frames = append(report.Frames, frame)
	}
	return report
}

// nearestKept returns the index of w. Only a target nested deeper than MaxFrames
// makes it skip to a frame further up.
func nearestKept(kept []*view, w *view) *int {
	for ; w != nil; w = w.parent {
		if i := slices.Index(kept, w); i >= 0 {
			return &i
		}
	}
	return nil
}

func (w *view) origin() redact.Origin {
	if w.doc != nil {
		return redact.OriginOf(w.doc.Origin)
	}
	return redact.OriginOf(w.URL())
}

// fill gives a frame its counts and controls. target is nil unless it is here.
func (w *view) fill(frame *Frame, details []detail, target *TargetReport) {
	counts := &Counts{Sensitive: w.found.Secrets}
	for i, g := range w.found.Groups {
		switch {
		case g.Stranger && target == nil:
		case w.verdicts[i].isInput() && !g.Stranger:
			counts.Inputs += g.Size
		default:
			counts.Other += g.Size
		}
	}
	if target != nil && w.found.Stranger && w.found.Sensitive {
		counts.Sensitive++
	}

	for _, d := range details {
		if d.entry.ID == sensitiveTarget {
			target.Findings = joinFindings(d.Findings, d.above)
			continue
		}
		control := d.control(w.verdicts[d.entry.Group])
		frame.Controls = append(frame.Controls, control)
		if control.Relation == redact.RelationTarget {
			target.Findings = slices.Clone(control.Findings)
		}
	}
	counts.Omitted = counts.Inputs + counts.Other - len(frame.Controls)
	frame.Counts, frame.State = counts, counts.state()
}
