package frames

import (
	"context"
	"crypto/rand"
	"sync"
	"sync/atomic"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/controlprobe/controlprobe/internal/wire"
)

// Tab is one use of the page that a client is on.
type Tab struct {
	root      *session
	relay     *relay
	group     string
	allocated atomic.Bool
}

// Open prepares to list the frames of client's page. It sends nothing. The
// client stays the caller's.
func Open(client *cdp.Client) (*Tab, error) {
	if client == nil || client.Page == nil || client.Runtime == nil || client.DOM == nil ||
		client.Target == nil || client.Accessibility == nil || client.Inspector == nil {
		return nil, ErrNilClient
	}
	root, err := newSession(client)
	if err != nil {
		return nil, err
	}
	return &Tab{root: root, relay: newRelay(client), group: "controlprobe-" + rand.Text()}, nil
}

// Group returns the object group for remote objects made in any of the tab's
// frames. [Tab.Close] releases it.
func (t *Tab) Group() string {
	t.allocated.Store(true)
	return t.group
}

// Close releases the tab's remote objects and detaches its sessions. It does so
// even if ctx has ended, and then waits for the browser only briefly.
func (t *Tab) Close(ctx context.Context) {
	var wg sync.WaitGroup
	if t.allocated.Load() {
		wg.Go(func() {
			wire.Undo(ctx, func(ctx context.Context) error {
				return t.root.client.Runtime.ReleaseObjectGroup(ctx, runtime.NewReleaseObjectGroupArgs(t.group))
			})
		})
	}
	t.relay.close(ctx) // a session's objects go with it
	wg.Wait()
	t.root.close()
}
