package plan

import (
	"slices"

	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/redact"
)

// Match is the elements that a target names in one frame.
type Match struct {
	Frame seen.FrameID
	seen.Found
}

// Matches is all that a target names, and how sure that is.
type Matches struct {
	In []Match // in frame order; none is empty
	// Unseen is true if there could be more, in a part of the page that was not searched.
	Unseen bool
	// Loading is true if such a part is on its way.
	Loading bool
	// Skipped are the frames among those parts that the call did not wait for.
	Skipped []seen.FrameID
	// ByNode is true if the target is a node, which is detached and not merely absent.
	ByNode bool
}

// Count is how many elements there are.
func (m Matches) Count() (n int) {
	for _, match := range m.In {
		n += match.Count
	}
	return n
}

// Status says what became of the search.
func (m Matches) Status() redact.Status {
	switch {
	case len(m.In) > 0 && m.In[0].Sensitive:
		return redact.StatusSensitive
	case len(m.In) > 0:
		return redact.StatusFound
	case m.Unseen:
		return redact.StatusUndetermined
	case m.ByNode:
		return redact.StatusDetached
	}
	return redact.StatusNotFound
}

// Add adds what was found in a frame.
func (m *Matches) Add(frame seen.FrameID, found seen.Found) {
	if found.Count > 0 {
		m.In = append(m.In, Match{frame, found})
	}
}

// Miss notes that f was not searched in full, or for nil that an unlisted frame was not.
func (m *Matches) Miss(f *Frame) {
	if m.Unseen = true; f == nil {
		return
	}
	if f.Skipped {
		m.Skipped = append(m.Skipped, f.ID)
	}
	isLazy := f.Initial && f.Place != nil && f.Place.Lazy
	m.Loading = m.Loading || !isLazy && (f.Loading || f.Failure == redact.ReasonNotLoaded)
}

// Nth returns the frame's matches that have the element with an index, and its index among them.
func (m Matches) Nth(index int) (match Match, within int, ok bool) {
	for _, match := range m.In {
		if index < match.Count {
			return match, index, true
		}
		index -= match.Count
	}
	return Match{}, 0, false
}

// Matches gathers what the finder with an index found in the tree's frames.
func (t Tree) Matches(index int, finder seen.Finder) Matches {
	switch {
	case finder.Focus:
		return t.focusMatches(index)
	case finder.Searches():
		return t.searchMatches(index)
	}
	return t.nodeMatches(index, finder)
}

func (t Tree) searchMatches(index int) (m Matches) {
	for _, f := range t {
		m.Add(f.ID, f.found(index))
		if !f.IsWhole() {
			m.Miss(f)
		}
	}
	return m
}

func (f *Frame) found(index int) seen.Found {
	if !f.IsRead() || index >= len(f.Found) {
		return seen.Found{}
	}
	return f.Found[index]
}

func (t Tree) focusMatches(index int) (m Matches) {
	f, isKnown := t.Focused()
	// The focus inside a closed root that was not entered looks like the focus on its host.
	if found := f.found(index); !isKnown || f.Unreached > 0 && found.Count > 0 && !found.IsField {
		m.Miss(f)
	} else {
		m.Add(f.ID, found)
	}
	return m
}

func (t Tree) nodeMatches(index int, finder seen.Finder) Matches {
	m := Matches{ByNode: true}
	places := slices.DeleteFunc(slices.Clone(t), func(f *Frame) bool {
		return f.ID != finder.Frame && (finder.Frame != "" || f.Process != t[0].Process)
	})
	isIdentified := finder.Frame != "" && len(places) > 0
	for _, f := range places {
		m.Add(f.ID, f.found(index))
		isIdentified = isIdentified || finder.Object != "" && f.found(index).Resolved
		// A node of a document that has gone, or has not come, is known not to be there.
		if !f.IsRead() && !IsGone(f.Failure) && f.Failure != redact.ReasonNotLoaded {
			m.Miss(f)
		}
	}
	if isIdentified {
		return m
	}
	for _, f := range t {
		switch {
		case finder.Frame == "":
			// An id from a cross-site frame's session looks just like a stale one.
			m.Unseen = m.Unseen || f.Process != t[0].Process || f.Unlisted() > 0
		case f.Unlisted() > 0, f.Identity.Loader == "" && !IsGone(f.Failure):
			m.Miss(f) // the node's frame may be below this one
		}
	}
	return m
}
