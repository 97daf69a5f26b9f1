// Command inspect prints the report on a page, or on a tab of a running browser.
//
//	inspect [flags] https://shop.example/signup
//	inspect [flags] -devtools 127.0.0.1:9222 [-tab ID]
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"time"

	"github.com/mafredri/cdp"

	"github.com/controlprobe/controlprobe/bridge"
	"github.com/controlprobe/controlprobe/internal/chromium"
	"github.com/controlprobe/controlprobe/probe"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Stdout)
	if stop(); err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "inspect:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, out io.Writer) error {
	flags := flag.NewFlagSet("inspect [flags] [page URL]", flag.ContinueOnError)
	devtools := flags.String("devtools", "", "the DevTools `address` of a running browser, in place of a page URL")
	tab := flags.String("tab", "", "the target `id` of its tab, if it has several")
	selector := flags.String("target", "", "a CSS `selector` for the field of interest")
	timeout := flags.Duration("timeout", 3*time.Second, "how long frames have to answer")
	asJSON := flags.Bool("json", false, "print JSON in place of text")
	if err := flags.Parse(args); err != nil {
		return err
	}

	var client *cdp.Client
	switch {
	case *devtools != "" && flags.NArg() == 0:
		conn, err := bridge.Attach(ctx, *devtools, *tab)
		if err != nil {
			return err
		}
		defer conn.Close()
		client = conn.Client
	case *devtools == "" && *tab == "" && flags.NArg() == 1:
		browser, opened, err := chromium.Open(ctx, flags.Arg(0))
		if err != nil {
			return err
		}
		defer browser.Close()
		client = opened
	default:
		return errors.New("give flags and then one page URL, or -devtools and no URL; -h lists the flags")
	}

	options := []probe.Option{probe.WithTimeout(*timeout)}
	if *selector != "" {
		options = append(options, probe.WithTarget(probe.Selector(*selector)))
	}
	report, err := probe.ProbeControls(ctx, client, options...)
	if err != nil {
		return err
	}
	if *asJSON {
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		return encoder.Encode(report)
	}
	_, err = fmt.Fprintln(out, report)
	return err
}
