// Command usage says what is in the way of a field in a running browser.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"

	"github.com/controlprobe/controlprobe/bridge"
	"github.com/controlprobe/controlprobe/probe"
)

func main() {
	address := flag.String("devtools", "127.0.0.1:9222", "a browser with one tab")
	flag.Parse()
	ctx := context.Background()

	// If you have a *cdp.Client on a page already, use that.
	tab, err := bridge.Attach(ctx, *address, "")
	if err != nil {
		log.Fatal(err)
	}
	defer tab.Close()

	report, err := probe.ProbeControls(ctx, tab.Client, probe.WithTarget(probe.Selector("#email")))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report)
}
