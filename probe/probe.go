package probe

import (
	"context"
	"slices"

	"github.com/mafredri/cdp"

	"github.com/controlprobe/controlprobe/internal/page"
	"github.com/controlprobe/controlprobe/internal/scan"
	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/probe/internal/plan"
	"github.com/controlprobe/controlprobe/redact"
)

// ProbeControls reports the structure of the inputs on client's page: counts for
// each frame, and details of up to [MaxDetails] fields. With [WithTarget], it
// also says what [CheckTarget] does.
func ProbeControls(ctx context.Context, client *cdp.Client, options ...Option) (ControlProbe, error) { //nolint:revive // the name is the contract
	s, err := configure(ctx, options)
	if err != nil {
		return ControlProbe{}, err
	}
	q := scan.Query{Everywhere: true, Hopeful: true, Details: MaxDetails, Jobs: []page.Job{page.Describing, page.AskingTree}}
	if s.target != nil {
		q.Finders, q.Jobs = s.target.finders(), append(q.Jobs, page.Examining)
	}
	report, _, err := run(ctx, client, s, q, func(l *look) ControlProbe {
		var d draft
		if s.target != nil {
			d.matches = l.resolve(*s.target)
		}
		focus, _ := l.tree.Focused()
		d.kept = l.tree.Choose(MaxFrames, d.target().Frame, focus.ID)
		winners := plan.ShareDetails(l.bids(d), MaxDetails)

		d.details = make([][]detail, len(d.kept))
		target := d.target()
		together(
			func() {
				each(d.kept, func(i int, f *plan.Frame) { d.details[i] = l.describe(f, winners[i], target) })
			},
			func() {
				if s.target != nil {
					check, _ := l.checkTarget(d.matches)
					d.check = &check
				}
			})
		if d.isTargetTorn() {
			d.check = &TargetCheck{Status: l.lose().Status(), Next: redact.NextLook}
		}
		l.explainFaults()
		return d.report(l.join())
	})
	return report, err
}

// bids makes each kept frame's claim on the details.
func (l *look) bids(d draft) []plan.Bid {
	focus, isFocusKnown := l.tree.Focused()
	target := d.target()
	bids := make([]plan.Bid, len(d.kept))
	each(d.kept, func(i int, f *plan.Frame) {
		if !f.IsRead() {
			return
		}
		bid := plan.Bid{Shortlist: f.Inventory.Shortlist, Rendered: f.Area() > 0, HasTarget: f.ID == target.Frame, HasFocus: isFocusKnown && f == focus}
		if at := slices.IndexFunc(d.matches.In, func(m plan.Match) bool { return m.Frame == f.ID }); at >= 0 {
			bid.Relatives = l.relatives(f, d.matches.In[at].Ref)
		}
		if bid.HasTarget && !target.IsField && !target.Sensitive {
			bid.Relatives = append(slices.Clip(bid.Relatives), seen.Entry{Ref: target.Ref, Order: -1, Relation: redact.RelationTarget, Focused: true})
		}
		bids[i] = bid
	})
	return bids
}

// relatives lists the fields that have to do with a match. The scan has those of a finder's.
func (l *look) relatives(f *plan.Frame, ref seen.Ref) (entries []seen.Entry) {
	if i := slices.IndexFunc(f.Found, func(found seen.Found) bool { return found.Ref == ref }); i >= 0 && i < len(f.Inventory.Relatives) {
		return f.Inventory.Relatives[i]
	}
	l.in(f.ID, func(d *page.Document) (err error) { entries, err = d.Relatives(l.ctx, ref); return err })
	return entries
}

// describe gets the details of a frame's winners. A field that has gone since the scan
// costs only its own detail.
func (l *look) describe(f *plan.Frame, winners []seen.Entry, target plan.Match) (details []detail) {
	if len(winners) == 0 {
		return nil
	}
	refs := make([]seen.Ref, len(winners))
	for i, e := range winners {
		// The target's reference finds it again if the page has replaced it.
		if refs[i] = e.Ref; e.Relation == redact.RelationTarget {
			refs[i] = target.Ref
		}
	}
	var role string
	var elements []plan.Element
	together(
		func() {
			elements = l.observe(f, page.Describing, func(d *page.Document) (present []seen.Observation, err error) {
				described, err := d.Describe(l.ctx, refs, optionsIn(f, page.Describing))
				for i, o := range described {
					if o != nil && o.Markup != nil {
						present, details = append(present, *o), append(details, detail{entry: winners[i]})
					}
				}
				return present, err
			})
		},
		func() {
			if f.ID == target.Frame && !target.IsField && !target.Sensitive {
				l.in(f.ID, func(d *page.Document) (err error) { role, err = d.Role(l.ctx, target.Ref); return err })
			}
		})
	details = details[:len(elements)]
	for i, e := range elements {
		if details[i].Element = e; role != "" && details[i].entry.Relation == redact.RelationTarget {
			e.Markup.Role = role
		}
	}
	return details
}
