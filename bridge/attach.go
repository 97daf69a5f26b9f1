package bridge

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/target"

	"github.com/controlprobe/controlprobe/internal/session"
	"github.com/controlprobe/controlprobe/internal/wire"
)

// ErrNoTab means that a browser has no tab with the id, that no id was given and it has
// not exactly one tab, or that the address is that of a tab that has closed.
var ErrNoTab = errors.New("bridge: no such tab")

// Tab is a tab of a running browser. Its URL is whole, and so is not fit for a report.
type Tab struct{ ID, URL string }

// Attach dials a tab of a running browser. address is one of:
//
//	127.0.0.1:9222, [::1]:9222                  a --remote-debugging-port
//	https://host/path?token=…                   any server that has /json/version below it
//	wss://host/path?token=…                     a browser's WebSocket, as providers give it
//	ws://127.0.0.1:9222/devtools/page/ID        one tab's WebSocket
//
// A user name and password in it are sent as basic authentication. No error repeats any
// part of it. targetID may be empty if [Tabs] would list one tab. ctx bounds only the dial.
func Attach(ctx context.Context, address, targetID string) (*Conn, error) {
	s, err := dial(ctx, address)
	if err != nil {
		return nil, err
	}
	client, err := openTab(ctx, s.flat, targetID)
	if err != nil {
		s.flat.Close()
		return nil, err
	}
	// The browser detaches a connection's sessions when it closes.
	return &Conn{Client: client, close: func() error { s.flat.Close(); return nil }}, nil
}

// Tabs lists the tabs at any address that [Attach] takes. At one tab's address, that is
// the tab alone. It makes a connection of its own, and a provider that starts a browser
// for each connection will list tabs that a later Attach cannot find.
func Tabs(ctx context.Context, address string) ([]Tab, error) {
	s, err := dial(ctx, address)
	if err != nil {
		return nil, err
	}
	defer s.flat.Close()
	if own, isTab := ownTab(ctx, s.flat.Root.Client); isTab {
		return []Tab{own}, nil
	}
	return allTabs(ctx, s.flat.Root.Client)
}

func openTab(ctx context.Context, flat *session.Flat, id string) (*cdp.Client, error) {
	root := flat.Root.Client
	if own, isTab := ownTab(ctx, root); isTab && (id == "" || id == own.ID) {
		return flat.Tab("").Client, nil
	}
	tabs, err := allTabs(ctx, root)
	if err != nil {
		return nil, err
	}
	tabs = slices.DeleteFunc(tabs, func(t Tab) bool { return id != "" && t.ID != id })
	if len(tabs) != 1 {
		return nil, fmt.Errorf("%w: %d tabs match", ErrNoTab, len(tabs))
	}
	sessionID, err := session.AttachTo(ctx, root.Target, target.ID(tabs[0].ID), true)
	switch {
	case errors.Is(err, wire.ErrDetached):
		return nil, errTabClosed
	case err != nil:
		return nil, failure(ctx, "attaching to the tab", err)
	}
	return flat.Tab(sessionID).Client, nil
}

var errTabClosed = fmt.Errorf("%w: it has closed", ErrNoTab)

// ownTab returns the tab that a connection is on. A provider's URL does not show whether
// it leads to a tab or a browser.
func ownTab(ctx context.Context, root *cdp.Client) (Tab, bool) {
	reply, err := wire.Call(ctx, root.Target.GetTargetInfo, target.NewGetTargetInfoArgs())
	if err != nil { // some proxies answer only for a named target
		return Tab{}, false
	}
	return tabOf(reply.TargetInfo)
}

func allTabs(ctx context.Context, root *cdp.Client) (tabs []Tab, err error) {
	reply, err := wire.Call(ctx, root.Target.GetTargets, target.NewGetTargetsArgs())
	if err != nil {
		return nil, failure(ctx, "listing the tabs", err)
	}
	for _, info := range reply.TargetInfos {
		if tab, isTab := tabOf(info); isTab {
			tabs = append(tabs, tab)
		}
	}
	return tabs, nil
}

// tabOf leaves out frames, workers and prerendered pages, which have a subtype.
func tabOf(info target.Info) (Tab, bool) {
	return Tab{ID: string(info.TargetID), URL: info.URL}, info.Type == "page" && info.Subtype == nil
}

// failure wraps an error of package wire, which holds none of the server's words.
func failure(ctx context.Context, doing string, err error) error {
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	return fmt.Errorf("bridge: %s: %w", doing, err)
}
