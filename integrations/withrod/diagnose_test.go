package withrod_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/launcher/flags"

	"github.com/controlprobe/controlprobe/bridge"
	"github.com/controlprobe/controlprobe/integrations/internal/drivertest"
	"github.com/controlprobe/controlprobe/integrations/withrod"
	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/internal/chromium"
)

func TestMain(m *testing.M) { bt.Main(m) }

func launch(isolated bool) (page *rod.Page, done func()) {
	l := launcher.New().Bin(bt.Must(chromium.Find())).NoSandbox(chromium.NeedsNoSandbox())
	if isolated { // rod turns it off
		l.Delete(flags.Flag(drivertest.IsolationFlags(false))).Delete("disable-features").Set(flags.Flag(drivertest.IsolationFlags(true)))
	}
	browser := rod.New().ControlURL(l.MustLaunch()).MustConnect()
	return browser.MustPage(), func() { browser.MustClose(); l.Cleanup() }
}

func ExampleDiagnose() {
	page, done := launch(false)
	defer done()
	field := page.MustNavigate(bt.URL("a", `<fieldset disabled><input id=email>`)).MustWaitLoad().MustElement("#email")
	err := field.Timeout(time.Second).Input("a@b.example")
	fmt.Printf("error: %v, value: %q\n", err, field.MustText())

	report, err := withrod.Diagnose(context.Background(), page, field)
	fmt.Println(report.Target.Findings, err)
	// Output:
	// error: <nil>, value: ""
	// [disabled (ancestor 1)] <nil>
}

func TestCases(t *testing.T) {
	drivertest.Run(t, func(t *testing.T, isolated bool) drivertest.Tab {
		page, done := launch(isolated)
		t.Cleanup(done)
		return drivertest.Tab{
			Go:     func(url string) { page.MustNavigate(url).MustWaitLoad() },
			Bridge: func() (*bridge.Conn, error) { return bridge.New(withrod.Driver{Page: page}) },
		}
	})
}
