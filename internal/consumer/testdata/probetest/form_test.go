package main

import (
	"flag"
	"testing"

	"github.com/controlprobe/controlprobe/bridge"
	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/probe/probetest"
)

var address = flag.String("address", "", "a browser with one tab")

func TestForm(t *testing.T) {
	tab, err := bridge.Attach(t.Context(), *address, "")
	if err != nil {
		t.Fatal(err)
	}
	defer tab.Close()
	outline, err := probetest.Outline(t.Context(), tab.Client, probe.Selector("body"))
	if err != nil {
		t.Fatal(err)
	}
	probetest.AssertOutline(t, outline, probetest.InlineOutline("text readonly"))
}
