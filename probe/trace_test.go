package probe_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	goruntime "runtime"
	"strings"
	"testing"
	"time"

	"github.com/mafredri/cdp/protocol/accessibility"
	"github.com/mafredri/cdp/protocol/dom"
	"github.com/mafredri/cdp/protocol/emulation"
	"github.com/mafredri/cdp/protocol/target"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
)

// everyPath is a page that takes a probe through all of its protocol calls.
func everyPath() string {
	return `<div id=fields><x-a><input></x-a>` + strings.Replace(shadow("closed", inputs(1), ""), "<div>", "<div title=CANARY>", 1) + `</div>` + define("x-a", "") +
		bt.Frame("b", `<input id=target value=CANARY>`, "") + veil
}

// attachedElsewhere counts the sessions on targets other than pages.
func attachedElsewhere(t *testing.T, p *bt.Page) (n int) {
	t.Helper()
	iframe, tab := "iframe", "tab"
	for _, info := range bt.Must(p.Client.Target.GetTargets(t.Context(), target.NewGetTargetsArgs().SetFilter(target.Filter{{Type: &iframe}, {Type: &tab}}))).TargetInfos {
		if info.Attached {
			n++
		}
	}
	return n
}

// domainsOn names the borrowed domains that are on.
func domainsOn(t *testing.T, p *bt.Page) (on string) {
	t.Helper()
	if _, err := p.Client.Accessibility.GetRootAXNode(t.Context(), accessibility.NewGetRootAXNodeArgs()); err == nil {
		on += "Accessibility"
	}
	if _, err := p.Client.DOM.PerformSearch(t.Context(), dom.NewPerformSearchArgs("none")); err == nil {
		on += "DOM"
	}
	return on
}

// checkCacheDropped fails unless the browser was given an enable and then a disable,
// and no look-up after that.
func checkCacheDropped(t *testing.T, traffic *bt.Recording) {
	t.Helper()
	isHeld, isOn := false, false
	for _, method := range traffic.Delivered {
		switch method {
		case "Accessibility.getPartialAXTree":
			isHeld = true
		case "Accessibility.enable":
			isOn = true
		case "Accessibility.disable":
			isHeld, isOn = isHeld && !isOn, false
		}
	}
	if isHeld {
		t.Errorf("the accessibility cache was left on: %v", traffic.Delivered)
	}
}

// checkReleased removes the page's fields, and fails if a handle keeps one alive.
func checkReleased(t *testing.T, p *bt.Page) {
	t.Helper()
	p.Eval(`window.weak = [...fields.children].map(e => new WeakRef(e)); fields.replaceChildren()`)
	bt.Eventually(t, "the fields to be collected", func() bool {
		p.Painted()
		bt.Check(t, p.Client.HeapProfiler.CollectGarbage(t.Context()))
		return p.Eval(`weak.every(w => !w.deref())`) == "true"
	})
}

// checkNothingLeft removes the page's frames, and fails if a session outlives them.
func checkNothingLeft(t *testing.T, p *bt.Page, goroutines int) {
	t.Helper()
	p.Eval(`document.querySelectorAll('iframe').forEach(frame => frame.remove())`)
	equal(t, "domains left on", domainsOn(t, p), "")
	bt.Eventually(t, "sessions to end", func() bool { return attachedElsewhere(t, p) == 0 })
	bt.Eventually(t, "goroutines to end", func() bool { return ownGoroutines() <= goroutines })
}

// ownGoroutines counts the goroutines of the library and its connections.
func ownGoroutines() (n int) {
	stacks := make([]byte, 1<<20)
	for stack := range strings.SplitSeq(string(stacks[:goruntime.Stack(stacks, true)]), "\n\n") {
		if strings.Contains(stack, "controlprobe/") || strings.Contains(stack, "mafredri/cdp") {
			n++
		}
	}
	return n
}

func heaps(t *testing.T, p *bt.Page) (inGo, inPage float64) {
	t.Helper()
	var stats goruntime.MemStats
	goruntime.GC()
	goruntime.ReadMemStats(&stats)
	bt.Check(t, p.Client.HeapProfiler.CollectGarbage(t.Context()))
	return float64(stats.HeapAlloc), bt.Must(p.Client.Runtime.GetHeapUsage(t.Context())).UsedSize
}

func TestManyCallsLeaveNoTrace(t *testing.T) {
	p := bt.Open(t, everyPath())
	goroutines := ownGoroutines()
	r := rand.New(rand.NewPCG(1, 1))
	names := []string{"ProbeControls", "CheckTarget", "Locate", "CheckFill", "Capture"}
	use := func(n int) {
		for i := range n {
			ctx, cancel := context.WithCancel(t.Context())
			if i%3 == 0 {
				time.AfterFunc(time.Duration(r.IntN(20000))*time.Microsecond, cancel)
			}
			if err := calls[names[i%len(names)]](ctx, p.Client); err != nil && !errors.Is(err, context.Canceled) {
				t.Fatal(err)
			}
			cancel()
		}
	}
	use(40)
	goBefore, pageBefore := heaps(t, p)
	use(bt.Rounds(120, 1000))
	checkNothingLeft(t, p, goroutines)
	goAfter, pageAfter := heaps(t, p)
	t.Logf("heap growth: Go %.0f KB, page %.0f KB", (goAfter-goBefore)/1024, (pageAfter-pageBefore)/1024)
	if goAfter-goBefore > 300<<10 || pageAfter-pageBefore > 500<<10 {
		t.Error("a heap grew")
	}

	contexts := p.Tap.Record(func() { bt.Check(t, p.Client.Runtime.Enable(t.Context())) })
	equal(t, "execution contexts", strings.Count(contexts.Received.String(), "executionContextCreated"), 2)
	checkReleased(t, p)
}

func TestTheCallersStateIsKept(t *testing.T) {
	t.Parallel()
	p := bt.Open(t, everyPath())
	ctx := t.Context()
	root := bt.Must(p.Client.DOM.GetDocument(ctx, nil)).Root
	node := bt.Must(p.Client.DOM.QuerySelector(ctx, dom.NewQuerySelectorArgs(root.NodeID, "input"))).NodeID
	changes := bt.Must(p.Client.DOM.AttributeModified(ctx))
	bt.Check(t, p.Client.Accessibility.Enable(ctx))
	bt.Check(t, p.Client.Emulation.SetEmulatedMedia(ctx, emulation.NewSetEmulatedMediaArgs().SetMedia("print")))

	traffic := p.Tap.Record(func() {
		for _, call := range calls {
			bt.Check(t, call(ctx, p.Client))
		}
	})
	checkRequestSizes(t, traffic)
	equal(t, "domains", domainsOn(t, p), "AccessibilityDOM")
	equal(t, "print emulation", p.Eval(`matchMedia('print').matches`), "true")
	p.Eval(`document.querySelector('input').title = 'x'`)
	equal(t, "the node in the caller's event", bt.Must(changes.Recv()).NodeID, node)
}

func TestThePageSeesNothing(t *testing.T) {
	const watch = `<script>
		window.seen = [];
		window.watch = () => {
			new MutationObserver(() => seen.push('mutation')).observe(document, {subtree: true, childList: true, attributes: true, characterData: true});
			// Listening for a sensor is itself enough to get one of its events.
			for (const key in window) if (/^on(?!device)/.test(key)) addEventListener(key.slice(2), e => seen.push(e.type), true);
			document.addEventListener('selectionchange', e => seen.push(e.type));
		};
		window.state = () => JSON.stringify([seen, Reflect.ownKeys(window).length, scrollY, document.activeElement.id, Reflect.ownKeys(target)]);
	</script>`
	p := bt.Open(t, watch+`<input id=first>`+everyPath()+tall+`<div id=target contenteditable>a</div>`)
	p.Eval(`first.focus(); new Promise(done => requestIdleCallback(done))`)
	p.Painted()
	before := p.Eval(`watch(), state()`)
	for _, call := range calls {
		bt.Check(t, call(t.Context(), p.Client))
	}
	p.Painted()
	equal(t, "the page's state", p.Eval(`state()`), before)
}

func TestSixteenProbesAtOnceAgree(t *testing.T) {
	p := bt.Open(t, everyPath())
	goroutines := ownGoroutines()
	reports := make([]string, 16)
	traffic := p.Tap.Record(func() {
		atOnce(len(reports), func(i int) {
			report, err := probe.ProbeControls(t.Context(), p.Client, theTarget, unhurried)
			reports[i] = fmt.Sprint(asJSON(report), err)
		})
	})
	checkCacheDropped(t, traffic)
	equal(t, "sessions opened", strings.Count(traffic.Received.String(), "Target.attachedToTarget"), 1)
	alone := look(t, p, theTarget)
	checkNothingLeft(t, p, goroutines)
	equal(t, "findings", findings(alone), "covered@frame")
	for _, report := range reports {
		equal(t, "report", report, asJSON(alone)+"<nil>")
	}
}
