package scan

import (
	"context"
	"slices"

	"github.com/mafredri/cdp/protocol/runtime"
	"golang.org/x/sync/errgroup"

	"github.com/controlprobe/controlprobe/internal/page"
	"github.com/controlprobe/controlprobe/internal/seen"
)

// frame is a Scan in the making. One goroutine at a time works on it.
type frame struct {
	seen.Scan
	document   *page.Document
	world      runtime.ExecutionContextID
	nodes      map[int]runtime.RemoteObjectID // for each finder that names a node here
	isResumed  bool                           // its document is the one that was read last time
	isRootless bool                           // its renderer is taken to have no shadow root

	// The rest is for the hunt.
	tally       tally      // the latest
	catch       page.Catch // the latest
	isHunted    bool       // its walks tally Wanted too
	hasEnclosed bool       // some of its hosts could not be asked in the open
}

// isWalked reports whether the frame's document has been walked, and is still good.
func (f *frame) isWalked() bool { return f.Failure == "" && f.Root != 0 }

// queryFor returns what to ask of a frame.
func (r *reading) queryFor(f *frame) page.Query {
	questions := r.questions()
	q := page.Query{Finders: r.Finders, Questions: []page.Question{questions.Any}, Details: r.Details, Skim: f.isRootless && r.Details == 0}
	if f.isHunted {
		q.Questions = append(q.Questions, questions.Wanted)
	}
	if f.Parent == "" {
		q.Examine = r.Examine
	}
	return q
}

// readFrame holds and walks a frame. firstCount is its renderer's.
func (r *reading) readFrame(ctx context.Context, from renderer, f *frame, firstCount func() (tally, error)) error {
	if err := r.hold(ctx, from, f); err != nil || f.Initial && f.document.Blank {
		return err
	}
	// Most child frames have no later job, and the top one saves a round trip by getting all at once.
	if f.Parent == "" {
		if err := f.document.Prepare(ctx, append(slices.Clip(r.Jobs), r.queryFor(f).Job())...); err != nil {
			return err
		}
	}
	if !f.isResumed {
		counted, err := firstCount() // it comes before the code has all gone
		f.isRootless = err == nil && counted.any == 0
	}
	return r.walk(ctx, f, nil)
}

// walkWhole walks a frame again if it was only skimmed, now that it may have shadow roots.
func (r *reading) walkWhole(ctx context.Context, f *frame) error {
	if !f.isWalked() || !r.queryFor(f).Skim {
		return nil
	}
	f.isRootless = false
	return r.walk(ctx, f, nil)
}

// each works on the frames that have not failed. An error fails only its own frame.
func (r *reading) each(frames []*frame, work func(*frame) error) {
	// A renderer answers in order, so hundreds of frames at once would leave the calls
	// that matter, and the page, waiting behind them.
	const atOnce = 32
	var group errgroup.Group
	group.SetLimit(atOnce)
	for _, f := range frames {
		if f.Failure == "" {
			group.Go(func() error { f.Failure = r.reasonOf(work(f)); return nil })
		}
	}
	_ = group.Wait()
}

// walk scans a held document, and starts on the frames that it shows.
func (r *reading) walk(ctx context.Context, f *frame, roots []runtime.RemoteObjectID) error {
	summary, err := f.document.Scan(ctx, r.queryFor(f), f.nodes, roots)
	if err != nil {
		return err
	}
	f.Summary, f.Identity.Root, f.tally = summary, summary.Root, tallyOf(summary.Tallies)
	r.follow(f)
	for i, found := range summary.Found {
		if found.Count > 0 && !r.Finders[i].Focus {
			r.match()
			r.want(f.ID)
			// The code travels while other frames are read. If it fails to, each job sends its own.
			go f.document.Prepare(r.outer, r.Jobs...) //nolint:errcheck // see above
		}
	}
	return nil
}

// follow starts on the frames that a walk has shown.
func (r *reading) follow(f *frame) {
	var links []page.Link
	var focused, wanted []seen.FrameID
	for _, place := range f.Places {
		link := page.Link{ID: place.Frame, Parent: f.ID}
		if links = append(links, link); place.Focused && r.FollowFocus {
			focused = append(focused, place.Frame)
		}
		// Nothing else names the frames below one that is in a shadow root.
		mayHideFrames := r.Everywhere && !slices.Contains(f.document.Below, link)
		mayHoldField := f.Examined != nil && slices.Contains(f.Examined.Frames, place.Ref)
		if mayHideFrames || mayHoldField {
			wanted = append(wanted, place.Frame)
		}
	}
	r.meet(links, focused...)
	r.want(wanted...)
}
