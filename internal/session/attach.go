package session

import (
	"context"
	"errors"
	"sync"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/target"

	"github.com/controlprobe/controlprobe/internal/wire"
)

// Session is an open protocol session. It lasts until its pipe fails.
type Session struct {
	Pipe   *wire.Pipe
	Client *cdp.Client
	// Detach ends the session in the browser, and fails the pipe.
	Detach func(context.Context)
}

// Attacher opens a session on a target, or returns wire.ErrDetached if there is no such
// target. Once the session has ended, that is the error of its calls too.
type Attacher func(ctx context.Context, id target.ID) (Session, error)

// AttachTo asks the browser for a session.
func AttachTo(ctx context.Context, root cdp.Target, id target.ID, flat bool) (target.SessionID, error) {
	// The browser makes a frame's target only when it lists targets. This list is empty,
	// so nothing about other tabs is sent.
	listed := wire.Ahead(ctx, func(ctx context.Context) error {
		exclude := true
		_, err := root.GetTargets(ctx, target.NewGetTargetsArgs().SetFilter(target.Filter{{Exclude: &exclude}}))
		return err
	})
	args := target.NewAttachToTargetArgs(id).SetFlatten(flat)
	reply, err := wire.Call(ctx, root.AttachToTarget, args)
	if errors.Is(err, wire.ErrDetached) {
		if err = listed(); err == nil {
			reply, err = wire.Call(ctx, root.AttachToTarget, args)
		}
	}
	if err != nil {
		return "", err
	}
	return reply.SessionID, nil
}

// detacher returns Session.Detach for a session that AttachTo gave.
func detacher(root cdp.Target, id target.SessionID, pipe *wire.Pipe) func(context.Context) {
	return func(ctx context.Context) {
		if pipe.Context().Err() == nil {
			wire.Undo(ctx, func(ctx context.Context) error {
				return root.DetachFromTarget(ctx, target.NewDetachFromTargetArgs().SetSessionID(id))
			})
		}
		pipe.End()
	}
}

// pipes has the pipe of each open session on one connection.
type pipes struct{ of sync.Map }

func (p *pipes) add(id target.SessionID, pipe *wire.Pipe) {
	p.of.Store(id, pipe)
	context.AfterFunc(pipe.Context(), func() { p.of.Delete(id) })
}

// with calls use if the session is open.
func (p *pipes) with(id target.SessionID, use func(*wire.Pipe)) {
	if pipe, open := p.of.Load(id); open {
		use(pipe.(*wire.Pipe))
	}
}

// close fails every session, because the connection has gone.
func (p *pipes) close() {
	for _, pipe := range p.of.Range {
		pipe.(*wire.Pipe).Fail(wire.ErrClosed)
	}
}
