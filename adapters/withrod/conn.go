// Package withrod connects controlprobe to a page that rod is driving.
//
// It works over rod's own connection and session, and its calls and rod's may overlap. It
// needs rod v0.113.0 or later.
package withrod

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"strings"

	"github.com/go-rod/rod"
	rodcdp "github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"
	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/runtime"
	"github.com/mafredri/cdp/protocol/target"

	"github.com/controlprobe/controlprobe/internal/adapter"
	"github.com/controlprobe/controlprobe/internal/driver"
	"github.com/controlprobe/controlprobe/internal/page"
	"github.com/controlprobe/controlprobe/internal/session"
	"github.com/controlprobe/controlprobe/internal/wire"
	"github.com/controlprobe/controlprobe/probe"
)

const name = "withrod"

// Conn is a connection to one page. It is safe for concurrent use.
type Conn struct {
	// Client is for the calls of package probe. For events, listen through rod.
	Client *cdp.Client

	tab session.Session
}

// Connect opens a connection to a page. It lasts, through navigations, until the page or
// the connection is closed: neither ctx nor the page's own context or Timeout ends it.
func Connect(ctx context.Context, p *rod.Page) (*Conn, error) {
	if p == nil {
		return nil, errors.New(name + ": the page is nil")
	}
	browser := p.Browser()
	flat := session.NewFlat(func(id target.SessionID, ended error) (*wire.Pipe, *cdp.Client) {
		link := driver.NewLink(callIn(browser, string(id)), ended)
		return link.Pipe, link.Client()
	})
	go forward(browser.Context(flat.Root.Pipe.Context()).Event(), flat)
	tab := flat.Tab(target.SessionID(p.SessionID))
	if err := adapter.Share(ctx, name, tab); err != nil {
		return nil, err
	}
	return &Conn{Client: tab.Client, tab: tab}, nil
}

// Target names an element that rod found: in the page, in one of its frames, or through
// Browser.PageFromTarget in a cross-site frame. An element of an earlier document gives a
// target that is not_found.
func (c *Conn) Target(ctx context.Context, element *rod.Element) (probe.Target, error) {
	if element == nil || element.Object == nil {
		return probe.Target{}, errors.New(name + ": the element is nil")
	}
	// Only the session that made a handle can use it.
	owner := callIn(element.Page().Browser(), string(element.Page().SessionID))
	return adapter.Do(ctx, name, func(ctx context.Context) (probe.Target, error) {
		return adapter.Target(adapter.FindThrough(ctx, c.tab, owner, func(l *page.Lease) (page.Address, error) {
			return l.AddressOfObject(ctx, runtime.RemoteObjectID(element.Object.ObjectID))
		}))
	})
}

// Close ends the connection, and leaves the page open. It detaches from cross-site frames, which
// resets some of their emulation (see docs/limits.md), so keep one Conn while the page is in use.
func (c *Conn) Close() error {
	session.Close(c.tab)
	return nil
}

func callIn(browser *rod.Browser, sessionID string) driver.Call {
	return func(ctx context.Context, method string, params, result any) error {
		data, err := browser.Call(ctx, sessionID, method, asRodKeepsThem(method, params))
		switch {
		case err == nil:
			return json.Unmarshal(data, result)
		case ctx.Err() != nil, errors.As(err, new(*rodcdp.Error)):
			return err
		}
		return wire.ErrClosed // any other error is the socket's
	}
}

// asRodKeepsThem gives parameters rod's own type where it matters. rod remembers each
// command's last parameters, and panics when it loads some of another type.
func asRodKeepsThem(method string, params any) any {
	kind := proto.GetType(method)
	if kind == nil || !strings.HasSuffix(method, ".enable") && method != "Emulation.setDeviceMetricsOverride" {
		return params
	}
	typed := reflect.New(kind).Interface()
	if raw, isRaw := params.(json.RawMessage); isRaw && json.Unmarshal(raw, typed) != nil {
		return params
	}
	return typed
}

// forward passes on the events that the library needs, until the browser or flat has gone.
func forward(messages <-chan *rod.Message, flat *session.Flat) {
	defer flat.Close()
	for message := range messages {
		for _, event := range []proto.Event{&proto.TargetDetachedFromTarget{}, &proto.InspectorTargetCrashed{}} {
			if message.Load(event) {
				params, _ := json.Marshal(event) // it came from JSON
				flat.Event(target.SessionID(message.SessionID), message.Method, params)
			}
		}
	}
}
