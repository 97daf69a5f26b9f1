package session

import (
	"context"
	"encoding/json"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/target"
	"github.com/mafredri/cdp/rpcc"

	"github.com/controlprobe/controlprobe/internal/wire"
)

// Flat carries sessions over a connection whose messages can name a session.
type Flat struct {
	// Root is the connection's own session, which has no id.
	Root Session

	dial  Dialer
	pipes pipes
}

// Dialer makes the pipe and the client of a session. For ended, see wire.NewPipe.
type Dialer func(id target.SessionID, ended error) (*wire.Pipe, *cdp.Client)

// NewFlat returns a Flat. The connection's owner passes every event to [Flat.Event], and
// closes the Flat when the connection goes.
func NewFlat(dial Dialer) *Flat {
	f := &Flat{dial: dial}
	f.Root = f.join("", wire.ErrClosed)
	context.AfterFunc(f.Root.Pipe.Context(), f.Close)
	return f
}

// join takes up a session that is attached already. Its Detach sends nothing.
func (f *Flat) join(id target.SessionID, ended error) Session {
	pipe, client := f.dial(id, ended)
	f.pipes.add(id, pipe)
	if id != "" && f.Root.Pipe.Context().Err() != nil {
		pipe.Fail(wire.ErrClosed) // Close came too early to see it
	}
	return Session{Pipe: pipe, Client: client, Detach: func(context.Context) { pipe.End() }}
}

// Tab takes up a session on a tab, which may be the connection's own. Its client reaches
// cross-site frames through flat sessions. The Flat closes when that session ends.
func (f *Flat) Tab(id target.SessionID) Session {
	tab := f.Root
	if id == "" {
		tab.Client = cdp.NewClient(tab.Pipe.Conn) // the pool holds f, and must not hold its own client
	} else {
		tab = f.join(id, wire.ErrClosed)
	}
	parent := tab.Client.Target
	Use(tab.Client, func(ctx context.Context, frame target.ID) (Session, error) {
		id, err := AttachTo(ctx, parent, frame, true)
		if err != nil {
			return Session{}, err
		}
		s := f.join(id, wire.ErrDetached)
		s.Detach = detacher(parent, id, s.Pipe)
		return s, nil
	})
	context.AfterFunc(tab.Pipe.Context(), f.Close)
	return tab
}

// Event passes an event to the session that it is for.
func (f *Flat) Event(id target.SessionID, method string, params json.RawMessage) {
	var detached target.DetachedFromTargetReply
	if method == "Target.detachedFromTarget" && json.Unmarshal(params, &detached) == nil && detached.SessionID != "" {
		f.pipes.with(detached.SessionID, (*wire.Pipe).End)
	}
	f.pipes.with(id, func(pipe *wire.Pipe) { pipe.Deliver(rpcc.Response{Method: method, Args: params}) })
}

// Close fails every session with wire.ErrClosed. It sends nothing.
func (f *Flat) Close() { f.pipes.close() }
