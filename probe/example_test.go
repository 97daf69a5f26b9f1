package probe_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/url"

	"github.com/mafredri/cdp"

	"github.com/controlprobe/controlprobe/epoch"
	"github.com/controlprobe/controlprobe/internal/chromium"
	"github.com/controlprobe/controlprobe/probe"
)

// openPage stands for however you get a client on a page: see package bridge.
func openPage(html string) (client *cdp.Client, done func()) {
	browser, client, err := chromium.Open(context.Background(), "data:text/html,"+url.PathEscape(html))
	if err != nil {
		log.Fatal(err)
	}
	return client, browser.Close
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
	fmt.Println(check.Status, check.Relation)
	// Output: found cut_short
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
