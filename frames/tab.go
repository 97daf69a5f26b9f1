package frames

import (
	"context"
	"time"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/page"

	"github.com/controlprobe/controlprobe/internal/scan"
	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/internal/wire"
)

// Tab is one use of the page that a client is on.
type Tab struct{ tab *scan.Tab }

// Open prepares to list the frames of client's page. It sends nothing. The
// client stays the caller's.
func Open(client *cdp.Client) (*Tab, error) {
	tab, err := scan.Open(client)
	if err != nil {
		return nil, err
	}
	return &Tab{tab}, nil
}

// Walk calls visit for each frame, a parent before its children. A frame that has not
// answered by ctx's deadline, or in 3 s if it has none, has [ErrTimeout].
func (t *Tab) Walk(ctx context.Context, visit func(*Frame)) error {
	return t.walk(ctx, scan.Query{Everywhere: true}, visit)
}

func (t *Tab) walk(ctx context.Context, q scan.Query, visit func(*Frame)) error {
	deadline, limited := ctx.Deadline()
	if !limited {
		deadline = time.Now().Add(wire.DefaultTimeout)
	}
	result, err := t.tab.Scan(ctx, deadline, q)
	if err != nil {
		return err
	}
	children := map[seen.FrameID][]seen.Scan{}
	for _, s := range result.Scans[1:] {
		children[s.Parent] = append(children[s.Parent], s)
	}
	var descend func(seen.Scan, *Frame)
	descend = func(s seen.Scan, parent *Frame) {
		f := &Frame{ID: page.FrameID(s.ID), Parent: parent, client: result.Clients[s.Process], err: wire.ErrorOf(s.Failure)}
		if f.err == nil && s.Initial && s.Root == 0 {
			f.err = ErrNotLoaded
		}
		visit(f)
		for _, child := range children[s.ID] {
			descend(child, f)
		}
	}
	descend(result.Scans[0], nil)
	return nil
}

// Close releases what the tab took in the browser. It does so even if ctx has ended,
// and then waits for the browser only briefly.
func (t *Tab) Close(ctx context.Context) { t.tab.Close(ctx) }

// ClientOn returns a client on the process of one frame of client's page, where that
// frame's node ids have meaning. It is client itself, or else the library's session on
// a cross-site frame, which lasts as long as that frame and client do. Leave the
// session's domains as you found them.
func ClientOn(ctx context.Context, client *cdp.Client, frame page.FrameID) (*cdp.Client, error) {
	tab, err := Open(client)
	if err != nil {
		return nil, err
	}
	defer tab.Close(ctx)
	// Only a frame in a cross-site frame's shadow root needs the second, wider look.
	for _, everywhere := range []bool{false, true} {
		var found *Frame
		err := tab.walk(ctx, scan.Query{Needed: []seen.FrameID{seen.FrameID(frame)}, Everywhere: everywhere}, func(f *Frame) {
			if f.ID == frame {
				found = f
			}
		})
		if err != nil {
			return nil, err
		} else if found != nil {
			return found.client, found.err
		}
	}
	return nil, ErrDetached
}
