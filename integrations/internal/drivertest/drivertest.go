// Package drivertest holds the test that every driver must pass.
package drivertest

import (
	"encoding/json"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mafredri/cdp/protocol/emulation"
	"github.com/mafredri/cdp/protocol/target"

	"github.com/controlprobe/controlprobe/bridge"
	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
)

// Tab is a page in a browser that the driver launched.
type Tab struct {
	// Go navigates with the driver itself, and waits for the load event.
	Go     func(url string)
	Bridge func() (*bridge.Conn, error)
}

// IsolationFlags turns site isolation on or off.
func IsolationFlags(on bool) string {
	if on {
		return "site-per-process"
	}
	return "disable-site-isolation-trials"
}

var options = []probe.Option{probe.WithTarget(probe.Selector("#target")), probe.WithSensitiveFindings(), probe.WithTimeout(time.Minute)}

var direct struct {
	sync.Once
	cases   []bt.Case
	reports map[string]string
}

// Run checks that each failed-fill case gives the direct client's report through
// the driver, with site isolation on and off.
func Run(t *testing.T, launch func(t *testing.T, isolated bool) Tab) {
	direct.Do(func() {
		direct.cases, direct.reports = bt.Cases("../../probe/testdata/cases"), map[string]string{}
		p := bt.Blank(t)
		for _, c := range direct.cases {
			p.Go(c.URL)
			p.Painted()
			direct.reports[c.Name] = spell(bt.Must(probe.ProbeControls(t.Context(), p.Client, options...)))
		}
	})
	for _, isolated := range []bool{true, false} {
		t.Run(fmt.Sprint("isolated=", isolated), func(t *testing.T) {
			tab := launch(t, isolated)
			for _, c := range direct.cases {
				tab.Go(c.URL)
				compare(t, tab, c, isolated)
			}
		})
	}
}

func compare(t *testing.T, tab Tab, c bt.Case, isolated bool) {
	t.Helper()
	conn := bt.Must(tab.Bridge())
	bt.Check(t, conn.Client.Emulation.SetDeviceMetricsOverride(t.Context(), emulation.NewSetDeviceMetricsOverrideArgs(1280, 720, 1, false)))
	bt.Painted(t, conn.Client)
	if got := spell(bt.Must(probe.ProbeControls(t.Context(), conn.Client, options...))); got != direct.reports[c.Name] {
		t.Errorf("%s:\n got %s\nwant %s", c.Name, got, direct.reports[c.Name])
	}
	if strings.HasPrefix(c.Name, "frame-cross") {
		iframe := "iframe"
		remote := bt.Must(conn.Client.Target.GetTargets(t.Context(), target.NewGetTargetsArgs().SetFilter(target.Filter{{Type: &iframe}})))
		if len(remote.TargetInfos) > 0 != isolated {
			t.Errorf("%s: %d frames are out of process", c.Name, len(remote.TargetInfos))
		}
	}
	bt.Check(t, conn.Close())
	bt.Eventually(t, "the bridge's goroutines to end", func() bool {
		stacks := make([]byte, 1<<20)
		all := string(stacks[:runtime.Stack(stacks, true)])
		return !strings.Contains(all, "controlprobe/bridge.") && !strings.Contains(all, "Driver.Subscribe")
	})
}

func spell(report probe.ControlProbe) string { return string(bt.Must(json.Marshal(report))) }
