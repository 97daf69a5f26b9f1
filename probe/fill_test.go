package probe_test

import (
	"fmt"
	"strings"
	"testing"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
)

// filled checks a fill, and spells the result as "status relation focus found/wanted caret".
func filled(t *testing.T, p *bt.Page, want string) string {
	t.Helper()
	check, err := probe.CheckFill(t.Context(), p.Client, probe.Selector("#target"), want, unhurried)
	bt.Check(t, err)
	equal(t, "leak", findLeak(check, bt.Marker), "")
	text := fmt.Sprint(check.Status, " ", check.Relation, " ", check.Focus)
	if s := check.Structure; s != nil {
		text += fmt.Sprintf(" %d/%d %s", s.ParagraphsFound, s.ParagraphsWanted, s.Caret)
	}
	if check.LandedElsewhere {
		text += " elsewhere"
	}
	return strings.Join(strings.Fields(text), " ")
}

func TestCheckFillAfterRealTyping(t *testing.T) {
	t.Parallel()
	const wide = `<style>#target{width:900px}</style>`
	editor := func(html string) string { return `<div id=target contenteditable>` + html + `</div>` }
	onInput := func(script string) string { return `<input id=target oninput="` + script + `">` }
	page := bt.Blank(t)
	for name, c := range map[string]struct{ html, typed, want string }{
		"equal":              {field, "CANARY 한", "found equal target 1/1 end"},
		"email has no caret": {`<input id=target type=email>`, "a@b.example", "found equal target 1/1 none"},
		"lines":              {`<textarea id=target></textarea>`, "a\n\nb", "found equal target 3/3 end"},
		"trimmed":            {onInput(`value = value.trim()`), "a b ", "found whitespace_differs target 1/1 end"},
		"upper-cased":        {onInput(`value = value.toUpperCase()`), "straße", "found case_differs target 1/1 end"},
		"masked":             {onInput(`value = value.replace(/^(\d{3})(\d)/, '($1) $2')`), "5550100", "found reformatted target 1/1 end"},
		"reset":              {onInput(`value = ''`), "a", "found empty target 0/1 end"},
		"cut":                {`<input id=target maxlength=5>`, "hello!", "found cut_short target 1/1 end"},
		"after old text":     {`<input id=target value=CANARY>`, "new", "found at_end target 1/1 end"},
		"before old text":    {`<input id=target value=old onclick="setSelectionRange(0, 0)">`, "new", "found at_start target 1/1 middle"},
		"inside old text":    {`<input id=target value=old onclick="setSelectionRange(1, 1)">`, "new", "found contained target 1/1 middle"},
		"reversed":           {onInput(`setSelectionRange(0, 0)`), "abc", "found different target 1/1 start"},
		"bad number":         {`<input id=target type=number>`, "1e", "found unreadable target"},
		"label":              {`<label id=target style="display:block">CANARY <input></label>`, "a", "found equal target 1/1 end"},
		"wrapper":            {`<div id=target>` + shadow("closed", `<input style="width:100%">`, "") + `</div>`, "a", "found equal target 1/1 end"},
		"no field":           {`<div id=target>a</div>`, "a", "found unreadable none"},
		"password":           {`<input id=target type=password>`, "a", "sensitive filled target"},
		"wrapped password":   {`<label id=target style="display:block"><input type=password></label>`, "a", "sensitive filled target"},
		"masked in editor":   {editor(`<b style="-webkit-text-security:disc">a</b>`), "a", "sensitive filled target"},

		"editor/paragraph's end": {editor("\n  <p>CANARY one.</p>\n"), " More.", "found at_end target 1/1 end"},
		"editor/paragraphs":      {editor(`<p><br></p>`), "one\n\ntwo", "found equal target 3/3 end"},
		"editor/bare":            {editor(``), " a  b \nc\n", "found equal target 3/3 end"},
		"editor/plain text":      {`<div id=target contenteditable=plaintext-only></div>`, "a\nb\n", "found equal target 3/3 end"},
		"editor/transformed":     {editor(`<p style="text-transform:uppercase"><br></p>`), "a", "found equal target 1/1 end"},
		"editor/placeholder":     {editor(`<p><span contenteditable=false aria-hidden=true style="position:absolute">CANARY</span><br></p>`), "", "found equal target 0/0 end"},
		"editor/middle":          {editor(`<p>a</p><p>b</p><p>c</p>`), "X", "found contained target 3/1 middle"},
		"editor/virtual":         {editor(`<p style="height:400px">a</p><div contenteditable=false style="height:200px"></div>`), "X", "found unreadable target"},
		"editor/EditContext":     {`<div id=target>a</div><script>target.editContext = new EditContext</script>`, "X", "found unreadable target"},
		"editor/key catcher":     {`<textarea id=target style="height:2px;padding:0;border:0"></textarea>`, "X", "found unreadable target"},
		"editor/see-through":     {`<textarea id=target style="opacity:0" oninput="value = ''"></textarea>`, "X", "found empty target 0/1 end"},

		"behind a modal":    {field + `<dialog id=d><input id=o value=CANARY onblur="focus()"></dialog><script>d.showModal(); onclick = () => o.focus()</script>`, "new", "found empty other_field 0/1 none elsewhere"},
		"into a password":   {`<input id=target onfocus="o.focus()"><input id=o type=password>`, "a", "found empty sensitive_field 0/1 none"},
		"a password astray": {`<input id=target type=password onfocus="o.focus()"><input id=o>`, "a", "sensitive empty other_field elsewhere"},
		"into a frame":      {`<input id=target onfocus="frames[0].o.focus()">` + bt.Frame("a", `<input id=o>`, ""), "a", "found empty other_field 0/1 none elsewhere"},
	} {
		t.Run(name, func(t *testing.T) {
			p := page.For(t)
			p.Go(bt.URL("a", wide+c.html))
			p.Painted()
			p.ClickOn("target")
			p.Type(c.typed)
			equal(t, "check", filled(t, p, c.typed), c.want)
		})
	}
}

func TestCheckFillShowsWhatAScriptDid(t *testing.T) {
	t.Parallel()
	want := map[string]string{
		"script-rejects-keys": "found different target 1/1 end",
		"script-steals-focus": "found different other_field 1/1 none elsewhere",
	}
	for _, c := range bt.Cases("testdata/cases") {
		if want[c.Name] != "" {
			p := bt.Blank(t)
			p.Go(c.URL)
			p.ClickOn("target")
			p.Type("new")
			equal(t, c.Name, filled(t, p, "new"), want[c.Name])
			delete(want, c.Name)
		}
	}
	equal(t, "cases not run", len(want), 0)
}

func TestCheckFillReadsMarkupAsItIsRendered(t *testing.T) {
	t.Parallel()
	p := bt.Open(t, `<div id=target contenteditable>
		<h1> A <b>b</b> <i> c</i> </h1><ul><li>d<br>e<br></li><li><p>f&nbsp;g&#xfeff;</p></li></ul><p hidden>x</p>h<pre>i  j
k
</pre></div>`)
	equal(t, "check", filled(t, p, "A b c\r\nd\re\nf g\nh\ni  j\nk"), "found equal none 7/7 none")
}

func TestCheckFillWithoutATarget(t *testing.T) {
	t.Parallel()
	equal(t, "absent", filled(t, bt.Open(t, `<input id=o value=a><script>o.focus()</script>`), "a"), "not_found other_field elsewhere")
	p := bt.Open(t, `<iframe id=f src="`+bt.URL("b", "", "X-Frame-Options", "DENY")+`"></iframe>`)
	p.Eval(`f.focus()`)
	equal(t, "unseen", filled(t, p, "a"), "undetermined undetermined")
}

func TestATextThatIsNotSentIsNoticedInAnotherField(t *testing.T) {
	t.Parallel()
	const want, empty, full = "pass  wörd😀", `<input id=target type=password>`, `<input id=target type=password value=a>`
	page := bt.Blank(t)
	for name, c := range map[string]struct {
		html, typed string
		isNoticed   bool
	}{
		"alone":                     {`<input id=o>`, want, true},
		"after a name":              {empty + `<input id=o value=ann>`, want, true},
		"after a name, no target":   {`<input id=o value=ann>`, want, true},
		"inside old text":           {empty + `<input id=o value=ann onclick="setSelectionRange(1, 1)">`, want, true},
		"in an editor":              {empty + `<p id=o contenteditable>ann</p>`, want, true},
		"alone, the target filled":  {full + `<input id=o>`, want, true},
		"a tail, the target filled": {full + `<input id=o value=ann>`, want, false},
		"another text":              {empty + `<input id=o value=ann>`, "pass  wörm😀", false},
		"cut short":                 {empty + `<input id=o maxlength=6>`, want, false},
	} {
		t.Run(name, func(t *testing.T) {
			p := page.For(t)
			p.Go(bt.URL("a", c.html))
			p.ClickOn("o")
			p.Type(c.typed)
			equal(t, "noticed", strings.HasSuffix(filled(t, p, want), " elsewhere"), c.isNoticed)
		})
	}
}

func TestCheckFillTakesAMegabyteOfAnyText(t *testing.T) {
	const unit = "한글 😀 \"q\" <b> \\ e\u0301\u2028\r\n"
	n := probe.MaxWantBytes / len(unit)
	want := strings.Repeat(unit, n)
	p := bt.Open(t, bt.Frame("b", fmt.Sprintf(`<textarea id=target hidden></textarea><script>target.value = %s.normalize().repeat(%d)</script>`, asJSON(unit), n), ""))
	checkRequestSizes(t, p.Tap.Record(func() {
		equal(t, "check", filled(t, p, want), fmt.Sprintf("found equal none %d/%[1]d none", n+1))
	}))

	for text, cause := range map[string]string{want + unit: "longer than 1048576 bytes", "\xff": "not valid UTF-8"} {
		traffic := p.Tap.Record(func() {
			_, err := probe.CheckFill(t.Context(), p.Client, probe.Focused(), text)
			checkError(t, err, cause)
		})
		equal(t, "calls", len(traffic.Methods), 0)
	}
}
