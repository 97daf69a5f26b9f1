// Package adaptertest holds the tests that every adapter must pass.
package adaptertest

import (
	"context"
	"fmt"
	"io"
	"testing"
	"time"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/emulation"

	"github.com/controlprobe/controlprobe/bridge"
	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/internal/scenario"
	"github.com/controlprobe/controlprobe/probe"
)

// Launch starts a browser with the driver itself, until the test ends. If traffic is not
// nil, it gets every message that the browser sends.
type Launch func(t *testing.T, isolated bool, traffic io.Writer) Browser

// Browser is one that a driver launched.
type Browser struct {
	NewTab func(t *testing.T) Tab
	Kill   func()
	// SharesSession is true if the adapter works in the driver's own session with a tab.
	SharesSession bool
}

// Tab is a driver's page. All but Connect and Bridge use the driver alone.
type Tab struct {
	// Go navigates, and waits for the load event.
	Go    func(url string)
	Close func()
	// Call sends a command in the driver's session.
	Call func(method string, params map[string]any) error
	// Search finds an element in the way that makes most use of the DOM domain.
	Search func(css string) error

	Connect func(ctx context.Context) (Conn, error)
	// Bridge is how programs connected before there were adapters.
	Bridge func() (*bridge.Conn, error)
}

// Conn is an adapter's connection.
type Conn struct {
	Client *cdp.Client
	Close  func() error
	// Find has the driver find an element, through a frame for each selector but the last.
	// What it returns passes that element to the adapter.
	Find func(path ...string) func(context.Context) (probe.Target, error)
}

// IsolationFlag turns site isolation on or off.
func IsolationFlag(on bool) string {
	if on {
		return "site-per-process"
	}
	return "disable-site-isolation-trials"
}

var patient = probe.WithTimeout(time.Minute)

// RunCases plays the failed-fill, recovery and fill cases, with site isolation on and off.
func RunCases(t *testing.T, launch Launch) {
	want := directReports(t)
	eachIsolation(t, launch, func(t *testing.T, b Browser, isolated bool) {
		tab := b.NewTab(t)
		conn := connect(t, tab)
		t.Run("FailedFills", func(t *testing.T) { compareReports(t, tab, conn, want, isolated) })
		t.Run("Recover", func(t *testing.T) { scenario.Recover(t, scenario.Tab{Client: conn.Client, Go: tab.Go}) })
		t.Run("Fills", func(t *testing.T) { scenario.Fills(t, scenario.Tab{Client: conn.Client, Go: tab.Go}) })
	})
}

// RunContract checks what docs/integrations.md promises of every adapter.
func RunContract(t *testing.T, launch Launch) {
	t.Run("Elements", func(t *testing.T) {
		eachIsolation(t, launch, func(t *testing.T, b Browser, _ bool) { elementsBecomeTargets(t, b.NewTab(t)) })
	})
	traffic := &recorder{}
	b := launch(t, true, traffic)
	for _, test := range []struct {
		name string
		run  func(*testing.T, Browser)
	}{
		{"NothingTypedIsSent", func(t *testing.T, b Browser) { nothingTypedIsSent(t, b, traffic) }},
		{"CancellingLeavesNoSession", func(t *testing.T, b Browser) { cancellingLeavesNoSession(t, b, traffic) }},
		{"CallsOverlap", callsOverlap},
		{"DomainsStayAsTheDriverHasThem", domainsStayAsTheDriverHasThem},
		{"EmulationSurvives", emulationSurvives},
		{"FramesComeAndGo", framesComeAndGo},
		{"CloseLeavesTheTab", closeLeavesTheTab},
		{"ClosedTab", closedTab},
		{"DeadBrowser", deadBrowser}, // last
	} {
		t.Run(test.name, func(t *testing.T) { test.run(t, b) })
	}
}

// eachIsolation runs test in a browser of each kind. Both have ended when t does.
func eachIsolation(t *testing.T, launch Launch, test func(t *testing.T, b Browser, isolated bool)) {
	for _, isolated := range []bool{true, false} {
		t.Run(fmt.Sprint("isolated=", isolated), func(t *testing.T) {
			t.Parallel() // much of the time goes on waiting for frames to be painted
			test(t, launch(t, isolated, nil), isolated)
		})
	}
}

// connect connects until the test ends, and gives the tab the viewport that the cases need.
func connect(t *testing.T, tab Tab) Conn {
	t.Helper()
	conn, err := tab.Connect(Patient(t))
	bt.Check(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	bt.Check(t, conn.Client.Emulation.SetDeviceMetricsOverride(t.Context(), emulation.NewSetDeviceMetricsOverrideArgs(1280, 720, 1, false)))
	return conn
}

// Patient returns a context that keeps an adapter's call from timing out on a busy machine.
func Patient(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	return ctx
}

// framed has a disabled #target two cross-site frames down.
func framed() string {
	return bt.URL("a", `<input id=top>`+bt.Frame("b", bt.Frame("c", `<input id=target disabled>`, ""), ""))
}

// findsTarget returns an error unless a call reads framed's #target.
func findsTarget(ctx context.Context, client *cdp.Client) error {
	report, err := probe.ProbeControls(ctx, client, probe.WithTarget(probe.Selector("#target")), patient)
	if err == nil && (!report.Complete || !report.Target.Blocked()) {
		return fmt.Errorf("got %s", report)
	}
	return err
}
