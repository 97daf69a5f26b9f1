package probe_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/controlprobe/controlprobe/epoch"
	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

// judged checks a fill, and spells the result as "verdict relation signs validity next".
func judged(t *testing.T, p *bt.Page, selector, want string, options ...probe.Option) string {
	t.Helper()
	got, err := probe.CheckFill(t.Context(), p.Client, probe.Selector(selector), want, append(options, unhurried)...)
	bt.Check(t, err)
	equal(t, "leak", findLeak(got, bt.Marker), "")
	text := fmt.Sprint(got.Verdict, " ", got.Relation, " ", got.Signs, " ", got.Validity, " ", got.Next)
	return strings.Join(strings.Fields(strings.NewReplacer("[", "", "]", "").Replace(text)), " ")
}

// related shows text in a field, and spells the verdict and the relation of want to it.
func related(t *testing.T, p *bt.Page, setting, text, want string) string {
	t.Helper()
	language, kind, _ := strings.Cut(setting, " ")
	p.Eval(fmt.Sprintf(`document.body.innerHTML = '<p lang=%s>' + (%q ? '<input id=target step=any type=%[2]s>' : '<textarea id=target></textarea>'); target.value = %s`, language, kind, asJSON(text)))
	return strings.Join(strings.Fields(judged(t, p, "#target", want))[:2], " ")
}

func TestValuesCompareInThePagesLanguage(t *testing.T) {
	t.Parallel()
	const same, altered, other = "landed reformatted", "failed altered", "failed different"
	p := bt.Open(t, "")
	for _, c := range [][4]string{ // the language and type, what was wanted, what is there
		{"en", "1500", "1,500.00", same}, {"en", "1500", "$1,500", same}, {"en", "1500", "15.00", altered}, {"en", "1500", "1.500", altered},
		{"de", "1500", "1.500,00 €", same}, {"de", "1500", "1,500", altered}, {"de", "1234.56", "1.234,56", same}, {"de", "1,5", "15", altered},
		{"fr", "1234,5", "1\u202f234,50", same}, {"de-CH", "1234.5", "1’234.50", same}, {"en-IN", "1234567", "12,34,567", same}, {"ar", "12.5", "١٢٫٥", same},
		{"en", "12.50", "12.5", same}, {"en", ".5", "0.50", same}, {"en", "12.50", "1,250.00", "failed different"}, {"en", "12.5", "125.00", altered},
		{"en", "-500", "500", altered}, {"en", "500", "-500", altered}, {"en", "500", "(500)", altered}, {"en", "-5", "\u22125.00", same},
		{"en", "$5", "€5", altered}, {"en", "5%", "5", "failed cut_short"}, {"en", "1500", "1500abc", "failed at_start"}, {"en", "150", "15", "failed cut_short"},
		{"en", "01234", "1234", other}, {"en", "5", "05", same}, {"en", "1.5 kg", "15 kg", altered}, {"en", "12345678901234567891", "12,345,678,901,234,567,892", other},
		{"de number", "12,5", "12.5", same}, {"en number", "1,500", "1500", same}, {"de number", "1,500", "1500", altered}, {"en number", "007", "7", same},

		{"en", "2025550143", "(202) 555-0143", same}, {"en", "2025550143", "+1 (202) 555-0143", same}, {"en", "+12025550143", "12025550143", altered},
		{"en", "20255501", "(202) 555-01__", altered}, {"en", "123-45-6789", "123456789", same}, {"pt", "12345678901", "123.456.789-01", same},
		{"en", "de89370400440532013000", "DE89 3704 0044 0532 0130 00", same}, {"en", "1225", "12/25", same}, {"en", "1/2", "12", altered},
		{"en", "192.168.1.10", "192.168.11.0", altered}, {"en", "a.b@c.de", "ab@c.de", altered}, {"en", "C++", "C#", altered}, {"en", "O'Brien", "OBrien", altered},
		{"en", "it's", "it’s", same}, {"en", "f(x", "f(x)", altered}, {"en", "sw1a1aa", "SW1A 1AA", same},
		{"en", "a  b ", "a b", "landed whitespace_differs"}, {"en", "Ann Lee", "AnnLee", "failed whitespace_differs"}, {"en", "one\ntwo", "one two", "failed whitespace_differs"},
		{"en", "1 5", "15", "failed whitespace_differs"}, {"en", "4111111111111111", "4111 1111 1111 1111", "landed whitespace_differs"},

		{"en", "2031-04-09", "04/09/2031", same}, {"en-GB", "2031-04-09", "04/09/2031", other}, {"de", "2031-04-09", "9.4.2031", same}, {"ja", "2031-04-09", "2031年4月9日", same},
		{"en", "2031-04-09", "April 9, 2031", same}, {"fr", "2031-04-09", "9 avril 2031", same}, {"en", "1/12/2031", "11/2/2031", altered}, {"en", "04092031", "04/09/2031", same},
		{"en date", "4/9/2031", "2031-04-09", same}, {"de date", "04.09.2031", "2031-04-09", other}, {"en date", "04092031", "2031-04-09", same}, {"en date", "04/09/31", "0031-04-09", other},
		{"en time", "2:30 PM", "14:30", same}, {"en time", "2:30 AM", "14:30", other}, {"en month", "04/2031", "2031-04", same}, {"en datetime-local", "4/9/2031 2:30 pm", "2031-04-09T14:30", same},
		{"not_a_tag!", "1500", "1,500", same},
	} {
		equal(t, fmt.Sprintf("%q", c[:3]), related(t, p, c[0], c[2], c[1]), c[3])
	}
}

func TestAChangedNumberIsNeverReformatted(t *testing.T) {
	t.Parallel()
	marks := map[string][2]string{"en": {",", "."}, "de": {".", ","}, "fr": {"\u202f", ","}, "de-CH": {"’", "."}}
	languages := []string{"en", "de", "fr", "de-CH"}
	p := bt.Open(t, "")
	for _, seed := range bt.Seeds(40, 2000) {
		r := rand.New(rand.NewPCG(seed, 5))
		language := languages[r.IntN(len(languages))]
		// write gives digits, with so many of them decimal places, in one of the language's styles.
		write := func(sign, digits string, places int, isShown bool) string {
			whole, fraction := digits[:len(digits)-places], digits[len(digits)-places:]
			for i := len(whole) - 3; i > 0 && (isShown || seed%3 == 0); i -= 3 {
				whole = whole[:i] + marks[language][0] + whole[i:]
			}
			if isShown && seed%2 == 0 {
				fraction += "00"
			}
			return sign + strings.TrimSuffix(whole+marks[language][1]+fraction, marks[language][1])
		}
		digits := fmt.Sprint(1+r.IntN(9), r.IntN(1<<(3*r.IntN(9))), 1+r.IntN(9))
		digits = strings.ReplaceAll(digits, " ", "")
		sign, places, at := []string{"", "-"}[r.IntN(2)], r.IntN(3), r.IntN(len(digits))
		want := write(sign, digits, places, false)

		if got := related(t, p, language, write(sign, digits, places, true), want); !strings.HasPrefix(got, "landed") {
			t.Errorf("%s: %s shown as %s: got %s", language, want, write(sign, digits, places, true), got)
		}
		for _, text := range []string{
			write(sign, digits[:at]+string('1'+(digits[at]-'0'+byte(r.IntN(8)))%9)+digits[at+1:], places, true),
			write(map[string]string{"": "-"}[sign], digits, places, true),
			write(sign, digits, (places+1+r.IntN(2))%3, true),
		} {
			if got := related(t, p, language, text, want); !strings.HasPrefix(got, "failed") || strings.HasSuffix(got, "reformatted") {
				t.Errorf("%s: %s changed to %s: got %s", language, want, text, got)
			}
		}
	}
}

// Each page has #target, into which "ab" is typed if it takes the focus.
func TestSignsAndNextSteps(t *testing.T) {
	t.Parallel()
	const landed, send = "landed equal none", `<button disabled>a</button>`
	listen := func(on, event string) string {
		return `<script>` + on + `.addEventListener('` + event + `', () => {})</script>`
	}
	page := bt.Blank(t)
	for name, c := range map[string][2]string{
		"invalid/type":          {`<input id=target type=email>`, "doubtful equal invalid type_mismatch change_text"},
		"invalid/short":         {`<input id=target minlength=3>`, "doubtful equal invalid too_short change_text"},
		"invalid/aria":          {`<div id=target contenteditable aria-invalid=true></div>`, "doubtful equal invalid aria_invalid change_text"},
		"invalid/stale":         {`<input id=target aria-invalid=true onchange=0>`, "doubtful equal invalid not_committed aria_invalid leave"},
		"invalid/not":           {`<input id=target aria-invalid=false required>`, landed},
		"invalid/not: a secret": {`<input id=target type=password minlength=3>`, "unverified filled none"},
		"pending/wrapper":       {`<div role=combobox aria-expanded=true>` + field, "doubtful equal choice_pending pick"},
		"pending/not: no list":  {`<input id=target aria-expanded=true aria-controls=l><ul id=l hidden></ul>`, landed},
		"commit/blur":           {field + listen("target", "blur"), "doubtful equal not_committed leave"},
		"commit/closed root":    {`<p id=h></p><script>const r = h.attachShadow({mode: 'closed', delegatesFocus: true}); r.innerHTML = '<input id=target onchange=0>'; target = h</script>`, "doubtful equal not_committed leave"},
		"commit/frame":          {`<iframe id=target srcdoc="<input onchange=0>" onload="target.focus = () => frames[0].document.body.firstChild.focus()"></iframe>`, "doubtful equal not_committed leave"},
		"commit/not: input":     {field + listen("target", "change") + listen("target", "input"), landed},
		"commit/not: delegated": {`<form id=f>` + field + listen("target", "blur") + listen("f", "input"), landed},
		"commit/not: document":  {field + listen("target", "blur") + listen("document", "input"), landed},

		"submit/aria":                 {`<form>` + field + `<button aria-disabled=true>a</button>`, "doubtful equal submit_disabled use_keys"},
		"submit/outside":              {`<form id=f>` + field + `<input value=a></form><button form=f disabled>a</button>`, "doubtful equal submit_disabled use_keys"},
		"submit/chat":                 {`<div><div id=target contenteditable></div><button>+</button>` + send, "doubtful equal submit_disabled use_keys"},
		"submit/on change":            {`<form><input id=target onchange=0>` + send, "doubtful equal not_committed submit_disabled leave"},
		"submit/in a root":            {`<div>` + field + shadow("open", `<button disabled>a</button>`, "") + `</div>`, "doubtful equal submit_disabled use_keys"},
		"submit/not: a root's toggle": {`<form>` + field + shadow("open", `<b role=switch>a</b>`, "") + send, landed},
		"submit/hidden other":         {`<form>` + field + `<input hidden>` + send, "doubtful equal submit_disabled use_keys"},
		"submit/not: a checkbox":      {`<form>` + field + `<input type=checkbox>` + send, landed},
		"submit/not: a radio":         {`<form>` + field + `<input type=radio name=r>` + send, landed},
		"submit/not: a select":        {`<form>` + field + `<select><option value="">a</select>` + send, landed},
		"submit/not: invalid":         {`<form>` + field + `<input type=email value=a>` + send, landed},
		"submit/not: a frame":         {`<form>` + field + `<iframe></iframe>` + send, landed},
		"submit/not: a back":          {`<form>` + field + `<button type=button disabled>a</button><button>b</button>`, landed},
		"submit/not: a toolbar":       {`<div><div id=target contenteditable></div><p role=toolbar>` + send, landed},
		"submit/not: other form":      {`<form>` + field + `</form><form>` + send, landed},

		"matches/not: hidden twin": {field + `<input id=target hidden><script>target = target[0]</script>`, landed},
		"unusable/hidden":          {`<input id=target hidden value=ab>`, "doubtful equal unusable_field look"},
		"unusable/honeypot":        {styled("position:absolute;left:-9999px"), "doubtful equal unusable_field look"},
		"unusable/transparent":     {styled("opacity:0"), "doubtful equal unusable_field look"},
		"unusable/covered":         {field + veil, "doubtful equal unusable_field dismiss"},
		"unusable/not: read-only":  {`<input id=target readonly value=ab>`, landed},
		"unusable/not: far":        {tall + field + `<script>onkeyup = () => scrollTo(0, 0)</script>`, landed},

		"failed/too long":     {`<input id=target maxlength=1>`, "failed cut_short change_text"},
		"failed/disabled":     {`<input id=target disabled>`, "failed empty earlier_step"},
		"failed/hidden twin":  {`<input id=target hidden value=ab><input id=target><script>target = target[0]</script>`, "failed empty retarget"},
		"failed/absent":       {`<body><script>target = document.body</script>`, "failed look"},
		"failed/bad number":   {`<input id=target type=number>`, "failed empty refill"},
		"select/wrong":        {`<select id=target><option>cd</select>`, "failed different refill"},
		"select/exact first":  {`<select id=target disabled><option>AB<option>ab</select>`, "failed different earlier_step"},
		"select/sensitive":    {`<select id=target autocomplete=cc-type><option>ab</select>`, "unverified filled none"},
		"choice/not: a label": {`<label>ab <input id=target role=combobox oninput="value = ''"></label>`, "failed empty refill"},
		"wrapper/two fields":  {`<p id=target><input value=ab><input>`, "doubtful unreadable several_matches choose"},
	} {
		t.Run(name, func(t *testing.T) {
			p := page.For(t)
			p.Go(bt.URL("a", c[0]))
			p.Eval(`target.focus()`)
			p.Type("ab")
			equal(t, "check", judged(t, p, "#target", "ab"), c[1])
		})
	}
}

func TestWhatDependsOnASecretMustBeAskedFor(t *testing.T) {
	t.Parallel()
	p := bt.Open(t, `<input id=pin type=password pattern="\d+" value=abc><input id=card autocomplete=cc-number maxlength=9 value="1234 5678">`)
	for _, c := range [][4]string{ // by default, and then when asked
		{"#pin", "abc", "unverified filled none", "doubtful filled invalid pattern_mismatch change_text"},
		{"#pin", "abcd", "unverified filled none", "failed filled invalid pattern_mismatch refill"},
		{"#card", "12345678", "unverified filled none", "unverified filled none"},
		{"#card", "", "failed filled refill", "failed filled refill"},
	} {
		equal(t, c[1], judged(t, p, c[0], c[1]), c[2])
		equal(t, c[1]+", when asked", judged(t, p, c[0], c[1], probe.WithSensitiveFindings()), c[3])
	}
}

func TestWithSettleReportsTheLastLook(t *testing.T) {
	p := bt.Open(t, `<input id=target value=ab>`)
	other := bt.Dial(t, p.Socket())
	// Each look ends by running the check.
	after := func(script string) probe.Option {
		return probe.WithCheck(func(context.Context) error { other.Eval(script); script = "0"; return nil })
	}
	equal(t, "check", judged(t, p, "#target", "ab", probe.WithSettle(time.Second), after(`target.value = ''`)), "failed empty refill")

	_, err := probe.CheckFill(t.Context(), p.Client, probe.Selector("#target"), "", probe.WithSettle(probe.MaxSettle), after(`setTimeout(() => location.reload(), 100)`))
	equal(t, "a later document is refused", errors.Is(err, epoch.ErrChanged), true)
}

func TestFillTextAndPublicReport(t *testing.T) {
	t.Parallel()
	p := bt.Open(t, `<input id=target type=email value=CANARY><input id=date type=date><textarea id=lines>a</textarea>`)
	fill := func(selector, want string) probe.FillCheck {
		return bt.Must(probe.CheckFill(t.Context(), p.Client, probe.Selector(selector), want, unhurried))
	}
	equal(t, "landed", fill("#lines", "a").String(), "landed; next: none.\nequal: the field holds the text")
	equal(t, "lines", fill("#lines", "a\nb").String(), "failed; next: refill. Clear the field, and fill it again.\n"+
		"cut_short: the field holds only the start of the text\nit has 1 paragraph, not 2")
	equal(t, "date", fill("#date", "2031-04-09").String(), "failed; next: use_keys. A date or time input ignores inserted text; "+
		"press the keys of its digits, in the order that it shows.\nempty: the field is empty")
	equal(t, "public", asJSON(bt.Must(fill("#target", bt.Marker).Public("verify", "doubtful"))), `{"version":2,"stage":"verify","error":"doubtful","target":"found",`+
		`"next":"change_text","verdict":"doubtful","relation":"equal","signs":["invalid"],"validity":["type_mismatch"]}`)
	equal(t, "public check", bt.Must(check(t, p, probe.Selector("#none")).Public("locate", "not_found")).Next, redact.NextLook)
}
