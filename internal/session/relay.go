package session

import (
	"context"
	"encoding/json"
	"errors"
	"sync"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/target"
	"github.com/mafredri/cdp/rpcc"

	"github.com/controlprobe/controlprobe/internal/wire"
)

// relay carries sessions on other targets over the caller's connection.
//
// cdp's session.Manager has the same job, but it spends a round trip on each
// request before it sends the next, leaks a session whose dial is cancelled,
// and detaches one by one for up to 5 s each.
type relay struct {
	root cdp.Target

	mu    sync.Mutex
	pipes map[target.SessionID]*wire.Pipe
	users int                // sessions that are open, or being opened
	quiet context.CancelFunc // stops listening; nil unless there are users
}

func newRelay(root cdp.Target) *relay {
	return &relay{root: root, pipes: map[target.SessionID]*wire.Pipe{}}
}

// use starts to listen for the first user. With none, the relay has no goroutine.
func (r *relay) use() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.users == 0 {
		ctx, quiet := context.WithCancel(context.Background())
		if err := r.listen(ctx); err != nil {
			quiet()
			return wire.Classify(err)
		}
		r.quiet = quiet
	}
	r.users++
	return nil
}

func (r *relay) release(id target.SessionID) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.pipes, id)
	if r.users--; r.users == 0 {
		r.quiet()
	}
}

func (r *relay) listen(ctx context.Context) error {
	messages, err := r.root.ReceivedMessageFromTarget(ctx)
	if err != nil {
		return err
	}
	detaches, err := r.root.DetachedFromTarget(ctx)
	if err != nil {
		return err
	}
	go func() {
		for event, err := messages.Recv(); err == nil; event, err = messages.Recv() {
			var response rpcc.Response
			if pipe := r.pipe(event.SessionID); pipe != nil && json.Unmarshal([]byte(event.Message), &response) == nil {
				pipe.Deliver(response)
			}
		}
		if ctx.Err() == nil {
			r.stop()
		}
	}()
	go func() {
		for event, err := detaches.Recv(); err == nil; event, err = detaches.Recv() {
			if pipe := r.pipe(event.SessionID); pipe != nil {
				pipe.Fail(wire.ErrDetached)
			}
		}
	}()
	return nil
}

func (r *relay) pipe(id target.SessionID) *wire.Pipe {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.pipes[id]
}

// stop fails every session, as when the connection has gone.
func (r *relay) stop() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, pipe := range r.pipes {
		pipe.Fail(wire.ErrClosed)
	}
}

// attach opens a session, which lasts until its pipe fails.
func (r *relay) attach(ctx context.Context, id target.ID) (target.SessionID, *wire.Pipe, error) {
	if err := r.use(); err != nil {
		return "", nil, err
	}
	// The browser makes a frame's target only when it lists targets. This list is empty,
	// so nothing about other tabs is sent.
	listed := wire.Ahead(ctx, func(ctx context.Context) error {
		exclude := true
		_, err := r.root.GetTargets(ctx, target.NewGetTargetsArgs().SetFilter(target.Filter{{Exclude: &exclude}}))
		return err
	})
	args := target.NewAttachToTargetArgs(id).SetFlatten(false) // rpcc cannot address flattened sessions
	reply, err := wire.Call(ctx, r.root.AttachToTarget, args)
	if errors.Is(err, wire.ErrDetached) {
		if err = listed(); err == nil {
			reply, err = wire.Call(ctx, r.root.AttachToTarget, args)
		}
	}
	if err != nil {
		r.release("")
		return "", nil, err
	}
	pipe := wire.NewPipe(func(p *wire.Pipe, request rpcc.Request) { go r.send(p, reply.SessionID, request) })
	r.mu.Lock()
	defer r.mu.Unlock()
	r.pipes[reply.SessionID] = pipe
	context.AfterFunc(pipe.Context(), func() { r.release(reply.SessionID) })
	return reply.SessionID, pipe, nil
}

func (r *relay) send(pipe *wire.Pipe, id target.SessionID, request rpcc.Request) {
	message, err := json.Marshal(request)
	if err == nil {
		//nolint:staticcheck // deprecated for flattened sessions, which rpcc lacks
		err = r.root.SendMessageToTarget(pipe.Context(), target.NewSendMessageToTargetArgs(string(message)).SetSessionID(id))
	}
	switch meaning := wire.Classify(err); {
	case err == nil:
	case errors.Is(meaning, wire.ErrClosed), errors.Is(meaning, wire.ErrDetached):
		pipe.Fail(meaning)
	default:
		pipe.Refuse(request.ID, err)
	}
}

func (r *relay) detach(ctx context.Context, id target.SessionID) {
	wire.Undo(ctx, func(ctx context.Context) error {
		return r.root.DetachFromTarget(ctx, target.NewDetachFromTargetArgs().SetSessionID(id))
	})
	if pipe := r.pipe(id); pipe != nil {
		pipe.Fail(wire.ErrDetached)
	}
}
