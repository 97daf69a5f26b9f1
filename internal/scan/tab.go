// Package scan is the first stage of every call: it finds a tab's frames, holds each
// one's document, and walks it.
//
// Frames are found from the tab's own documents, so nothing about another tab crosses
// the connection while those answer. Each renderer is read by a goroutine of its own,
// from the moment that it is known, so a stuck one delays no other.
package scan

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/browser"
	"github.com/mafredri/cdp/protocol/dom"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/controlprobe/controlprobe/internal/page"
	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/internal/session"
	"github.com/controlprobe/controlprobe/internal/wire"
)

// Query says which frames to read, and what to ask of each.
type Query struct {
	Finders []seen.Finder
	// Details is how many fields get a detail. If it is 0, fields are not counted.
	Details int
	// Jobs will follow. The top frame gets their code along with the scan's.
	Jobs []page.Job

	// The top frame's renderer is always read. Everywhere reads all the others, and
	// Needed and FollowFocus only those on the way to some frames or to the focus.
	Everywhere, FollowFocus bool
	Needed                  []seen.FrameID
	// Hasty gives up on a silent renderer, unless it is needed, once there is a match.
	Hasty bool

	// Examine, if set, has the top frame examine the first finder's matches as it is scanned.
	Examine *page.Options
	// Hopeful lets the scan return before the top renderer's counts have come: see
	// Result.IsConfirmed. If it is Hasty too, it skips the frames in which they show no match.
	Hopeful bool

	// OnFailure, if set, is told of each frame that fails.
	OnFailure func()
}

// Result is what one scan gave.
type Result struct {
	// Scans has the top frame first, and the rest in no order.
	Scans     []seen.Scan
	Documents map[seen.FrameID]*page.Document
	// Clients has a client on each renderer that answered, by Scan.Process.
	Clients map[seen.FrameID]*cdp.Client
	// IsConfirmed waits for what a hopeful scan left open. If it reports false, the result is of no use.
	IsConfirmed func() bool
}

// Tab is one call's use of the page that a client is on.
type Tab struct {
	client *cdp.Client
	pool   *session.Pool

	// identify has an entry for each finder that names a node and not its frame.
	identify map[seen.Finder]func() (page.Identified, error)

	mu     sync.Mutex
	leases map[*cdp.Client]*page.Lease
}

// Open sends nothing. The client stays the caller's.
func Open(client *cdp.Client) (*Tab, error) {
	if client == nil || slices.Contains([]any{client.Page, client.Runtime, client.DOM, client.DOMDebugger, client.Target, client.Accessibility, client.Inspector, client.Browser}, nil) {
		return nil, wire.ErrNilClient
	}
	return &Tab{client: client, pool: session.Of(client), leases: map[*cdp.Client]*page.Lease{},
		identify: map[seen.Finder]func() (page.Identified, error){}}, nil
}

// Scan reads the tab, and stops waiting for frames at deadline. ctx should last a
// little longer. It returns an error only if the whole call must end: see
// wire.IsFatal, page.SyntaxError and page.ErrNotNode.
func (t *Tab) Scan(ctx context.Context, deadline time.Time, q Query) (Result, error) {
	for _, f := range q.Finders {
		if f.Object == "" && (f.Node == 0 || f.Frame != "") || t.identify[f] != nil {
			continue
		}
		t.identify[f] = sync.OnceValues(func() (page.Identified, error) {
			ctx, cancel := context.WithDeadline(ctx, deadline)
			defer cancel()
			return t.lease(t.client).Identify(ctx, runtime.RemoteObjectID(f.Object), dom.BackendNodeID(f.Node))
		})
	}
	return t.read(ctx, deadline, q)
}

// nodeFor returns the node that a finder names in a frame, or 0. isAlone is true if the
// frame has its renderer to itself.
func (t *Tab) nodeFor(finder seen.Finder, frame seen.Scan, isAlone bool) (dom.BackendNodeID, error) {
	if finder.Frame == frame.ID || finder.Frame == "" && finder.Object == "" && isAlone {
		return dom.BackendNodeID(finder.Node), nil
	}
	identify := t.identify[finder]
	if identify == nil {
		return 0, nil
	}
	identified, err := identify()
	if identified.Loader != frame.Identity.Loader && (identified.Loader != "" || frame.Parent != "") {
		return 0, err
	}
	return identified.Node, err
}

func (t *Tab) lease(client *cdp.Client) *page.Lease {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.leases[client] == nil {
		t.leases[client] = page.NewLease(client, client != t.client)
	}
	return t.leases[client]
}

// Close gives back all that the call took. It does so even if ctx has ended, and
// then waits for the browser only briefly.
func (t *Tab) Close(ctx context.Context) {
	var wg sync.WaitGroup
	for _, lease := range t.leases {
		wg.Go(func() { lease.Close(ctx) })
	}
	wg.Wait()
}

var product = regexp.MustCompile(`^\w*(?:Chrome|Chromium|Edg\w*)/(\d{1,5})\.`)

// checkBrowser learns the browser's version, once for each client. Some relays keep
// it to themselves, and then it stays unknown.
func (t *Tab) checkBrowser(ctx context.Context) error {
	if t.pool.Version.Load() != 0 {
		return nil
	}
	var reply *browser.GetVersionReply
	if err := wire.Do(ctx, func(ctx context.Context) (err error) { reply, err = t.client.Browser.GetVersion(ctx); return err }); err != nil {
		if wire.IsFatal(err) {
			return err
		}
		return nil
	}
	match := product.FindStringSubmatch(reply.Product)
	if match == nil {
		return wire.ErrBrowser
	}
	version, _ := strconv.Atoi(match[1]) // a few digits
	if version < wire.MinVersion {
		return fmt.Errorf("%w: it is version %d", wire.ErrBrowser, version)
	}
	t.pool.Version.Store(int32(version))
	return nil
}
