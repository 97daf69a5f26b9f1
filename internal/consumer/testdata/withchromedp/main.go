// This program opens a page with chromedp, and says what is in the way of its #email.
//
//	go run . BROWSER-PATH URL
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/chromedp/chromedp"

	"github.com/controlprobe/controlprobe/adapters/withchromedp"
	"github.com/controlprobe/controlprobe/probe"
)

func main() {
	browser, url := os.Args[1], os.Args[2]
	ctx, closeBrowser := chromedp.NewContext(context.Background(), chromedp.WithAllocatorOptions(chromedp.ExecPath(browser)))
	defer closeBrowser()
	must(0, chromedp.Do(ctx, chromedp.Navigate(url)))

	conn := must(withchromedp.Connect(ctx))
	defer conn.Close()
	target := must(conn.Target(ctx, must(chromedp.Run(ctx, chromedp.Nodes(chromedp.CSS("#email"))))[0]))
	fmt.Println(must(probe.CheckTarget(ctx, conn.Client, target)))
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
