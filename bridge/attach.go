package bridge

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/devtool"
	"github.com/mafredri/cdp/rpcc"
)

// ErrNoTab means that a browser has no tab with the id, or that no id was given
// and it has not exactly one tab.
var ErrNoTab = errors.New("bridge: no such tab")

// Attach dials a tab of a browser that was started with --remote-debugging-port.
//
// address is its DevTools address: "127.0.0.1:9222", or an http or ws URL with
// that host. targetID may be empty if the browser has one tab.
func Attach(ctx context.Context, address, targetID string) (*Conn, error) {
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	u, err := url.Parse(address)
	if err != nil || u.Port() == "" && u.Hostname() == "" {
		return nil, errors.New("bridge: the DevTools address must look like 127.0.0.1:9222")
	}
	base := strings.Replace(u.Scheme, "ws", "http", 1) + "://" + u.Host
	targets, err := devtool.New(base).List(ctx)
	if err != nil {
		// err stays here: a server that is no browser could put its own page in it.
		return nil, errors.Join(fmt.Errorf("bridge: no browser answers at %s; was it started with --remote-debugging-port?", base), ctx.Err())
	}

	var tabs []*devtool.Target
	for _, t := range targets {
		if t.Type == devtool.Page && (targetID == "" || t.ID == targetID) {
			tabs = append(tabs, t)
		}
	}
	if len(tabs) != 1 {
		return nil, fmt.Errorf("%w: %d tabs match; %s/json lists their ids", ErrNoTab, len(tabs), base)
	}
	conn, err := rpcc.DialContext(ctx, tabs[0].WebSocketDebuggerURL)
	if err != nil {
		return nil, fmt.Errorf("bridge: dialling the tab: %w", err)
	}
	return &Conn{Client: cdp.NewClient(conn), close: conn.Close}, nil
}
