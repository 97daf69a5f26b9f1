// Package plan makes every decision of a call from what was seen. It has no client,
// and does no input or output.
package plan

import (
	"cmp"
	"math"
	"slices"

	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/redact"
)

// Frame is a scan that has been joined to its parent's.
type Frame struct {
	seen.Scan
	Above    *Frame // nil for the top frame
	Children []*Frame
	// Place is nil for the top frame, and for one whose parent was not read.
	Place *seen.Place
}

// Tree is a tab's frames in document order, parents first.
type Tree []*Frame

// Faults are the failures that frames met after they were scanned.
type Faults map[seen.FrameID]redact.Reason

// Join makes a tree of scans, whose first is the top frame's. A frame fails if it
// cannot be tied to the document above it, or is not the document that stamp has.
func Join(scans []seen.Scan, stamp seen.Stamp, faults Faults) Tree {
	below := map[seen.FrameID][]seen.Scan{}
	for _, s := range scans[1:] {
		below[s.Parent] = append(below[s.Parent], s)
	}
	var join func(*Frame) Tree
	join = func(f *Frame) Tree {
		if failure := failureOf(f, stamp, faults); failure != f.Failure {
			f.Failure, f.Skipped = failure, false
		}
		f.Loading = f.Loading || f.awaitsDocument()
		for _, s := range below[f.ID] {
			if child := f.adopt(s); child != nil {
				f.Children = append(f.Children, child)
			}
		}
		// Children with no place come last, in an order that does not depend on which answered first.
		slices.SortFunc(f.Children, func(a, b *Frame) int {
			return cmp.Or(cmp.Compare(a.order(), b.order()), cmp.Compare(a.Address, b.Address), cmp.Compare(a.ID, b.ID))
		})
		tree := Tree{f}
		for _, child := range f.Children {
			tree = append(tree, join(child)...)
		}
		return tree
	}
	return join(&Frame{Scan: scans[0]})
}

// adopt makes a child of a scan, or returns nil if it is not known to be in f's document.
func (f *Frame) adopt(s seen.Scan) *Frame {
	child := &Frame{Scan: s, Above: f}
	if i := slices.IndexFunc(f.Places, func(p seen.Place) bool { return p.Frame == s.ID }); i >= 0 {
		child.Place = &f.Places[i]
	} else if f.IsRead() {
		// It has been removed, belongs to an earlier document, or is among the hidden frames.
		if s.Process != f.Process || f.HiddenFrames > 0 {
			return nil
		}
		child.Failure = redact.ReasonDetached
	}
	return child
}

func failureOf(f *Frame, stamp seen.Stamp, faults Faults) redact.Reason {
	above := f.Above
	switch {
	case above != nil && IsGone(above.Failure):
		return above.Failure
	case stamp.Refutes(f.Scan):
		return redact.ReasonDocumentChanged
	case faults[f.ID] != "":
		return faults[f.ID]
	case f.Failure != "":
		return f.Failure
	case above != nil && !above.IsRead() && !stamp.IsZero() && !stamp.Knows(f.ID):
		return above.Failure // it may belong to a later document than the stamp's
	case (f.Loading || f.awaitsDocument()) && !f.HasContent:
		return redact.ReasonNotLoaded // what is there so far says nothing of the rest
	}
	return ""
}

// awaitsDocument reports whether the frame's first document has yet to come.
func (f *Frame) awaitsDocument() bool { return f.Initial && (f.Place == nil || f.Place.Loads) }

// IsGone reports whether reason means that a document is no longer there.
func IsGone(reason redact.Reason) bool {
	return reason == redact.ReasonDocumentChanged || reason == redact.ReasonDetached
}

// IsRead reports whether the frame's scan can be used.
func (f *Frame) IsRead() bool { return f.Failure == "" }

func (f *Frame) order() int {
	if f.Place == nil {
		return math.MaxInt
	}
	return f.Place.Order
}

// Unlisted counts the frames that the document has and the tree lacks, such as one
// that was added during the scan.
func (f *Frame) Unlisted() int {
	if !f.IsRead() {
		return 0
	}
	n := len(f.Places) + f.HiddenFrames
	for _, child := range f.Children {
		if child.Place != nil {
			n--
		}
	}
	return n
}

// Child returns the frame that one of f's elements holds, or nil.
func (f *Frame) Child(owner seen.Ref) *Frame {
	if i := slices.IndexFunc(f.Children, func(child *Frame) bool { return child.Place != nil && child.Place.Ref == owner }); i >= 0 {
		return f.Children[i]
	}
	return nil
}

// Holds reports whether one of f's elements held a frame when f was scanned.
func (f *Frame) Holds(owner seen.Ref) bool {
	return slices.ContainsFunc(f.Places, func(p seen.Place) bool { return p.Ref == owner })
}

// Subtree lists f and all the frames below it.
func (f *Frame) Subtree() Tree {
	tree := Tree{f}
	for _, child := range f.Children {
		tree = append(tree, child.Subtree()...)
	}
	return tree
}

// Below lists the frames in or below some of f's elements. isWhole is false if f may
// have more there than its scan saw.
func (f *Frame) Below(owners []seen.Ref) (tree Tree, isWhole bool) {
	isWhole = !f.Loading && !f.Unsure && f.HiddenFrames == 0
	for _, owner := range owners {
		if child := f.Child(owner); child != nil {
			tree = append(tree, child.Subtree()...)
		} else if f.Holds(owner) {
			isWhole = false
		}
	}
	return tree, isWhole
}

// IsWhole reports whether the scan saw all that is in the frame.
func (f *Frame) IsWhole() bool { return f.IsRead() && !f.Loading && !f.Unsure && f.Unlisted() == 0 }

// IsInert reports whether a document above makes the frame inert. The accessibility
// tree then ignores all that is in it.
func (f *Frame) IsInert() bool { return f.Place != nil && (f.Place.Inert || f.Above.IsInert()) }

// IsUnlaid reports whether a document above has not laid the frame out.
func (f *Frame) IsUnlaid() bool { return f.Place != nil && (f.Place.Skipped || f.Above.IsUnlaid()) }

// Scrolls reports whether the frame's element lets a person scroll it.
func (f *Frame) Scrolls() bool { return f.Place == nil || f.Place.Scrolls }

// Area is how much of a frame can be rendered: no more than of any frame above.
// A frame with no place ranks just above the hidden ones.
func (f *Frame) Area() float64 {
	switch {
	case f.Above == nil:
		return math.Inf(1)
	case f.Place == nil:
		return min(math.SmallestNonzeroFloat64, f.Above.Area())
	}
	return min(f.Place.Area, f.Above.Area())
}

// Frame returns the frame with an id, or nil.
func (t Tree) Frame(id seen.FrameID) *Frame {
	if i := slices.IndexFunc(t, func(f *Frame) bool { return f.ID == id }); i >= 0 {
		return t[i]
	}
	return nil
}

// Focused follows the focus down from the top. It returns the last frame that is known
// to lead to the focus, and whether that frame was read and has the focus itself.
func (t Tree) Focused() (f *Frame, isKnown bool) {
	for f = t[0]; !f.IsRead() || f.FocusBelow; {
		next := slices.IndexFunc(f.Children, func(child *Frame) bool {
			if child.Place != nil {
				return child.Place.Focused
			}
			// document.hasFocus is false all through a background tab, so it comes second.
			return child.IsRead() && child.HasFocus
		})
		if next < 0 {
			return f, false
		}
		f = f.Children[next]
	}
	return f, true
}

// Choose picks up to most frames for a report, and keeps their order: the top one,
// then each wanted one with its ancestors, then the rest by area.
func (t Tree) Choose(most int, wanted ...seen.FrameID) Tree {
	ranked := t[:1:1]
	for _, id := range wanted {
		for f := t.Frame(id); f != nil; f = f.Above {
			ranked = append(ranked, f)
		}
	}
	byArea := slices.Clone(t)
	slices.SortStableFunc(byArea, func(a, b *Frame) int { return cmp.Compare(b.Area(), a.Area()) })

	kept := map[*Frame]bool{}
	for _, f := range append(ranked, byArea...) {
		if len(kept) < most {
			kept[f] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(t), func(f *Frame) bool { return !kept[f] })
}
