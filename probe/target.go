package probe

import (
	"slices"

	"github.com/mafredri/cdp/protocol/dom"
	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/controlprobe/controlprobe/internal/seen"
)

// Target names an element. Make one with [Selector], [XPath], [Node], [Object], [At] or
// [Focused], and derive others from it with its methods. A derived target that names
// nothing is not_found. A target is a description: each call finds it afresh.
type Target struct {
	way    way
	finder seen.Finder
	point  [2]float64
	more   *derivation // a pointer, so that targets can be compared with ==
}

// derivation is what a target's methods have added to it. It never changes.
type derivation struct {
	scopes []Target
	steps  []step
}

type way int

const (
	bySelector way = iota + 1
	byXPath
	byNode
	byObject
	byPoint
	byFocus
)

type step struct {
	kind  stepKind
	index int
}

type stepKind int

const (
	nthStep stepKind = iota
	fieldStep
	coverStep
	openerStep
)

// Selector names the first element that matches a CSS selector. It is tried in
// every frame and every shadow root, closed ones too, but one match does not
// reach across a frame or shadow boundary.
func Selector(css string) Target { return Target{way: bySelector, finder: seen.Finder{CSS: css}} }

// XPath names the first element that an XPath expression gives. It is tried in every
// frame, and does not enter shadow roots. A text node or an attribute stands for its element.
func XPath(expression string) Target {
	return Target{way: byXPath, finder: seen.Finder{XPath: expression}}
}

// Node names an element by its backend node id, which any session can supply. An
// empty frame id means any frame in the top frame's process.
//
// Node ids start again in a new process, so an old one can name an element of a
// later document. [WithEpoch] guards against that.
func Node(frame page.FrameID, node dom.BackendNodeID) Target {
	return Target{way: byNode, finder: seen.Finder{Frame: seen.FrameID(frame), Node: int(node)}}
}

// Object names an element by a handle from the client's own session. The handle
// stays the caller's. For an element in a cross-site frame, use [Node].
func Object(id runtime.RemoteObjectID) Target {
	return Target{way: byObject, finder: seen.Finder{Object: string(id)}}
}

// At names the element that would take a click at a point of the top viewport, in CSS
// pixels, through frames and shadow roots.
func At(x, y float64) Target { return Target{way: byPoint, point: [2]float64{x, y}} }

// Focused names the element that has the focus, in any frame or shadow root.
func Focused() Target { return Target{way: byFocus, finder: seen.Finder{Focus: true}} }

// Nth names the match with an index, from 0, in frame order and then tree order.
func (t Target) Nth(index int) Target { return t.then(step{nthStep, index}) }

// Field names the field that t stands for: itself, the one field inside a wrapper or a
// frame, a label's control, the one usable match, or the widget that replaces a hidden
// control. It never guesses: where several could be meant, it names none.
func (t Target) Field() Target { return t.then(step{kind: fieldStep}) }

// Cover names what covers or holds t. For a backdrop, that is the dialog that it belongs to.
func (t Target) Cover() Target { return t.then(step{kind: coverStep}) }

// Opener names the visible control that reveals t. Where several levels are closed, it
// is the outermost one's.
func (t Target) Opener() Target { return t.then(step{kind: openerStep}) }

// Within searches for t only inside the element that scope names, with its shadow roots
// and its frames. Frames elsewhere cannot make the result undetermined. It applies to the
// search itself, so t.Nth(1).Within(s) is t.Within(s).Nth(1).
func (t Target) Within(scope Target) Target {
	t.more = &derivation{append(slices.Clip(t.scopes()), scope), t.steps()}
	return t
}

func (t Target) then(s step) Target {
	t.more = &derivation{t.scopes(), append(slices.Clip(t.steps()), s)}
	return t
}

func (t Target) scopes() []Target {
	if t.more == nil {
		return nil
	}
	return t.more.scopes
}

func (t Target) steps() []step {
	if t.more == nil {
		return nil
	}
	return t.more.steps
}

// takesOnlyClicks reports whether the target is a cover or an opener, which is no field.
func (t Target) takesOnlyClicks() bool {
	steps := slices.DeleteFunc(slices.Clone(t.steps()), func(s step) bool { return s.kind == nthStep })
	return len(steps) > 0 && steps[len(steps)-1].kind != fieldStep
}

// finders lists what a scan must look for, each once.
func (t Target) finders() (all []seen.Finder) {
	if t.way != byPoint {
		all = append(all, t.finder)
	}
	for _, scope := range t.scopes() {
		all = appendNew(all, scope.finders()...)
	}
	return all
}

func appendNew(all []seen.Finder, more ...seen.Finder) []seen.Finder {
	for _, f := range more {
		if !slices.Contains(all, f) {
			all = append(all, f)
		}
	}
	return all
}
