package probe_test

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/mafredri/cdp/protocol/dom"
	"github.com/mafredri/cdp/protocol/domdebugger"

	"github.com/controlprobe/controlprobe/frames"
	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

func check(t testing.TB, p *bt.Page, target probe.Target, options ...probe.Option) probe.TargetCheck {
	t.Helper()
	result, err := probe.CheckTarget(t.Context(), p.Client, target, append(options, unhurried)...)
	bt.Check(t, err)
	equal(t, "leak", findLeak(result, bt.Marker), "")
	return result
}

// idOf returns the id attribute of what Locate finds, or else its status.
func idOf(t testing.TB, p *bt.Page, target probe.Target) string {
	t.Helper()
	place, err := probe.Locate(t.Context(), p.Client, target, unhurried)
	if bt.Check(t, err); place.Node == 0 {
		return "(" + string(place.Status) + ")"
	}
	client := bt.Must(frames.ClientOn(t.Context(), p.Client, place.Frame))
	attributes := bt.Must(client.DOM.DescribeNode(t.Context(), dom.NewDescribeNodeArgs().SetBackendNodeID(place.Node))).Node.Attributes
	for i := 0; i < len(attributes); i += 2 {
		if attributes[i] == "id" {
			return attributes[i+1]
		}
	}
	return "(no id)"
}

// Each page has #target, and #it for the element that next leads to.
func TestNextSteps(t *testing.T) {
	t.Parallel()
	const (
		button  = `<button>CANARY</button>`
		panel   = `style="position:fixed;left:400px;top:200px;width:300px;height:100px;background:white"`
		dialog  = `<div id=it role=dialog ` + panel + `>` + button + button + `</div>`
		spinner = `<style>@keyframes spin{to{rotate:1turn}}</style><div style="width:30px;height:30px;animation:spin 1s infinite"></div>`
		editor  = `<div id=it contenteditable>a</div>`
		hidden  = `<div id=panel hidden>` + field + `</div>`
	)
	over := func(attributes, html string) string {
		return `<div ` + attributes + ` style="position:fixed;inset:0">` + html + `</div>`
	}
	page := bt.Blank(t)
	for name, c := range map[string][2]string{
		"dialog/beside its backdrop": {field + veil + dialog, "dismiss dialog 2"},
		"dialog/native":              {field + `<dialog id=it>` + button + `</dialog><script>it.showModal()</script>`, "dismiss dialog modal 1"},
		"dialog/in a closed root":    {field + shadow("closed", veil+dialog, ""), "dismiss dialog 2"},
		"dialog/inert page":          {`<main inert>` + field + `</main>` + dialog, "dismiss dialog 2"},
		"dialog/deaf page":           {`<body style="pointer-events:none">` + field + in("pointer-events:auto", dialog), "dismiss dialog 2"},
		"dialog/scroll lock":         {`<body style="overflow:hidden">` + tall + field + veil + dialog, "dismiss dialog 2"},
		"dialog/over a frame":        {tall + bt.Frame("b", field, "") + veil + dialog, "dismiss dialog 2"},
		"dialog/in the frame":        {bt.Frame("b", field+over("", `<p id=it role=alertdialog>`+button), ""), "dismiss dialog 1"},
		"dialog/over a dialog":       {`<div role=dialog ` + panel + `>` + field + `</div>` + veil + dialog, "dismiss dialog 2"},
		"dialog/with a step bar":     {field + over("", `<div id=it role=dialog><progress></progress>`+button+`</div>`), "dismiss dialog 1"},
		"dialog/before disabled":     {`<input id=target disabled>` + veil + dialog, "dismiss dialog 2"},
		"dialog/over the opener":     {`<details><summary>a</summary>` + field + `</details>` + veil + dialog, "dismiss dialog 2 details"},
		"dialog/over the widget":     {`<textarea id=target hidden></textarea><div><p contenteditable>a</div>` + veil + dialog, "dismiss dialog 2 style"},
		"dialog/not: beside it":      {field + dialog, "none"},
		"dialog/not: inert alone":    {`<main inert>` + field, "look"},
		"veil/bare":                  {field + over("id=it", ""), "dismiss veil 0"},
		"veil/with a panel":          {field + veil + `<div id=it ` + panel + `>` + button + `</div>`, "dismiss veil 1"},
		"bar/top":                    {field + `<div id=it style="position:fixed;inset:0 0 auto;height:80px">` + in("position:absolute;inset:0", button), "dismiss bar 1"},
		"menu":                       {field + `<ul id=it role=listbox style="position:absolute;top:0;left:0;margin:0;width:300px;height:90px"></ul>`, "dismiss menu 0"},
		"other":                      {field + `<p id=it style="position:absolute;top:0;left:0;margin:0;width:300px;height:90px">`, "dismiss other 0"},
		"busy/spinner":               {field + over("id=it", spinner), "wait busy 0"},
		"busy/progress dialog":       {field + over("", `<div id=it role=dialog><progress></progress></div>`), "wait busy 0"},
		"busy/form":                  {`<form aria-busy=true>` + field + over("id=it", "") + `</form>`, "wait busy 0"},
		"busy/not: has a button":     {field + over("id=it", spinner+button), "dismiss veil 1"},
		"busy/disabled meanwhile":    {`<form aria-busy=true><input id=target disabled>`, "wait"},
		"wait/sliding in":            {field + `<script>target.animate({translate: ['-900px', '0']}, 1e6)</script>`, "wait"},
		"wait/not: swaying":          {field + `<script>target.animate({translate: ['0', '2px']}, {duration: 900, iterations: Infinity})</script>`, "none"},

		"open/outermost":         {`<details><summary id=it>a</summary><details><summary>b</summary>` + field, "open details"},
		"open/inner":             {`<details open><summary>a</summary><details><summary id=it>b</summary>` + field, "open details"},
		"open/labelled tab":      {`<a id=it role=tab>a</a><div role=tabpanel aria-labelledby=it hidden>` + field, "open tab_panel"},
		"open/tab by position":   {`<p role=tablist><b role=tab aria-selected=true>a</b><b id=it role=tab>b</b></p><p role=tabpanel></p><p role=tabpanel hidden>` + field, "open tab_panel"},
		"open/link":              {`<a id=it href=#panel>a</a>` + hidden, "open disclosure"},
		"open/heading":           {`<h3><button id=it aria-expanded=false>a</button></h3>` + hidden, "open disclosure"},
		"open/no height":         {`<button id=it aria-controls=p aria-expanded=false>a</button><div id=p style="height:0;overflow:hidden">` + field, "open disclosure"},
		"open/drawer":            {`<button id=it aria-controls=p aria-expanded=false>a</button><div id=p style="position:fixed;left:-500px">` + field, "open disclosure"},
		"open/popover":           {`<button id=it popovertarget=p>a</button><div id=p popover>` + field, "open popover"},
		"open/dialog":            {`<button id=it aria-controls=d>a</button><dialog id=d>` + field, "open dialog"},
		"open/around a frame":    {`<details><summary id=it>a</summary>` + bt.Frame("b", field, ""), "open details"},
		"open/wrapper":           {`<details><summary id=it>a</summary><p id=target><input>`, "open details"},
		"open/not: no opener":    {`<dialog>` + field, "look dialog"},
		"open/not: out of sight": {`<div hidden><details><summary>a</summary>` + field, "look style"},
		"open/not: open already": {`<button aria-controls=panel aria-expanded=true>a</button>` + hidden, "look style"},
		"open/not: any button":   {button + hidden, "look style"},

		"retarget/label":              {`<label id=target for=it>a</label><input id=it>`, "retarget"},
		"retarget/frame":              {bt.Frame("b", `<body id=it contenteditable>`, "id=target"), "retarget"},
		"retarget/hidden source":      {`<div id=target><textarea hidden></textarea>` + editor, "retarget"},
		"retarget/twin in frame":      {`<input id=target hidden>` + bt.Frame("b", `<input id=it class=target>`, ""), "retarget style"},
		"retarget/twin in dialog":     {field + veil + `<div role=dialog ` + panel + `><input id=it class=target>`, "retarget"},
		"retarget/select widget":      {`<select id=target hidden></select><div><input id=it role=combobox></div>`, "retarget style"},
		"retarget/editor's frame":     {`<textarea id=target hidden></textarea><div><iframe srcdoc="<body id=it contenteditable>"></iframe></div>`, "retarget style"},
		"retarget/not: neighbour":     {`<input id=target type=hidden><div><input></div>`, "look style"},
		"retarget/not: labelled":      {`<textarea id=target hidden></textarea><div><label>Other</label>` + editor, "look style"},
		"retarget/not: named":         {`<select id=target hidden></select><input role=combobox name=other>`, "look style"},
		"retarget/not: another's":     {`<textarea hidden></textarea><div>` + editor + `</div><textarea id=target hidden></textarea>`, "look style"},
		"retarget/not: twin by a bar": {field + `<div id=it style="position:fixed;inset:0 0 auto;height:60px"></div><p style="margin-top:99px"><input class=target>`, "dismiss bar 0"},
		"choose/in a wrapper":         {`<p id=target><input><input>`, "choose"},
		"choose/across frames":        {field + bt.Frame("b", field, ""), "choose"},
		"choose/many":                 {`<input id=target hidden>` + strings.Repeat(field, 40), "choose style"},
		"choose/not: hidden twin":     {field + `<input id=target hidden><input id=target disabled>`, "none"},

		"scroll/in a frame":     {bt.Frame("b", tall+field, ""), "scroll"},
		"scroll/frame":          {tall + bt.Frame("b", field, ""), "scroll"},
		"scroll/then click":     {tall + `<input id=target readonly>`, "scroll"},
		"click/combobox":        {`<div id=target role=combobox aria-expanded=false>a</div>`, "click"},
		"earlier_step/password": {`<input id=target type=password disabled>`, "earlier_step"},
		"look/button":           {`<button id=target>a</button>`, "look"},
		"look/absent":           {``, "look"},
	} {
		t.Run(name, func(t *testing.T) {
			p := page.For(t)
			p.Go(bt.URL("a", c[0]))
			p.Painted()
			target := probe.Selector("#target,.target")
			got := check(t, p, target)
			words := []string{string(got.Next)}
			if cover := got.Cover; cover != nil {
				words = append(words, string(cover.Kind), map[bool]string{true: "modal"}[cover.Modal], fmt.Sprint(cover.Buttons))
			}
			equal(t, "check", strings.Join(strings.Fields(strings.Join(append(words, string(got.HiddenBy)), " ")), " "), c[1])

			switch {
			case got.Cover != nil:
				equal(t, "cover", idOf(t, p, target.Cover()), "it")
			case got.Next == redact.NextOpen:
				equal(t, "opener", idOf(t, p, target.Opener()), "it")
			case got.Next == redact.NextRetarget:
				equal(t, "field", idOf(t, p, target.Field()), "it")
			case got.Next == redact.NextChoose:
				equal(t, "field", idOf(t, p, target.Field()), "(not_found)")
			}
		})
	}
}

func TestAReportSaysWhatCheckTargetDoes(t *testing.T) {
	t.Parallel()
	p := bt.Open(t, `<details><summary>a</summary>`+field+`</details>`+veil)
	want, report := check(t, p, probe.Selector("#target")), look(t, p, theTarget).Target
	report.Frame = nil
	equal(t, "JSON", `{"version":2,`+asJSON(report)[1:], asJSON(want))
	equal(t, "JSON", asJSON(want), `{"version":2,"status":"found","matches":1,"findings":[{"kind":"not_rendered","source":"ancestor","depth":1}],`+
		`"cover":{"kind":"veil","modal":false,"buttons":0},"hidden_by":"details","next":"dismiss"}`)
}

func TestTargetsCompose(t *testing.T) {
	t.Parallel()
	p := bt.Open(t, `<form id=one><input id=a><p id=wrapper>`+shadow("closed", `<input id=b>`, "")+`</form><label id=label for=a>CANARY</label>`+
		`<form id=two>`+bt.Frame("b", `<body style="margin:0"><input id=c style="display:block"><input id=d>`, `style="position:fixed;left:400px;top:100px;border:0;scale:2;transform-origin:0 0"`)+`<input id=e></form>`+
		`<iframe src="`+bt.URL("c", "", "X-Frame-Options", "DENY")+`"></iframe>`)
	p.Painted()
	input, one, two := probe.Selector("input"), probe.Selector("#one"), probe.Selector("#two")
	for i, c := range []struct {
		target probe.Target
		want   string
	}{
		{input, "a"}, {input.Nth(1), "b"}, {input.Nth(2), "e"}, {input.Nth(4), "d"}, {input.Nth(5), "(undetermined)"},
		{input.Within(one).Nth(1), "b"}, {input.Nth(1).Within(two), "c"}, {input.Within(one).Nth(2), "(not_found)"},
		{probe.Selector("#d").Within(two), "d"}, {probe.Selector("#d").Within(one), "(not_found)"}, {two.Within(two), "(not_found)"},
		{input.Within(probe.Selector("iframe").Within(two)), "c"}, {input.Within(probe.Selector("iframe").Nth(1)), "(undetermined)"},
		{probe.XPath("//input[2]"), "d"}, {probe.XPath("//label/text()").Field(), "a"}, {probe.XPath("//form/@id").Nth(1), "two"},
		{probe.At(420, 110), "c"}, {probe.At(420, 160), "d"}, {probe.At(-5, 5), "(not_found)"}, {probe.At(420, 110).Within(one), "(not_found)"},
		{probe.Selector("#label").Field().Field(), "a"}, {input.Nth(0).Cover(), "(not_found)"}, {input.Nth(0).Opener(), "(not_found)"},
	} {
		equal(t, fmt.Sprint("target ", i), idOf(t, p, c.target), c.want)
	}
	equal(t, "matches", check(t, p, input.Within(two)).Matches, 3)
	equal(t, "a report on a derived target", details(lookFor(t, p, input.Within(one).Nth(1))), "target:text text text | text text | ")
}

func TestForClick(t *testing.T) {
	t.Parallel()
	p := bt.Open(t, `<button id=a>a</button><button id=b disabled>a</button><input id=c type=checkbox><select id=d></select><input id=e readonly>`)
	for id, want := range map[string]string{"#a": "none []", "#b": "earlier_step [disabled]", "#c": "none []", "#d": "none []", "#e": "none []", "#a,#c": "choose []"} {
		got := check(t, p, probe.Selector(id), probe.ForClick())
		equal(t, id, fmt.Sprint(got.Next, " ", got.Findings), want)
	}
}

func TestAPlaceShowsNoIDsAndLeavesNoMark(t *testing.T) {
	p := bt.Open(t, `<input id=target type=password style="position:fixed;left:10px;top:10px;box-sizing:border-box;width:100px;height:20px">`)
	place := bt.Must(probe.Locate(t.Context(), p.Client, probe.Selector("#target"), unhurried))
	equal(t, "frame", string(place.Frame), string(p.ID))
	place.Node = 987654
	var logged bytes.Buffer
	slog.New(slog.NewJSONHandler(&logged, nil)).Info("", "place", place, "pointer", &place, "list", []probe.Place{place})
	equal(t, "leak", findLeak([]any{place, &place, fmt.Sprintf("%d %x", place, place), logged.String(), string(bt.Must(xml.Marshal(place)))}, string(p.ID), "987654"), "")
	equal(t, "JSON", asJSON(place), `{"status":"sensitive","clickable":true,"x":60,"y":20}`)

	// The call does not wait for the browser to remove it. Left alone, it would last 10 s.
	everyWorld := domdebugger.NewGetEventListenersArgs(p.Object("target")).SetPierce(true)
	onTime(t, "removing the mark", 5*time.Second, func() {
		bt.Eventually(t, "the mark to go", func() bool {
			return len(bt.Must(p.Client.DOMDebugger.GetEventListeners(t.Context(), everyWorld)).Listeners) == 0
		})
	})
}

func TestAMarkIsRemovedBeforeItsHandleIsReleased(t *testing.T) {
	p := bt.Open(t, field)
	for range 30 {
		sent := p.Tap.Record(func() { bt.Must(probe.Locate(t.Context(), p.Client, probe.Selector("#target"), unhurried)) }).Sent.String()
		if before, _, _ := strings.Cut(sent, "Runtime.releaseObjectGroup"); !strings.Contains(before, `"unmark"`) {
			t.Fatal("the release was written first")
		}
	}
}

func TestAHungFrameElsewhereIsNotWaitedFor(t *testing.T) {
	p := bt.Isolated(t)
	p.Go(bt.URL("top", `<form><input id=target value=a></form>`+bt.Frame("ads", "", "")+bt.Frame("pay", `<input id=card value=a>`, "")))
	look(t, p)
	url, _ := bt.Hanging("ads")
	inSite(t, p, "ads", running(`{ const x = new XMLHttpRequest; x.open('GET', '`+url+`', false); x.send() }`))
	// With a minute to spare, only a call that gives up on the frame returns at all soon.
	onTime(t, "four calls", 10*time.Second, func() {
		equal(t, "next", check(t, p, probe.Selector("#card")).Next, redact.NextNone)
		equal(t, "located", idOf(t, p, probe.Selector("#target").Field()), "target")
		equal(t, "in a scope", check(t, p, probe.Selector("#none").Within(probe.Selector("form"))).Status, redact.StatusNotFound)
		equal(t, "fill", filled(t, p, "a"), "found equal none 1/1 none")
	})
}

func TestCheckText(t *testing.T) {
	for want, c := range map[string]probe.TargetCheck{
		"target: found, ready\nnext: none. Go ahead.": {Status: "found", Next: "none"},
		"target: found (first of 2 matches), hidden\nnext: retarget. Another element is the field; use the target's Field.\nfindings: not_rendered": {
			Status: "found", Matches: 2, Findings: []probe.Finding{{Kind: "not_rendered"}}, HiddenBy: "style", Next: "retarget"},
		"target: sensitive, behind a dialog with 2 buttons\nnext: dismiss. Look at the target's Cover alone, and decide how to close it.\nfindings: behind_modal": {
			Status: "sensitive", Findings: []probe.Finding{{Kind: "behind_modal"}}, Cover: &probe.Cover{Kind: "dialog", Buttons: 2}, Next: "dismiss"},
		"target: found, not a text field\nnext: look. No one text field was found for it. If it only takes a click or a choice, ask with ForClick.\nfindings: not_editable": {
			Status: "found", Findings: []probe.Finding{{Kind: "not_editable"}}, Next: "look"},
	} {
		equal(t, "text", c.String(), want)
	}
}
