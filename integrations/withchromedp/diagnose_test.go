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

// chromedp takes a frame's newest execution context for its main one, even if it
// is an isolated world. docs/integrations.md states what follows from that.
func TestAfterAProbeOnlyPollLosesThePagesVariables(t *testing.T) {
	ctx, cancel := launch()
	defer cancel()
	field := chromedp.CSS("input")
	bt.Check(t, chromedp.Do(ctx, chromedp.Navigate(bt.URL("a", `<input><script>var own = 1</script>`))))
	bt.Must(withchromedp.Diagnose(ctx, bt.Must(chromedp.Run(ctx, chromedp.Nodes(field)))[0]))
	bt.Check(t, chromedp.Do(ctx, chromedp.WaitVisible(field), chromedp.SendKeys(field, "a")))
	const both = `document.querySelector('input').value + ' ' + typeof own`
	evaluated, polled := bt.Must(chromedp.Run(ctx, chromedp.Evaluate[string](both))), bt.Must(chromedp.Run(ctx, chromedp.Poll[string](both)))
	if evaluated != "a number" || polled != "a undefined" {
		t.Errorf("Evaluate gave %q, and Poll %q", evaluated, polled)
	}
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
