package withplaywright_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/mxschmitt/playwright-go"

	"github.com/controlprobe/controlprobe/bridge"
	"github.com/controlprobe/controlprobe/integrations/internal/drivertest"
	"github.com/controlprobe/controlprobe/integrations/withplaywright"
	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/internal/chromium"
)

func TestMain(m *testing.M) { bt.Main(m) }

// launch needs Playwright's driver, which `make integrations` installs and names.
func launch(args ...string) (page playwright.Page, session playwright.CDPSession, done func()) {
	pw := bt.Must(playwright.Run())
	browser := bt.Must(pw.Chromium.Launch(playwright.BrowserTypeLaunchOptions{ExecutablePath: playwright.String(bt.Must(chromium.Find())), Args: args}))
	page = bt.Must(browser.NewPage())
	return page, bt.Must(page.Context().NewCDPSession(page)), func() { _, _ = browser.Close(), pw.Stop() }
}

func ExampleDiagnose() {
	page, session, done := launch()
	defer done()
	bt.Must(page.Goto(bt.URL("a", `<input id=email><dialog id=d><input></dialog><script>d.showModal()</script>`)))
	err := page.Locator("#email").Fill("a@b.example")
	fmt.Printf("error: %v, value: %q\n", err, bt.Must(page.Locator("#email").InputValue()))

	report, err := withplaywright.Diagnose(context.Background(), session, "#email")
	fmt.Println(report.Target.Findings, err)
	// Output:
	// error: <nil>, value: ""
	// [behind_modal] <nil>
}

func TestCases(t *testing.T) {
	drivertest.Run(t, func(t *testing.T, isolated bool) drivertest.Tab {
		page, session, done := launch("--" + drivertest.IsolationFlags(isolated))
		t.Cleanup(done)
		return drivertest.Tab{
			Go:     func(url string) { bt.Must(page.Goto(url)) },
			Bridge: func() (*bridge.Conn, error) { return bridge.New(withplaywright.Driver{Session: session}) },
		}
	})
}
