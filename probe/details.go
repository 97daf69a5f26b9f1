package probe

import (
	"context"
	"math"
	"slices"

	"github.com/controlprobe/controlprobe/internal/wire"
	"github.com/controlprobe/controlprobe/redact"
)

// sensitiveTarget is the entry id that asks for a sensitive target's findings.
const sensitiveTarget = -1

// detail is the result of probeInput in js/inspect.js. Its strings come from the
// page's side, and reach a report only through package redact.
type detail struct {
	Gone      bool
	Sensitive bool
	observation

	Tag, InputType                                       string
	Editable, Focused                                    bool
	Width, Height                                        float64
	HasLabel, HasAriaLabel, HasPlaceholder, HasMaxLength bool
	AncestorsTruncated                                   bool
	Ancestors                                            []struct {
		Tag, Display, Visibility  string
		Opacity                   float64
		Hidden, Inert, AriaHidden bool
	}

	entry entry
	above []depths
}

// observation is what one document says of a field.
type observation struct {
	Findings depths
	Sight    sight
}

// sight is where a field is in a viewport: see js/findings.js.
type sight struct {
	Shown []float64 `json:"shown"`
	Reach []float64 `json:"reach"`
}

// inspect gets the details of a frame's winners. With or without any, it proves
// that the document is still the one that was surveyed.
func (w *view) inspect(ctx context.Context, winners []entry) ([]detail, error) {
	if len(winners) == 0 {
		return nil, w.doc.Verify(ctx)
	}
	if err := w.world.Install(ctx, "inspect"); err != nil {
		return nil, err
	}
	ids := make([]int, len(winners))
	for i, e := range winners {
		ids[i] = e.ID
	}
	var details []detail
	if err := w.world.Call(ctx, &details, "inspect", ids, w.scrolls()); err != nil {
		return nil, err
	}
	if len(details) != len(winners) {
		return nil, wire.ErrProtocol
	}
	for i, d := range details {
		// The page may have removed, masked or unmasked a field since the survey.
		if d.Gone || d.Sensitive != (winners[i].ID == sensitiveTarget) {
			return nil, errStale
		}
		details[i].entry = winners[i]
	}
	// A document above that fails is reported as unavailable. The fields stand.
	for inner := w; inner.place != nil && inner.parent.ok(); inner = inner.parent {
		seen, err := inner.carry(ctx, details)
		if err != nil {
			inner.parent.fail(ctx, err)
			break
		}
		if len(seen) != len(details) {
			return nil, wire.ErrDetached
		}
		for i, o := range seen {
			details[i].Sight, details[i].above = o.Sight, append(details[i].above, o.Findings)
		}
	}
	return details, nil
}

// carry asks the parent what it puts in the way of fields in or below this frame.
// It returns nothing if the frame's element has been removed.
func (w *view) carry(ctx context.Context, details []detail) (seen []observation, err error) {
	sights := make([]sight, len(details))
	for i, d := range details {
		sights[i] = d.Sight
	}
	if err := w.parent.world.Install(ctx, "inspect"); err != nil {
		return nil, err
	}
	err = w.parent.world.Call(ctx, &seen, "carry", w.place.ID, sights, w.parent.scrolls())
	return seen, err
}

// control reduces a detail to the closed vocabulary.
func (d detail) control(v verdict) Control {
	c := Control{
		Relation: d.entry.Relation, Tag: redact.TagOf(d.Tag), Role: v.role,
		Editable: d.Editable, Exposed: v.exposed, Focused: d.Focused && d.entry.Focused, InViewport: d.Sight.Shown != nil,
		Width: pixels(d.Width), Height: pixels(d.Height),
		HasLabel: d.HasLabel, HasAriaLabel: d.HasAriaLabel, HasPlaceholder: d.HasPlaceholder, HasMaxLength: d.HasMaxLength,
		Ancestors: []Ancestor{}, AncestorsTruncated: d.AncestorsTruncated,
	}
	if d.InputType != "" {
		c.InputType = redact.InputTypeOf(d.InputType)
	}
	for _, a := range d.Ancestors {
		c.Ancestors = append(c.Ancestors, Ancestor{
			Tag: redact.TagOf(a.Tag), Display: redact.DisplayOf(a.Display), Visibility: redact.VisibilityOf(a.Visibility),
			Opacity: math.Round(min(max(a.Opacity, 0), 1)*100) / 100, Hidden: a.Hidden, Inert: a.Inert, AriaHidden: a.AriaHidden,
		})
	}
	// A custom element can set aria-hidden where only the accessibility tree sees it.
	if _, seen := d.Findings[string(redact.KindAriaHidden)]; !seen && d.Findings != nil && v.ignoredFor("ariaHiddenElement", "ariaHiddenSubtree") {
		if depth := slices.IndexFunc(c.Ancestors, func(a Ancestor) bool { return a.Tag == "custom" }) + 1; depth > 0 || c.Tag == "custom" {
			d.Findings[string(redact.KindAriaHidden)] = depth
		}
	}
	c.Findings = joinFindings(d.Findings, d.above)
	return c
}

func pixels(size float64) int {
	const most = 99999
	return int(math.Round(min(max(size, 0), most)))
}
