package main

import (
	"context"
	"errors"
	"flag"
	"time"

	"github.com/mafredri/cdp"

	"github.com/controlprobe/controlprobe/cmd/controlprobe/internal/tabs"
	"github.com/controlprobe/controlprobe/internal/chromium"
)

// browser is the browser that the command line names: a running one, or one to start.
type browser struct {
	url, devtools, tab string
	timeout            time.Duration

	started *chromium.Browser
	tabs    *tabs.Set
}

func browserFlags(flags *flag.FlagSet) *browser {
	b := &browser{}
	flags.StringVar(&b.devtools, "devtools", "", "the DevTools `address` of a running browser, in place of a URL: 127.0.0.1:9222, or a ws:// or wss:// URL")
	flags.StringVar(&b.tab, "tab", "", "with -devtools, the one tab to use, by its `id or part of its URL`")
	flags.DurationVar(&b.timeout, "timeout", 3*time.Second, "how long frames have to answer one look")
	return b
}

// choose takes the arguments that follow the flags, and checks that one browser is named.
func (b *browser) choose(args []string) error {
	switch {
	case len(args) > 1:
		return errors.New("give one URL, and put the flags before it")
	case len(args) == 1 && b.devtools != "":
		return errors.New("give a URL or -devtools, not both; -tab picks a running browser's tab")
	case len(args) == 0 && b.devtools == "":
		return errors.New("give a URL, or -devtools with the address of a running browser")
	case b.tab != "" && b.devtools == "":
		return errors.New("-tab needs -devtools")
	case b.timeout <= 0:
		return errors.New("-timeout must be more than 0")
	case len(args) == 1:
		b.url = args[0]
	}
	return nil
}

// open starts the browser if need be, and returns the tabs that may be used.
func (b *browser) open(ctx context.Context) (_ *tabs.Set, err error) {
	address := b.devtools
	if address == "" {
		if b.started, _, err = chromium.Open(ctx, b.url); err != nil {
			return nil, err
		}
		address = b.started.Address
	}
	b.tabs, err = tabs.Open(ctx, address, b.tab)
	return b.tabs, err
}

// openTab is open, for a command that works on one tab.
func (b *browser) openTab(ctx context.Context) (*cdp.Client, error) {
	set, err := b.open(ctx)
	if err != nil {
		return nil, err
	}
	return set.Only(ctx)
}

func (b *browser) close() {
	if b.tabs != nil {
		b.tabs.Close()
	}
	if b.started != nil {
		b.started.Close()
	}
}
