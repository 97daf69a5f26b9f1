package probe_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/browser"
	"github.com/mafredri/cdp/protocol/emulation"
	"github.com/mafredri/cdp/session"

	"github.com/controlprobe/controlprobe/frames"
	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/probe/probetest"
	"github.com/controlprobe/controlprobe/redact"
)

func TestEmulationSurvivesInARendererThatAFrameShares(t *testing.T) {
	t.Parallel()
	p := bt.Isolated(t)
	p.Go(bt.URL("a", bt.Frame("b", bt.Frame("a", field, ""), "")))
	bt.Check(t, p.Client.Emulation.SetEmulatedMedia(t.Context(), emulation.NewSetEmulatedMediaArgs().SetMedia("print")))
	bt.Check(t, p.Client.Emulation.SetUserAgentOverride(t.Context(), emulation.NewSetUserAgentOverrideArgs("X/1").SetPlatform("iPhone")))
	traffic := p.Tap.Record(func() {
		for _, call := range calls {
			bt.Check(t, call(t.Context(), p.Client))
		}
	})
	p.Painted()
	equal(t, "emulation", p.Eval(`[matchMedia('print').matches, navigator.platform].join()`), `"true,iPhone"`)
	equal(t, "sessions opened", strings.Count(traffic.Received.String(), "Target.attachedToTarget"), 2)
	equal(t, "sessions closed", strings.Count(traffic.Received.String(), "Target.detachedFromTarget"), 0)
}

func TestSessionsEndWithTheirClient(t *testing.T) {
	p := bt.Open(t, bt.Frame("b", field, ""))
	goroutines := ownGoroutines()
	isClear := func() bool { runtime.GC(); return attachedElsewhere(t, p) == 0 && ownGoroutines() <= goroutines }

	other := bt.Dial(t, p.Socket())
	look(t, other)
	equal(t, "sessions", attachedElsewhere(t, p), 1)
	bt.Check(t, other.Conn.Close())
	bt.Eventually(t, "a closed connection's sessions to end", isClear)

	bt.Must(probe.ProbeControls(t.Context(), cdp.NewClient(p.Conn), unhurried))
	bt.Eventually(t, "a dropped client's sessions to end", isClear)
}

func TestOnlyTheFramesThatAnAnswerNeedsAreAttached(t *testing.T) {
	t.Parallel()
	p := bt.Open(t, `<input id=top1 autofocus>`+bt.Frame("b", field, `style="position:fixed;left:300px;top:0;border:0"`)+bt.Frame("c", inputs(1), ""))
	p.Painted()
	for _, c := range []struct {
		target   probe.Target
		attaches int
	}{{probe.Focused(), 0}, {probe.Object(p.Object("top1")), 0}, {probe.At(320, 15), 1}} {
		traffic := p.Tap.Record(func() { equal(t, "next", check(t, p, c.target).Next, redact.NextNone) })
		equal(t, "attaches", strings.Count(traffic.Received.String(), "Target.attachedToTarget"), c.attaches)
	}
}

func TestAClientFromASessionManagerSurvives(t *testing.T) {
	t.Parallel()
	text := strings.Repeat(`say "hi" \ <b> `, 400)
	p := bt.Open(t, bt.Frame("b", `<textarea id=target>`+strings.ReplaceAll(text, "<", "&lt;")+`</textarea>`+strings.Repeat(shadow("closed", inputs(1), ""), 30), ""))
	outer := bt.DialBrowser(t)
	manager := bt.Must(session.NewManager(outer.Client))
	defer manager.Close()
	client := cdp.NewClient(bt.Must(manager.Dial(t.Context(), p.ID)))
	checkRequestSizes(t, outer.Tap.Record(func() {
		long := probe.Selector(`#target:not([a="` + strings.Repeat(`\"`, 100) + `"])`)
		equal(t, "verdict", bt.Must(probe.CheckFill(t.Context(), client, long, text, unhurried)).Verdict, redact.VerdictLanded)
		equal(t, "inputs", bt.Must(probe.ProbeControls(t.Context(), client, unhurried)).Frames[1].Counts.Inputs, 31)
	}))
}

func TestAFrameInASkippedSectionIsNotResized(t *testing.T) {
	t.Parallel()
	p := bt.Open(t, `<script>resizes = 0</script>`+tall+tall+in("content-visibility:auto",
		`<div id=editor contenteditable></div><iframe srcdoc="<div id=target contenteditable>a</div><script>onresize = () => parent.resizes++</script>"></iframe>`))
	p.Painted()
	before := p.Eval(`resizes`)
	for _, call := range calls {
		bt.Check(t, call(t.Context(), p.Client))
	}
	equal(t, "next", check(t, p, probe.Selector("#editor")).Next, redact.NextScroll)
	p.Painted()
	equal(t, "resize events", p.Eval(`resizes`), before)
}

func TestAHalfParsedPageIsNotComplete(t *testing.T) {
	t.Parallel()
	p := bt.Blank(t)
	p.Start(bt.Handle("a", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, `<!doctype html><input id=early><script>half = true</script>`)
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}))
	p.WaitFor(`window.half`)
	report := look(t, p, theTarget)
	equal(t, "report", fmt.Sprint(states(report), " ", report.Frames[0].Loading, " ", report.Target.Status, " ", report.Target.Next), "truncated true undetermined wait")
	equal(t, "Absent says not seen", errors.Is(probetest.Absent()(report), probetest.ErrNotSeen), true)
	equal(t, "a field that is there", check(t, p, probe.Selector("#early")).Next, redact.NextNone)
}

func TestAFrameThatScriptHasBuiltIsRead(t *testing.T) {
	t.Parallel()
	p := bt.Open(t, `<iframe id=f src="javascript:false"></iframe><iframe src="javascript:void(0)"></iframe>`)
	p.Eval(`f.contentDocument.body.innerHTML = '` + field + `'`)
	report := look(t, p, theTarget)
	equal(t, "report", fmt.Sprint(states(report), " ", report.Target.Status), "empty available empty found")
}

func TestAFirstProbeOverASlowLinkFinishesInTime(t *testing.T) {
	near := bt.Open(t, inputs(1)+shadow("closed", bt.Frame("c", shadow("closed", "<input type=checkbox>", ""), ""), "")+bt.Frame("b", bt.Frame("d", field, ""), ""))
	p := near.Distant(130 * time.Millisecond)
	traffic := p.Tap.Record(func() {
		report := bt.Must(probe.ProbeControls(t.Context(), p.Client, theTarget))
		equal(t, "report", fmt.Sprint(states(report), " ", report.Target.Next), "available empty empty available none")
	})
	// The inner root has nothing wanted, and its frame is reached too late to spare time for it.
	equal(t, "rounds of hunting", len(regexp.MustCompile(`plainHosts\\*"`).FindAll(traffic.Sent.Bytes(), -1)), 1)
}

// claims makes a browser give another name.
type claims struct {
	cdp.Browser
	product string
}

func (c claims) GetVersion(context.Context) (*browser.GetVersionReply, error) {
	if c.product == "" {
		return nil, errors.New("not allowed")
	}
	return &browser.GetVersionReply{Product: c.product}, nil
}

func TestOnlyChromiumOfARecentVersionIsAccepted(t *testing.T) {
	t.Parallel()
	p := bt.Open(t, shadow("closed", field, ""))
	for product, isRefused := range map[string]bool{"HeadlessChrome/125.0.1.2": true, "Firefox/140.0": true, "CANARY": true, "Edg/126.0.1.2": false, "": false} {
		client := cdp.NewClient(p.Conn)
		client.Browser = claims{client.Browser, product}
		result, err := probe.CheckTarget(t.Context(), client, probe.Selector("#target"), unhurried)
		if isRefused {
			checkError(t, err, "not Chromium 126 or later")
		}
		if errors.Is(err, frames.ErrBrowser) != isRefused || !isRefused && result.Status != redact.StatusFound {
			t.Errorf("%s: got %v, %v", product, result, err)
		}
	}
}
