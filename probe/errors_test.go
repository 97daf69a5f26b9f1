package probe_test

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/runtime"
	"github.com/mafredri/cdp/rpcc"

	"github.com/controlprobe/controlprobe/epoch"
	"github.com/controlprobe/controlprobe/frames"
	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
)

func checkError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || findLeak(err, bt.Marker) != "" {
		t.Errorf("got error %v, want one about %q", err, want)
	}
}

func TestBadArguments(t *testing.T) {
	p := bt.Open(t, field)
	target, endless := probe.WithTarget, probe.Focused()
	for range 60 {
		endless = endless.Within(endless)
	}
	for _, c := range []struct {
		option probe.Option
		want   string
	}{
		{nil, "option 2 is nil"},
		{probe.WithTimeout(0), "timeout must be positive"},
		{probe.WithTimeout(-1), "timeout must be positive"},
		{probe.WithCheck(nil), "WithCheck is nil"},
		{probe.WithEpoch(epoch.Stamp{}), "stamp is empty"},
		{target(probe.Target{}), "zero value"},
		{target(probe.Selector(" ")), "selector is empty"},
		{target(probe.Selector("CANARY[[")), "not valid CSS"},
		{target(probe.Selector("text=CANARY")), "not valid CSS"},
		{target(probe.Selector("#CANARY\xff")), "not valid UTF-8"},
		{target(probe.Selector(strings.Repeat(bt.Marker, probe.MaxSelectorBytes))), "longer than"},
		{target(probe.Selector("text=CANARY")), "use probe.XPath"},
		{target(probe.Selector("p:has-text('CANARY')")), "to match by text"},
		{target(probe.Selector("#CANARY >> input")), "Target.Within"},
		{target(probe.Selector("#CANARY >> nth=1")), "Target.Nth"},
		{target(probe.Selector("//input[@name='CANARY']")), "looks like XPath"},
		{target(probe.Selector("xpath=//CANARY")), "looks like XPath"},
		{target(probe.Selector("#CANARY:visible")), "Target.Field"},
		{target(probe.Selector("role=textbox[name='CANARY']")), "another tool's locator"},
		{target(probe.Selector("input").Within(probe.Selector("css=#CANARY"))), "leave out the prefix"},
		{target(probe.XPath("#CANARY")), "not valid XPath"},
		{target(probe.XPath("count(//CANARY)")), "gives no nodes"},
		{target(probe.XPath("")), "expression is empty"},
		{target(probe.At(math.NaN(), 0)), "finite"},
		{target(probe.Focused().Nth(-1)), "negative"},
		{target(probe.Focused().Within(probe.Target{})), "zero value"},
		{target(endless), "more than 16 parts"},
		{probe.WithSettle(-1), "time to settle"},
		{target(probe.Node("", 0)), "positive"},
		{target(probe.Object("")), "does not name a DOM node"},
		{target(probe.Object(bt.Marker)), "does not name a DOM node"},
		{target(probe.Object(runtime.RemoteObjectID(strings.Repeat("1", 5000)))), "does not name a DOM node"},
		{target(probe.Object(p.Object(`({CANARY: 1})`))), "does not name a DOM node"},
	} {
		report, err := probe.ProbeControls(t.Context(), p.Client, unhurried, c.option)
		checkError(t, err, c.want)
		equal(t, "frames with an error", len(report.Frames), 0)
	}
	equal(t, "the connection afterwards", states(look(t, p)), "available")
}

// calls are the entry points, for tests of what they all promise.
var calls = map[string]func(context.Context, *cdp.Client) error{
	"ProbeControls": func(ctx context.Context, c *cdp.Client) error {
		_, err := probe.ProbeControls(ctx, c, theTarget, unhurried)
		return err
	},
	"CheckFill": func(ctx context.Context, c *cdp.Client) error {
		_, err := probe.CheckFill(ctx, c, probe.Selector("#target"), "text", unhurried)
		return err
	},
	"CheckTarget": func(ctx context.Context, c *cdp.Client) error {
		_, err := probe.CheckTarget(ctx, c, probe.Selector("#target"), unhurried)
		return err
	},
	"Locate": func(ctx context.Context, c *cdp.Client) error {
		_, err := probe.Locate(ctx, c, probe.Selector("#target"), unhurried)
		return err
	},
	"Capture": func(ctx context.Context, c *cdp.Client) error {
		_, err := epoch.Capture(ctx, c)
		return err
	},
}

func TestBadClientsAndContexts(t *testing.T) {
	closed, open := bt.Open(t, field), bt.Open(t, field)
	bt.Check(t, closed.Conn.Close())
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for name, call := range calls {
		for want, err := range map[error]error{
			frames.ErrNilClient: call(t.Context(), nil),
			frames.ErrNotPage:   call(t.Context(), bt.BrowserClient(t)),
			frames.ErrClosed:    call(t.Context(), closed.Client),
			rpcc.ErrConnClosing: call(t.Context(), closed.Client),
			context.Canceled:    call(ended, open.Client),
		} {
			if !errors.Is(err, want) {
				t.Errorf("%s: got %v, want %v", name, err, want)
			}
		}
		checkError(t, call(nil, open.Client), "context is nil")
	}
}

func TestWithCheck(t *testing.T) {
	healthy := bt.Open(t, field)
	failing := bt.Open(t, field+`<iframe src="`+bt.URL("b", "", "X-Frame-Options", "DENY")+`"></iframe>`)
	for p, want := range map[*bt.Page]int{healthy: 1, failing: 2} {
		asked := 0
		look(t, p, probe.WithCheck(func(ctx context.Context) error { asked++; return ctx.Err() }))
		equal(t, "times asked", asked, want)

		stop := errors.New("no longer wanted")
		asked = 0
		report, err := probe.ProbeControls(t.Context(), p.Client, probe.WithCheck(func(context.Context) error { asked++; return stop }))
		if !errors.Is(err, stop) || report.Frames != nil || asked != 1 {
			t.Errorf("asked %d times, got %v, %v", asked, report, err)
		}
	}

	_, err := probe.ProbeControls(t.Context(), healthy.Client, unhurried, probe.WithCheck(func(context.Context) error {
		healthy.Eval(`document.open(); document.write('<p>'); document.close()`)
		return nil
	}))
	if !errors.Is(err, epoch.ErrChanged) {
		t.Errorf("a change during the check: got %v", err)
	}
}
