package plan

import (
	"cmp"
	"slices"

	"github.com/controlprobe/controlprobe/redact"
)

// Lineup is a target's first match, and the elements that could be the field.
type Lineup struct {
	First Element
	// Candidates has First too, if that could be the field.
	Candidates []Element
	// More is true if candidates that look usable were left out.
	More bool
	// Unseen is true if a part of the page that could hold the field was not searched.
	Unseen bool
}

// best returns the candidates that are nearest to being usable.
func (l Lineup) best() []Element {
	nearest := Hidden
	for _, e := range l.Candidates {
		nearest = min(nearest, e.Standing())
	}
	return slices.DeleteFunc(slices.Clone(l.Candidates), func(e Element) bool { return e.Standing() != nearest })
}

func (l Lineup) hasFirst(elements []Element) bool {
	return slices.ContainsFunc(elements, func(e Element) bool { return e.Spot == l.First.Spot })
}

// HasUsable reports whether any candidate is usable.
func (l Lineup) HasUsable() bool {
	best := l.best()
	return len(best) > 0 && best[0].Standing() == Usable
}

// isFirstOnlyOverlaid reports whether the first match is a field under something that
// is no dialog. A twin that happens to be clear of that is no likelier to be the one
// meant. A twin is likelier if the page has put the first behind a dialog.
func (l Lineup) isFirstOnlyOverlaid() bool {
	return l.hasFirst(l.Candidates) && l.First.Standing() == Covered && l.First.Cover.Kind != redact.CoverDialog
}

// IsAmbiguous reports whether several usable fields could be meant.
func (l Lineup) IsAmbiguous() bool {
	return l.HasUsable() && (len(l.best()) > 1 || l.More || l.isFirstOnlyOverlaid())
}

// Field returns the one field that the target stands for. It never guesses.
func (l Lineup) Field() (field Element, ok bool) {
	best := l.best()
	switch {
	case l.IsAmbiguous():
		return Element{}, false
	case l.hasFirst(best):
		return l.First, true
	case len(best) == 1 && (l.HasUsable() || !l.Unseen):
		return best[0], true
	}
	return Element{}, false
}

// Subject returns the element whose obstacles come first: the field, if there is one.
func (l Lineup) Subject() Element {
	if field, ok := l.Field(); ok {
		return field
	}
	return l.First
}

// Advice is what to do about a target.
type Advice struct {
	Next     redact.Next
	Cover    *Cover
	HiddenBy redact.HiddenBy
}

// Advise says what a person would have to do first. opener is the subject's, if it has
// one. loading is true if a document that matters is still coming.
func Advise(l Lineup, opener *Element, loading bool) Advice {
	subject := l.Subject()
	advice := Advice{Cover: subject.Cover, HiddenBy: cmp.Or(subject.HiddenBy, l.First.HiddenBy)}
	if opener != nil && advice.Cover == nil {
		advice.Cover = opener.Cover
	}
	switch isOther := subject.Spot != l.First.Spot; {
	case l.IsAmbiguous() && !l.isFirstOnlyOverlaid():
		return Advice{Next: redact.NextChoose, HiddenBy: advice.HiddenBy}
	case advice.Cover != nil && (advice.Cover.Kind == redact.CoverBusy || advice.Cover.Leaving):
		advice.Next = redact.NextWait
	case subject.Settling:
		advice.Next = redact.NextWait
	case advice.Cover != nil:
		advice.Next = redact.NextDismiss
	case opener != nil && opener.ForClick().Standing() == Usable:
		advice.Next = redact.NextOpen
	case isOther && subject.Standing() != Hidden:
		advice.Next = redact.NextRetarget
	default:
		advice.Next = ownStep(subject)
	}
	if isStuck := advice.Next == redact.NextLook || advice.Next == redact.NextEarlierStep; isStuck && (loading || subject.Busy) {
		advice.Next = redact.NextWait
	}
	return advice
}

// ownStep is the next step for an element that nothing covers and nothing opens.
func ownStep(e Element) redact.Next {
	takesClick := e.ForClick().Standing() == Usable
	needsClick := e.Has(redact.KindReadonly) || e.OpensOnClick && e.Has(redact.KindNotEditable)
	switch {
	case e.Has(redact.KindDisabled) && e.Standing() != Hidden:
		return redact.NextEarlierStep
	case !takesClick, e.Partial, e.Standing() != Usable && !needsClick:
		return redact.NextLook
	case e.Point == nil && (!e.InViewport || e.Has(redact.KindCoveredUntilScrolled) || e.IsCutOff):
		return redact.NextScroll
	case e.Point == nil:
		return redact.NextLook
	case needsClick:
		return redact.NextClick
	}
	return redact.NextNone
}

// Filled returns the field that a fill of the target would have gone to, or the zero
// Element. Where several match, drivers fill the first.
func (l Lineup) Filled() Element {
	if field, ok := l.Field(); ok {
		return field
	}
	if l.hasFirst(l.Candidates) {
		return l.First
	}
	return Element{}
}
