package frames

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
	root   *cdp.Client
	listen func() error
	ctx    context.Context
	stop   context.CancelFunc

	mu    sync.Mutex
	pipes map[target.SessionID]*wire.Pipe
}

func newRelay(root *cdp.Client) *relay {
	r := &relay{root: root, pipes: map[target.SessionID]*wire.Pipe{}}
	r.ctx, r.stop = context.WithCancel(context.Background())
	r.listen = sync.OnceValue(r.subscribe)
	return r
}

func (r *relay) subscribe() error {
	messages, err := r.root.Target.ReceivedMessageFromTarget(r.ctx)
	if err != nil {
		return wire.Classify(err)
	}
	detaches, err := r.root.Target.DetachedFromTarget(r.ctx)
	if err != nil {
		return wire.Classify(err)
	}
	go func() {
		for event, err := messages.Recv(); err == nil; event, err = messages.Recv() {
			var response rpcc.Response
			if pipe := r.pipe(event.SessionID); pipe != nil && json.Unmarshal([]byte(event.Message), &response) == nil {
				pipe.Deliver(response)
			}
		}
		r.failAll()
	}()
	go func() {
		for event, err := detaches.Recv(); err == nil; event, err = detaches.Recv() {
			if pipe := r.pipe(event.SessionID); pipe != nil {
				pipe.Fail(ErrDetached)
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

func (r *relay) failAll() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, pipe := range r.pipes {
		pipe.Fail(ErrClosed)
	}
}

// attach opens a session that lasts until close.
func (r *relay) attach(ctx context.Context, id target.ID) (*rpcc.Conn, error) {
	if err := r.listen(); err != nil {
		return nil, err
	}
	reply, err := wire.Acquire(ctx,
		func(ctx context.Context) (*target.AttachToTargetReply, error) {
			// rpcc cannot address flattened sessions.
			return r.root.Target.AttachToTarget(ctx, target.NewAttachToTargetArgs(id).SetFlatten(false))
		},
		func(ctx context.Context, late *target.AttachToTargetReply) error {
			return r.detach(ctx, late.SessionID)
		})
	if err != nil {
		return nil, err
	}
	pipe := wire.NewPipe(func(p *wire.Pipe, request rpcc.Request) { go r.send(p, reply.SessionID, request) })
	r.mu.Lock()
	defer r.mu.Unlock()
	r.pipes[reply.SessionID] = pipe
	return pipe.Conn, nil
}

func (r *relay) send(pipe *wire.Pipe, id target.SessionID, request rpcc.Request) {
	message, err := json.Marshal(request)
	if err == nil {
		//nolint:staticcheck // deprecated for flattened sessions, which rpcc lacks
		err = r.root.Target.SendMessageToTarget(pipe.Context(), target.NewSendMessageToTargetArgs(string(message)).SetSessionID(id))
	}
	switch meaning := wire.Classify(err); {
	case err == nil:
	case errors.Is(meaning, ErrClosed):
		pipe.Fail(ErrClosed)
	default:
		pipe.Refuse(request.ID, err)
	}
}

func (r *relay) detach(ctx context.Context, id target.SessionID) error {
	return r.root.Target.DetachFromTarget(ctx, target.NewDetachFromTargetArgs().SetSessionID(id))
}

func (r *relay) close(ctx context.Context) {
	var wg sync.WaitGroup
	r.mu.Lock()
	for id, pipe := range r.pipes {
		wg.Go(func() { wire.Undo(ctx, func(ctx context.Context) error { return r.detach(ctx, id) }) })
		pipe.Fail(ErrDetached)
	}
	r.mu.Unlock()
	wg.Wait()
	r.stop()
}
