// Package frames lists a tab's frames, out-of-process ones too, and lends a
// client and an isolated world for each.
//
// [Open] a [Tab] on the caller's client, [Tab.Walk] its frames, and [Tab.Close]
// it to give back every session and remote object. Frames of other tabs are
// never listed or attached to. Errors hold no text from the page or the browser.
package frames

import (
	"context"
	"errors"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/dom"
	"github.com/mafredri/cdp/protocol/network"
	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/controlprobe/controlprobe/internal/wire"
)

// Errors that end a whole call.
var (
	ErrNilClient = errors.New("the client is nil; make one with cdp.NewClient")
	ErrClosed    = wire.ErrClosed  // the connection is gone; wraps rpcc.ErrConnClosing
	ErrNotPage   = wire.ErrNotPage // the client is on the browser or a worker
)

// Errors that concern one frame.
var (
	ErrTimeout    = wire.ErrTimeout  // it did not answer in time
	ErrCrashed    = wire.ErrCrashed  // its renderer is gone
	ErrDetached   = wire.ErrDetached // it was removed
	ErrTooLarge   = wire.ErrTooLarge // it is past a documented limit
	ErrProtocol   = wire.ErrProtocol // the browser refused a call
	ErrNotLoaded  = errors.New("the frame has not loaded")
	ErrLoadFailed = errors.New("the frame failed to load")
)

// worldName never varies: the browser reuses the world of a name, and keeps a
// new context for good for each new one.
const worldName = "controlprobe"

// Frame is one frame of a tab, as it was when listed. Its id and URL are the
// page's own, and not fit for a report.
//
// A frame is listed before its renderer has answered. Its methods wait for that
// answer, or for the context that was given to [Tab.Walk] to end.
type Frame struct {
	ID     page.FrameID
	Parent *Frame // nil for the top frame

	tab   *Tab
	ready chan struct{} // closed once the rest is set

	session *session // nil if attaching failed
	url     string
	loader  network.LoaderID
	err     error
}

// Err says why the frame cannot be read, or returns nil.
func (f *Frame) Err() error {
	<-f.ready
	return f.err
}

// URL returns the frame's address, which is empty until it has loaded.
func (f *Frame) URL() string {
	<-f.ready
	return f.url
}

// LoaderID changes with each navigation. It is empty if the renderer did not answer.
func (f *Frame) LoaderID() network.LoaderID {
	<-f.ready
	return f.loader
}

// Client returns a client on the frame's process: the caller's own, or one that
// is lent until [Tab.Close]. It may be nil when Err is not.
func (f *Frame) Client() *cdp.Client {
	if <-f.ready; f.session == nil {
		return nil
	}
	return f.session.client
}

// Group is [Tab.Group].
func (f *Frame) Group() string { return f.tab.Group() }

// World returns the frame's isolated world, which shares the page's DOM and
// none of its scripts. After a navigation the id can silently name another
// document, so use it through epoch.Hold.
func (f *Frame) World(ctx context.Context) (runtime.ExecutionContextID, error) {
	if err := f.Err(); err != nil {
		return 0, err
	}
	reply, err := wire.Call(ctx, f.Client().Page.CreateIsolatedWorld,
		page.NewCreateIsolatedWorldArgs(f.ID).SetWorldName(worldName))
	if err != nil {
		return 0, err
	}
	return reply.ExecutionContextID, nil
}

// Owner returns the element that holds the frame in its parent's document, or 0
// for the top frame. It waits only for the parent's renderer.
func (f *Frame) Owner(ctx context.Context) (dom.BackendNodeID, error) {
	if f.Parent == nil {
		return 0, nil
	}
	if err := f.Parent.Err(); err != nil {
		return 0, err
	}
	reply, err := wire.Call(ctx, f.Parent.Client().DOM.GetFrameOwner, dom.NewGetFrameOwnerArgs(f.ID))
	if err != nil {
		return 0, err
	}
	return reply.BackendNodeID, nil
}

// Crashed reports whether the frame's renderer has been seen to crash.
func (f *Frame) Crashed() bool { return f.Client() != nil && f.session.crash.Err() != nil }
