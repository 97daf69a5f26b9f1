package probe_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/probe/probetest"
	"github.com/controlprobe/controlprobe/redact"
)

func TestPatchedPrototypesChangeNothingAndSeeNothing(t *testing.T) {
	t.Parallel()
	const html = `<label>CANARY <input id=target value=a disabled></label>`
	want := asJSON(look(t, bt.Open(t, html), theTarget))
	p := bt.Open(t, html)
	handle := p.Object(`target`)
	p.Eval(`window.touched = 0;
		for (const {prototype} of [Node, Element, HTMLElement, HTMLInputElement, Document, CSSStyleDeclaration]) {
			for (const key of Object.getOwnPropertyNames(prototype)) {
				try { Object.defineProperty(prototype, key, {get() { touched++; throw 'CANARY' }}) } catch {}
			}
		}
		getComputedStyle = JSON.stringify = Array.prototype.map = Object.prototype.toJSON = () => { touched++; return 'CANARY' }; 0`)
	equal(t, "by selector", asJSON(look(t, p, theTarget)), want)
	equal(t, "by handle", asJSON(lookFor(t, p, probe.Object(handle))), want)
	equal(t, "check", filled(t, p, "a"), "found equal none 1/1 none")
	equal(t, "times the page's code ran", p.Eval(`touched`), "0")
}

func TestClobberedNamesChangeNothing(t *testing.T) {
	t.Parallel()
	names := strings.Fields(`parentNode parentElement localName shadowRoot assignedSlot getAttribute matches checkVisibility
		getBoundingClientRect getClientRects getRootNode getAnimations isConnected ownerDocument isContentEditable editContext inert style role
		labels firstElementChild textContent childNodes scrollTop scrollHeight clientHeight clientWidth offsetWidth offsetHeight
		querySelectorAll getElementById documentElement body activeElement readyState hasFocus elementsFromPoint scrollingElement
		ariaLabelledByElements getAccessibleRole getComputedStyle origin innerWidth Element`)
	page := func(prefix string) string {
		var controls, images string
		for _, name := range names {
			controls += `<input type=hidden name=` + prefix + name + `>`
			images += `<img hidden name=` + prefix + name + ` id=` + prefix + name + `>`
		}
		return `<form id=form style="overflow:auto;height:50px">` + controls + field + tall + `</form><input type=password>` +
			`<x-a></x-a>` + define("x-a", `i.role = 'textbox'`) + shadow("closed", inputs(1), "") + veil + images
	}
	plain, clobbered := bt.Open(t, page("x")), bt.Open(t, page(""))
	for _, selector := range []string{"#target", "#form"} {
		// With the console's function hidden, nothing gives the role of a target that is no field.
		want := strings.Replace(asJSON(lookFor(t, plain, probe.Selector(selector))), `"tag":"form","role":"form"`, `"tag":"form","role":"other"`, 1)
		equal(t, selector, asJSON(lookFor(t, clobbered, probe.Selector(selector))), want)
	}
	equal(t, "check", filled(t, clobbered, ""), "found equal none 0/0 none")
}

func TestHugePages(t *testing.T) {
	t.Parallel()
	build := func(script string) string { return `<body><script>{` + script + `}</script>` }
	nested := func(step string) string {
		return build(`let at = document.body.appendChild(document.createElement('div')); at.inert = true;
			for (let i = 0; i < 1000; i++) { ` + step + ` } at.innerHTML = '` + field + `'`)
	}
	for name, c := range map[string]struct {
		html     string
		counts   probe.Counts
		findings string
	}{
		"nesting":      {nested(`at = at.appendChild(document.createElement('div'))`), probe.Counts{Other: 1}, "inert@1001"},
		"nested roots": {nested(`at = at.attachShadow({mode: 'open'}).appendChild(document.createElement('div'))`), probe.Counts{Other: 1}, "inert@1001"},
		"elements":     {strings.Repeat(`<p><b></b><i></i><span></span></p>`, bt.Rounds(10000, 50000)) + field, probe.Counts{Inputs: 1}, ""},
		"fields":       {strings.Repeat(`<p><input></p>`, bt.Rounds(3000, 10000)) + field, probe.Counts{Inputs: bt.Rounds(3001, 10001), Omitted: bt.Rounds(2993, 9993)}, ""},
		"shown value":  {field + build(fmt.Sprintf(`target.value = 'CANARY 78 '.repeat(%d)`, bt.Rounds(1e4, 1e6))), probe.Counts{Inputs: 1}, ""},
		"components": {field + strings.Repeat(`<x-a></x-a>`, bt.Rounds(1000, 10000)) + define("x-a", `this.attachShadow({mode: 'open'}).innerHTML = '<input>'`),
			probe.Counts{Inputs: bt.Rounds(1001, 10001), Omitted: bt.Rounds(993, 9993)}, ""},
		"value": {`<input id=target hidden>` + build(`target.value = 'CANARY 78 '.repeat(1e6)`), probe.Counts{Other: 1}, "not_rendered"},
	} {
		t.Run(name, func(t *testing.T) {
			p := bt.Open(t, c.html)
			p.Painted()
			start := time.Now()
			var report probe.ControlProbe
			traffic := p.Tap.Record(func() { report = look(t, p, theTarget) })
			t.Logf("%v, %d bytes received", time.Since(start), traffic.Received.Len())
			probetest.Assert(t, report, probetest.Counts(0, c.counts))
			equal(t, "findings", findings(report), c.findings)
			equal(t, "under 100 KB received", traffic.Received.Len() < 100<<10, true)
			bt.Check(t, calls["CheckFill"](t.Context(), p.Client))
		})
	}
}

func TestPastALimitOnlyThatFrameIsTooLarge(t *testing.T) {
	t.Parallel()
	for name, html := range map[string]string{"elements": strings.Repeat("<br>", 300001), "fields": inputs(20001)} {
		p := bt.Open(t, field+bt.Frame("a", "<div hidden>"+html, ""))
		equal(t, name, states(look(t, p)), "available too_large")
		if name == "elements" {
			equal(t, "a target there", check(t, p, probe.Selector("br")).Status, redact.StatusUndetermined)
		}
	}
}

func TestHundredsOfFrames(t *testing.T) {
	n := bt.Rounds(100, 500)
	p := bt.Open(t, strings.Repeat(`<iframe width=20 height=20></iframe>`, n-1)+`<iframe width=9 height=9 srcdoc="`+field+`"></iframe>`)
	for _, options := range [][]probe.Option{nil, {theTarget}, {theTarget}} {
		start := time.Now()
		onTime(t, "the probe", 3*time.Second, func() {
			report := look(t, p, append(options, probe.WithTimeout(3*time.Second))...)
			t.Log(time.Since(start), fmt.Sprint(report.Target), states(report))
			equal(t, "omitted", report.FramesOmitted, n+1-probe.MaxFrames)
		})
	}
	equal(t, "target", findings(look(t, p, theTarget)), "")
}
