package probe_test

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/controlprobe/controlprobe/examples/recovery/agent"
	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

//go:embed testdata/person.js
var person string

// A layer wraps @, which is the field or what leads to it. Each $ becomes text.
// Every box has a size of its own, so text never moves anything.
const (
	gap   = `<div style="height:900px;width:9px"></div>`
	prose = `<p title="$" style="width:200px;height:20px;margin:0;overflow:hidden;white-space:nowrap">$</p>`
	size  = `style="display:block;box-sizing:border-box;width:160px;height:30px;overflow:hidden;white-space:nowrap"`
	texts = ` id=target data-subject name="$" class="$" title="$" aria-label="$" `
)

var fieldLayers = []string{
	`<input` + texts + size + ` value="$" placeholder="$">`,
	`<input` + texts + size + ` type=search>`,
	`<input` + texts + size + ` type=password value="$">`,
	`<textarea` + texts + size + `>$</textarea>`,
	`<div` + texts + size + ` contenteditable role=textbox>$</div>`,
	`<div` + texts + size + ` contenteditable>$</div>`,
}

var lockedFieldLayers = []string{
	`<input` + texts + size + ` disabled>`,
	`<textarea` + texts + size + ` readonly>$</textarea>`,
	`<div` + texts + size + ` contenteditable=false role=textbox>$</div>`,
}

var harmlessLayers = []string{
	`<div class="$" data-x="$">@</div>`,
	`<x-wrap style="display:block">` + prose + `@</x-wrap>`,
	`<div style="display:contents;overflow:hidden">@</div>`,
	`<div style="display:flex">@</div>`,
	`<table><tr><td role=gridcell>@</td></tr></table>`,
	`<fieldset disabled><legend>@</legend></fieldset>`,
	`<details open><summary ` + size + `>$</summary>@</details>`,
	gap + `@` + gap,
	`<div style="height:120px;overflow:auto">` + gap + `@` + gap + `</div>`,
	`<div style="width:260px;overflow:auto"><div style="margin-left:700px;width:420px">@</div></div>`,
	`<div style="height:140px;overflow:auto"><div style="position:sticky;top:0;height:40px;z-index:5"></div>` + gap + `@` + gap + `</div>`,
	`<div style="overflow:hidden;padding:4px">@</div>`,
	`<div style="position:relative;height:60px"><div style="position:absolute;top:10px;left:10px">@</div></div>`,
	`<div style="transform:scale(.8);transform-origin:0 0">@</div>`,
	`<div style="opacity:0">@</div>`,
	`<div aria-hidden=true>@</div>`,
	`<div aria-disabled=true>@</div>`,
	`<div style="visibility:visible;pointer-events:auto">@</div>`,
	`@<div style="position:fixed;inset:0;z-index:9;pointer-events:none"></div>`,
	`@<input value="$" ` + size + `><input type=number hidden ` + size + `>`,
	`<div><template data-mode=open>@</template></div>`,
	`<div><template data-mode=closed>@</template></div>`,
	`<div><template data-mode=closed><section><slot></slot></section></template>@</div>`,
	`<dialog data-modal=around>@</dialog>`,
	`<div popover=manual data-popover>@</div>`,
	"frame a", "frame b", "frame c",
}

var obstacleLayers = []string{
	`<div hidden>@</div>`,
	`<details><summary ` + size + `>$</summary>@</details>`,
	`<div style="content-visibility:hidden">@</div>`,
	`<div><template data-mode=closed><b></b></template>@</div>`,
	`<div><template data-mode=closed><div inert><slot></slot></div></template>@</div>`,
	`<div style="visibility:hidden">@</div>`,
	`<div inert>@</div>`,
	`<fieldset disabled>@</fieldset>`,
	`@<dialog data-modal=beside><input ` + size + `></dialog>`,
	`<div style="pointer-events:none">@</div>`,
	`<div style="height:0;overflow:hidden">@</div>`,
	`<div style="position:absolute;left:-5000px">@</div>`,
	`<div style="position:fixed;left:150%;top:0">@</div>`,
	`<div style="transform:scale(0)">@</div>`,
	`<div style="clip-path:inset(50%)">@</div>`,
	`<div style="position:relative">@<div style="position:absolute;inset:-2000px;z-index:9"></div></div>`,
	`@<div style="position:fixed;inset:0;z-index:9"></div>`,
	`<style>html{overflow:hidden}</style>` + gap + `@`,
}

type composition struct {
	html   string
	layers []string // innermost first
}

// compose makes a page from a seed. Its structure does not depend on text.
func compose(seed uint64, text func() string) composition {
	r := rand.New(rand.NewPCG(seed, 1))
	pick := func(usual, rare []string, odds int) string {
		if r.IntN(odds) == 0 {
			usual = rare
		}
		return usual[r.IntN(len(usual))]
	}
	worded := func(layer string) string {
		for strings.Contains(layer, "$") {
			layer = strings.Replace(layer, "$", text(), 1)
		}
		return layer
	}
	document := func(body string) string {
		return worded(`<title>$</title>`) + `<body style="margin:8px">` + body + `<script>` + person + `</script>`
	}
	c := composition{layers: []string{pick(fieldLayers, lockedFieldLayers, 12)}}
	body := worded(c.layers[0])
	for range 1 + r.IntN(5) {
		layer := pick(harmlessLayers, obstacleLayers, 5)
		c.layers = append(c.layers, layer)
		if site, isFrame := strings.CutPrefix(layer, "frame "); isFrame {
			body = bt.Frame(site, document(body), worded(`data-subject title="$" style="display:block;border:0;width:400px;height:200px"`))
		} else {
			body = strings.Replace(worded(layer), "@", body, 1)
		}
	}
	c.html = document(body)
	return c
}

// The oracle is a person's way: scroll, click, type, and see whether the text
// landed. It tries several scroll positions, as a person would.
func TestFindingsAgreeWithRealTyping(t *testing.T) {
	t.Parallel()
	page := bt.Blank(t)
	outcomes := map[bool]int{}
	for name, seed := range bt.Seeds(36, 1000) {
		t.Run(name, func(t *testing.T) {
			p := page.For(t)
			c := compose(seed, func() string { return bt.Marker })
			p.Go(bt.URL("a", c.html))
			p.Painted()
			defer func() {
				if t.Failed() {
					t.Logf("layers:\n%s", strings.Join(c.layers, "\n"))
				}
			}()
			probed := lookAndCompareUnless(strings.Contains(strings.Join(c.layers, ""), "content-visibility"))
			before := probed(t, p, theTarget, probe.WithSensitiveFindings())

			landed, blocked := false, true
			var report probe.ControlProbe
			for _, fraction := range []float64{.5, .5, .85, .15, .5} {
				var at []float64
				p.Decode(fmt.Sprintf(`person.blur().then(() => person.aim([%v, true]))`, fraction), &at)
				p.Painted()
				// A cover is checked only in view, so probe where the person is about to click.
				report = look(t, p, theTarget, probe.WithSensitiveFindings())
				blocked = report.Target.Blocked()
				if at != nil {
					p.Click(at[0], at[1])
				}
				p.Type("§")
				if landed = p.Eval(`person.typed()`) == "true"; landed {
					break
				}
			}
			outcomes[landed]++
			if !landed && !blocked && strings.Contains(findings(report), "transparent@frame") {
				t.Log("the browser dropped the clicks on a fully transparent frame: see docs/findings.md")
			} else if blocked == landed || landed && before.Target.Blocked() {
				t.Errorf("the text landed: %v\nbefore scrolling: %s\nafter: %s", landed, findings(before), findings(report))
			}
		})
	}
	t.Logf("the text landed on %d pages, and did not on %d", outcomes[true], outcomes[false])
}

// An agent follows next, and at each step a real click tests the point that Locate gives.
func TestNextAgreesWithRealTyping(t *testing.T) {
	t.Parallel()
	page := bt.Blank(t)
	ends := map[redact.Next]int{}
	for name, seed := range bt.Seeds(24, 300) {
		t.Run(name, func(t *testing.T) {
			p := page.For(t)
			c := compose(seed+1e6, func() string { return bt.Marker })
			p.Go(bt.URL("a", c.html))
			defer func() {
				if t.Failed() {
					t.Logf("layers:\n%s", strings.Join(c.layers, "\n"))
				}
			}()
			end := followNext(t, p)
			ends[end]++
			if p.Type("§"); end == redact.NextNone {
				equal(t, "the text landed", p.Eval(`person.typed()`), "true")
				equal(t, "it strayed", p.Eval(`person.strayed()`), "false")
			}
		})
	}
	t.Logf("the last steps: %v", ends)
}

// followNext takes the steps that need no decision, and returns the first other one.
func followNext(t *testing.T, p *bt.Page) redact.Next {
	t.Helper()
	a, target := agent.Agent{Client: p.Client}, probe.Selector("#target")
	for range 8 {
		p.Painted()
		next := check(t, p, target).Next
		place := bt.Must(probe.Locate(t.Context(), p.Client, target))
		if next == redact.NextNone && !place.Clickable {
			t.Error("the field is ready, but has no point")
		}
		if place.Clickable {
			// The browser routes a click by what it last drew, which can lag behind a scroll.
			bt.Eventually(t, "a click that reaches the field", func() bool {
				p.Click(place.X, place.Y)
				return p.Eval(`person.clicked()`) == "true"
			})
		}
		switch next {
		case redact.NextScroll:
			bt.Check(t, a.Scroll(t.Context(), target))
		case redact.NextOpen:
			bt.Check(t, a.Click(t.Context(), target.Opener()))
		case redact.NextRetarget:
			target = target.Field()
		default:
			return next
		}
	}
	t.Errorf("following next leads nowhere:\n%s", check(t, p, target))
	return ""
}
