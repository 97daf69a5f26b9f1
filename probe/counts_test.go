package probe_test

import (
	"strings"
	"testing"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
)

// define registers a custom element whose constructor runs body with its internals as i.
func define(name, body string) string {
	return `<script>customElements.define('` + name + `', class extends HTMLElement {
		constructor() { super(); const i = this.attachInternals(); ` + body + ` } })</script>`
}

func TestCounts(t *testing.T) {
	t.Parallel()
	page := bt.Blank(t)
	for name, c := range map[string]struct {
		html                     string
		inputs, other, sensitive int
	}{
		"nothing":         {`<p>text`, 0, 0, 0},
		"not fields":      {`<input type=hidden role=textbox><input type=checkbox><input type=submit><input type=range><input type=file><button></button><i contenteditable=false></i>`, 0, 0, 0},
		"native":          {`<input><input type=search><input type=EMAIL><input type=bogus><textarea></textarea><select></select><input list=l><datalist id=l><option>a</datalist>`, 7, 0, 0},
		"formats":         {`<input type=number><input type=date><input type=time><select multiple></select><div role=spinbutton>1</div>`, 0, 5, 0},
		"roles":           {`<div role=textbox></div><div role=SearchBox></div><button role=combobox></button><div role="bogus textbox"></div><div role="button textbox"></div><div role=listbox></div>`, 4, 0, 0},
		"role on input":   {`<input role=button><input role=none><input role=none disabled><input type=number role=combobox>`, 2, 2, 0},
		"editors":         {`<div contenteditable><p contenteditable>a</p><i contenteditable=false><b contenteditable>b</b></i></div><p contenteditable=plaintext-only></p><div contenteditable role=textbox></div>`, 1, 3, 0},
		"edit context":    {`<div id=e></div><canvas id=c></canvas><script>e.editContext = new EditContext; c.editContext = new EditContext</script>`, 0, 2, 0},
		"design mode":     {`<p>a<script>document.designMode = 'on'</script>`, 0, 1, 0},
		"hidden":          {`<input><input hidden><input style="visibility:hidden"><p inert><input></p><p aria-hidden=true><input></p><input aria-hidden=true><details><input></details>`, 1, 6, 0},
		"visible again":   {`<p style="visibility:hidden"><input><input style="visibility:visible"></p><p aria-hidden=false><input></p>`, 2, 1, 0},
		"css inert":       {`<input><p style="interactivity:inert"><input><input style="interactivity:auto"></p>`, 1, 2, 0},
		"modal":           {`<input><dialog id=a><input></dialog><dialog id=b><input><input></dialog><script>b.showModal(); a.showModal()</script>`, 1, 3, 0},
		"aria-owns":       {`<input><div aria-hidden=true><span aria-owns=x></span></div><input id=x>`, 2, 0, 0},
		"owned away":      {`<div aria-hidden=true><input id=x><input></div><div aria-owns=x></div>`, 1, 1, 0},
		"inert canvas":    {`<canvas inert><input><object><input></object></canvas>`, 1, 1, 0},
		"canvas":          {`<canvas><input></canvas><input hidden>`, 1, 1, 0},
		"lazy section":    {`<input><div style="height:9000px"></div><div style="content-visibility:auto"><input></div>`, 1, 1, 0},
		"open root":       {shadow("open", `<input><slot></slot>`, `<input><input slot=none>`), 2, 1, 0},
		"closed roots":    {shadow("closed", `<input>`+shadow("closed", `<textarea></textarea>`+shadow("open", `<input>`, ""), ""), ""), 3, 0, 0},
		"closed and slot": {`<input>` + shadow("closed", `<p aria-hidden=true><slot></slot></p>`, `<input>`), 1, 1, 0},
		"closed, hidden":  {`<div hidden>` + shadow("closed", `<input><input type=password>`, "") + `</div>`, 0, 1, 1},
		"internals":       {`<x-a></x-a><x-a style="display:contents"></x-a><x-b></x-b>` + define("x-a", `i.role = 'textbox'`) + define("x-b", `i.role = 'button'`), 2, 0, 0},
		"internals hide":  {`<x-a><input></x-a><x-a id=h><input></x-a>` + define("x-a", `if (this.id) i.ariaHidden = 'true'`), 1, 1, 0},
		"svg":             {`<svg><defs><g id=g><rect/></g></defs><use href="#g"/><foreignObject width=200 height=50><input></foreignObject><textarea/></svg>`, 1, 0, 0},
		"sensitive": {`<input type=PASSWORD><input autocomplete="section-a Current-Password webauthn"><input autocomplete=one-time-code>` +
			`<select autocomplete="billing cc-exp-month"></select><p style="-webkit-text-security:disc"><span contenteditable>a</span></p>` +
			`<textarea style="-webkit-text-security:square"></textarea><input autocomplete=new-password hidden><input autocomplete="acc-number">`, 1, 0, 7},
		"named by a secret": {`<input id=s autocomplete=cc-number><input aria-labelledby=s type=search><p inert><input aria-labelledby=s></p>`, 1, 1, 1},
		"long value":        {`<textarea>` + strings.Repeat("a ", 20000) + `</textarea>`, 1, 0, 0},
	} {
		t.Run(name, func(t *testing.T) {
			p := page.For(t)
			p.Go(bt.URL("a", c.html))
			p.Painted()
			for _, when := range []string{"first", "again"} {
				report := lookAndCompare(t, p)
				if report.Frames[0].Counts == nil {
					t.Fatal(report)
				}
				equal(t, when, *report.Frames[0].Counts, probe.Counts{Inputs: c.inputs, Other: c.other, Sensitive: c.sensitive})
			}
		})
	}
}

func TestDetailOfAField(t *testing.T) {
	t.Parallel()
	p := bt.Open(t, `<main><section><form><fieldset style="display:flex;opacity:.456"><x-y hidden style="display:block">`+
		shadow("closed", `<slot></slot>`, `<label for=target>CANARY</label><input id=target type=email placeholder=CANARY maxlength=9 style="all:unset;display:block;width:240px;height:36px">`)+
		`<script>target.focus()</script>`)
	block := `"display":"block","visibility":"visible","opacity":1`
	equal(t, "report", asJSON(look(t, p, theTarget)), `{"version":2,"complete":true,"frames_omitted":0,`+
		`"target":{"status":"found","frame":0,"matches":1,"findings":[],"next":"none"},`+
		`"frames":[{"index":0,"origin":"`+bt.Origin("a")+`","state":"available","counts":{"inputs":1,"other":0,"sensitive":0,"omitted":0},`+
		`"controls":[{"relation":"target","tag":"input","role":"textbox","input_type":"email","editable":true,"exposed":true,"focused":true,`+
		`"in_viewport":true,"width":240,"height":36,"has_label":true,"has_aria_label":false,"has_placeholder":true,"has_max_length":true,"findings":[],`+
		`"ancestors":[{"tag":"slot","display":"contents","visibility":"visible","opacity":1},{"tag":"div",`+block+`},{"tag":"custom",`+block+`,"hidden":true},`+
		`{"tag":"fieldset","display":"flex","visibility":"visible","opacity":0.46},{"tag":"form",`+block+`},{"tag":"section",`+block+`}],"ancestors_truncated":true}]}]}`)
}

func TestALateInputIsAbsentAndThenPresent(t *testing.T) {
	t.Parallel()
	p := bt.Open(t, `<div id=host></div>`)
	equal(t, "before", states(look(t, p)), "empty")
	p.Eval(`document.body.append(document.createElement('input'))`)
	equal(t, "after", *lookAndCompare(t, p).Frames[0].Counts, probe.Counts{Inputs: 1})
	p.Eval(`host.attachShadow({mode: 'closed'}).innerHTML = '<input>'`)
	equal(t, "in a new closed root", *lookAndCompare(t, p).Frames[0].Counts, probe.Counts{Inputs: 2})
}

func TestAPlainPageNeverBuildsTheTree(t *testing.T) {
	t.Parallel()
	p := bt.Open(t, `<main role=main><form><label>a <input id=target></label><input type=password><select></select><textarea hidden></textarea>
		<div role=dialog><input role=combobox list=l><div contenteditable role=textbox></div></div><x-undefined><input type=date></x-undefined>`)
	equal(t, "used the tree", usesTree(p.Tap.Record(func() { look(t, p, theTarget) })), false)
}

func TestOneOfManyComponentsHidesItsField(t *testing.T) {
	const many = `<x-a><template shadowrootmode=open><input value=CANARY></template></x-a>`
	p := bt.Open(t, strings.Repeat(many, 300)+strings.Repeat(strings.Replace(many, "<x-a>", "<x-a shut>", 1), 100)+
		define("x-a", `if (this.hasAttribute('shut')) i.ariaHidden = 'true'`))
	equal(t, "counts", *lookAndCompare(t, p).Frames[0].Counts, probe.Counts{Inputs: 300, Other: 100, Omitted: 392})
}
