// This program opens a page with playwright-go, and says what is in the way of its #email.
//
//	go run . DEVTOOLS-ADDRESS URL
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/mxschmitt/playwright-go"

	"github.com/controlprobe/controlprobe/adapters/withplaywright"
	"github.com/controlprobe/controlprobe/probe"
)

func main() {
	address, url := os.Args[1], os.Args[2]
	ctx := context.Background()
	driver := must(playwright.Run())
	defer driver.Stop()
	page := must(must(driver.Chromium.ConnectOverCDP(address)).NewPage())
	defer page.Close()
	must(page.Goto(url))

	conn := must(withplaywright.Connect(ctx, page))
	defer conn.Close()
	target := must(conn.Target(ctx, page.Locator("#email")))
	fmt.Println(must(probe.CheckTarget(ctx, conn.Client, target)))
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
