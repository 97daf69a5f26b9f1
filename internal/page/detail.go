package page

import (
	"context"
	"math"

	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/internal/wire"
)

// Options say how to observe elements.
type Options struct {
	// Scrolls is false if the frame's element forbids scrolling.
	Scrolls bool `json:"scrolls"`
	// EveryPoint asks for all the points that take a click, for a document above to choose among.
	EveryPoint bool `json:"everyPoint"`
	// Skipped is true if a document above has not laid the frame out. Measuring would.
	Skipped bool `json:"skipped"`
	// Leads asks for the cover, the opener and the reasons to wait, besides the findings.
	Leads bool `json:"leads"`
	// ForClick is true if a target need not take text.
	ForClick bool `json:"forClick"`
}

// Examine observes a reference's first element, and those that could be the field
// in its place. With the zero Ref, those are all the fields of the document.
func (d *Document) Examine(ctx context.Context, ref seen.Ref, options Options) (seen.Examination, error) {
	if ref == 0 {
		return call[seen.Examination](ctx, d, "examineAll", options)
	}
	return call[seen.Examination](ctx, d, "examine", ref, options)
}

// Describe observes the first element of each reference, with its markup. One that
// has gone, or has become sensitive, is nil.
func (d *Document) Describe(ctx context.Context, refs []seen.Ref, options Options) ([]*seen.Observation, error) {
	described, err := call[[]*seen.Observation](ctx, d, "describe", refs, options)
	if err == nil && len(described) != len(refs) {
		return nil, wire.ErrProtocol
	}
	return described, err
}

// Carry says what this document puts in the way of fields in the frame that owner
// holds. It returns nothing if that element has been removed.
func (d *Document) Carry(ctx context.Context, owner seen.Ref, sights []seen.Sight, options Options) ([]seen.Observation, error) {
	rounded := make([]seen.Sight, len(sights))
	for i, s := range sights {
		rounded[i] = seen.Sight{Shown: round(s.Shown), Reach: round(s.Reach), Points: s.Points}
	}
	carried, err := call[[]seen.Observation](ctx, d, "carry", owner, rounded, options)
	if err == nil && carried != nil && len(carried) != len(sights) {
		return nil, wire.ErrProtocol
	}
	return carried, err
}

// round keeps a box short, so that the boxes of a call fit in one request.
func round(box []float64) (short []float64) {
	for _, side := range box {
		short = append(short, math.Round(side*100)/100)
	}
	return short
}

// Hit is the result of elementAtPoint in js/detail/point.js.
type Hit struct {
	Found   seen.Found
	Inner   *[2]float64
	Inexact bool
}

// At finds the element at a point of the document's viewport.
func (d *Document) At(ctx context.Context, point [2]float64) (Hit, error) {
	return call[Hit](ctx, d, "elementAtPoint", point)
}

// Outline lists the controls and frames inside a scope, or in the whole document
// for the zero Ref. It stops one past most, and returns nil if the scope has gone.
func (d *Document) Outline(ctx context.Context, scope seen.Ref, most int) ([]seen.OutlineItem, error) {
	return call[[]seen.OutlineItem](ctx, d, "outline", scope, most)
}
