package withrod_test

import (
	"context"
	"errors"
	"io"
	"os"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/launcher/flags"
	"github.com/go-rod/rod/lib/proto"
	"github.com/mafredri/cdp/protocol/emulation"

	"github.com/controlprobe/controlprobe/adapters/withrod"
	"github.com/controlprobe/controlprobe/bridge"
	"github.com/controlprobe/controlprobe/internal/adaptertest"
	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/internal/chromium"
	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

func TestMain(m *testing.M) { bt.Main(m) }

func TestCases(t *testing.T)    { adaptertest.RunCases(t, launch) }
func TestContract(t *testing.T) { adaptertest.RunContract(t, launch) }

// start launches a browser. kill is as abrupt as a crash.
func start(isolated bool, traffic io.Writer) (browser *rod.Browser, kill, done func()) {
	l := launcher.New().Bin(bt.Must(chromium.Find())).NoSandbox(chromium.NeedsNoSandbox()).Leakless(false)
	if isolated { // rod turns it off
		l.Delete(flags.Flag(adaptertest.IsolationFlag(false))).Delete("disable-features").Set(flags.Flag(adaptertest.IsolationFlag(true)))
	}
	socket := &tappedSocket{traffic: traffic}
	if err := socket.Connect(context.Background(), l.MustLaunch(), nil); err != nil {
		panic(err)
	}
	browser = rod.New().Client(cdp.New().Start(socket)).MustConnect()
	return browser, func() { _ = bt.Must(os.FindProcess(l.PID())).Kill() }, func() { _ = browser.Close(); l.Cleanup() }
}

type tappedSocket struct {
	cdp.WebSocket
	traffic io.Writer
}

func (s *tappedSocket) Read() ([]byte, error) {
	data, err := s.WebSocket.Read()
	if s.traffic != nil {
		_, _ = s.traffic.Write(data)
	}
	return data, err
}

func launch(t *testing.T, isolated bool, traffic io.Writer) adaptertest.Browser {
	browser, kill, done := start(isolated, traffic)
	t.Cleanup(done)
	return adaptertest.Browser{Kill: kill, SharesSession: true, NewTab: func(t *testing.T) adaptertest.Tab {
		page := browser.MustPage()
		closeTab := func() { _, _ = proto.TargetCloseTarget{TargetID: page.TargetID}.Call(browser.Timeout(time.Second)) }
		t.Cleanup(closeTab)
		return adaptertest.Tab{
			Go:    func(url string) { page.MustNavigate(url).MustWaitLoad() },
			Close: closeTab,
			Call: func(method string, params map[string]any) error {
				_, err := page.Call(t.Context(), string(page.SessionID), method, params)
				return err
			},
			Search: func(css string) error {
				result, err := page.Timeout(10 * time.Second).Search(css)
				if err == nil {
					result.Release()
				}
				return err
			},
			Bridge: func() (*bridge.Conn, error) { return bridge.New(copiedDriver{page}) },
			Connect: func(ctx context.Context) (adaptertest.Conn, error) {
				conn, err := withrod.Connect(ctx, page)
				if err != nil {
					return adaptertest.Conn{}, err
				}
				return adaptertest.Conn{Client: conn.Client, Close: conn.Close, Find: func(path ...string) func(context.Context) (probe.Target, error) {
					element := find(page, path)
					return func(ctx context.Context) (probe.Target, error) { return conn.Target(ctx, element) }
				}}, nil
			},
		}
	}}
}

// find finds an element as rod's users must: with a page for each cross-site frame.
func find(page *rod.Page, path []string) *rod.Element {
	element := page.MustElement(path[0])
	if len(path) == 1 {
		return element
	}
	if node := element.MustDescribe(); node.ContentDocument == nil {
		return find(page.Browser().NoDefaultDevice().MustPageFromTargetID(proto.TargetTargetID(node.FrameID)), path[1:])
	}
	return find(element.MustFrame(), path[1:])
}

func TestAPageWhoseTimeoutHasPassedIsNotClosed(t *testing.T) {
	browser, _, done := start(true, nil)
	defer done()
	page := browser.MustPage(bt.URL("a", `<input readonly>`+bt.Frame("b", "<input>", ""))).MustWaitLoad()
	element := page.MustElement("input").Timeout(0)
	page = page.Timeout(0)
	<-page.GetContext().Done()

	ctx := adaptertest.Patient(t)
	conn := bt.Must(withrod.Connect(ctx, page))
	defer conn.Close()
	report := bt.Must(probe.ProbeControls(ctx, conn.Client, probe.WithTarget(bt.Must(conn.Target(ctx, element))), probe.WithTimeout(time.Minute)))
	if !report.Complete || !report.Target.Blocked() {
		t.Errorf("the adapter: got %s", report)
	}

	// The copied driver has no events then, and so reaches no cross-site frame.
	bridged := bt.Must(bridge.New(copiedDriver{page}))
	defer bridged.Close()
	report = bt.Must(probe.ProbeControls(ctx, bridged.Client, probe.WithTarget(probe.Selector("input")), probe.WithTimeout(time.Minute)))
	if !report.Target.Blocked() || report.Frames[1].Reason != redact.ReasonProtocolError {
		t.Errorf("a bridge: got %s", report)
	}
}

func TestTheCallersListenersSurvive(t *testing.T) {
	browser, _, done := start(false, nil)
	defer done()
	page := browser.MustPage(bt.URL("a", `<input>`)).MustWaitLoad().Timeout(time.Minute)
	heard := false
	wait := page.EachEvent(func(*proto.RuntimeConsoleAPICalled) bool { heard = true; return true })
	conn := bt.Must(withrod.Connect(adaptertest.Patient(t), page))
	_, err := probe.ProbeControls(t.Context(), conn.Client)
	bt.Check(t, errors.Join(err, conn.Close()))
	page.MustEval(`() => console.log(1)`)
	if wait(); !heard {
		t.Error("the listener heard nothing")
	}
}

func TestRodCanLoadTheStateThatTheClientSet(t *testing.T) {
	browser, _, done := start(false, nil)
	defer done()
	page := browser.MustPage()
	conn := bt.Must(withrod.Connect(adaptertest.Patient(t), page))
	bt.Must(probe.ProbeControls(t.Context(), conn.Client, probe.WithTimeout(time.Minute)))
	bt.Check(t, conn.Client.Emulation.SetDeviceMetricsOverride(t.Context(), emulation.NewSetDeviceMetricsOverrideArgs(640, 480, 1, false)))
	var viewport proto.EmulationSetDeviceMetricsOverride
	if !page.LoadState(&proto.DOMEnable{}) || !page.LoadState(&viewport) || viewport.Width != 640 {
		t.Errorf("got %+v", viewport)
	}
}

func TestMisuse(t *testing.T) {
	if _, err := withrod.Connect(t.Context(), nil); err == nil {
		t.Error("a nil page was accepted")
	}
	if _, err := new(withrod.Conn).Target(t.Context(), nil); err == nil {
		t.Error("a nil element was accepted")
	}
}
