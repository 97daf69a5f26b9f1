package probe_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/controlprobe/controlprobe/epoch"
	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/probe/probetest"
)

const marked = `<title>CANARY</title><canary-tag class=CANARY><canarytag role=CANARY><form name=CANARY action=/CANARY>
	<label title=CANARY>CANARY <input id=target name=CANARY value=CANARY placeholder=CANARY type=CANARY aria-label=CANARY></label>
	<textarea id=CANARY role="CANARY textbox">CANARY</textarea><canary-editor contenteditable>CANARY</canary-editor>
	<input type=password value=CANARY><input autocomplete=one-time-code value=CANARY><input autocomplete=cc-number value=CANARY>`

func TestNoPageTextOrIDGetsOut(t *testing.T) {
	p := bt.Blank(t)
	p.Go(bt.URL("a", marked+`<iframe name=CANARY src="`+bt.URL("b", marked)+`?CANARY#CANARY"></iframe>`) + "?CANARY#CANARY")
	// Use up the small node ids, which a count or a size could equal by chance.
	p.Eval(`document.body.insertAdjacentHTML('afterbegin', '<div id=pad>' + '<br>'.repeat(3000) + '</div><input id=late>')`)
	inputsByWholeTree(t, p)
	p.Eval(`pad.remove(); late.replaceWith(late.cloneNode())`)

	var results []any
	var logged bytes.Buffer
	traffic := p.Tap.Record(func() {
		report := lookAndCompare(t, p, probe.WithTarget(probe.Object(p.Object("late"))))
		probetest.Assert(t, report, probetest.NoMarkers(bt.Marker), probetest.Counts(1, probe.Counts{Inputs: 2, Other: 1, Sensitive: 3}))
		check := bt.Must(probe.CheckFill(t.Context(), p.Client, probe.Selector("#target"), bt.Marker, unhurried))
		_, bad := probe.ProbeControls(t.Context(), p.Client, probe.WithTarget(probe.Selector("#CANARY)")))
		stamp := bt.Must(epoch.Capture(t.Context(), p.Client))
		results = []any{report, check, bad, stamp, bt.Must(report.Public("fill", "other"))}
	})
	secrets := []string{bt.Marker, string(p.ID)}
	ids := regexp.MustCompile(`(?:"(?:objectId|frameId|loaderId|targetId|sessionId)\\?":\\?"([\w.-]{8,})|backendNodeId":(\d{4,}))`)
	for _, match := range ids.FindAllStringSubmatch(traffic.Received.String(), -1) {
		if id := match[1] + match[2]; !strings.Contains(bt.Origin("a"), id) {
			secrets = append(secrets, id)
		}
	}
	if len(secrets) < 20 {
		t.Fatalf("only %d secrets to look for", len(secrets))
	}
	for _, result := range results {
		slog.New(slog.NewJSONHandler(&logged, nil)).Info("", "result", result)
		text := regexp.MustCompile(`0x[0-9a-f]+`).ReplaceAllString(fmt.Sprintf("%v %+v %#v %s", result, result, result, asJSON(result)), "")
		equal(t, fmt.Sprintf("leak in %T", result), findLeak(text, secrets...), "")
	}
	equal(t, "leak in the log", findLeak(logged.String(), bt.Marker, string(p.ID)), "")
}

func TestAPlantedLeakIsCaught(t *testing.T) {
	t.Parallel()
	report := look(t, bt.Open(t, marked))
	report.Frames[0].Origin = "https://canary.example"
	equal(t, "leak", findLeak(report, bt.Marker), bt.Marker)
	if probetest.NoMarkers(bt.Marker)(report) == nil {
		t.Error("NoMarkers passed")
	}
}

func TestSecretsNeverCrossTheWire(t *testing.T) {
	t.Parallel()
	const secrets = `<input id=target type=password value=SECRET><input id=code autocomplete=one-time-code value=SECRET>
		<input autocomplete=cc-number value=SECRET><textarea style="-webkit-text-security:disc">SECRET</textarea>`
	page := bt.Blank(t)
	for name, html := range map[string]string{
		"plain":         secrets + `<input>`,
		"closed root":   `<div><p>text</p>` + shadow("closed", secrets+`<input><slot></slot>`, "<b>text</b>") + `</div>`,
		"mirrored":      `<x-a value=SECRET><template shadowrootmode=open>` + secrets + `</template></x-a><x-b data-value=SECRET></x-b>` + shadow("closed", `<input>`, ""),
		"cross-site":    bt.Frame("b", shadow("closed", secrets+`<input>`, ""), ""),
		"in a label":    `<label for=x>` + secrets + `</label><input id=x>`,
		"labelled by":   secrets + `<input aria-labelledby=code><input type=search aria-describedby=code>`,
		"by way of":     secrets + `<label for=x><span aria-labelledby=code>a</span></label><input id=x>`,
		"in a wrapper":  `<div role=combobox>` + secrets + `</div><div role=textbox contenteditable>` + secrets + `</div>`,
		"wrapper asked": `<button id=target>` + secrets + `</button>`,
	} {
		t.Run(name, func(t *testing.T) {
			p := page.For(t)
			p.Go(bt.URL("a", html))
			handle := probe.Object(p.Object(`document.querySelector('input') ?? document.body`))
			traffic := p.Tap.Record(func() {
				for _, target := range []probe.Target{probe.Selector("#target"), handle} {
					look(t, p, probe.WithTarget(target), probe.WithSensitiveFindings())
				}
				bt.Must(probe.CheckFill(t.Context(), p.Client, probe.Selector("input#target"), "SECRET", unhurried))
				bt.Must(epoch.Capture(t.Context(), p.Client))
			})
			equal(t, "received", strings.Count(traffic.Received.String(), "SECRET"), 0)
			equal(t, "sent", strings.Count(traffic.Sent.String(), "SECRET"), 0)
			lookAndCompare(t, p)
		})
	}
}

func TestNoLabelOrValueCrossesTheWire(t *testing.T) {
	t.Parallel()
	p := bt.Open(t, strings.Repeat(`<p>CANARY<label>CANARY <input value=CANARY></label>`, 50)+`<input>`)
	traffic := p.Tap.Record(func() {
		equal(t, "inputs", look(t, p).Frames[0].Counts.Inputs, 51)
		bt.Must(probe.CheckFill(t.Context(), p.Client, probe.Selector("input"), "x", unhurried))
	})
	equal(t, "page text received", strings.Count(traffic.Received.String(), bt.Marker), 0)
}

func TestTheReportDoesNotDependOnText(t *testing.T) {
	t.Parallel()
	page := bt.Blank(t)
	for name, seed := range bt.Seeds(12, 300) {
		t.Run(name, func(t *testing.T) {
			p := page.For(t)
			var reports [2]string
			for i := range reports {
				words := rand.New(rand.NewPCG(seed, uint64(i)))
				p.Go(bt.URL("a", compose(seed, func() string { return randomText(words) }).html))
				p.Painted()
				reports[i] = asJSON(look(t, p, theTarget, probe.WithSensitiveFindings()))
			}
			equal(t, "report", reports[1], reports[0])
		})
	}
}

func randomText(r *rand.Rand) string {
	letters := []rune("abcXYZ019-_한é😀")
	text := []rune{'t'}
	for range r.IntN(40) {
		text = append(text, letters[r.IntN(len(letters))])
	}
	return string(text)
}
