// Package driver makes a cdp client over another library's session.
package driver

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/mafredri/cdp/rpcc"

	"github.com/controlprobe/controlprobe/internal/wire"
)

// Call sends a command through a driver. params is a json.RawMessage or nil, and result
// is a *json.RawMessage to fill.
type Call func(ctx context.Context, method string, params, result any) error

// Link joins rpcc to one session of a driver. It lasts until its pipe fails.
type Link struct {
	Pipe *wire.Pipe
	call Call
}

// NewLink returns a link. For ended, see wire.NewPipe.
func NewLink(call Call, ended error) *Link {
	l := &Link{call: call}
	l.Pipe = wire.NewPipe(ended, func(_ *wire.Pipe, request rpcc.Request) { go l.answer(request) })
	return l
}

// Event passes an event to the link's clients.
func (l *Link) Event(method string, params json.RawMessage) {
	l.Pipe.Deliver(rpcc.Response{Method: method, Args: params})
}

// Forward passes on the events of one name. It returns true when the driver closes the
// channel, and false when the link ends.
func Forward[E ~[]byte](l *Link, method string, events <-chan E) bool {
	for {
		select {
		case params, open := <-events:
			if !open {
				return true
			}
			l.Event(method, json.RawMessage(params))
		case <-l.Pipe.Context().Done():
			return false
		}
	}
}

// answer serves a request that came through rpcc.
func (l *Link) answer(request rpcc.Request) {
	result, err := l.Send(l.Pipe.Context(), request.Method, request.Args)
	switch {
	case err == nil:
		l.Pipe.Deliver(rpcc.Response{ID: request.ID, Result: result})
	case l.Pipe.Context().Err() == nil:
		l.Pipe.Refuse(request.ID, err)
	}
}

// Send makes one call. It returns when ctx or the link ends, even if the driver does not.
// An error that says that the session has gone ends the link.
func (l *Link) Send(ctx context.Context, method string, params any) (json.RawMessage, error) {
	alive := l.Pipe.Context()
	if alive.Err() != nil {
		return nil, context.Cause(alive)
	}
	both, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(alive, cancel)()

	result := json.RawMessage("{}")
	done := make(chan error, 1)
	go func() { done <- l.call(both, method, params, &result) }()
	select {
	case err := <-done:
		if err == nil {
			return result, nil
		}
		if both.Err() == nil && !errors.Is(err, context.Canceled) && !wire.SessionEnded(err) {
			return nil, err
		}
	case <-both.Done():
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	// It was not this call that ended, but the link or the driver's session.
	l.Pipe.End()
	return nil, context.Cause(alive)
}
