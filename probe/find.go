package probe

import (
	"context"
	_ "embed"
	"errors"
	"slices"

	"github.com/controlprobe/controlprobe/epoch"
	"github.com/controlprobe/controlprobe/internal/script"
	"github.com/controlprobe/controlprobe/internal/wire"
	"github.com/controlprobe/controlprobe/redact"
)

//go:embed object.js
var objectJS string

var (
	standIn = script.Standalone(objectJS, "standIn")
	itself  = script.Standalone(objectJS, "itself")
)

// identifyObject turns an Object target into a node that our own world can
// resolve. The node is zero if the handle has gone stale.
func (v *visit) identifyObject() (script.Node, error) {
	_, items, err := script.Items(v.early, v.client, standIn.On(v.target.object).SetThrowOnSideEffect(true), v.tab.Group())
	if errors.Is(err, wire.ErrProtocol) || err == nil && (len(items) != 1 || items[0].Node.ID == 0) {
		_, items, err = script.Items(v.early, v.client, itself.On(v.target.object), v.tab.Group())
	}
	switch {
	case errors.Is(err, epoch.ErrChanged):
		return script.Node{}, nil
	case errors.Is(err, wire.ErrNoNode), err == nil && (len(items) != 1 || items[0].Node.ID == 0):
		return script.Node{}, errBadObject
	case err != nil:
		return script.Node{}, err
	}
	return items[0].Node, nil
}

func (v *visit) selector() string {
	if v.target == nil {
		return ""
	}
	return v.target.selector
}

// mayHoldTarget reports whether the frame must be searched for the target.
func (w *view) mayHoldTarget() bool {
	switch t := w.visit.target; {
	case t == nil, t.way == byFocus:
		return false
	case t.way == bySelector:
		return true
	case t.frame != "":
		return t.frame == w.ID
	case w.Client() != w.visit.client:
		return false
	case t.way == byNode:
		return true
	}
	node, err := w.visit.object()
	return err != nil || node.ID != 0 && node.Loader == w.LoaderID()
}

// nameTarget returns the last argument of search: a node, "focused" or nil.
func (w *view) nameTarget(ctx context.Context) (any, error) {
	t := w.visit.target
	if t != nil && t.way == byFocus {
		return "focused", nil
	}
	if !w.mayHoldTarget() || t.way == bySelector {
		return nil, nil
	}
	id := t.node
	if t.way == byObject {
		node, err := w.visit.object()
		if err != nil {
			return nil, err
		}
		id = node.ID
	}
	handle, err := w.resolve(ctx, id)
	if errors.Is(err, wire.ErrNoNode) {
		return nil, nil
	}
	return handle, err
}

// searched reports whether the frame's document was walked and is still good.
func (w *view) searched() bool { return w.entered.Load() && w.ok() }

// unlisted counts the frames that the document has and the listing lacks, such
// as one added in between.
func (w *view) unlisted() int {
	if !w.searched() {
		return 0
	}
	n := len(w.found.placeOf)
	for _, child := range w.children {
		if w.found.placeOf[child.ID] != nil {
			n--
		}
	}
	return n
}

// focusedView follows the focus down from the top. It returns nil if the focus is
// in a frame that was not read.
func (v *visit) focusedView() *view {
	w := v.views[0]
	for !w.searched() || w.found.FocusBelow {
		next := slices.IndexFunc(w.children, func(child *view) bool {
			if child.place != nil {
				return child.place.Focused
			}
			// document.hasFocus is false all through a background tab, so it comes second.
			return child.searched() && child.found.HasFocus
		})
		if next < 0 {
			return nil
		}
		w = w.children[next]
	}
	return w
}

// sighting is where the target is, or why it is nowhere.
type sighting struct {
	view    *view // nil unless the status is found or sensitive
	status  redact.Status
	matches int
}

func (v *visit) findTarget() sighting {
	if v.target == nil {
		return sighting{}
	}
	places, certain := v.placesToLook()
	var s sighting
	for _, w := range places {
		if !w.searched() {
			// A node of a document that has gone is known not to be there.
			certain = certain && v.target.way != bySelector && isGone(w.failure())
			continue
		}
		if s.matches += w.found.Matches; s.view == nil && s.matches > 0 {
			s.view = w
		}
	}
	switch {
	case s.view != nil && s.view.found.Sensitive:
		s.status = redact.StatusSensitive
	case s.view != nil:
		s.status = redact.StatusFound
	case !certain:
		s.status = redact.StatusUndetermined
	case v.target.way == byNode, v.target.way == byObject:
		s.status = redact.StatusDetached
	default:
		s.status = redact.StatusNotFound
	}
	return s
}

// placesToLook returns the frames that could hold the target, and whether it
// could be nowhere else.
func (v *visit) placesToLook() (places []*view, only bool) {
	if v.target.way == byFocus {
		if w := v.focusedView(); w != nil {
			return []*view{w}, true
		}
		return nil, false
	}
	allListed, allRead, oneProcess := !v.unlisted, true, true
	for _, w := range v.views {
		if w.mayHoldTarget() {
			places = append(places, w)
		}
		allListed = allListed && w.unlisted() == 0
		allRead = allRead && (w.LoaderID() != "" || isGone(w.failure()))
		oneProcess = oneProcess && w.Client() == v.client
	}
	switch {
	case v.target.way == bySelector:
		return places, allListed
	case len(places) > 0 && (v.target.frame != "" || v.target.way == byObject):
		return places, true
	case v.target.frame != "":
		return nil, allListed && allRead
	}
	// An id from a cross-site frame's session looks just like a stale one.
	return places, allListed && allRead && oneProcess
}
