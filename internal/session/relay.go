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

// relay carries sessions on other targets over a connection that cannot address flat
// sessions, as rpcc cannot. Each message travels inside one of root's.
//
// cdp's session.Manager has the same job, but it spends a round trip on each
// request before it sends the next, leaks a session whose dial is cancelled,
// and detaches one by one for up to 5 s each.
type relay struct {
	root  cdp.Target
	pipes pipes

	mu    sync.Mutex
	users int                // sessions that are open, or being opened
	quiet context.CancelFunc // stops listening; nil unless there are users
}

// Relay returns an Attacher that needs nothing but root.
func Relay(root cdp.Target) Attacher { return (&relay{root: root}).attach }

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

func (r *relay) release() {
	r.mu.Lock()
	defer r.mu.Unlock()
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
			r.pipes.with(event.SessionID, func(pipe *wire.Pipe) {
				if json.Unmarshal([]byte(event.Message), &response) == nil {
					pipe.Deliver(response)
				}
			})
		}
		if ctx.Err() == nil {
			r.pipes.close()
		}
	}()
	go func() {
		for event, err := detaches.Recv(); err == nil; event, err = detaches.Recv() {
			r.pipes.with(event.SessionID, (*wire.Pipe).End)
		}
	}()
	return nil
}

func (r *relay) attach(ctx context.Context, id target.ID) (Session, error) {
	if err := r.use(); err != nil {
		return Session{}, err
	}
	sessionID, err := AttachTo(ctx, r.root, id, false)
	if err != nil {
		r.release()
		return Session{}, err
	}
	pipe := wire.NewPipe(wire.ErrDetached, func(p *wire.Pipe, request rpcc.Request) {
		// Requests keep their order, so that one may follow the enable that it needs.
		wire.Ahead(p.Context(), func(ctx context.Context) error { r.send(ctx, p, sessionID, request); return nil })
	})
	r.pipes.add(sessionID, pipe)
	context.AfterFunc(pipe.Context(), r.release)
	return Session{Pipe: pipe, Client: cdp.NewClient(pipe.Conn), Detach: detacher(r.root, sessionID, pipe)}, nil
}

func (r *relay) send(ctx context.Context, pipe *wire.Pipe, id target.SessionID, request rpcc.Request) {
	message, err := json.Marshal(request)
	if err == nil {
		//nolint:staticcheck // deprecated for flattened sessions, which rpcc lacks
		err = r.root.SendMessageToTarget(ctx, target.NewSendMessageToTargetArgs(string(message)).SetSessionID(id))
	}
	switch meaning := wire.Classify(err); {
	case err == nil:
	case errors.Is(meaning, wire.ErrClosed):
		pipe.Fail(meaning)
	case errors.Is(meaning, wire.ErrDetached):
		pipe.End()
	default:
		pipe.Refuse(request.ID, err)
	}
}
