package scan

import (
	"context"
	"sync"

	protocol "github.com/mafredri/cdp/protocol/page"

	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/redact"
)

// framesOf lists a renderer's frames, parents first.
func framesOf(tree protocol.FrameTree, parent, process seen.FrameID) []*frame {
	listed := tree.Frame
	f := &frame{Scan: seen.Scan{ID: seen.FrameID(listed.ID), Parent: parent, Process: process, Address: listed.URL, Identity: seen.Identity{Loader: string(listed.LoaderID)}}}
	switch {
	case listed.UnreachableURL != nil:
		f.Address, f.Failure = *listed.UnreachableURL, redact.ReasonLoadFailed
	case listed.URL == "", listed.URL == ":": // the second is how Chromium 150 and older say it
		f.Address, f.Initial = "", true
	}
	all := []*frame{f}
	for _, child := range tree.ChildFrames {
		all = append(all, framesOf(child, f.ID, process)...)
	}
	return all
}

// readShare reads a renderer's share of the tab, once it has answered, and hands its frames in.
func (r *reading) readShare(ctx context.Context, from renderer, parent seen.FrameID) {
	frames := framesOf(from.tree, parent, seen.FrameID(from.tree.Frame.ID))
	r.claim(frames)
	defer r.handIn(from.Client, frames...)

	h := &hunt{reading: r, from: from, frames: frames}
	h.firstCount = sync.OnceValues(func() (tally, error) { return h.countFirst(ctx) })
	startCount := func() { go h.firstCount() } //nolint:errcheck // whoever needs the count calls it again
	read := func(f *frame) error { return r.readFrame(ctx, from, f, h.firstCount) }
	unread := frames
	if parent == "" && r.mayHope(frames) {
		if !isResident(frames[0]) {
			startCount()
		}
		if r.each(frames[:1], read); h.hope() {
			return
		}
		unread = frames[1:]
	}

	startCount()
	r.each(unread, read)
	counted, err := h.firstCount()
	if err != nil {
		r.each(frames, func(*frame) error { return err })
	}
	h.run(ctx, counted)
	from.done(r.outer)
	remember(frames, counted.any)
}
