package probe

import (
	"math"
	"slices"

	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/probe/internal/plan"
	"github.com/controlprobe/controlprobe/redact"
)

// draft is what the stages of a probe gave, ready to become a report.
type draft struct {
	matches plan.Matches
	check   *TargetCheck // nil if there is no target
	kept    plan.Tree
	details [][]detail // for each kept frame
}

// detail is a field that won a place in the report.
type detail struct {
	entry seen.Entry
	plan.Element
}

// target returns the first match, or a zero one.
func (d draft) target() plan.Match {
	if len(d.matches.In) == 0 {
		return plan.Match{}
	}
	return d.matches.In[0]
}

// isTargetTorn reports whether the stages disagree about the target, because the page
// removed, masked or unmasked it between them.
func (d draft) isTargetTorn() bool {
	if d.check == nil || d.check.Findings == nil {
		return false
	}
	isDescribed := slices.ContainsFunc(slices.Concat(d.details...), func(d detail) bool { return d.entry.Relation == redact.RelationTarget })
	return d.check.Status != d.matches.Status() || isDescribed != (d.check.Status == redact.StatusFound)
}

// report makes the report. tree has the failures that came after the scan.
func (d draft) report(tree plan.Tree) ControlProbe {
	report := ControlProbe{Version: Version, FramesOmitted: len(tree)}
	for _, f := range tree {
		report.FramesOmitted += f.Unlisted()
	}
	if c := d.check; c != nil {
		report.Target = &TargetReport{Status: c.Status, Matches: c.Matches, Findings: c.Findings, Partial: c.Partial, Cover: c.Cover, HiddenBy: c.HiddenBy, Next: c.Next}
		if c.Findings != nil && !tree.Frame(d.target().Frame).IsRead() {
			report.Target = &TargetReport{Status: redact.StatusUndetermined, Next: redact.NextLook}
		}
	}
	report.FramesOmitted -= len(d.kept)
	report.Complete = report.FramesOmitted == 0
	for i, scanned := range d.kept {
		f := tree.Frame(scanned.ID)
		frame := Frame{Index: i, Parent: d.nearestKept(scanned.Above), Origin: redact.OriginOf(f.Address), State: redact.StateUnavailable, Reason: f.Failure}
		if f.IsRead() {
			hasTarget := report.Target != nil && report.Target.Findings != nil && f.ID == d.target().Frame
			if hasTarget {
				report.Target.Frame = &frame.Index
			}
			d.fill(&frame, f, d.details[i], hasTarget)
		}
		report.Complete = report.Complete && (frame.State == redact.StateAvailable || frame.State == redact.StateEmpty)
		report.Frames = append(report.Frames, frame)
	}
	return report
}

// nearestKept returns the index of f. Only a target nested deeper than MaxFrames
// makes it skip to a frame further up.
func (d draft) nearestKept(f *plan.Frame) *int {
	for ; f != nil; f = f.Above {
		if i := slices.Index(d.kept, f); i >= 0 {
			return &i
		}
	}
	return nil
}

// fill gives a frame that was read its counts, its controls and its state.
func (d draft) fill(frame *Frame, f *plan.Frame, details []detail, hasTarget bool) {
	counts := Counts{Inputs: f.Inventory.Inputs, Other: f.Inventory.Other, Sensitive: f.Inventory.Sensitive, Unreached: f.Unreached}
	if f.IsInert() {
		counts.Inputs, counts.Other = 0, counts.Inputs+counts.Other
	}
	switch target := d.target(); {
	case !hasTarget || target.IsField:
	case target.Sensitive:
		counts.Sensitive++
	default:
		counts.Other++
	}
	for _, detail := range details {
		control := detail.control(f.IsInert())
		if control.Relation == redact.RelationTarget {
			if !hasTarget {
				continue
			}
			control.Findings = slices.Clone(d.check.Findings)
		}
		frame.Controls = append(frame.Controls, control)
	}
	counts.Omitted = counts.Inputs + counts.Other - len(frame.Controls)
	frame.Counts, frame.Loading = &counts, f.Loading
	switch {
	case counts.Omitted > 0, counts.Unreached > 0, f.Loading:
		frame.State = redact.StateTruncated
	case counts == Counts{}:
		frame.State = redact.StateEmpty
	default:
		frame.State = redact.StateAvailable
	}
}

// control reduces a detail to the closed vocabulary.
func (d detail) control(isFrameInert bool) Control {
	m := d.Markup
	c := Control{
		Relation: d.entry.Relation, Tag: redact.TagOf(m.Tag), Role: redact.RoleNone, Exposed: m.Exposed && !isFrameInert,
		Editable: !d.Has(redact.KindDisabled, redact.KindReadonly, redact.KindNotEditable),
		Focused:  m.Focused && d.entry.Focused, InViewport: d.InViewport, Width: pixels(m.Width), Height: pixels(m.Height),
		HasLabel: m.HasLabel, HasAriaLabel: m.HasAriaLabel, HasPlaceholder: m.HasPlaceholder, HasMaxLength: m.HasMaxLength,
		Findings: findingsOf(d.Element), Ancestors: []Ancestor{}, AncestorsTruncated: m.AncestorsTruncated,
	}
	if c.Exposed {
		c.Role = redact.RoleOf(m.Role)
	}
	if m.InputType != "" {
		c.InputType = redact.InputTypeOf(m.InputType)
	}
	for _, a := range m.Ancestors {
		c.Ancestors = append(c.Ancestors, Ancestor{
			Tag: redact.TagOf(a.Tag), Display: redact.DisplayOf(a.Display), Visibility: redact.VisibilityOf(a.Visibility),
			Opacity: math.Round(min(max(a.Opacity, 0), 1)*100) / 100, Hidden: a.Hidden, Inert: a.Inert, AriaHidden: a.AriaHidden,
		})
	}
	return c
}

func pixels(size float64) int {
	const most = 99999
	return int(math.Round(min(max(size, 0), most)))
}
