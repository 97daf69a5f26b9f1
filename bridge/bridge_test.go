package bridge_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mafredri/cdp/protocol/page"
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
		if seen.Add(1); ctx.Value(key{}) == nil && !strings.HasPrefix(method, "Target.") && !strings.HasPrefix(method, "Inspector.") {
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

func TestAttach(t *testing.T) {
	p := open(t)
	for _, address := range []string{bt.Address(t), bt.Address(t) + "/", strings.TrimPrefix(bt.Address(t), "http://"), p.Socket()} {
		conn := bt.Must(bridge.Attach(t.Context(), address, string(p.ID)))
		if report := bt.Must(probe.ProbeControls(t.Context(), conn.Client, options...)); !report.Target.Blocked() {
			t.Errorf("%s: got %s", address, report)
		}
		bt.Check(t, conn.Close())
	}

	website := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, bt.Marker, http.StatusNotFound) }))
	defer website.Close()
	gone := httptest.NewServer(nil)
	gone.Close()
	for _, c := range [][3]string{
		{bt.Address(t), "", "tabs match"},
		{bt.Address(t), "../unknown", "0 tabs match"},
		{"", "", "must look like"},
		{website.URL, "", "no browser answers"},
		{gone.URL, "", "no browser answers"},
	} {
		if _, err := bridge.Attach(t.Context(), c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) || strings.Contains(err.Error(), bt.Marker) {
			t.Errorf("%q: got %v", c, err)
		}
	}
}
