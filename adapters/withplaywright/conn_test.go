package withplaywright_test

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mxschmitt/playwright-go"

	"github.com/controlprobe/controlprobe/adapters/withplaywright"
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

// start needs Playwright's driver, which `make adapters` installs and names.
func start(isolated bool, log io.Writer) (browser playwright.Browser, done func()) {
	pw := bt.Must(playwright.Run(&playwright.RunOptions{Stderr: log}))
	browser = bt.Must(pw.Chromium.Launch(playwright.BrowserTypeLaunchOptions{
		ExecutablePath: playwright.String(bt.Must(chromium.Find())), Args: []string{"--" + adaptertest.IsolationFlag(isolated)}}))
	return browser, func() { _, _ = browser.Close(), pw.Stop() }
}

func launch(t *testing.T, isolated bool, traffic io.Writer) adaptertest.Browser {
	if traffic != nil {
		t.Setenv("DEBUG", "pw:protocol")
	}
	browser, done := start(isolated, traffic)
	t.Cleanup(done)
	process := processOf(t, browser)
	return adaptertest.Browser{Kill: func() { bt.Check(t, process.Kill()) }, NewTab: func(t *testing.T) adaptertest.Tab {
		page := bt.Must(browser.NewPage())
		t.Cleanup(func() { _ = page.Close() })
		own := bt.Must(page.Context().NewCDPSession(page))
		return adaptertest.Tab{
			Go:    func(url string) { bt.Must(page.Goto(url)) },
			Close: func() { bt.Check(t, page.Close()) },
			Call: func(method string, params map[string]any) error {
				_, err := own.Send(method, params)
				return err
			},
			Search: func(css string) error { return page.Locator(css).First().WaitFor() },
			Bridge: func() (*bridge.Conn, error) { return bridge.New(copiedDriver{own}) },
			Connect: func(ctx context.Context) (adaptertest.Conn, error) {
				conn, err := withplaywright.Connect(ctx, page)
				if err != nil {
					return adaptertest.Conn{}, err
				}
				return adaptertest.Conn{Client: conn.Client, Close: conn.Close, Find: func(path ...string) func(context.Context) (probe.Target, error) {
					locator := page.Locator(path[0])
					for _, css := range path[1:] {
						locator = locator.ContentFrame().Locator(css)
					}
					return func(ctx context.Context) (probe.Target, error) { return conn.Target(ctx, locator) }
				}}, nil
			},
		}
	}}
}

func processOf(t *testing.T, browser playwright.Browser) *os.Process {
	var reply struct {
		ProcessInfo []struct {
			Type string
			ID   int
		}
	}
	bt.Check(t, recode(bt.Must(bt.Must(browser.NewBrowserCDPSession()).Send("SystemInfo.getProcessInfo", nil)), &reply))
	for _, process := range reply.ProcessInfo {
		if process.Type == "browser" {
			return bt.Must(os.FindProcess(process.ID))
		}
	}
	t.Fatal("the browser does not list its own process")
	return nil
}

func open(t *testing.T, html string) (playwright.Page, *withplaywright.Conn) {
	browser, done := start(true, nil)
	t.Cleanup(done)
	page := bt.Must(browser.NewPage())
	bt.Must(page.Goto(bt.URL("a", html)))
	return page, bt.Must(withplaywright.Connect(adaptertest.Patient(t), page))
}

func TestLocators(t *testing.T) {
	page, conn := open(t, `<label>Name <input readonly></label><p><template shadowrootmode=open><input placeholder=Inner disabled></template></p>`)
	ctx := adaptertest.Patient(t)
	for want, locator := range map[redact.Next]playwright.Locator{
		redact.NextClick:       page.GetByLabel("Name"),
		redact.NextEarlierStep: page.GetByPlaceholder("Inner"),
		redact.NextLook:        page.FrameLocator("#none").GetByRole("textbox"),
	} {
		if got := bt.Must(probe.CheckTarget(ctx, conn.Client, bt.Must(conn.Target(ctx, locator)))); got.Next != want {
			t.Errorf("want %s, got %s", want, got)
		}
	}
	if _, err := conn.Target(ctx, page.Locator("input")); !errors.Is(err, withplaywright.ErrSeveral) {
		t.Errorf("two matches: got %v", err)
	}
	if _, err := conn.Target(ctx, page.Locator("["+bt.Marker)); err == nil || strings.Contains(err.Error(), bt.Marker) {
		t.Errorf("a bad selector: got %v", err)
	}
	if _, err := conn.Target(ctx, nil); err == nil {
		t.Error("a nil locator was accepted")
	}
	if _, err := withplaywright.Connect(ctx, nil); err == nil {
		t.Error("a nil page was accepted")
	}
}

func TestTheCallersListenersSurvive(t *testing.T) {
	page, conn := open(t, bt.Frame("b", "<input>", ""))
	var closes, crashes atomic.Int32
	page.OnClose(func(playwright.Page) { closes.Add(1) })
	own := bt.Must(page.Context().NewCDPSession(page))
	own.On("Inspector.targetCrashed", func() { crashes.Add(1) })
	_, err := probe.ProbeControls(t.Context(), conn.Client)
	bt.Check(t, errors.Join(err, conn.Close()))

	own.Emit("Inspector.targetCrashed")
	bt.Check(t, page.Close())
	bt.Eventually(t, "both listeners", func() bool { return closes.Load() == 1 && crashes.Load() == 1 })
}
