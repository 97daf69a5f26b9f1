package plan

import (
	"slices"

	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/redact"
)

// Spot names one element of a frame. The zero Spot names none.
type Spot struct {
	Frame seen.FrameID
	Ref   seen.Ref
}

// Cover is what is over an element, and the frame whose document has it.
type Cover struct {
	seen.Cover
	Frame seen.FrameID
}

// Element is all that its own document and those above say of an element.
type Element struct {
	Spot
	Sensitive bool
	Findings  []Finding
	// Partial is true if a document above was not read, and may hold an obstacle.
	Partial    bool
	InViewport bool
	// IsCutOff is true if a document above shows none of the points that reach it in its own.
	IsCutOff bool
	// Point is where a click reaches it now, in the top viewport, or nil.
	Point *[2]float64

	// Each of these is the outermost document's, since a person must deal with that first.
	Cover    *Cover
	HiddenBy redact.HiddenBy
	Opener   Spot

	Settling, Busy, IsSelect, OpensOnClick bool
	Markup                                 *seen.Markup
}

// JoinElement takes the observations of an element's own document, and then of each
// above it. partial is true if they stop short of the top.
func JoinElement(trail []seen.Observation, partial bool) Element {
	own, outermost := trail[0], trail[len(trail)-1]
	e := Element{Spot: Spot{own.Frame, own.Ref}, Sensitive: own.Sensitive, Findings: JoinFindings(trail), Partial: partial,
		InViewport: outermost.Sight.Shown != nil, IsSelect: own.IsSelect, OpensOnClick: own.OpensOnClick, Markup: own.Markup}
	for _, o := range trail {
		e.IsCutOff = e.IsCutOff || o.IsCutOff
		if o.Skipped {
			e.Cover = nil
		}
		if o.Cover != nil {
			e.Cover = &Cover{*o.Cover, o.Frame}
		}
		if o.HiddenBy != "" {
			e.HiddenBy, e.Opener = o.HiddenBy, Spot{}
		}
		if o.Opener != 0 {
			e.Opener = Spot{o.Frame, o.Opener}
		}
		e.Settling, e.Busy = e.Settling || o.Settling, e.Busy || o.Busy
	}
	// The browser gives a disabled control no click.
	if points := outermost.Sight.Points; len(points) > 0 && !partial && !e.Has(redact.KindDisabled) {
		e.Point = &points[0]
	}
	return e
}

// ForClick drops the findings that concern only text.
func (e Element) ForClick() Element {
	return e.Without(func(kind redact.Kind) bool {
		return slices.Contains([]redact.Kind{redact.KindNotEditable, redact.KindReadonly, redact.KindFormatConstrained, redact.KindCustomEditor}, kind)
	})
}

// Without drops some kinds of finding.
func (e Element) Without(drop func(redact.Kind) bool) Element {
	e.Findings = slices.DeleteFunc(slices.Clone(e.Findings), func(f Finding) bool { return drop(f.Kind) })
	return e
}

// Has reports whether the element has a finding of any of the kinds.
func (e Element) Has(kinds ...redact.Kind) bool {
	return slices.ContainsFunc(e.Findings, func(f Finding) bool { return slices.Contains(kinds, f.Kind) })
}

// Standing is how near an element is to being usable. A lower one is nearer.
type Standing int

// The standings.
const (
	Usable  Standing = iota // at most, it must be scrolled to
	Covered                 // only a cover is in the way
	Locked                  // it can be seen, and takes no input
	Hidden
)

// Standing sums up the element's findings.
func (e Element) Standing() Standing {
	standing := Usable
	for _, f := range e.Findings {
		switch f.Kind {
		case redact.KindCovered, redact.KindBehindModal, redact.KindInert, redact.KindNoPointerEvents:
			standing = max(standing, e.ifCovered(Covered, Locked))
		case redact.KindOffscreen: // a dialog may lock the page against scrolling
			standing = max(standing, e.ifCovered(Covered, Hidden))
		case redact.KindDisabled, redact.KindReadonly, redact.KindNotEditable:
			standing = max(standing, Locked)
		default:
			if f.Kind.Blocks() {
				standing = Hidden
			}
		}
	}
	return standing
}

func (e Element) ifCovered(then, otherwise Standing) Standing {
	if e.Cover != nil {
		return then
	}
	return otherwise
}
