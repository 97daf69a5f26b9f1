package probe_test

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
)

// trips counts the round trips of a call. Requests that go out together make one, and a
// slow link keeps those of different trips far apart.
func trips(t *testing.T, p *bt.Page, call func(context.Context)) int {
	t.Helper()
	var count atomic.Int64
	var last time.Time
	p.Tap.Hook(func(method string) bt.Fate {
		// These are not waited for.
		if method != "Inspector.enable" && method != "Runtime.releaseObjectGroup" && method != "Runtime.releaseObject" && time.Since(last) > tripDelay*3/4 {
			count.Add(1)
			last = time.Now()
		}
		return bt.Pass
	}, func() { call(t.Context()) })
	return int(count.Load())
}

const tripDelay = 120 * time.Millisecond

func TestLaterCallsTakeFewRoundTrips(t *testing.T) {
	near := bt.Open(t, `<form><input id=target value=a autofocus></form>`)
	link := bt.NewLink(t, near.Socket(), 0)
	p, target := bt.Dial(t, link.Socket), probe.Selector("#target")
	for name, c := range map[string]struct {
		most int
		call func(context.Context)
	}{
		"CheckTarget":   {3, func(ctx context.Context) { bt.Must(probe.CheckTarget(ctx, p.Client, target)) }},
		"CheckFill":     {3, func(ctx context.Context) { bt.Must(probe.CheckFill(ctx, p.Client, target, "a")) }},
		"ProbeControls": {3, func(ctx context.Context) { bt.Must(probe.ProbeControls(ctx, p.Client, theTarget)) }},
		// The fourth removes a mark, and is not waited for.
		"Locate": {4, func(ctx context.Context) { bt.Must(probe.Locate(ctx, p.Client, target)) }},
	} {
		link.SetDelay(0)
		c.call(t.Context())
		link.SetDelay(tripDelay)
		if got := trips(t, p, c.call); got > c.most {
			t.Errorf("%s took %d round trips, want at most %d", name, got, c.most)
		}
	}
}
