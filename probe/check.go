package probe

import (
	"context"
	"slices"

	"github.com/mafredri/cdp"

	"github.com/controlprobe/controlprobe/internal/page"
	"github.com/controlprobe/controlprobe/probe/internal/plan"
	"github.com/controlprobe/controlprobe/redact"
)

// TargetCheck says whether a target can be filled, and if not, what to do next.
type TargetCheck struct {
	Version int           `json:"version"`
	Status  redact.Status `json:"status"`
	// Matches counts what the target matched in the frames that were searched.
	Matches int `json:"matches"`
	// Findings are the first match's. They are nil if there is none, and for a
	// sensitive one only those that block, unless [WithSensitiveFindings] was given.
	Findings []Finding `json:"findings,omitzero"`
	// Partial is true if a part of the page that bears on the target was not read: a
	// document above it, which may hold an obstacle, or a part inside it, which may hold its field.
	Partial bool `json:"partial,omitempty"`
	// Cover is what covers or holds the target, its field, or the control that opens it.
	Cover *Cover `json:"cover,omitempty"`
	// HiddenBy is the outermost closed thing that hides it.
	HiddenBy redact.HiddenBy `json:"hidden_by,omitempty"`
	// Next says where to look next. It is no proven cause, and no permission to force anything.
	Next redact.Next `json:"next"`
}

// Cover is the kind of thing that is over a target. [Target.Cover] names the thing itself.
type Cover struct {
	Kind redact.CoverKind `json:"kind"`
	// Modal is true if the page declares it so.
	Modal bool `json:"modal"`
	// Buttons counts those that it shows, apart from any in a frame inside it.
	Buttons int `json:"buttons"`
}

// Blocked reports whether a finding stops typing or stops a click. It is false for a
// target that was not found: check Status or Next too.
func (c TargetCheck) Blocked() bool { return blocks(c.Findings) }

func blocks(findings []Finding) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Kind.Blocks() })
}

// CheckTarget says whether target can be filled now, what is in its way, and what to do
// next. It reads only what the target needs, and does not wait long for a frame that
// has no bearing on it.
func CheckTarget(ctx context.Context, client *cdp.Client, target Target, options ...Option) (TargetCheck, error) {
	s, err := configure(ctx, append(slices.Clip(options), WithTarget(target)))
	if err != nil {
		return TargetCheck{}, err
	}
	check, _, err := run(ctx, client, s, queryFor(target, s.forClick, page.Examining), func(l *look) TargetCheck {
		check, _ := l.checkTarget(l.resolve(target))
		return check
	})
	return check, err
}

// checkTarget assesses what the call's target names. The assessment is nil unless it was found.
func (l *look) checkTarget(m plan.Matches) (TargetCheck, *assessment) {
	var a assessment
	if found := len(m.In) > 0; found {
		if a, found = l.assess(m, l.forClick || l.target.takesOnlyClicks()); !found {
			m = l.lose()
		}
	}
	check := TargetCheck{Version: Version, Status: m.Status(), Matches: m.Count(), Next: redact.NextLook}
	if len(m.In) == 0 {
		if m.Loading {
			check.Next = redact.NextWait
		}
		return check, nil
	}

	first := a.lineup.First
	if check.Status = redact.StatusFound; first.Sensitive {
		check.Status = redact.StatusSensitive
		first = first.Without(func(kind redact.Kind) bool { return !kind.Blocks() && !l.sensitiveFindings })
	}
	check.Findings, check.HiddenBy, check.Next = findingsOf(first), a.advice.HiddenBy, a.advice.Next
	check.Partial = first.Partial || a.lineup.Unseen && len(a.lineup.Candidates) == 0
	if cover := a.advice.Cover; cover != nil {
		check.Cover = &Cover{Kind: cover.Kind, Modal: cover.Modal, Buttons: cover.Buttons}
	}
	return check, &a
}

func findingsOf(e plan.Element) []Finding {
	findings := make([]Finding, len(e.Findings))
	for i, f := range e.Findings {
		findings[i] = Finding(f)
	}
	return findings
}
