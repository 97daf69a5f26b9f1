package withchromedp_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"testing"
	"time"

	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/controlprobe/controlprobe/adapters/withchromedp"
	"github.com/controlprobe/controlprobe/bridge"
	"github.com/controlprobe/controlprobe/internal/adaptertest"
	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/internal/chromium"
	"github.com/controlprobe/controlprobe/probe"
)

func TestMain(m *testing.M) { bt.Main(m) }

func TestCases(t *testing.T)    { adaptertest.RunCases(t, launch) }
func TestContract(t *testing.T) { adaptertest.RunContract(t, launch) }

// start is chromedp's default launch, over a pipe.
func start(isolated bool, options ...chromedp.ContextOption) (context.Context, context.CancelFunc) {
	return chromedp.NewContext(context.Background(), append(options,
		chromedp.WithAllocatorOptions(chromedp.Flag(adaptertest.IsolationFlag(isolated), true), chromedp.ExecPath(bt.Must(chromium.Find()))))...)
}

func launch(t *testing.T, isolated bool, traffic io.Writer) adaptertest.Browser {
	var options []chromedp.ContextOption
	if traffic != nil {
		options = append(options, chromedp.WithDebugf(func(format string, args ...any) { _, _ = fmt.Fprintf(traffic, format, args...) }))
	}
	browser, cancel := start(isolated, options...)
	t.Cleanup(cancel)
	bt.Check(t, chromedp.Do(browser))
	return adaptertest.Browser{
		NewTab:        func(t *testing.T) adaptertest.Tab { return newTab(browser, t) },
		SharesSession: true,
		Kill:          func() { bt.Check(t, chromedp.FromContext(browser).Browser.Process().Kill()) },
	}
}

func newTab(browser context.Context, t *testing.T) adaptertest.Tab {
	tab, cancel := chromedp.NewContext(browser)
	t.Cleanup(cancel)
	bt.Check(t, chromedp.Do(tab))
	c := chromedp.FromContext(tab)
	return adaptertest.Tab{
		Go: func(url string) { bt.Check(t, chromedp.Do(tab, chromedp.Navigate(url))) },
		Close: func() { // as a person would, which leaves the context alive
			bt.Check(t, c.Browser.Call(tab, "Target.closeTarget", map[string]any{"targetId": c.Target.TargetID}, nil))
		},
		Call:   func(method string, params map[string]any) error { return c.Target.Call(tab, method, params, nil) },
		Search: func(css string) error { return chromedp.Do(tab, chromedp.WaitReady(chromedp.Search(css))) },
		Bridge: func() (*bridge.Conn, error) { return bridge.New(c.Target) },
		Connect: func(ctx context.Context) (adaptertest.Conn, error) {
			conn, err := withchromedp.Connect(until(ctx, tab, t))
			if err != nil {
				return adaptertest.Conn{}, err
			}
			finder := finder{t: t, tab: tab, frames: map[target.ID]context.Context{}}
			return adaptertest.Conn{Client: conn.Client, Close: conn.Close, Find: func(path ...string) func(context.Context) (probe.Target, error) {
				owner, node := finder.find(path)
				return func(ctx context.Context) (probe.Target, error) { return conn.Target(until(ctx, owner, t), node) }
			}}, nil
		},
	}
}

// until gives a chromedp context the deadline of ctx.
func until(ctx, tab context.Context, t *testing.T) context.Context {
	deadline, has := ctx.Deadline()
	if !has {
		return tab
	}
	bounded, cancel := context.WithDeadline(tab, deadline)
	t.Cleanup(cancel)
	return bounded
}

// finder finds nodes as chromedp's users must: with a context for each cross-site frame.
type finder struct {
	t      *testing.T
	tab    context.Context
	frames map[target.ID]context.Context
}

func (f finder) find(path []string) (owner context.Context, node *chromedp.Node) {
	owner = f.tab
	for _, css := range path {
		var options []chromedp.QueryOption
		switch {
		case node == nil:
		case node.ContentDocument != nil:
			options = append(options, chromedp.FromNode(node))
		default:
			owner = f.frame(target.ID(node.FrameID))
		}
		node = bt.Must(chromedp.Run(owner, chromedp.Nodes(chromedp.CSS(css), options...)))[0]
	}
	return owner, node
}

func (f finder) frame(id target.ID) context.Context {
	if f.frames[id] == nil {
		// Cancelling it would close the tab, so it ends with the tab's context.
		f.frames[id], _ = chromedp.NewContext(f.tab, chromedp.WithTargetID(id))
	}
	return f.frames[id]
}

func TestPollStillSeesThePagesVariables(t *testing.T) {
	for name, call := range map[string]func(ctx context.Context){
		"adapter": func(ctx context.Context) {
			conn := bt.Must(withchromedp.Connect(until(adaptertest.Patient(t), ctx, t)))
			defer conn.Close()
			bt.Must(probe.ProbeControls(ctx, conn.Client))
		},
		"bridge": func(ctx context.Context) {
			conn := bt.Must(bridge.New(chromedp.FromContext(ctx).Target))
			defer conn.Close()
			bt.Must(probe.ProbeControls(ctx, conn.Client))
		},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := start(false)
			defer cancel()
			poll := func(when, want string, options ...chromedp.PollOption) {
				t.Helper()
				if got, err := chromedp.Run(ctx, chromedp.Poll[string](`String(window.own)`, append(options, chromedp.WithPollingTimeout(10*time.Second))...)); got != want {
					t.Errorf("%s: got %q, %v", when, got, err)
				}
			}
			for _, site := range []string{"a", "b"} {
				bt.Check(t, chromedp.Do(ctx, chromedp.Navigate(bt.URL(site, `<input><script>var own = 'top'</script>`+bt.Frame(site, `<script>var own = 'frame'</script>`, "")))))
				call(ctx)
				call(ctx)
				poll("in the top frame", "top")
				poll("in a frame", "frame", chromedp.WithPollingInFrame(bt.Must(chromedp.Run(ctx, chromedp.Nodes(chromedp.CSS("iframe"))))[0]))
			}
		})
	}
}

func TestTheCallersSubscriptionsSurvive(t *testing.T) {
	ctx, cancel := start(true)
	defer cancel()
	bt.Check(t, chromedp.Do(ctx, chromedp.Navigate(bt.URL("a", bt.Frame("b", "<input>", "")))))
	detaches, stop := chromedp.FromContext(ctx).Target.Subscribe("Target.detachedFromTarget")
	defer stop()
	for i := range 2 { // each Close detaches from the frame
		conn := bt.Must(withchromedp.Connect(until(adaptertest.Patient(t), ctx, t)))
		bt.Must(probe.ProbeControls(ctx, conn.Client, probe.WithTimeout(time.Minute)))
		bt.Check(t, conn.Close())
		select {
		case _, open := <-detaches:
			if !open {
				t.Fatal("the subscription has ended")
			}
		case <-adaptertest.Patient(t).Done():
			t.Fatalf("no event after Close %d", i+1)
		}
	}
}

func TestMisuse(t *testing.T) {
	if _, err := withchromedp.Connect(t.Context()); !errors.Is(err, chromedp.ErrInvalidContext) {
		t.Errorf("a context that is not chromedp's: got %v", err)
	}
	if _, err := new(withchromedp.Conn).Target(t.Context(), nil); err == nil {
		t.Error("a nil node was accepted")
	}
}
