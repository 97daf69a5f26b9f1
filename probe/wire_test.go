package probe_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/mafredri/cdp/protocol/dom"

	"github.com/controlprobe/controlprobe/epoch"
	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
)

// typed stands for what a person typed or chose.
const typed = "SECRET"

// mirrorPage makes a page with typed text in every field, and mirrored into attributes
// of the elements around them. Its script keeps retyping, mirroring and rebuilding.
func mirrorPage(r *rand.Rand, frames int) string {
	pick := func(list string) string { parts := strings.Split(list, "|"); return parts[r.IntN(len(parts))] }
	mirror := func() string {
		if r.IntN(3) == 0 {
			return ""
		}
		return " " + pick("value|data-x|title|aria-label|aria-valuetext|aria-description|ng-reflect-model|name|style|placeholder") + "=" + typed
	}
	var tree func(depth int) string
	tree = func(depth int) (html string) {
		for range 1 + r.IntN(3) {
			if depth == 0 || r.IntN(4) == 0 {
				html += strings.NewReplacer("@", mirror(), "$", typed).Replace(pick(`<input value=$ @>|<input id=target value=$ @>|<input type=password value=$ @>|` +
					`<input name=cvv inputmode=numeric value=$ role="foo textbox" @>|<textarea @>$</textarea>|<p contenteditable @>$</p>|<x-field @>$</x-field>|` +
					`<select @><option>a<option selected>$</select>|<input aria-labelledby=target value=$ @>|<div role=combobox @>$</div>|<canvas><input value=$></canvas>`))
				continue
			}
			tag, inside := pick("div|span|label|button|x-plain|x-plain|x-button|x-hides|x-form"), tree(depth-1)
			switch mode := pick("open|closed|closed||"); {
			case frames > 0 && r.IntN(6) == 0:
				frames--
				url := bt.URL(pick("a|b"), mirrorPage(r, 0))
				// A frame's name, like its address, is in the frame tree: see docs/privacy.md.
				owner := pick(`<iframe src="` + url + `"` + mirror() + `></iframe>|<embed type=text/html src="` + url + `"` + mirror() + `>`)
				inside += strings.Replace(owner, " name=", " title=", 1)
			case mode != "" && tag != "label" && tag != "button":
				inside = `<template shadowrootmode=` + mode + `>` + inside + `<slot></slot></template>` + tree(0)
			}
			html += "<" + tag + mirror() + pick("||| style=display:contents") + ">" + inside + "</" + tag + ">"
		}
		return html
	}
	return `<html` + mirror() + `><body` + mirror() + `>` + tree(3) + `<div id=feed></div>` +
		define("x-field", `i.role = 'textbox'`) + define("x-plain", "") + define("x-button", `i.role = 'button'`) + define("x-hides", `i.ariaHidden = 'true'`) + `<script>
		customElements.define('x-form', class extends HTMLElement { static formAssociated = true });
		let n = 0;
		setInterval(() => {
			const all = document.querySelectorAll('body *:not(script, embed, iframe, [data-x], [data-x] *)'), one = all[n++ * 7 % all.length];
			if (one.matches('input')) one.value = '` + typed + `' + n; else one.toggleAttribute('data-y') && one.setAttribute('data-y', '` + typed + `');
			const host = document.createElement('div');
			host.dataset.y = '` + typed + `';
			host.attachShadow({mode: n % 5 ? 'open' : 'closed'}).innerHTML = '<input value=` + typed + `>';
			feed.append(host);
			if (n > 6) feed.firstChild.remove();
		}, 16)</script>`
}

func TestNothingTypedCrossesTheWire(t *testing.T) {
	t.Parallel()
	page := bt.Blank(t)
	for name, seed := range bt.Seeds(4, 40) {
		t.Run(name, func(t *testing.T) {
			near := page.For(t)
			near.Go(bt.URL("a", mirrorPage(rand.New(rand.NewPCG(seed, 4)), 2)))
			p := near.Distant(20 * time.Millisecond)
			if seed%2 == 1 { // a driver that tracks nodes is told of each that a call touches
				bt.Must(p.Client.DOM.GetDocument(t.Context(), dom.NewGetDocumentArgs().SetDepth(0)))
			}
			object := probe.Object(p.Object(`document.querySelector('input, textarea') ?? document.body`))
			css := probe.Selector("input")
			work := []func() (any, error){
				func() (any, error) {
					return probe.ProbeControls(t.Context(), p.Client, probe.WithTarget(css), unhurried)
				},
				func() (any, error) {
					return probe.ProbeControls(t.Context(), p.Client, probe.WithTarget(object), unhurried)
				},
				func() (any, error) {
					return probe.CheckTarget(t.Context(), p.Client, probe.At(20, 20).Field(), unhurried)
				},
				func() (any, error) { return probe.Locate(t.Context(), p.Client, css.Nth(1), unhurried) },
				func() (any, error) { return probe.CheckFill(t.Context(), p.Client, css, "other text", unhurried) },
				func() (any, error) { return probe.OutlineOf(t.Context(), p.Client, probe.Selector("body"), unhurried) },
				func() (any, error) { return epoch.Capture(t.Context(), p.Client) },
			}
			traffic := p.Tap.Record(func() {
				atOnce(len(work), func(i int) {
					if _, err := work[i](); err != nil {
						t.Errorf("call %d: %v", i, err)
					}
				})
			})
			checkAbsent(t, traffic, typed)
		})
	}
}

func checkAbsent(t *testing.T, traffic *bt.Recording, secret string) {
	t.Helper()
	for _, text := range []string{traffic.Received.String(), traffic.Sent.String()} {
		if i := strings.Index(text, secret); i >= 0 {
			t.Errorf("it crossed the connection: %s", text[max(0, i-300):i+len(secret)])
		}
	}
}

func TestNothingAboutOtherTabsCrossesTheWire(t *testing.T) {
	t.Parallel()
	bt.Isolated(t).Go(bt.URL("z", `<title>OTHERTAB</title><iframe src="`+bt.URL("y", "")+`?OTHERTAB"></iframe>`) + "?OTHERTAB")
	p := bt.Open(t, bt.Frame("b", bt.Frame("c", field, ""), "")+shadow("closed", bt.Frame("d", inputs(1), ""), ""))
	checkAbsent(t, p.Tap.Record(func() {
		equal(t, "states", states(look(t, p, theTarget)), "empty empty available available")
		for _, call := range calls {
			bt.Check(t, call(t.Context(), p.Client))
		}
	}), "OTHERTAB")
}

func TestAWantedSecretIsNeverSent(t *testing.T) {
	t.Parallel()
	const secret, decoy = `<input class=%s type=password>`, `<input class=%s hidden>`
	html := `<p id=wrapper><input id=target type=password></p><input id=other value=a autofocus>`
	for class, place := range map[string]func(string) string{
		"near":   func(html string) string { return bt.Frame("a", html, "") },
		"far":    func(html string) string { return bt.Frame("b", html, "") },
		"closed": func(html string) string { return shadow("closed", html, "") },
	} {
		html += fmt.Sprintf(decoy, class) + `<div id=` + class + `>` + place(fmt.Sprintf(secret, class)) + `</div>`
	}
	p := bt.Open(t, html)
	for _, selector := range []string{"#target", "#wrapper", ".near", ".far", ".closed", "#near", "#far", "#closed"} {
		checkAbsent(t, p.Tap.Record(func() {
			check := bt.Must(probe.CheckFill(t.Context(), p.Client, probe.Selector(selector), typed, probe.WithSensitiveFindings(), unhurried))
			equal(t, selector, fmt.Sprint(check.Status, " ", check.Relation, " ", check.LandedElsewhere), "sensitive empty false")
		}), typed)
	}
}

func TestTheTextIsNotSentForAFieldThatWasNotSeen(t *testing.T) {
	t.Parallel()
	const password = `<input id=target type=password>`
	page := bt.Blank(t)
	for name, c := range map[string]struct{ html, status string }{
		"gone":                 {"", "not_found"},
		"in a frame not read":  {`<iframe src="` + bt.URL("b", password, "X-Frame-Options", "DENY") + `"></iframe>`, "undetermined"},
		"one of a form's":      {`<form id=target><input><input type=password></form>`, "found"},
		"beside what it names": {`<div><b id=target>a</b></div><input type=password><input type=password>`, "found"},
	} {
		t.Run(name, func(t *testing.T) {
			p := page.For(t)
			p.Go(bt.URL("a", `<input id=other>`+c.html))
			p.ClickOn("other")
			checkAbsent(t, p.Tap.Record(func() {
				equal(t, "check", strings.Fields(filled(t, p, typed))[0], c.status)
			}), typed)
		})
	}
}

func TestNothingAboutASecretIsSentAfterAHealthyFill(t *testing.T) {
	t.Parallel()
	p := bt.Open(t, `<input id=target type=password><input><script>target.focus()</script>`)
	p.Type("123")
	fill := func() { equal(t, "result", judged(t, p, "#target", "123"), "unverified filled none") }
	fill() // the first call sends the scripts, which have these words
	checkAbsent(t, p.Tap.Record(fill), "checksum")
}
