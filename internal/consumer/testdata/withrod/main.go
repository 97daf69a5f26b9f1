// This program opens a page with rod, and says what is in the way of its #email.
//
//	go run . DEVTOOLS-ADDRESS URL
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"

	"github.com/controlprobe/controlprobe/adapters/withrod"
	"github.com/controlprobe/controlprobe/probe"
)

func main() {
	address, url := os.Args[1], os.Args[2]
	ctx := context.Background()
	page := rod.New().ControlURL(launcher.MustResolveURL(address)).MustConnect().MustPage(url)
	defer page.MustClose()

	conn := must(withrod.Connect(ctx, page))
	defer conn.Close()
	target := must(conn.Target(ctx, page.MustWaitLoad().MustElement("#email")))
	fmt.Println(must(probe.CheckTarget(ctx, conn.Client, target)))
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
