package probe_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

// The tests that count twins do not run in parallel: on a busy machine a frame could miss its time to answer.
const twin = `<input class=twin value=a>`

// scatter makes a document on a site, with twins strewn through frames and shadow roots.
func scatter(r *rand.Rand, site string, depth int) string {
	var html strings.Builder
	for range 1 + r.IntN(3) {
		part := `<input>`
		if r.IntN(4) == 0 {
			part = twin
		}
		if depth > 0 && r.IntN(2) == 0 {
			inner := []string{site, site, "a", "b", "c"}[r.IntN(5)]
			part = bt.Frame(inner, scatter(r, inner, depth-1), `style="display:block;border:0;height:`+fmt.Sprint(100*depth)+`px"`)
		}
		switch r.IntN(9) {
		case 0:
			part = shadow("open", part, "")
		case 1:
			part = shadow("closed", part, "")
		case 2:
			part = in("display:none", part)
		}
		html.WriteString(part)
	}
	return html.String()
}

// A probe reads every frame, so it shows whether the other calls left out one that matters.
func TestSkippingFramesNeverChangesAnAnswer(t *testing.T) {
	tab := bt.Blank(t)
	for name, seed := range bt.Seeds(6, 300) {
		t.Run(name, func(t *testing.T) {
			r, p := rand.New(rand.NewPCG(seed, 16)), tab.For(t)
			html := []string{twin, twin, in("display:none", twin), ""}[r.IntN(4)] + scatter(r, "a", 2)
			p.Go(bt.URL("a", html))
			p.Painted()
			css := probe.Selector(".twin")
			targets := []probe.Target{css, probe.XPath(`//input[@class="twin"]`), css.Nth(1), css.Field(), css.Within(probe.Selector("body"))}
			r.Shuffle(len(targets), func(i, j int) { targets[i], targets[j] = targets[j], targets[i] })
			for i, target := range targets {
				got, want := check(t, p, target), look(t, p, probe.WithTarget(target)).Target
				equal(t, fmt.Sprint("target ", i), fmt.Sprint(got.Status, got.Matches, got.Next, got.Partial), fmt.Sprint(want.Status, want.Matches, want.Next, want.Partial))
			}
		})
	}
}

func TestATwinBelowAFrameInAShadowRootIsCounted(t *testing.T) {
	for _, site := range []string{"a", "b"} {
		p := bt.Open(t, twin+shadow("open", bt.Frame(site, bt.Frame("c", twin, ""), ""), "")+bt.Frame(site, shadow("open", bt.Frame("d", twin, ""), ""), ""))
		for range 2 {
			equal(t, "matches", check(t, p, probe.Selector(".twin")).Matches, 3)
		}
	}
}

func TestTheBrowserCountsWhatAnySelectorMatches(t *testing.T) {
	t.Parallel()
	const named = `<input class="1姓 é😀" name="a\姓 (b)">`
	p := bt.Open(t, named+bt.Frame("a", named, "")+bt.Frame("b", named, ""))
	for _, target := range []probe.Target{
		probe.Selector(`.é😀`), probe.Selector(`.\é\😀`), probe.Selector(`.\31姓`), probe.Selector(`[name="a\\姓 (b)"]`), probe.Selector(`[name$="(b)`),
		probe.Selector(`p, input /* open`), probe.Selector(`input:not(` + strings.Repeat("x", 3000) + `)`),
		probe.XPath(`//input[contains(@name, "(b)")]/@name`), probe.XPath(`//*[contains(@class, "姓")]`), probe.XPath(`html/body/input`),
	} {
		equal(t, fmt.Sprintf("%#v", target), check(t, p, target).Matches, 3)
	}
}

func TestATwinThatComesBetweenCallsIsNoticed(t *testing.T) {
	const attach = `document.body.appendChild(document.createElement('div')).attachShadow({mode: '%s'}).innerHTML = '` + twin + `'`
	obedient := `<script>onmessage = ({data, source}) => { eval(data); source.postMessage('', '*') }</script><p>`
	changes := map[string]string{"light": `document.body.insertAdjacentHTML('beforeend', '` + twin + `')`, "open": fmt.Sprintf(attach, "open"), "closed": fmt.Sprintf(attach, "closed")}
	p := bt.Blank(t)
	for place, run := range map[string]string{
		"top":        `eval(%q)`,
		"same site":  `new Promise(done => { onmessage = () => done(); frames[0].postMessage(%q, '*') })`,
		"cross-site": `new Promise(done => { onmessage = () => done(); frames[1].postMessage(%q, '*') })`,
	} {
		for kind, change := range changes {
			p.Go(bt.URL("a", twin+bt.Frame("a", obedient, "")+bt.Frame("b", obedient, "")))
			equal(t, "before", judged(t, p, ".twin", "a"), "landed equal none")
			p.Eval(fmt.Sprintf(run, change))
			p.Painted()
			equal(t, place+", "+kind, bt.Must(probe.CheckFill(t.Context(), p.Client, probe.Selector(".twin"), "a", unhurried)).Next, redact.NextChoose)
		}
	}
}

func TestAFrameWithNoMatchGetsNoScript(t *testing.T) {
	t.Parallel()
	p := bt.Blank(t)
	check(t, p, probe.Selector("body")) // the browser's version is known from here on
	p.Go(bt.URL("a", twin+bt.Frame("b", inputs(2), "")+bt.Frame("c", inputs(2), "")))
	traffic := p.Tap.Record(func() { equal(t, "next", check(t, p, probe.Selector(".twin")).Next, redact.NextNone) })
	equal(t, "worlds", strings.Count(traffic.Sent.String(), "Page.createIsolatedWorld"), 1)
}

func TestOverlappingChecksAgreeWhileAdvertsComeAndGo(t *testing.T) {
	t.Parallel()
	adverts := asJSON([]string{bt.URL("a", inputs(1)), bt.URL("c", inputs(1)), bt.URL("d", bt.Frame("c", inputs(1), ""))})
	p := bt.Open(t, twin+`<input id=target value=a>`+bt.Frame("b", twin, "")+bt.Frame("e", inputs(1), "")+`<div id=slot></div><script>
		let n = 0;
		onload = () => setInterval(() => slot.innerHTML = '<iframe src="' + `+adverts+`[n++ % 3] + '"></iframe>', 150);
	</script>`)
	atOnce(4, func(int) {
		for range bt.Rounds(8, 200) {
			// The twin's frame is needed for the second match, so it is waited for however busy the machine is.
			equal(t, "the twin", check(t, p, probe.Selector(".twin").Nth(1)).Status, redact.StatusFound)
			equal(t, "the fill", judged(t, p, "#target", "a"), "landed equal none")
		}
	})
}
