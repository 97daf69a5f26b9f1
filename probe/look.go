package probe

import (
	"context"
	"slices"
	"sync"

	"github.com/controlprobe/controlprobe/internal/page"
	"github.com/controlprobe/controlprobe/internal/scan"
	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/internal/wire"
	"github.com/controlprobe/controlprobe/probe/internal/plan"
	"github.com/controlprobe/controlprobe/redact"
)

// look is one scan of the page, and the way to its held documents for the later stages.
// Those stages return values. All that they note here is what went wrong.
type look struct {
	*call
	ctx     context.Context
	finders []seen.Finder
	result  scan.Result
	tree    plan.Tree  // as it was when scanned
	top     seen.Stamp // the top document of the call's first look

	mu          sync.Mutex
	faults      plan.Faults
	oldFaults   int            // those of earlier looks
	needed      []seen.FrameID // skipped frames that the result depends on
	isExplained bool
	vanished    bool // the page removed the target after the scan
}

// again reports whether another look could give a better result.
func (l *look) again() bool {
	return l.alive.Err() == nil && (len(l.needed) > 0 || l.vanished || len(l.faults) > l.oldFaults)
}

// isEnough reports whether the look has read all that the result depends on.
func (l *look) isEnough() bool { return len(l.needed) == 0 && l.result.IsConfirmed() }

// join makes the tree as it stands, with the faults so far.
func (l *look) join() plan.Tree {
	l.mu.Lock()
	defer l.mu.Unlock()
	return plan.Join(l.result.Scans, l.stamp, l.faults)
}

// in runs work on a frame's document, and reports whether it succeeded. An error
// fails only that frame, unless it must end the call.
func (l *look) in(frame seen.FrameID, work func(*page.Document) error) bool {
	err := work(l.result.Documents[frame])
	switch reason := wire.ReasonOf(err); {
	case err == nil:
		return true
	case wire.IsFatal(err):
		l.stop(err)
	case frame == l.tree[0].ID && plan.IsGone(reason):
		l.stop(errTopChanged)
	default:
		l.fail(frame, reason)
	}
	return false
}

func (l *look) fail(frame seen.FrameID, reason redact.Reason) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.faults[frame] == "" {
		l.faults[frame] = reason
	}
}

// lose notes that the target went between two stages, and returns what is then known of it.
func (l *look) lose() plan.Matches {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.vanished = true
	return plan.Matches{Unseen: true}
}

// await has the next look wait for frames that this one skipped.
func (l *look) await(frames ...seen.FrameID) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.needed = append(l.needed, frames...)
}

// explainFaults asks the parent of each frame whose document has gone whether it still
// has the frame. A removed frame and one that changed process fail alike, and either may
// only be a sign of the top document going.
func (l *look) explainFaults() {
	if l.isExplained {
		return
	}
	l.isExplained = true
	gone := slices.DeleteFunc(l.join(), func(f *plan.Frame) bool { return !plan.IsGone(f.Failure) || f.Above == nil || !f.Above.IsRead() })
	each(gone, func(_ int, f *plan.Frame) {
		var owner seen.Found
		if f.Place != nil && !l.in(f.Above.ID, func(d *page.Document) (err error) { owner, err = d.Found(l.ctx, f.Place.Ref); return err }) {
			return
		}
		reason := redact.ReasonDetached
		if owner.Count > 0 {
			reason = redact.ReasonDocumentChanged
		}
		l.mu.Lock()
		defer l.mu.Unlock()
		if _, isNew := l.faults[f.ID]; !isNew {
			l.oldFaults++ // the scan had this failure already, so it calls for no other look
		}
		l.faults[f.ID] = reason
	})
	if len(gone) > 0 {
		l.verifyTop()
	}
}

// verifyTop ends the call if the top document has gone.
func (l *look) verifyTop() {
	if top := l.tree[0]; top.IsRead() && l.alive.Err() == nil {
		l.in(top.ID, func(d *page.Document) error { return d.Verify(l.ctx) })
	}
}

// each works on all items at once.
func each[T any](items []T, work func(int, T)) {
	if len(items) == 1 {
		work(0, items[0])
		return
	}
	var wg sync.WaitGroup
	for i, item := range items {
		wg.Go(func() { work(i, item) })
	}
	wg.Wait()
}

// together runs all the work at once.
func together(work ...func()) { each(work, func(_ int, do func()) { do() }) }
