package probe_test

import (
	"context"
	"slices"
	"strings"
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
	const form = `<form><input id=target value=a autofocus></form>`
	target := probe.Selector("#target")
	for page, html := range map[string]string{
		"plain":            form,
		"frames and roots": form + bt.Frame("a", inputs(1), "") + bt.Frame("b", inputs(1), "") + shadow("open", inputs(1), "") + shadow("closed", inputs(1), ""),
	} {
		near := bt.Open(t, html)
		near.WaitFor(`document.activeElement === target`)
		link := bt.NewLink(t, near.Socket(), 0)
		p := bt.Dial(t, link.Socket)
		calls := map[string]func(context.Context){
			"CheckTarget": func(ctx context.Context) { bt.Must(probe.CheckTarget(ctx, p.Client, target)) },
			"Locate":      func(ctx context.Context) { bt.Must(probe.Locate(ctx, p.Client, target)) },
			"CheckFill":   func(ctx context.Context) { bt.Must(probe.CheckFill(ctx, p.Client, target, "a")) },
		}
		if html == form {
			calls["ProbeControls"] = func(ctx context.Context) { bt.Must(probe.ProbeControls(ctx, p.Client, theTarget)) }
		}
		for name, call := range calls {
			link.SetDelay(0)
			call(t.Context())
			link.SetDelay(tripDelay)
			most := 3
			if name == "Locate" {
				most++ // the last removes a mark, and is not waited for
			}
			if got := trips(t, p, call); got > most {
				t.Errorf("%s, %s: took %d round trips, want at most %d", page, name, got, most)
			}
		}
	}
}

func TestAFirstCallSendsOnlyTheCodeThatItNeeds(t *testing.T) {
	p := bt.Blank(t)
	rare := []string{"function describeCover", "function closedLevel", "function replacementOf", "function readEditor", "function amountOf", "function isSubmitDisabled", "function inventoryOf"}
	// A call that finds the browser slow sends everything, as a busy machine can make it seem.
	bt.Eventually(t, "a call that sends none of the code for rarer pages", func() bool {
		p.Go(bt.URL("a", `<input id=target value=a>`))
		sent := p.Tap.Record(func() { equal(t, "result", judged(t, p, "#target", "a"), "landed equal none") }).Sent.String()
		return strings.Contains(sent, "function examine") && !slices.ContainsFunc(rare, func(code string) bool { return strings.Contains(sent, code) })
	})
}
