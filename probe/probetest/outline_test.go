package probetest_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mafredri/cdp"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/probe/probetest"
)

const accountGolden = "testdata/account.txt"

func accountPage() string { return string(bt.Must(os.ReadFile("testdata/account.html"))) }

func openAccountPage(t *testing.T) *cdp.Client { return bt.Open(t, accountPage()).Client }

func outlineOf(t *testing.T, p *bt.Page, css string) probe.Outline {
	t.Helper()
	outline, err := probetest.Outline(t.Context(), p.Client, probe.Selector(css), probe.WithTimeout(time.Minute))
	bt.Check(t, err)
	return outline
}

func TestAccountForm(t *testing.T) {
	client := openAccountPage(t) // a *cdp.Client on your page
	outline, err := probetest.Outline(t.Context(), client, probe.Selector("#account"))
	if err != nil {
		t.Fatal(err)
	}
	probetest.AssertOutline(t, outline, probetest.GoldenOutline("testdata/account.txt"))
}

func TestEachSingleChangeToAFormFails(t *testing.T) {
	neverUpdate(t)
	p, url := bt.Blank(t), bt.URL("a", accountPage())
	for change, want := range map[string]string{
		`bio.disabled = true`:      "-   14  textarea\n+       textarea disabled\n",
		`plan.disabled = true`:     "-   12  select\n+       select disabled\n",
		`save.disabled = true`:     "-   27  submit\n+       submit disabled",
		`first.readOnly = true`:    "-    1  text required\n+       text required readonly\n",
		`news.remove()`:            "-   18  checkbox\n    19  checkbox required\n",
		`password.remove()`:        "-    8  sensitive\n     9  date\n",
		`password.disabled = true`: "-    7  sensitive\n+       sensitive blocked\n",
	} {
		p.Go(url)
		p.Eval(change)
		expect(t, change, probetest.GoldenOutline(accountGolden)(outlineOf(t, p, "#account")), want)
	}
}

func TestUsingAFormChangesNothing(t *testing.T) {
	neverUpdate(t)
	p := bt.Open(t, accountPage())
	click := func(id string) { p.Eval(id + `.scrollIntoView({block: 'center'})`); p.ClickOn(id) }
	for _, step := range []struct {
		act   func()
		proof string
	}{
		{func() { click("first") }, `document.activeElement === first`},
		{func() { p.Type(bt.Marker) }, `first.value`},
		{func() { click("password"); p.Type(bt.Marker) }, `password.value`},
		{func() { click("terms") }, `terms.checked`},
		{func() { p.Eval(`plan.focus()`); p.Press("ArrowDown", 40, "") }, `plan.selectedIndex === 1`},
		{func() { p.Eval(`notes.innerHTML = '<p><input type=checkbox>To do'`) }, `notes.querySelector('input')`},
		{func() { click("city") }, `!cities.hidden`},
		{func() { p.Eval(`scrollTo(0, 1e5)`) }, `first.getBoundingClientRect().bottom < 0`},
	} {
		step.act()
		p.WaitFor(step.proof)
		expect(t, step.proof, probetest.GoldenOutline(accountGolden)(outlineOf(t, p, "#account")), "")
	}
}

func shadow(mode, html string) string {
	return "<div><template shadowrootmode=" + mode + ">" + html + "</template></div>"
}

func TestOutlineOfEachStructure(t *testing.T) {
	const pair = `<input type=email><button disabled></button>`
	scope := func(html string) string {
		return `<input type=url><div id=scope><input type=tel>` + html + `<textarea></textarea></div><input type=url>`
	}
	hanging, _ := bt.Hanging("c")
	p := bt.Blank(t)
	for _, c := range []struct{ name, html, want string }{
		{"no controls", `<p id=scope>CANARY</p><input>`, ""},
		{"a control as the scope", `<input id=scope type=password required><input>`, "sensitive"},
		{"frames", scope(bt.Frame("a", pair, "") + bt.Frame("b", `<select></select>`+bt.Frame("a", `<input type=date>`, ""), "") + `<iframe></iframe>`),
			"tel,email,button disabled,select,date,textarea"},
		{"shadow roots", scope(shadow("open", pair) + shadow("closed", `<button></button>`) + shadow("closed", shadow("closed", `<p role=switch></p>`))),
			"tel,email,button disabled,button,switch,textarea"},
		{"a frame in a closed root", scope(shadow("closed", bt.Frame("b", shadow("closed", `<input type=checkbox>`), ""))), "tel,checkbox,textarea"},
		{"hidden frames", scope(bt.Frame("a", `<input>`, "hidden") + bt.Frame("b", `<input><input type=password>`, "hidden") + bt.Frame("b", `<input>`, `style="visibility:hidden"`)),
			"tel,text not_rendered,text not_rendered,sensitive blocked,text invisible,textarea"},
		{"a frame's element as the scope", `<input>` + bt.Frame("b", pair, "id=scope") + bt.Frame("b", `<input>`, ""), "email,button disabled"},
		{"a frame with a control's role", bt.Frame("b", pair, "id=scope role=button"), "email,button disabled"},
		{"a scope in an inert frame", bt.Frame("b", bt.Frame("a", `<p id=scope><input></p><input>`, ""), "inert"), "text inert"},
		{"a stuck frame elsewhere", scope("") + `<script>onload = () => document.body.insertAdjacentHTML('beforeend', '<iframe src="` + hanging + `">')</script>`, "tel,textarea"},
		{"a modal dialog", scope(`<dialog id=d><input></dialog>`) + `<script>d.showModal()</script>`, "tel behind_modal,text,textarea behind_modal"},
		{"roles", `<div id=scope><p role=textbox aria-required=true></p><p role=button aria-disabled=true></p><fieldset disabled><input></fieldset>
			<ul role=listbox tabindex=-1><li role=option tabindex=0>a</ul><ul role=listbox><li role=option>a</ul></div>`,
			"editor required not_editable,button aria_disabled,text disabled,listbox"},
	} {
		p.Go(bt.URL("a", c.html))
		expect(t, c.name, probetest.InlineOutline(strings.ReplaceAll(c.want, ",", "\n"))(outlineOf(t, p, "#scope")), "")
	}
}

func TestOutlineOfSectionsThatAreNotLaidOut(t *testing.T) {
	p := bt.Open(t, `<div id=scope><p style="height:9000px"></p><section style="content-visibility:auto"><input><input hidden>`+
		bt.Frame("a", `<input type=tel>`, "")+bt.Frame("b", `<input type=url>`, "")+`</section></div>`)
	for _, scroll := range []string{`0`, `scrollTo(0, 1e5)`, `scrollTo(0, 0)`} {
		p.Eval(scroll)
		p.Painted()
		expect(t, scroll, probetest.InlineOutline("text\ntext not_rendered\ntel\nurl")(outlineOf(t, p, "#scope")), "")
	}
}

func TestOutlineErrors(t *testing.T) {
	inScope := func(html string) string { return `<div id=scope><input>` + html + `</div>` }
	p := bt.Blank(t)
	for name, c := range map[string]struct {
		html string
		want error
	}{
		"no scope":          {`<input>`, probetest.ErrNoScope},
		"a refused frame":   {inScope(`<iframe src="` + bt.URL("b", "<input>", "X-Frame-Options", "DENY") + `"></iframe>`), probetest.ErrNotSeen},
		"a lazy frame":      {inScope(`<p style="height:20000px"></p>` + bt.Frame("b", "<input>", "loading=lazy")), probetest.ErrNotSeen},
		"2,001":             {inScope(strings.Repeat("<button></button>", 2000)), probe.ErrTooManyControls},
		"2,001 with frames": {inScope(strings.Repeat(bt.Frame("a", strings.Repeat("<button></button>", 1000), ""), 2)), probe.ErrTooManyControls},
	} {
		p.Go(bt.URL("a", c.html))
		outline, err := probetest.Outline(t.Context(), p.Client, probe.Selector("#scope"), probe.WithTimeout(time.Minute))
		if !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
		expect(t, name, probetest.InlineOutline("")(outline), "the zero value")
	}
}

func TestOutlineHolds2000ControlsBesideFrames(t *testing.T) {
	p := bt.Open(t, `<form><iframe></iframe><iframe></iframe>`+strings.Repeat("<input type=checkbox>", 1999)+`<input type=tel></form>`)
	probetest.AssertOutline(t, outlineOf(t, p, "form"), probetest.InlineOutline(strings.Repeat("checkbox\n", 1999)+"tel"))
}

func TestOutlineTimeGrowsLinearly(t *testing.T) {
	layouts := []string{
		`<fieldset disabled>%s</fieldset>`, `%s`, `<details>%s</details>`, `<div hidden>%s</div>`,
		`<p style="height:9000px"></p><section style="content-visibility:auto">%s</section>`, shadow("closed", "%s"),
	}
	p := bt.Blank(t)
	for _, layout := range layouts[:bt.Rounds(1, len(layouts))] {
		fastest := func(controls int) time.Duration {
			p.Go(bt.URL("a", "<form>"+fmt.Sprintf(layout, strings.Repeat("<input><button></button>", controls/2))+"</form>"))
			best := time.Hour
			for range 2 {
				start := time.Now()
				if got := len(outlineOf(t, p, "form").Controls); got != controls {
					t.Fatalf("got %d controls, want %d", got, controls)
				}
				best = min(best, time.Since(start))
			}
			return best
		}
		// Ten times the controls would take a hundred times as long if time grew with the square.
		few, many := fastest(200), fastest(2000)
		if t.Logf("%s: %v, then %v", layout, few, many); many > 30*few {
			t.Errorf("%s: 200 controls took %v, and 2,000 took %v", layout, few, many)
		}
	}
}

func TestOutlineGoldenFiles(t *testing.T) {
	neverUpdate(t)
	outline := outlineOf(t, bt.Open(t, `<input required readonly><input type=password disabled><button></button>`), "body")
	path := filepath.Join(t.TempDir(), "new", "form.txt")
	golden := probetest.GoldenOutline(path)
	expect(t, "no file", golden(outline), "-probetest.update writes the file")

	bt.Check(t, flag.Set("probetest.update", "true"))
	expect(t, "update", golden(outline), "")
	expect(t, "update from a failed call", golden(probe.Outline{}), "the zero value")
	bt.Check(t, flag.Set("probetest.update", "false"))
	const written = "text required readonly\nsensitive blocked\nbutton\n"
	if got := string(bt.Must(os.ReadFile(path))); got != written {
		t.Fatalf("wrote %q", got)
	}

	for content, want := range map[string]string{
		"\ufeff" + strings.ReplaceAll(written, "\n", "\r\n"):  "",
		strings.ReplaceAll(written, "\n", "\r"):               "",
		strings.ReplaceAll(written, "\n", " \t\n\n"):          "",
		strings.TrimSpace(written):                            "",
		"text\treadonly  required\nsensitive blocked\nbutton": "",
		"":                             "+       text required readonly\n",
		written + "\r\nbutton":         "-    5  button",
		written + "CANARY":             "form.txt: line 4: word 1 is not a kind of control",
		"\r\n\r\ntext required CANARY": "line 3: word 3 is not a state",
		"sensitive disabled":           "line 1: word 2 is not a state of this kind of control; want any of [blocked]",
		"text blocked":                 "line 1: word 2 is not a state",
		"\xff\xfet\x00":                "line 1: not UTF-8 text",
		strings.Repeat("tel\n", 2000):  "more lines",
		strings.Repeat("tel\n", 2001):  "line 2001: more than 2000 controls",
		written + strings.Repeat(" ", 1<<20) + "\nbutton disabled": "larger than 1048576 bytes",
	} {
		bt.Check(t, os.WriteFile(path, []byte(content), 0o600))
		expect(t, fmt.Sprintf("%.40q", content), golden(outline), want)
	}
}
