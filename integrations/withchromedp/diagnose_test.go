package withchromedp_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/controlprobe/controlprobe/bridge"
	"github.com/controlprobe/controlprobe/integrations/internal/drivertest"
	"github.com/controlprobe/controlprobe/integrations/withchromedp"
	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/internal/chromium"
)

func TestMain(m *testing.M) { bt.Main(m) }

// launch is chromedp's default launch, over a pipe.
func launch(options ...chromedp.ExecAllocatorOption) (context.Context, context.CancelFunc) {
	return chromedp.NewContext(context.Background(), chromedp.WithAllocatorOptions(append(options, chromedp.ExecPath(bt.Must(chromium.Find())))...))
}

func ExampleDiagnose() {
	ctx, cancel := launch()
	defer cancel()
	field := chromedp.CSS("#email")
	err := chromedp.Do(ctx, chromedp.Navigate(bt.URL("a", `<input id=email readonly>`)), chromedp.SendKeys(field, "a@b.example"))
	fmt.Printf("error: %v, value: %q\n", err, bt.Must(chromedp.Run(ctx, chromedp.Value(field))))

	report, err := withchromedp.Diagnose(ctx, bt.Must(chromedp.Run(ctx, chromedp.Nodes(field)))[0])
	fmt.Println(report.Target.Findings, err)
	// Output:
	// error: <nil>, value: ""
	// [readonly] <nil>
}

func TestCases(t *testing.T) {
	drivertest.Run(t, func(t *testing.T, isolated bool) drivertest.Tab {
		ctx, cancel := launch(chromedp.Flag(drivertest.IsolationFlags(isolated), true))
		t.Cleanup(cancel)
		return drivertest.Tab{
			Go:     func(url string) { bt.Check(t, chromedp.Do(ctx, chromedp.Navigate(url))) },
			Bridge: func() (*bridge.Conn, error) { return bridge.New(chromedp.FromContext(ctx).Target) },
		}
	})
}
