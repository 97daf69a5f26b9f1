package bridge_test

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/dom"
	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/target"
	"github.com/mafredri/cdp/rpcc"

	"github.com/controlprobe/controlprobe/bridge"
	"github.com/controlprobe/controlprobe/frames"
	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
)

func TestMain(m *testing.M) { bt.Main(m) }

// driver stands for another library, with a connection of its own.
type driver struct {
	conn *rpcc.Conn
	spy  func(ctx context.Context, method string)
}

func (d *driver) Call(ctx context.Context, method string, params, result any) error {
	if d.spy != nil {
		d.spy(ctx, method)
	}
	return rpcc.Invoke(ctx, method, params, result, d.conn)
}

func (d *driver) Subscribe(method string) (<-chan []byte, func()) {
	ctx, stop := context.WithCancel(context.Background())
	stream, events := bt.Must(rpcc.NewStream(ctx, method, d.conn)), make(chan []byte, 1024)
	go func() {
		defer close(events)
		for data := []byte(nil); stream.RecvMsg(&data) == nil; data = nil {
			events <- data
		}
	}()
	return events, stop
}

func open(t *testing.T) *bt.Page {
	t.Helper()
	return bt.Open(t, `<input><x-a><template shadowrootmode=closed><input></template></x-a><script>customElements.define('x-a', class extends HTMLElement {})</script>`+
		bt.Frame("b", bt.Frame("c", `<input id=target disabled>`, ""), ""))
}

var options = []probe.Option{probe.WithTarget(probe.Selector("#target")), probe.WithTimeout(time.Minute)}

func TestABridgeGivesTheDirectReportAndLeavesNothing(t *testing.T) {
	p := open(t)
	goroutines := runtime.NumGoroutine()
	conn := bt.Must(bridge.New(&driver{conn: p.Conn}))
	got := bt.Must(probe.ProbeControls(t.Context(), conn.Client, options...))
	bt.Check(t, errors.Join(conn.Close(), conn.Close()))
	bt.Eventually(t, "goroutines to end", func() bool { return runtime.NumGoroutine() <= goroutines })

	if want := bt.Must(probe.ProbeControls(t.Context(), p.Client, options...)); got.String() != want.String() || !got.Complete || !got.Target.Blocked() {
		t.Errorf("got %s\nwant %s", got, want)
	}
	if _, err := probe.ProbeControls(t.Context(), conn.Client); !errors.Is(err, frames.ErrClosed) {
		t.Errorf("after Close: got %v", err)
	}
}

func TestTheContextOfEachRendererCallReachesTheDriver(t *testing.T) {
	type key struct{}
	var seen atomic.Int64
	conn := bt.Must(bridge.New(&driver{conn: open(t).Conn, spy: func(ctx context.Context, method string) {
		if seen.Add(1); ctx.Value(key{}) == nil && !strings.HasPrefix(method, "Target.") && !strings.HasPrefix(method, "Inspector.") && !strings.HasPrefix(method, "Browser.") {
			t.Errorf("%s lost its context", method)
		}
	}}))
	defer conn.Close()
	bt.Must(probe.ProbeControls(context.WithValue(t.Context(), key{}, true), conn.Client, options...))
	if seen.Load() == 0 {
		t.Error("the driver saw no call")
	}
}

func TestCancellingEndsTheDriversCall(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var ended sync.WaitGroup
	ended.Add(1)
	conn := bt.Must(bridge.New(&driver{conn: open(t).Conn, spy: func(ctx context.Context, method string) {
		if method == "Page.getFrameTree" {
			cancel()
			<-ctx.Done()
			ended.Done()
		}
	}}))
	defer conn.Close()
	if _, err := probe.ProbeControls(ctx, conn.Client); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	ended.Wait()
}

func TestOtherCallsAndNamedEventsWork(t *testing.T) {
	p := open(t)
	conn := bt.Must(bridge.New(&driver{conn: p.Conn}, "Page.loadEventFired"))
	defer conn.Close()
	loaded := bt.Must(conn.Client.Page.LoadEventFired(t.Context()))
	bt.Check(t, conn.Client.Page.Enable(t.Context()))
	bt.Must(conn.Client.Page.Navigate(t.Context(), page.NewNavigateArgs(bt.URL("a", ""))))
	bt.Must(loaded.Recv())
	if _, err := conn.Client.Page.Navigate(t.Context(), page.NewNavigateArgs("no url")); err == nil || !strings.Contains(err.Error(), "invalid URL") {
		t.Errorf("a refused call: got %v", err)
	}

	bt.Check(t, p.Conn.Close())
	if _, err := probe.ProbeControls(t.Context(), conn.Client); !errors.Is(err, frames.ErrClosed) {
		t.Errorf("after the driver closed: got %v", err)
	}
}

func TestANilDriver(t *testing.T) {
	for _, d := range []bridge.Driver[[]byte]{nil, (*driver)(nil)} {
		if _, err := bridge.New(d); err == nil {
			t.Errorf("%T was accepted", d)
		}
	}
}

// searchSpoiler turns DOM off ahead of the first search, as a caller's own search does when it ends.
type searchSpoiler struct {
	cdp.DOM
	once *sync.Once
}

func (d searchSpoiler) PerformSearch(ctx context.Context, args *dom.PerformSearchArgs) (*dom.PerformSearchReply, error) {
	d.once.Do(func() { _ = d.Disable(ctx) })
	return d.DOM.PerformSearch(ctx, args)
}

func TestACallSurvivesTheCallerTurningDOMOff(t *testing.T) {
	p := open(t)
	isOn := func() bool {
		_, err := p.Client.DOM.PerformSearch(t.Context(), dom.NewPerformSearchArgs("p"))
		return err == nil
	}
	direct := cdp.NewClient(p.Conn)
	direct.DOM = searchSpoiler{direct.DOM, new(sync.Once)}
	var once sync.Once
	bridged := bt.Must(bridge.New(&driver{conn: p.Conn, spy: func(ctx context.Context, method string) {
		if method == "DOM.performSearch" {
			once.Do(func() { _ = p.Client.DOM.Disable(ctx) })
		}
	}}))
	defer bridged.Close()

	for client, staysOn := range map[*cdp.Client]bool{direct: false, bridged.Client: true} {
		bt.Check(t, p.Client.DOM.Enable(t.Context(), nil))
		if report := bt.Must(probe.ProbeControls(t.Context(), client, options...)); !report.Complete || isOn() != staysOn {
			t.Errorf("DOM is on: %v, want %v, after %s", isOn(), staysOn, report)
		}
	}
}

func TestDomainsThatTheDriverTurnsOnDuringACallStayOn(t *testing.T) {
	p := bt.Open(t, `<input id=target><x-a><input></x-a><script>customElements.define('x-a', class extends HTMLElement {})</script>`)
	var once sync.Once
	conn := bt.Must(bridge.New(&driver{conn: p.Conn, spy: func(ctx context.Context, method string) {
		if method == "Runtime.getProperties" { // after the first look-up in the tree, which the custom element needs
			once.Do(func() { _, _ = p.Client.Accessibility.Enable(ctx), p.Client.DOM.Enable(ctx, nil) })
		}
	}}))
	defer conn.Close()
	bt.Must(probe.ProbeControls(t.Context(), conn.Client, options...))
	_, treeErr := p.Client.Accessibility.GetRootAXNode(t.Context(), nil)
	_, searchErr := p.Client.DOM.PerformSearch(t.Context(), dom.NewPerformSearchArgs("p"))
	bt.Check(t, errors.Join(treeErr, searchErr))
}

func TestCloseDetachesASessionThatComesAfterItsCall(t *testing.T) {
	p := open(t)
	attaches, detaches := bt.Must(p.Client.Target.AttachedToTarget(t.Context())), bt.Must(p.Client.Target.DetachedFromTarget(t.Context()))
	ctx, cancel := context.WithCancel(t.Context())
	returned := make(chan struct{})
	conn := bt.Must(bridge.New(&driver{conn: p.Conn, spy: func(_ context.Context, method string) {
		if method == "Target.attachToTarget" {
			cancel()
			<-returned
		}
	}}))
	if _, err := probe.ProbeControls(ctx, conn.Client); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	close(returned)
	bt.Check(t, conn.Close())

	open := map[target.SessionID]bool{bt.Must(attaches.Recv()).SessionID: true}
	bt.Eventually(t, "every session to be detached", func() bool {
		select {
		case <-attaches.Ready():
			open[bt.Must(attaches.Recv()).SessionID] = true
			return false
		default:
		}
		select {
		case <-detaches.Ready():
			delete(open, bt.Must(detaches.Recv()).SessionID)
		default:
		}
		return len(open) == 0
	})
}
