// Package bridge gives a *cdp.Client for a page that something else is driving.
//
// [Attach] dials a tab of a running browser, local or hosted, and [Tabs] lists the tabs
// to choose from.
//
// [New] works over a driver's existing connection, so the browser need not have a
// debugging port. For chromedp, rod and playwright-go, use the modules in adapters
// instead: see docs/integrations.md.
package bridge

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mafredri/cdp"

	"github.com/controlprobe/controlprobe/internal/driver"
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
	// stop is called. Closing the channel says that the page may be gone.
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

var errNoEvents = errors.New("bridge: the driver no longer delivers events")

// New returns a client that works through d's own session. The client's event streams
// get only the events that package probe needs, and those named in more. The first
// call leaves the session's DOM domain on, since d may be using it by then.
//
// The context of each call that probe makes to a renderer reaches the driver. Any
// other call returns when its context ends, and the driver's side ends at Close.
func New[E ~[]byte](d Driver[E], more ...string) (*Conn, error) {
	if v := reflect.ValueOf(d); !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return nil, errors.New("bridge: the driver is nil; has it opened a page yet?")
	}
	driver.GuardChromedp(d)
	var eventsEnded atomic.Bool
	link := driver.NewLink(func(ctx context.Context, method string, params, result any) error {
		if method == "Target.sendMessageToTarget" && eventsEnded.Load() {
			return errNoEvents // the answer would come as one
		}
		return d.Call(ctx, method, params, result)
	}, wire.ErrClosed)

	var pumps sync.WaitGroup
	for _, method := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(needed, more)))) {
		events, stop := d.Subscribe(method)
		pumps.Go(func() {
			defer stop()
			if driver.Forward(link, method, events) && !eventsEnded.Swap(true) {
				endUnlessAlive(link)
			}
		})
	}
	client := link.Client()
	driver.MarkShared(client)
	return &Conn{Client: client, close: func() error {
		session.Of(client).Close() // the driver's connection lives on, and would keep them
		link.Pipe.End()
		pumps.Wait()
		return nil
	}}, nil
}

// endUnlessAlive asks whether a page whose events have ended is still there. rod ends
// the events of a page when that page's own Timeout passes.
func endUnlessAlive(link *driver.Link) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if _, err := link.Send(ctx, "Browser.getVersion", nil); err != nil {
		link.Pipe.End()
	}
}
