package withrod_test

import (
	"context"
	"fmt"
	"time"

	"github.com/go-rod/rod"

	"github.com/controlprobe/controlprobe/adapters/withrod"
	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
)

// diagnose says what is in the way of an element.
func diagnose(ctx context.Context, conn *withrod.Conn, element *rod.Element) (probe.TargetCheck, error) {
	target, err := conn.Target(ctx, element)
	if err != nil {
		return probe.TargetCheck{}, err
	}
	return probe.CheckTarget(ctx, conn.Client, target)
}

func Example() {
	browser, _, done := start(false, nil)
	defer done()
	ctx, page := context.Background(), browser.MustPage()
	conn, err := withrod.Connect(ctx, page)
	if err != nil {
		panic(err)
	}
	defer conn.Close()

	field := page.MustNavigate(bt.URL("a", `<fieldset disabled><input id=email>`)).MustWaitLoad().MustElement("#email")
	err = field.Timeout(5 * time.Second).Input("a@b.example")
	fmt.Printf("error: %v, value: %q\n", err, field.MustText())

	check, err := diagnose(ctx, conn, field)
	fmt.Println(check.Findings, check.Next, err)
	// Output:
	// error: <nil>, value: ""
	// [disabled (by a container)] earlier_step <nil>
}
