package probe_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/controlprobe/controlprobe/epoch"
	"github.com/controlprobe/controlprobe/frames"
	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

const stallTimeout = 400 * time.Millisecond

// faulty makes one call, and fails the test if its result claims more than the
// healthy page would give.
var faulty = map[string]func(context.Context, *testing.T, *bt.Page) error{
	"ProbeControls": func(ctx context.Context, t *testing.T, p *bt.Page) error {
		report, err := probe.ProbeControls(ctx, p.Client, theTarget, probe.WithTimeout(stallTimeout))
		if err != nil {
			return err
		}
		checkSound(t, report)
		for i, f := range report.Frames {
			// Without the browser's version, a closed root may be out of reach.
			if c := f.Counts; c != nil && (c.Inputs+c.Unreached != 2-i || c.Other+c.Sensitive+c.Omitted != 0) {
				t.Errorf("frame %d: got %+v, want %d inputs", i, *c, 2-i)
			}
		}
		switch got := findings(report); {
		case got == "covered@frame", got == "(undetermined)" && !report.Complete, got == "" && !report.SeenFromTop(1):
		default:
			t.Errorf("findings %q in:\n%s", got, report)
		}
		return nil
	},
	"CheckFill": func(ctx context.Context, t *testing.T, p *bt.Page) error {
		check, err := probe.CheckFill(ctx, p.Client, probe.Selector("#target"), bt.Marker, probe.WithTimeout(stallTimeout))
		if err == nil && (check.Verdict == redact.VerdictFailed || check.Relation != redact.MatchEqual && check.Status != redact.StatusUndetermined) {
			t.Errorf("got %s", check)
		}
		return err
	},
	"Locate": func(ctx context.Context, t *testing.T, p *bt.Page) error {
		place, err := probe.Locate(ctx, p.Client, probe.Selector("#target"), probe.WithTimeout(stallTimeout))
		if err == nil && (place.Clickable || (place.Node == 0) != (place.Status == redact.StatusUndetermined)) {
			t.Errorf("got %s", place)
		}
		return err
	},
	"Capture": func(ctx context.Context, t *testing.T, p *bt.Page) error {
		stamp, err := epoch.Capture(ctx, p.Client, epoch.WithTimeout(stallTimeout))
		equal(t, "a zero stamp", stamp.IsZero(), err != nil)
		if errors.Is(err, frames.ErrTimeout) || errors.Is(err, frames.ErrProtocol) {
			return nil // a stamp is of no use without its top frame
		}
		return err
	},
}

func TestEveryStepCanFail(t *testing.T) {
	url := bt.URL("a", everyPath())
	for name, call := range faulty {
		for _, fault := range []string{"fail", "cancel", "stall"} {
			t.Run(name+"/"+fault, func(t *testing.T) {
				p := bt.Blank(t)
				goroutines := ownGoroutines()
				// The quick run disturbs only some of the calls; `make soak` disturbs each.
				step := bt.Rounds(map[string]int{"fail": 4, "cancel": 13, "stall": 19}[fault], 1)
				// Each call meets a new document, as the longest path is a first probe.
				for n, reached := 1, true; reached; n += step {
					p.Go(url)
					reached = disturb(t, p, n, fault, func(ctx context.Context) error { return call(ctx, t, p) })
					checkNothingLeft(t, p, goroutines)
					if n%bt.Rounds(17, 1) == 0 {
						checkReleased(t, p)
					}
					if t.Failed() {
						t.Fatalf("at call %d", n)
					}
				}
			})
		}
	}
}

// disturb runs call with a fault at its nth request, and reports whether it made that many.
func disturb(t *testing.T, p *bt.Page, n int, fault string, call func(context.Context) error) bool {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var left atomic.Int64
	left.Store(int64(n))
	var err error
	traffic := p.Tap.Record(func() {
		pieces := 0
		p.Tap.Hook(func(method string) bt.Fate {
			// Dozens of requests carry code, and a few can stand for all.
			if method == bt.Code {
				if pieces++; pieces%16 != 1 {
					return bt.Pass
				}
			}
			if left.Add(-1) != 0 {
				return bt.Pass
			}
			if fault == "cancel" {
				cancel()
			}
			return map[string]bt.Fate{"fail": bt.Fail, "stall": bt.Stall}[fault]
		}, func() { onTime(t, "the call", stallTimeout, func() { err = call(ctx) }) })
	})
	checkCacheDropped(t, traffic)
	// A refused or unanswered request may cost a frame, and never the call.
	if err != nil && (findLeak(err, bt.Marker) != "" || fault != "cancel" || !errors.Is(err, context.Canceled)) {
		t.Errorf("got error %v", err)
	}
	return left.Load() <= 0
}

// Every document of generation g has g inputs and a child of the same generation,
// so a mixed report shows as two counts that differ.
func TestTwoDocumentsAreNeverMixed(t *testing.T) {
	generation := func(site, child string, g int) string {
		return bt.URL(site, inputs(g)+bt.Frame(child, inputs(g)+bt.Frame(child, inputs(g), ""), ""))
	}
	urls := []string{generation("a", "b", 1), generation("c", "b", 2), generation("a", "a", 3)}
	p := bt.Blank(t)
	p.Go(urls[0])
	driver := bt.Dial(t, p.Socket())
	steps := []string{
		`location = '` + urls[1] + `'`, `history.back()`, `location.reload()`, `location = '` + urls[2] + `'`,
		`frames[0].location.reload()`, `document.querySelector('iframe').remove()`, `location = '` + urls[0] + `'`,
		`document.querySelector('iframe').src += '?'`,
	}
	ctx, stop := context.WithCancel(t.Context())
	done, probed := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		r := rand.New(rand.NewPCG(2, 2))
		for i := 0; ctx.Err() == nil; i++ {
			// A step comes at a random moment of a probe, and leaves some probes alone.
			for range 1 + r.IntN(3) {
				<-probed
			}
			<-time.After(time.Duration(r.IntN(30)) * time.Millisecond)
			_, _ = driver.Client.Runtime.Evaluate(ctx, runtime.NewEvaluateArgs(steps[i%len(steps)]))
		}
	}()
	defer func() { stop(); close(probed); <-done }()

	outcomes := map[string]int{}
	for range bt.Rounds(80, 1000) {
		select {
		case probed <- struct{}{}:
		default:
		}
		report, err := probe.ProbeControls(t.Context(), p.Client)
		if errors.Is(err, epoch.ErrChanged) {
			outcomes["changed"]++
			continue
		}
		bt.Check(t, err)
		checkSound(t, report)
		counts := map[int]bool{}
		for _, f := range report.Frames {
			if f.Counts != nil {
				counts[f.Counts.Inputs] = true
			}
			if f.Reason == redact.ReasonProtocolError {
				t.Errorf("a change was taken for a protocol error:\n%s", report)
			}
		}
		if len(counts) > 1 || counts[0] {
			t.Errorf("mixed or falsely empty:\n%s", report)
		}
		outcomes[fmt.Sprint("complete=", report.Complete)]++
	}
	if t.Log(outcomes); outcomes["complete=true"] == 0 || len(outcomes) < 2 {
		t.Error("the page never held still, or never changed")
	}
}
