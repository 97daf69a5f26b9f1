package probe

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/mafredri/cdp"

	"github.com/controlprobe/controlprobe/internal/page"
	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/probe/internal/plan"
	"github.com/controlprobe/controlprobe/redact"
)

// MaxWantBytes is the longest text that [CheckFill] compares.
const MaxWantBytes = 1 << 20

// FillCheck says whether an app has taken a field's text, and holds neither that text
// nor the wanted one. It describes one moment: it never says that a form is done.
type FillCheck struct {
	Version int `json:"version"`
	// Verdict, Signs, Next and Target are not set in a check of version 1.
	Verdict redact.Verdict `json:"verdict,omitempty"`
	Signs   []redact.Sign  `json:"signs,omitzero"`
	Next    redact.Next    `json:"next,omitempty"`
	// Status is that of the field that the target stands for.
	Status redact.Status `json:"status"`
	// Relation is set only if Status is found or sensitive.
	Relation redact.Match `json:"relation,omitempty"`
	// Validity names what is behind the sign invalid.
	Validity []redact.Validity `json:"validity,omitempty"`
	// LengthDiffers is set only for a filled sensitive field, with [WithSensitiveFindings].
	LengthDiffers *bool        `json:"length_differs,omitempty"`
	Focus         redact.Focus `json:"focus"`
	// LandedElsewhere is true if another field has the focus and holds the text.
	LandedElsewhere bool `json:"landed_elsewhere"`
	// Structure is set only if the field's own text was compared.
	Structure *Structure `json:"structure,omitempty"`
	// Target is what [CheckTarget] says.
	Target *TargetCheck `json:"target,omitempty"`
}

// Structure is the shape of a field's text. A paragraph of an editor is a line.
type Structure struct {
	ParagraphsWanted int          `json:"paragraphs_wanted"`
	ParagraphsFound  int          `json:"paragraphs_found"`
	Caret            redact.Caret `json:"caret"`
}

// CheckFill says whether the app took want as the target's text. It compares inside the
// page, and looks for signs that the app has not reacted. A label, a wrapper or a frame
// stands for its one field, as with [Target.Field]. A sensitive field is only empty or
// filled. want is sent to the page only if the target has a field that is not sensitive.
//
// want and the target are trusted input. Whoever can choose them can learn a
// field's text by guessing, so never let a model supply them freely.
func CheckFill(ctx context.Context, client *cdp.Client, target Target, want string, options ...Option) (FillCheck, error) {
	if len(want) > MaxWantBytes {
		return FillCheck{}, fmt.Errorf("probe: the expected text is longer than %d bytes", MaxWantBytes)
	}
	if !utf8.ValidString(want) {
		return FillCheck{}, errors.New("probe: the expected text is not valid UTF-8")
	}
	s, err := configure(ctx, append(slices.Clip(options), WithTarget(target)))
	if err != nil {
		return FillCheck{}, err
	}
	s.filling = true
	q := queryFor(target, s.forClick, page.Examining, page.Comparing)
	q.Finders, q.FollowFocus = appendNew(q.Finders, Focused().finder), true

	settled := time.Now().Add(s.settle)
	for {
		check, top, err := run(ctx, client, s, q, func(l *look) FillCheck { return l.checkFill(want) })
		wait := time.Until(settled)
		if err != nil || wait <= 0 {
			return check, err
		}
		// Only the last look is reported. Those before it notice a page that has gone.
		const interval = 250 * time.Millisecond
		select {
		case <-time.After(min(wait, interval)):
			s.top = top
		case <-ctx.Done():
			return FillCheck{}, fmt.Errorf("probe: %w", ctx.Err())
		}
	}
}

func (l *look) checkFill(want string) FillCheck {
	target, a := l.checkTarget(l.resolve(*l.target))
	var own, focus seen.Fill
	secret := page.SecretOf(want)
	secret.Judge = l.sensitiveFindings
	facts := plan.Fill{Length: secret.Length, Letters: secret.Letters}
	if a != nil {
		facts.Element, facts.Ambiguous = a.lineup.Filled(), a.lineup.IsAmbiguous()
	}
	if a != nil && a.lineup.HasUsable() || l.isEnough() {
		own, focus = l.compare(facts.Element, want, secret)
	} else {
		// The field may be a sensitive one that this look has not read, so want is kept back.
		target, a = l.checkTarget(plan.Matches{Unseen: true})
		facts.Element, focus.Focus = plan.Element{}, redact.FocusUndetermined
	}
	facts.TargetNext = target.Next
	facts.Field, facts.LandedElsewhere = own.Field, plan.LandedElsewhere(own.Field, focus)

	check := FillCheck{Version: Version, Status: target.Status, Focus: focus.Focus, LandedElsewhere: facts.LandedElsewhere, Target: &target}
	switch field := own.Field; {
	case field != nil:
		check.Status, check.Relation, check.LengthDiffers = redact.StatusFound, field.Relation, field.LengthDiffers
		if field.Sensitive {
			check.Status = redact.StatusSensitive
		}
		if len(field.Validity) > 0 {
			check.Validity = field.Validity
		}
		if field.Structure != nil {
			check.Structure = (*Structure)(field.Structure)
		}
	case facts.Element.Ref != 0:
		check.Status = l.lose().Status()
	case a != nil:
		check.Relation = redact.MatchUnreadable
	}
	facts.Status = check.Status
	judgement := plan.Judge(facts)
	check.Verdict, check.Signs, check.Next = judgement.Verdict, judgement.Signs, judgement.Next
	return check
}
