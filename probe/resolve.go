package probe

import (
	"slices"

	"github.com/controlprobe/controlprobe/internal/page"
	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/probe/internal/plan"
)

// resolve finds what a target names. For a plain selector, node or focus the scan has
// the answer, and each further step costs a round trip or a few.
func (l *look) resolve(t Target) plan.Matches {
	var m plan.Matches
	if t.way == byPoint {
		m = l.at(l.tree[0], t.point)
	} else {
		m = l.tree.Matches(slices.Index(l.finders, t.finder), t.finder)
	}
	for _, scope := range t.scopes() {
		m = l.within(m, t.finder, l.resolve(scope))
	}
	for _, s := range t.steps() {
		if len(m.In) > 0 {
			m = l.step(m, s)
		}
	}
	if len(m.In) == 0 {
		l.await(m.Skipped...)
	}
	return m
}

// at follows a point down through frames.
func (l *look) at(f *plan.Frame, point [2]float64) (m plan.Matches) {
	var hit page.Hit
	if !f.IsRead() || f.Root == 0 || !l.in(f.ID, func(d *page.Document) (err error) { hit, err = d.At(l.ctx, point); return err }) {
		m.Miss(f)
		return m
	}
	switch child := f.Child(hit.Found.Ref); {
	case hit.Inner != nil && child != nil && !hit.Inexact:
		return l.at(child, *hit.Inner)
	case hit.Inner != nil && f.Holds(hit.Found.Ref), f.Unreached > 0 && !hit.Found.IsField:
		m.Miss(nil)
	default:
		m.Add(f.ID, hit.Found)
	}
	return m
}

// within keeps the matches that are inside the first match of scope. Only the frames
// there can make the result uncertain.
func (l *look) within(m plan.Matches, finder seen.Finder, scope plan.Matches) plan.Matches {
	if len(scope.In) == 0 {
		scope.ByNode = false
		return scope
	}
	outer := scope.In[0]
	frame := l.tree.Frame(outer.Frame)
	var own seen.Ref
	if i := slices.IndexFunc(m.In, func(match plan.Match) bool { return match.Frame == frame.ID }); i >= 0 {
		own = m.In[i].Ref
	}
	var inside *page.Inside
	if !l.in(frame.ID, func(d *page.Document) (err error) { inside, err = d.Within(l.ctx, own, outer.Ref); return err }) || inside == nil {
		return l.lose()
	}

	kept := plan.Matches{Unseen: !finder.Searches() && len(m.In) == 0 && m.Unseen}
	if kept.Unseen {
		kept.Skipped = m.Skipped
	}
	kept.Add(frame.ID, inside.Found)
	below, isWhole := frame.Below(inside.Frames)
	for _, f := range below {
		if i := slices.IndexFunc(m.In, func(match plan.Match) bool { return match.Frame == f.ID }); i >= 0 {
			kept.In = append(kept.In, m.In[i])
		}
		if finder.Searches() && !f.IsWhole() {
			kept.Miss(f)
		}
	}
	if finder.Searches() && !isWhole {
		kept.Miss(frame)
	}
	return kept
}

// step takes one step from what a target names to what its derived target does.
func (l *look) step(m plan.Matches, s step) plan.Matches {
	if s.kind == nthStep {
		match, index, ok := m.Nth(s.index)
		if m.In = nil; !ok {
			return m
		}
		return l.only(match.Frame, func(d *page.Document) (seen.Found, error) { return d.Nth(l.ctx, match.Ref, index) })
	}

	a, ok := l.assess(m, s.kind != fieldStep && l.forClick)
	if !ok {
		return l.lose()
	}
	var spot plan.Spot
	switch s.kind {
	case fieldStep:
		field, _ := a.lineup.Field()
		spot = field.Spot
	case coverStep:
		if cover := a.advice.Cover; cover != nil {
			spot = plan.Spot{Frame: cover.Frame, Ref: cover.Ref}
		}
	default:
		spot = a.lineup.Subject().Opener
	}
	if spot.Ref == 0 {
		return plan.Matches{Unseen: s.kind == fieldStep && a.lineup.Unseen && !a.lineup.IsAmbiguous() || s.kind != fieldStep && a.lineup.First.Partial}
	}
	return l.only(spot.Frame, func(d *page.Document) (seen.Found, error) { return d.Found(l.ctx, spot.Ref) })
}

// only makes matches of one element, which is expected to be there.
func (l *look) only(frame seen.FrameID, find func(*page.Document) (seen.Found, error)) (m plan.Matches) {
	var found seen.Found
	if !l.in(frame, func(d *page.Document) (err error) { found, err = find(d); return err }) || found.Count == 0 {
		return l.lose()
	}
	m.Add(frame, found)
	return m
}
