package probe_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/url"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/input"

	"github.com/controlprobe/controlprobe/epoch"
	"github.com/controlprobe/controlprobe/internal/chromium"
	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

// openPage stands for however you get a client on a page: see package bridge.
func openPage(html string) (client *cdp.Client, done func()) {
	browser, client, err := chromium.Open(context.Background(), "data:text/html,"+url.PathEscape(html))
	if err != nil {
		log.Fatal(err)
	}
	return client, browser.Close
}

// clickAndType stands for your driver's way to fill a field.
func clickAndType(ctx context.Context, client *cdp.Client, field probe.Target, text string) error {
	place, err := probe.Locate(ctx, client, field)
	if err != nil {
		return err
	}
	if !place.Clickable {
		return fmt.Errorf("no point to click: %s", place)
	}
	for _, action := range []string{"mousePressed", "mouseReleased"} {
		args := input.NewDispatchMouseEventArgs(action, place.X, place.Y).SetButton("left").SetClickCount(1)
		if err := client.Input.DispatchMouseEvent(ctx, args); err != nil {
			return err
		}
	}
	return client.Input.InsertText(ctx, input.NewInsertTextArgs(text))
}

func fill(ctx context.Context, client *cdp.Client, field probe.Target, text string) error {
	before, err := probe.CheckTarget(ctx, client, field)
	if err != nil {
		return err
	}
	if before.Next != redact.NextNone { // dismiss, open, scroll, retarget, ...
		return fmt.Errorf("not ready: %s", before)
	}
	if err := clickAndType(ctx, client, field, text); err != nil { // with your own driver
		return err
	}
	after, err := probe.CheckFill(ctx, client, field, text)
	if err == nil && after.Next != redact.NextNone { // refill, pick, leave, change_text, ...
		return fmt.Errorf("not taken: %s", after)
	}
	return err
}

// The loop is check, fill, check. Each check ends with a word for what to do next.
func Example() {
	client, done := openPage(`<input id=name> <input id=code maxlength=4> <input id=city disabled>`)
	defer done()

	for _, selector := range []string{"#name", "#code", "#city"} {
		fmt.Println(selector, fill(context.Background(), client, probe.Selector(selector), "Berlin"))
	}
	// Output:
	// #name <nil>
	// #code not taken: failed; next: change_text. The text is longer than the field allows.
	// cut_short: the field holds only the start of the text
	// #city not ready: target: found, disabled
	// next: earlier_step. An earlier step or choice may enable it.
	// findings: disabled
}

func ExampleCheckTarget() {
	ctx := context.Background()
	client, done := openPage(`<details><summary>Coupon</summary><input id=coupon></details>`)
	defer done()

	check, err := probe.CheckTarget(ctx, client, probe.Selector("#coupon"))
	if err != nil {
		log.Fatal(err)
	}
	data, _ := json.Marshal(check)
	fmt.Println(string(data))
	// Output: {"version":2,"status":"found","matches":1,"findings":[{"kind":"not_rendered","source":"ancestor","depth":1}],"hidden_by":"details","next":"open"}
}

func ExampleLocate() {
	ctx := context.Background()
	client, done := openPage(`<input id=email><dialog id=offer>
		<button style="position:fixed; left:100px; top:40px; width:80px; height:20px">No thanks</button>
		</dialog><script>offer.showModal()</script>`)
	defer done()

	field := probe.Selector("#email")
	for _, target := range []probe.Target{field, probe.Selector("button").Within(field.Cover())} {
		place, err := probe.Locate(ctx, client, target)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(place)
	}
	// Output:
	// found, not clickable now
	// found, clickable at 140, 50
}

func ExampleProbeControls() {
	ctx := context.Background()
	client, done := openPage(`<fieldset disabled><input id=email value=private></fieldset>`)
	defer done()

	stamp, err := epoch.Capture(ctx, client) // when the agent observes the page
	if err != nil {
		log.Fatal(err)
	}
	report, err := probe.ProbeControls(ctx, client, probe.WithTarget(probe.Selector("#email")), probe.WithEpoch(stamp))
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range report.Target.Findings {
		fmt.Println(finding, "-", finding.Kind.Advice())
	}
	// Output: disabled (by a container) - Check for an earlier step or choice that enables it.
}

func ExampleCheckFill() {
	client, done := openPage(`<input id=code maxlength=4 value=ABCD>`)
	defer done()

	check, err := probe.CheckFill(context.Background(), client, probe.Selector("#code"), "ABCDEF")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(check.Verdict, check.Relation, check.Next)
	// Output: failed cut_short change_text
}

// A field can hold the very text that was wanted, and the app still not take it.
func ExampleCheckFill_doubtful() {
	client, done := openPage(`<input id=email type=email value=ann.example>`)
	defer done()

	check, err := probe.CheckFill(context.Background(), client, probe.Selector("#email"), "ann.example")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(check.Verdict, check.Relation, check.Signs, check.Validity, check.Next)
	// Output: doubtful equal [invalid] [type_mismatch] change_text
}

func ExampleControlProbe_Public() {
	report := probe.ControlProbe{Frames: []probe.Frame{ // as from ProbeControls
		{Origin: "https://intranet.example", State: "unavailable", Reason: "timeout"},
	}}
	public, err := report.Public("fill", "timeout", "f1", "f2")
	if err != nil {
		log.Fatal(err)
	}
	data, _ := json.Marshal(public)
	fmt.Println(string(data))
	// Output: {"version":2,"stage":"fill","error":"timeout","functions":["f1","f2"],"frames":[{"state":"unavailable","reason":"timeout"}]}
}
