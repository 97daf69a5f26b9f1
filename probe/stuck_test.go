package probe_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/mafredri/cdp/protocol/debugger"
	"github.com/mafredri/cdp/protocol/emulation"
	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/controlprobe/controlprobe/epoch"
	"github.com/controlprobe/controlprobe/frames"
	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
)

const (
	hurry   = 1200 * time.Millisecond
	overrun = 200 * time.Millisecond
)

// onTime fails the test if work takes longer than limit and the allowed overrun.
func onTime(t *testing.T, what string, limit time.Duration, work func()) {
	t.Helper()
	start := time.Now()
	work()
	if took := time.Since(start); took > limit+overrun {
		t.Errorf("%s took %v, with a limit of %v", what, took, limit)
	}
}

// inSite runs work on the first frame of a site. work's calls may never return.
func inSite(t *testing.T, p *bt.Page, site string, work func(context.Context, *frames.Frame)) {
	t.Helper()
	other := bt.Dial(t, p.Socket())
	tab := bt.Must(frames.Open(other.Client))
	ctx, cancel := context.WithCancel(context.Background())
	t.Cleanup(func() { cancel(); tab.Close(ctx) })
	var chosen *frames.Frame
	bt.Check(t, tab.Walk(ctx, func(f *frames.Frame) {
		if chosen == nil && string(bt.InFrame(t, f.Client(), f.ID, "origin").Value) == asJSON(bt.Origin(site)) {
			chosen = f
		}
	}))
	go work(ctx, chosen)
	bt.Eventually(t, "the frame to stop answering", func() bool {
		short, stop := context.WithTimeout(ctx, 100*time.Millisecond)
		defer stop()
		_, err := chosen.Client().Runtime.Evaluate(short, runtime.NewEvaluateArgs("0"))
		return err != nil
	})
}

func running(script string) func(context.Context, *frames.Frame) {
	return func(ctx context.Context, f *frames.Frame) {
		_, _ = f.Client().Runtime.Evaluate(ctx, runtime.NewEvaluateArgs(script))
	}
}

func crash(ctx context.Context, f *frames.Frame) { _ = f.Client().Page.Crash(ctx) }

func TestTroubleTouchesOnlyItsOwnFrames(t *testing.T) {
	const healthy = "available available available available"
	// A blocked request stops the renderer as a loop does, and leaves the machine's cores free.
	block := func() string {
		url, _ := bt.Hanging("a")
		return `{ const x = new XMLHttpRequest; x.open('GET', '` + url + `', false); x.send() }`
	}
	for name, c := range map[string]struct {
		upset   func(*testing.T, *bt.Page)
		states  string
		capture error
	}{
		"alert": {func(t *testing.T, p *bt.Page) {
			bt.Check(t, p.Client.Page.Enable(t.Context()))
			inSite(t, p, "top", running(`alert(1)`))
			t.Cleanup(func() { // it must still be open
				bt.Check(t, p.Client.Page.HandleJavaScriptDialog(context.Background(), page.NewHandleJavaScriptDialogArgs(true)))
			})
		}, "timeout available available available", frames.ErrTimeout},
		"busy child":    {func(t *testing.T, p *bt.Page) { inSite(t, p, "mid", running(`for (;;);`)) }, "available timeout available available", nil},
		"blocked top":   {func(t *testing.T, p *bt.Page) { inSite(t, p, "top", running(block())) }, "timeout available available available", frames.ErrTimeout},
		"crashed child": {func(t *testing.T, p *bt.Page) { inSite(t, p, "mid", crash) }, "available crashed available", nil},
		"crashed tab":   {func(t *testing.T, p *bt.Page) { inSite(t, p, "top", crash) }, "crashed", frames.ErrCrashed},
		"pending navigation": {func(t *testing.T, p *bt.Page) {
			url, _ := bt.Hanging("c")
			inSite(t, p, "top", running(`location = '`+url+`'`))
		}, "timeout available available available", frames.ErrTimeout},
		"paused debugger": {func(t *testing.T, p *bt.Page) {
			paused := bt.Must(p.Client.Debugger.Paused(t.Context()))
			bt.Must(p.Client.Debugger.Enable(t.Context(), debugger.NewEnableArgs()))
			bt.Check(t, p.Client.Debugger.SetPauseOnExceptions(t.Context(), debugger.NewSetPauseOnExceptionsArgs("all")))
			p.Eval(`setTimeout(() => { debugger }), 0`)
			bt.Must(paused.Recv())
		}, healthy, nil},
		"background tab": {func(_ *testing.T, p *bt.Page) {
			p.Eval(`open('about:blank'), 0`)
			p.WaitFor(`document.hidden`)
		}, healthy, nil},
		"frozen tab": {func(t *testing.T, p *bt.Page) {
			bt.Check(t, p.Client.Page.SetWebLifecycleState(t.Context(), page.NewSetWebLifecycleStateArgs("frozen")))
		}, healthy, nil},
		"scripts disabled": {func(t *testing.T, p *bt.Page) {
			bt.Check(t, p.Client.Emulation.SetScriptExecutionDisabled(t.Context(), emulation.NewSetScriptExecutionDisabledArgs(true)))
		}, healthy, nil},
	} {
		t.Run(name, func(t *testing.T) {
			p := bt.Isolated(t)
			p.Go(bt.URL("top", inputs(1)+bt.Frame("mid", inputs(1)+bt.Frame("low", inputs(1), ""), "")+bt.Frame("side", `<input id=target value=a readonly>`, "")))
			c.upset(t, p)
			status := "found"
			if name == "crashed tab" {
				status = "undetermined"
			}
			onTime(t, "ProbeControls", hurry, func() {
				report := look(t, p, theTarget, probe.WithTimeout(hurry))
				equal(t, "states", states(report), c.states)
				equal(t, "target", string(report.Target.Status), status)
			})
			onTime(t, "CheckFill", hurry, func() {
				check, err := probe.CheckFill(t.Context(), p.Client, probe.Selector("#target"), "a", probe.WithTimeout(hurry))
				bt.Check(t, err)
				equal(t, "check", string(check.Status), status)
			})
			onTime(t, "Capture", hurry/2, func() {
				if _, err := epoch.Capture(t.Context(), p.Client, epoch.WithTimeout(hurry/2)); !errors.Is(err, c.capture) {
					t.Errorf("Capture: got %v, want %v", err, c.capture)
				}
			})
		})
	}
}

func TestUnusualDocuments(t *testing.T) {
	typed := func(mime, body string) string {
		return bt.Handle("a", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", mime)
			_, _ = io.WriteString(w, body)
		})
	}
	const pdf = "%PDF-1.1\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n" +
		"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]>>endobj\ntrailer<</Root 1 0 R>>\n%%EOF"
	for name, c := range map[string]struct{ url, top string }{
		"strict policy": {bt.URL("a", field, "Content-Security-Policy", "default-src 'none'; require-trusted-types-for 'script'; trusted-types 'none'"), "available"},
		"sandbox":       {bt.URL("a", field, "Content-Security-Policy", "sandbox"), "available"},
		"quirks":        {typed("text/html", field), "available"},
		"frameset":      {typed("text/html", `<frameset><frame src="`+bt.URL("b", field)+`"></frameset>`), "empty"},
		"xhtml":         {typed("application/xhtml+xml", `<html xmlns="http://www.w3.org/1999/xhtml"><body><input id="target"/></body></html>`), "available"},
		"xml":           {typed("text/xml", `<CANARY><input>CANARY</input></CANARY>`), "empty"},
		"svg":           {typed("image/svg+xml", `<svg xmlns="http://www.w3.org/2000/svg"><text id="target" y="20">CANARY</text></svg>`), "available"},
		"text":          {typed("text/plain", bt.Marker), "empty"},
		"pdf":           {typed("application/pdf", pdf), "empty"},
		"error":         {bt.Handle("a", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }), "unavailable"},
	} {
		t.Run(name, func(t *testing.T) {
			p := bt.Blank(t)
			p.Go(c.url)
			onTime(t, "all three calls", 3*time.Second, func() {
				report := look(t, p, theTarget, probe.WithTimeout(3*time.Second))
				equal(t, "top frame", string(report.Frames[0].State), c.top)
				equal(t, "blocked", report.Target.Blocked(), name == "svg")
				bt.Check(t, calls["CheckFill"](t.Context(), p.Client))
				bt.Check(t, calls["Capture"](t.Context(), p.Client))
			})
		})
	}
}

func TestAnEndFromOutsideIsPrompt(t *testing.T) {
	for name, call := range calls {
		for _, want := range []error{context.Canceled, frames.ErrClosed} {
			p := bt.Open(t, field+bt.Frame("b", inputs(1), ""))
			ctx, cancel := context.WithCancel(t.Context())
			ended := make(chan time.Time, 1)
			end := sync.OnceFunc(func() {
				if ended <- time.Now(); errors.Is(want, context.Canceled) {
					cancel()
				} else {
					_ = p.Conn.Close()
				}
			})
			var err error
			p.Tap.Hook(func(method string) bt.Fate {
				if method != "Page.createIsolatedWorld" {
					return bt.Pass
				}
				end()
				return bt.Stall
			}, func() { err = call(ctx, p.Client) })
			cancel()
			if took := time.Since(<-ended); !errors.Is(err, want) || took > overrun {
				t.Errorf("%s: got %v after %v, want %v", name, err, took, want)
			}
		}
	}
}
