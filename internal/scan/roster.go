package scan

import (
	"slices"

	"github.com/controlprobe/controlprobe/internal/page"
	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/redact"
)

// roster is the frames that have come to light in a scan, and which of them to read.
// The reading's mutex guards it.
type roster struct {
	parents map[seen.FrameID]seen.FrameID
	claimed map[seen.FrameID]bool // a goroutine is reading them
	// wanted frames are read even if they have no match. A scan waits for them only if they are Needed too.
	wanted   map[seen.FrameID]bool
	passed   map[seen.FrameID]bool // a glance showed that they have no match
	sessions int
}

func newRoster() roster {
	return roster{parents: map[seen.FrameID]seen.FrameID{}, claimed: map[seen.FrameID]bool{}, wanted: map[seen.FrameID]bool{}, passed: map[seen.FrameID]bool{}}
}

// maxSessions bounds the cross-site frames that one scan reads. Later ones are too large.
const maxSessions = 128

// claim notes frames that are in a renderer that is being read.
func (r *reading) claim(frames []*frame) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, f := range frames {
		r.parents[f.ID], r.claimed[f.ID] = f.Parent, true
	}
}

// meet takes frames that a document has named, and starts on those that the query calls for.
// One that is in no renderer that is being read may yet prove to be in its parent's.
func (r *reading) meet(links []page.Link, needed ...seen.FrameID) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, link := range links {
		if _, known := r.parents[link.ID]; !known {
			r.parents[link.ID] = link.Parent
		}
		if r.Everywhere {
			r.launch(link.ID)
		}
	}
	r.Needed = append(r.Needed, needed...)
	r.launchWanted(r.Needed)
}

// want has frames, and those above them, read even if they have no match.
func (r *reading) want(ids ...seen.FrameID) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.launchWanted(ids)
}

func (r *reading) isWanted(id seen.FrameID) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.wanted[id]
}

func (r *reading) wantsAny(frames []*frame) bool {
	return slices.ContainsFunc(frames, func(f *frame) bool { return r.isWanted(f.ID) })
}

func (r *reading) launchWanted(ids []seen.FrameID) {
	for _, id := range ids {
		for ; r.parents[id] != ""; id = r.parents[id] {
			r.wanted[id] = true
			r.launch(id)
		}
	}
}

func (r *reading) launch(id seen.FrameID) {
	if r.claimed[id] || r.passed[id] && !r.wanted[id] {
		return
	}
	r.claimed[id] = true
	root := seen.Scan{ID: id, Parent: r.parents[id], Process: id}
	if !r.passed[id] { // or else it has its session
		if r.sessions++; r.sessions > maxSessions {
			root.Failure = redact.ReasonTooLarge
			r.scans[id] = root
			return
		}
	}
	r.wg.Go(func() { r.readRemote(root) })
}

// isNeeded reports whether a frame is, or is above, one that the query needs.
func (r *reading) isNeeded(frame seen.FrameID) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.ContainsFunc(r.Needed, func(id seen.FrameID) bool {
		for id != "" && id != frame {
			id = r.parents[id]
		}
		return id == frame
	})
}
