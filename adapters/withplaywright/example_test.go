package withplaywright_test

import (
	"context"
	"fmt"

	"github.com/mxschmitt/playwright-go"

	"github.com/controlprobe/controlprobe/adapters/withplaywright"
	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
)

// diagnose says what is in the way of a locator's element.
func diagnose(ctx context.Context, conn *withplaywright.Conn, locator playwright.Locator) (probe.TargetCheck, error) {
	target, err := conn.Target(ctx, locator)
	if err != nil {
		return probe.TargetCheck{}, err
	}
	return probe.CheckTarget(ctx, conn.Client, target)
}

func Example() {
	browser, done := start(true, nil)
	defer done()
	ctx, page := context.Background(), bt.Must(browser.NewPage())
	conn, err := withplaywright.Connect(ctx, page)
	if err != nil {
		panic(err)
	}
	defer conn.Close()

	bt.Must(page.Goto(bt.URL("a", `<label>Email <input></label><dialog id=d><input></dialog><script>d.showModal()</script>`)))
	field := page.GetByLabel("Email")
	err = field.Fill("a@b.example")
	fmt.Printf("error: %v, value: %q\n", err, bt.Must(field.InputValue()))

	check, err := diagnose(ctx, conn, field)
	fmt.Println(check.Findings, check.Next, err)
	// Output:
	// error: <nil>, value: ""
	// [behind_modal] dismiss <nil>
}
