package wire

import (
	"context"
	"encoding/json"
	"io"

	"github.com/mafredri/cdp/rpcc"
)

// Pipe is an rpcc connection whose other end is Go code.
type Pipe struct {
	Conn *rpcc.Conn

	ctx     context.Context
	ended   error
	fail    context.CancelCauseFunc
	replies chan rpcc.Response
}

// NewPipe returns a Pipe that passes each request to send, which must not wait for the
// answer. A request's Args is a json.RawMessage, or nil.
//
// ended is what the end of its session means: ErrClosed for a session on a tab, and
// ErrDetached for one on a frame.
func NewPipe(ended error, send func(p *Pipe, request rpcc.Request)) *Pipe {
	p := &Pipe{ended: ended, replies: make(chan rpcc.Response, 64)}
	p.ctx, p.fail = context.WithCancelCause(context.Background())
	end := pipeEnd{pipe: p, send: send}
	// The dialer cannot fail, and so neither can Dial.
	p.Conn, _ = rpcc.Dial("",
		rpcc.WithDialer(func(context.Context, string) (io.ReadWriteCloser, error) { return end, nil }),
		rpcc.WithCodec(func(io.ReadWriter) rpcc.Codec { return end }))
	return p
}

// Context ends when the pipe fails or is closed.
func (p *Pipe) Context() context.Context { return p.ctx }

// Deliver passes a reply or an event to the connection.
func (p *Pipe) Deliver(r rpcc.Response) {
	select {
	case p.replies <- r:
	case <-p.ctx.Done():
	}
}

// Refuse answers a request with an error.
func (p *Pipe) Refuse(id uint64, err error) {
	p.Deliver(rpcc.Response{ID: id, Error: &rpcc.ResponseError{Code: -32000, Message: err.Error()}})
}

// Fail closes the connection. Pending and later calls wrap cause.
func (p *Pipe) Fail(cause error) { p.fail(cause) }

// End closes the connection, because its session has ended.
func (p *Pipe) End() { p.fail(p.ended) }

// pipeEnd is the socket and the codec that rpcc sees. Only the codec carries data.
type pipeEnd struct {
	io.ReadWriter
	pipe *Pipe
	send func(*Pipe, rpcc.Request)
}

func (e pipeEnd) Close() error {
	e.pipe.fail(rpcc.ErrConnClosing)
	return nil
}

func (e pipeEnd) WriteRequest(r *rpcc.Request) error {
	request := rpcc.Request{ID: r.ID, Method: r.Method}
	if r.Args != nil {
		args, err := json.Marshal(r.Args)
		if err != nil {
			return err
		}
		request.Args = json.RawMessage(args)
	}
	e.send(e.pipe, request)
	return nil
}

func (e pipeEnd) ReadResponse(r *rpcc.Response) error {
	select {
	case *r = <-e.pipe.replies:
		return nil
	case <-e.pipe.ctx.Done():
		return context.Cause(e.pipe.ctx)
	}
}
