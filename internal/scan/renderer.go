package scan

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/mafredri/cdp"
	protocol "github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/runtime"
	"github.com/mafredri/cdp/protocol/target"

	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/internal/wire"
	"github.com/controlprobe/controlprobe/redact"
)

const (
	// grace is how long a hasty scan waits for a renderer's first answer, besides the
	// time that the link takes.
	grace = 170 * time.Millisecond
	// longestTrip keeps a top frame that was busy from passing for a slow link.
	longestTrip = 200 * time.Millisecond
	// distantTrip is the round trip past which it pays to send what may not be needed.
	distantTrip = 20 * time.Millisecond
)

var errSkipped = errors.New("the call did not wait for the frame")

// renderer is a process that has some of the tab's frames, once it has answered.
type renderer struct {
	counter
	tree protocol.FrameTree
	// world is likely to be the outermost frame's. It is 0 if there was no guess.
	world runtime.ExecutionContextID
	// resumed waits for the outermost frame's document, if that is the one that was read last time.
	resumed func() *frame
}

// readTop reads the top frame's renderer. If that stays silent, it looks for the
// frames that its document cannot name.
func (r *reading) readTop() {
	ctx, cancel := context.WithDeadline(r.ctx, r.deadline)
	defer cancel()
	var known seen.FrameID
	if id := r.pool.Top.Load(); id != nil {
		known = seen.FrameID(*id)
	}
	describe := sync.OnceValue(func() seen.Scan { return r.describe(seen.Scan{ID: known}, "") })
	lookPast := sync.OnceFunc(func() { r.lookPast(ctx, describe().ID) })
	// Others' addresses cross the connection then, so it is left for as long as can be.
	r.wg.Add(1)
	late := time.AfterFunc(r.deadline.Sub(r.start)*3/5, func() { defer r.wg.Done(); lookPast() })

	var top renderer
	resumed := r.resume(ctx, r.client, seen.Scan{ID: known})
	defer func() { cancel(); resumed() }()
	err := wire.All(ctx, r.checkBrowser, func(ctx context.Context) (err error) { top, err = r.greet(ctx, r.client, known); return err })
	top.resumed = resumed
	if late.Stop() {
		r.wg.Done()
	}
	if err != nil {
		failure := r.reasonOf(err)
		root := describe()
		root.Process, root.Failure = root.ID, failure
		r.setTop(root.ID)
		r.handIn(r.client, &frame{Scan: root})
		if failure == redact.ReasonCrashed {
			lookPast()
		}
		return
	}
	r.trip.Store(int64(min(time.Since(r.start), longestTrip)))
	id := string(top.tree.Frame.ID)
	r.pool.Top.Store(&id)
	r.setTop(seen.FrameID(id))
	r.readShare(ctx, top, "")
}

func (r *reading) isDistant() bool { return time.Duration(r.trip.Load()) > distantTrip }

func (r *reading) setTop(id seen.FrameID) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.top = id
}

// readRemote reads the renderer of a frame that may be out of process.
func (r *reading) readRemote(root seen.Scan) {
	ctx, cancel := context.WithDeadline(r.ctx, r.deadline)
	defer cancel()
	silent, answered := r.whileSilent(ctx, root.ID)
	client, err := r.pool.Attach(silent, target.ID(root.ID))
	if errors.Is(err, wire.ErrDetached) {
		answered(nil)
		return // it is in its parent's renderer, or has gone
	}
	if err == nil && r.passOver(silent, root.ID, client) {
		answered(nil)
		return
	}
	var remote renderer
	if err == nil {
		if silent.Err() == nil { // it has not been silent so far, so the wait starts again
			answered(nil)
			silent, answered = r.whileSilent(ctx, root.ID)
		}
		resumed := r.resume(ctx, client, root)
		defer func() { cancel(); resumed() }()
		remote, err = r.greet(silent, client, root.ID)
		remote.resumed = resumed
	}
	if answered(nil); err == nil {
		r.readShare(ctx, remote, root.Parent)
		return
	}
	root.Failure, root.Skipped = r.reasonOf(err), errors.Is(context.Cause(silent), errSkipped)
	if !root.Skipped {
		root = r.describe(root, root.ID)
	}
	r.handIn(client, &frame{Scan: root})
}

// whileSilent returns a context that limitSilence ends, and a function to call once the renderer has answered.
func (r *reading) whileSilent(ctx context.Context, root seen.FrameID) (context.Context, context.CancelCauseFunc) {
	silent, answered := context.WithCancelCause(ctx)
	go r.limitSilence(silent, answered, root)
	return silent, answered
}

// limitSilence gives up on a renderer that has not answered, in time for the later
// stages to make their round trips, or sooner if the scan is hasty.
func (r *reading) limitSilence(ctx context.Context, giveUp context.CancelCauseFunc, root seen.FrameID) {
	trip := time.Duration(r.trip.Load())
	last, patient := time.After(time.Until(r.deadline)-3*trip), time.After(grace+2*trip)
	var matched <-chan struct{}
	for {
		select {
		case <-ctx.Done():
			return
		case <-last:
			giveUp(wire.ErrTimeout)
		case <-patient:
			if r.Hasty {
				matched = r.matched
			}
		case <-matched:
			if matched = nil; !r.isNeeded(root) {
				giveUp(errSkipped)
			}
		}
	}
}

// greet is a renderer's first round trip. root is its outermost frame, if known.
func (r *reading) greet(ctx context.Context, client *cdp.Client, root seen.FrameID) (got renderer, err error) {
	var reply *protocol.GetFrameTreeReply
	got.Lease = r.lease(client)
	err = watch(ctx, client, func(ctx context.Context) error {
		return wire.All(ctx,
			func(ctx context.Context) error {
				return wire.Do(ctx, func(ctx context.Context) (err error) { reply, err = client.Page.GetFrameTree(ctx); return err })
			},
			func(ctx context.Context) error { got.borrow(ctx); return nil },
			func(ctx context.Context) error {
				if _, isKnown := residents.Get(root); root != "" && !isKnown {
					got.world, _ = got.World(ctx, root) // only a guess
				}
				return nil
			})
	})
	if err != nil {
		got.abandon()
		return renderer{}, err
	}
	got.tree = reply.FrameTree
	return got, nil
}

// describe asks the browser process for the id and address of a frame whose renderer
// has failed. With no id, it asks about the client's own.
func (r *reading) describe(scan seen.Scan, id seen.FrameID) seen.Scan {
	args := target.NewGetTargetInfoArgs()
	if id != "" {
		args.SetTargetID(target.ID(id))
	}
	if reply, err := wire.Call(r.ctx, r.client.Target.GetTargetInfo, args); r.reasonOf(err) == "" {
		scan.ID, scan.Address = seen.FrameID(reply.TargetInfo.TargetID), reply.TargetInfo.URL
	}
	return scan
}
