// Package bridge gives a *cdp.Client for a page that something else is driving.
//
// [New] works over a driver's existing connection, so the browser need not have a
// debugging port. A chromedp target is a [Driver] as it stands:
//
//	conn, err := bridge.New(chromedp.FromContext(ctx).Target)
//	...
//	defer conn.Close()
//	report, err := probe.ProbeControls(ctx, conn.Client)
//
// docs/integrations.md has the adapters for rod and playwright-go. [Attach] dials
// a tab of a browser that does have a debugging port.
package bridge

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"sync"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/rpcc"

	"github.com/controlprobe/controlprobe/internal/session"
	"github.com/controlprobe/controlprobe/internal/wire"
)

// Driver is another library's session on one page. E is its type for raw JSON.
type Driver[E ~[]byte] interface {
	// Call sends a protocol command, and should return when ctx ends. params is a
	// json.RawMessage or nil, and result is a *json.RawMessage to fill. An error
	// must include the browser's message. Calls overlap.
	Call(ctx context.Context, method string, params, result any) error
	// Subscribe delivers the parameters of each later event with that name, until
	// stop is called. Closing the channel says that the page is gone.
	Subscribe(method string) (events <-chan E, stop func())
}

// Conn is a client on a page, and what must be closed after it.
type Conn struct {
	Client *cdp.Client
	close  func() error
}

// Close ends the client, and its sessions on cross-site frames. The driver, the tab and
// the browser go on, but ending a session resets some emulation: see docs/limits.md. So
// keep one Conn for the life of a page.
func (c *Conn) Close() error { return c.close() }

// needed are the events that cross-site and crashed frames depend on.
var needed = []string{"Target.receivedMessageFromTarget", "Target.detachedFromTarget", "Inspector.targetCrashed"}

// New returns a client that works through driver. The client's event streams get
// only the events that package probe needs, and those named in more.
//
// The context of each call that probe makes to a renderer reaches the driver. Any
// other call returns when its context ends, and the driver's side ends at Close.
func New[E ~[]byte](driver Driver[E], more ...string) (*Conn, error) {
	if v := reflect.ValueOf(driver); !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return nil, errors.New("bridge: the driver is nil; has it opened a page yet?")
	}
	l := &link{call: driver.Call}
	l.pipe = wire.NewPipe(func(_ *wire.Pipe, request rpcc.Request) { go l.answer(request) })
	var pumps sync.WaitGroup
	for _, method := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(needed, more)))) {
		events, stop := driver.Subscribe(method)
		pumps.Go(func() {
			defer stop()
			pump(l.pipe, method, events)
		})
	}
	client := l.client()
	return &Conn{Client: client, close: func() error {
		session.Of(client).Close() // the driver's connection lives on, and would keep them
		_ = l.pipe.Conn.Close()    // fails only if it is closed already
		pumps.Wait()
		return nil
	}}, nil
}

func pump[E ~[]byte](pipe *wire.Pipe, method string, events <-chan E) {
	for {
		select {
		case params, open := <-events:
			if !open {
				pipe.Fail(rpcc.ErrConnClosing)
				return
			}
			pipe.Deliver(rpcc.Response{Method: method, Args: json.RawMessage(params)})
		case <-pipe.Context().Done():
			return
		}
	}
}

// link joins rpcc to a driver.
type link struct {
	call func(ctx context.Context, method string, params, result any) error
	pipe *wire.Pipe
}

// answer serves a request that came through rpcc.
func (l *link) answer(request rpcc.Request) {
	result, err := l.send(l.pipe.Context(), request.Method, request.Args)
	switch {
	case err == nil:
		l.pipe.Deliver(rpcc.Response{ID: request.ID, Result: result})
	case l.pipe.Context().Err() == nil:
		l.pipe.Refuse(request.ID, err)
	}
}

// send makes one call. It returns when ctx ends or the bridge closes, even if the
// driver does not.
func (l *link) send(ctx context.Context, method string, params any) (json.RawMessage, error) {
	if l.pipe.Context().Err() != nil {
		return nil, rpcc.ErrConnClosing
	}
	both, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(l.pipe.Context(), cancel)()

	result := json.RawMessage("{}")
	done := make(chan error, 1)
	go func() { done <- l.call(both, method, params, &result) }()
	select {
	case err := <-done:
		if err == nil {
			return result, nil
		}
		if both.Err() == nil && !errors.Is(err, context.Canceled) {
			return nil, err
		}
	case <-both.Done():
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	// It was not this call that was cancelled, but the bridge or the driver itself.
	l.pipe.Fail(rpcc.ErrConnClosing)
	return nil, rpcc.ErrConnClosing
}
