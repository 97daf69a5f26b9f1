package probe

import (
	"slices"

	"github.com/controlprobe/controlprobe/internal/page"
	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/probe/internal/plan"
	"github.com/controlprobe/controlprobe/redact"
)

// assessment is what is in a target's way, and what to do about it.
type assessment struct {
	lineup plan.Lineup
	advice plan.Advice
}

// assess examines what a target names. It reports false if the first match has gone,
// or its frame has failed.
func (l *look) assess(m plan.Matches, forClick bool) (assessment, bool) {
	groups := make([]group, len(m.In))
	each(m.In, func(i int, match plan.Match) { groups[i] = l.examine(l.tree.Frame(match.Frame), match.Ref, forClick) })
	if groups[0].first == nil {
		return assessment{}, false
	}
	lineup := plan.Lineup{First: *groups[0].first, Unseen: l.tree.Frame(m.In[0].Frame).Unreached > 0}
	// A frame that a target is or wraps is entered only if nothing outside it will do.
	for len(groups) > 0 {
		var inner []*plan.Frame
		for _, g := range groups {
			lineup.Candidates, lineup.More = append(lineup.Candidates, g.candidates...), lineup.More || g.more
			inner = append(inner, g.frames...)
		}
		if lineup.HasUsable() {
			break
		}
		inner = slices.DeleteFunc(inner, func(f *plan.Frame) bool {
			if lineup.Unseen = lineup.Unseen || f == nil || !f.IsWhole(); f != nil && f.Skipped {
				l.await(f.ID)
			}
			return f == nil || !f.IsRead() || f.Root == 0
		})
		groups = make([]group, len(inner))
		each(inner, func(i int, f *plan.Frame) { groups[i] = l.examine(f, 0, false) })
	}

	subject := lineup.Subject()
	var opener *plan.Element
	if spot := subject.Opener; spot.Ref != 0 {
		opener = l.examine(l.tree.Frame(spot.Frame), spot.Ref, true).first
	}
	loading := false
	for f := l.tree.Frame(subject.Frame); f != nil; f = f.Above {
		loading = loading || f.Loading
		if f.Skipped {
			l.await(f.ID)
		}
	}
	return assessment{lineup, plan.Advise(lineup, opener, loading)}, true
}

// group is a seen.Examination, with each element joined to the documents above.
type group struct {
	first      *plan.Element
	candidates []plan.Element
	more       bool
	frames     []*plan.Frame // nil for one that is not in the tree
}

func (l *look) examine(f *plan.Frame, ref seen.Ref, forClick bool) (g group) {
	var exam seen.Examination
	elements := l.observe(f, page.Examining, func(d *page.Document) (all []seen.Observation, err error) {
		// What the scan examined is out of date if it had to wait for other renderers.
		if f.Examined != nil && f.Found[0].Ref == ref && len(l.result.Clients) == 1 {
			exam = *f.Examined
		} else {
			options := optionsIn(f, page.Examining)
			options.ForClick = forClick
			exam, err = d.Examine(l.ctx, ref, options)
		}
		if exam.First != nil {
			all = append(all, *exam.First)
		}
		return append(all, exam.Candidates...), err
	})
	if len(elements) == 0 {
		exam.First = nil
	}
	for i, e := range elements {
		// A choice from a select is checked as a fill is, though no text goes into it.
		if forClick || l.filling && e.IsSelect && exam.First != nil && exam.First.IsSelect {
			elements[i] = e.ForClick()
		}
	}
	g.candidates, g.more = elements, exam.More
	if exam.First != nil {
		if g.first = &elements[0]; !exam.FirstIsCandidate {
			g.candidates = elements[1:]
		}
	}
	for _, owner := range exam.Frames {
		if f.Holds(owner) {
			g.frames = append(g.frames, f.Child(owner))
		}
	}
	return g
}

// observe has a frame's document observe some elements, and carries them out through
// each document above. It returns nothing if the frame fails. If one above fails, the
// elements stand, and are partial.
func (l *look) observe(f *plan.Frame, job page.Job, own func(*page.Document) ([]seen.Observation, error)) []plan.Element {
	var observed []seen.Observation
	work := []func(){func() {
		if !l.in(f.ID, func(d *page.Document) (err error) { observed, err = own(d); return err }) {
			observed = nil
		}
	}}
	for inner := f; inner.Place != nil && inner.Above.IsRead(); inner = inner.Above {
		work = append(work, func() { _ = l.result.Documents[inner.Above.ID].Prepare(l.ctx, page.Carrying) }) // Carry tries again
	}
	together(work...)
	if len(observed) == 0 {
		return nil
	}

	trails := make([][]seen.Observation, len(observed))
	for {
		sights := make([]seen.Sight, len(observed))
		for i, o := range observed {
			o.Frame = f.ID
			trails[i], sights[i] = append(trails[i], o), o.Sight
		}
		if f.Place == nil || !f.Above.IsRead() || !l.in(f.Above.ID, func(d *page.Document) (err error) {
			observed, err = d.Carry(l.ctx, f.Place.Ref, sights, optionsIn(f.Above, job))
			return err
		}) {
			break
		}
		if observed == nil {
			l.fail(f.ID, redact.ReasonDetached)
			return nil
		}
		f = f.Above
	}
	elements := make([]plan.Element, len(trails))
	for i, trail := range trails {
		elements[i] = plan.JoinElement(trail, f.Above != nil)
	}
	return elements
}

func optionsIn(f *plan.Frame, job page.Job) page.Options {
	return page.Options{Scrolls: f.Scrolls(), Skipped: f.IsUnlaid(), Leads: job == page.Examining, EveryPoint: job == page.Examining && f.Above != nil}
}
