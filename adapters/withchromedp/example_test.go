package withchromedp_test

import (
	"context"
	"fmt"

	"github.com/chromedp/chromedp"

	"github.com/controlprobe/controlprobe/adapters/withchromedp"
	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
)

// diagnose says what is in the way of a node. ctx is chromedp's context for the tab.
func diagnose(ctx context.Context, conn *withchromedp.Conn, node *chromedp.Node) (probe.TargetCheck, error) {
	target, err := conn.Target(ctx, node)
	if err != nil {
		return probe.TargetCheck{}, err
	}
	return probe.CheckTarget(ctx, conn.Client, target)
}

func Example() {
	ctx, cancel := start(false)
	defer cancel()
	conn, err := withchromedp.Connect(ctx)
	if err != nil {
		panic(err)
	}
	defer conn.Close()

	field := chromedp.CSS("#email")
	err = chromedp.Do(ctx, chromedp.Navigate(bt.URL("a", `<input id=email readonly>`)), chromedp.SendKeys(field, "a@b.example"))
	fmt.Printf("error: %v, value: %q\n", err, bt.Must(chromedp.Run(ctx, chromedp.Value(field))))

	check, err := diagnose(ctx, conn, bt.Must(chromedp.Run(ctx, chromedp.Nodes(field)))[0])
	fmt.Println(check.Findings, check.Next, err)
	// Output:
	// error: <nil>, value: ""
	// [readonly] click <nil>
}
