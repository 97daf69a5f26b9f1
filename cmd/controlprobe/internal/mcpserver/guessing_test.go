package mcpserver

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
)

var targetTools = []string{"check_target", "locate", "check_fill", "probe"}

func withText(tool string, a args) args {
	if tool == "check_fill" {
		a["text"] = "a"
	}
	return a
}

func TestSelectorGrammar(t *testing.T) {
	for _, css := range []string{
		`input`, `*`, ` #e-mail_2 `, `my-field.wide.größe`, `form#a  div>input[type=text]`, `[name="user[0].e-mail"]`, `[ id = ':r1:' ]`, `[contenteditable]`, `[data-testid=""]`,
	} {
		if _, err := safeSelector(css); err != nil {
			t.Errorf("%s: %v", css, err)
		}
	}
	for _, css := range []string{
		`[value]`, `[value=a]`, `[VALUE=a]`, `[v\61lue=a]`, `[\76 alue^=a]`, `[/**/value=a]`, `[*|value=a]`, `[|value=a]`, `[id|value]`,
		`[data-value=a]`, `[title=a]`, `[aria-label=a]`, `[placeholder=a]`, `[class=a]`, `[style]`, `[checked]`, `[aria-selected=true]`,
		`[id^=a]`, `[id$=a]`, `[id*=a]`, `[id~=a]`, `[id|=a]`, `[id=a i]`, `[id=a`, `[id="a`, `[id="\"][value^="]`, "[id=\"a\n][value^=a][id=\"]", "[id='\f']", "#a\x00",
		`:valid`, `:invalid`, `:checked`, `:in-range`, `:placeholder-shown`, `:empty`, `:dir(rtl)`, `:autofill`, `:nth-child(2)`, `::placeholder`,
		`:has([value^=a])`, `:not(#a)`, `:is(#a,#b)`, `:where(#a)`, `#a,#b`, `#a+p`, `#a~p`, `#a>`, `>#a`, `#a/*`, `#\61`, `&`, `#1`, ` `,
		`//input[starts-with(@value,'a')]`, `xpath=//input`, `text=a`, strings.Repeat("a ", maxSelectorBytes),
	} {
		if _, err := safeSelector(css); err == nil {
			t.Errorf("%q is allowed", css)
		}
	}
}

func TestNoToolTakesAWayToTestText(t *testing.T) {
	m := connect(t, bt.Open(t, `<input id=a value=CANARY>`))
	for _, tool := range targetTools {
		m.expect(tool, withText(tool, args{"selector": "[value^=CANARY]"}), isError, "selector: only tags")
		m.expect(tool, withText(tool, args{"selector": "#a", "within": ":has([value^=CANARY])"}), isError, "within: only tags")
		for _, key := range []string{"xpath", "node", "frame", "x"} {
			m.expect(tool, withText(tool, args{key: "1"}), isError, "additional properties")
		}
	}
}

func TestASelectorDoesNotReachAFieldsContent(t *testing.T) {
	m := connect(t, bt.Open(t, `<div id=a contenteditable><p>CANARY<p><b>CANARY</b></div><select><option>CANARY</select>`+bt.Frame("b", `<body contenteditable><p>CANARY`, "")))
	for _, css := range []string{"p", "#a *", "b", "option"} {
		m.expect("check_target", args{"selector": css}, `"status":"not_found"`)
	}
	m.expect("check_target", args{"selector": "[contenteditable]"}, `"matches":2`)
}

func TestEveryWrongTextGetsTheSameAnswer(t *testing.T) {
	p := bt.Open(t, `<input id=plain value="Canary 42" pattern=x><textarea id=lines>Canary 42</textarea><div id=rich contenteditable>Canary 42</div>
		<select id=list><option>Canary 42</select><input id=secret type=password value="Canary 42"><input id=blank><input id=box type=checkbox>
		<p style="border:1px solid"><span>Canary 42</span><input id=combo role=combobox></p><script>plain.focus()</script>`)
	for _, id := range []string{"plain", "lines", "rich", "list", "secret", "blank", "box", "combo"} {
		// A start, an end, a middle, all and more, other symbols, and the right length.
		for _, near := range [][]string{{"Can", " 42", "nar"}, {"Canary 42!", "Canary -42", "yyyyyyyyy"}} {
			m := connect(t, p)
			far := m.call("check_fill", args{"selector": "#" + id, "text": "zzzz"})
			for _, text := range near {
				if got := m.call("check_fill", args{"selector": "#" + id, "text": text}); got != far {
					t.Errorf("%s: %q gives %s\nand a text that is far off gives %s", id, text, got, far)
				}
			}
			for _, key := range []string{isError, "paragraphs", "caret", "length", "elsewhere", "validity"} {
				if strings.Contains(far, key) {
					t.Errorf("%s: the answer has %s: %s", id, key, far)
				}
			}
		}
	}
}

func TestAGuesserRunsOutOfGuesses(t *testing.T) {
	p := bt.Open(t, `<div id=row><label>PIN <input id=pin name=pin value=7 oninput="this.value && (this.value = 7)"></label></div><input id=other value=8>`)
	m := connect(t, p, "pin")

	var wg sync.WaitGroup
	answers := make([]string, 2*maxGuesses)
	for i := range answers {
		name := []string{"#pin", "[name=pin]", "label", "#row", "input"}[i%5]
		wg.Go(func() { answers[i] = m.call("check_fill", args{"selector": name, "text": fmt.Sprint(100 + i)}) })
	}
	wg.Wait()
	if got := strings.Count(strings.Join(answers, ""), `"verdict":"failed"`); got != maxGuesses {
		t.Fatalf("%d guesses were answered, want %d", got, maxGuesses)
	}

	refused := func() {
		t.Helper()
		m.expect("check_fill", args{"selector": "#pin", "text": "7"}, isError, "has not changed")
	}
	refused()
	m.expect("fill", args{"field": "pin", "text": "7"}, isError, "has not changed") // the app puts its own text back
	m.expect("check_fill", args{"selector": "#other", "text": "8"}, `"verdict":"landed"`)
	refused()
	p.Eval(`row.innerHTML = '<input id=pin value=7>'`)
	refused()
	p.Eval(`pin.value = 'known'`)
	m.expect("check_fill", args{"selector": "#pin", "text": "known"}, `"verdict":"landed"`)
	p.Eval(`pin.value = 7`) // as by undo
	refused()
}

func TestAnHonestAgentIsNeverLockedOut(t *testing.T) {
	p := bt.Open(t, `<input id=a><input id=b value=old><p style="border:1px solid"><span id=choice>None</span><input id=c role=combobox></p>`)
	m := connect(t, p)
	for i := range maxGuesses + 2 {
		text := fmt.Sprint("text ", i)
		p.Eval(fmt.Sprintf(`a.value = %q + '?', choice.textContent = a.value`, text))
		m.expect("check_fill", args{"selector": "#a", "text": text}, `"verdict":"failed"`)
		m.expect("check_fill", args{"selector": "#c", "text": text}, `"verdict":"failed"`)
		p.Eval(fmt.Sprintf(`a.value = %q`, text))
		m.expect("check_fill", args{"selector": "#a", "text": text}, `"verdict":"landed"`)
		m.expect("check_fill", args{"selector": "#b", "text": "new"}, `"verdict":"failed"`) // as when polling
	}
}

func TestFewSelectorsMayNameNothing(t *testing.T) {
	m := connect(t, bt.Open(t, `<input id=a class=pin-99 autofocus>`))
	m.expect("locate", args{"selector": "#a"}, `"status":"found"`)
	for i := range maxMisses {
		tool := targetTools[i%len(targetTools)]
		m.expect(tool, withText(tool, args{"selector": fmt.Sprint(".pin-", i)}), "not_found")
	}
	m.expect("locate", args{"selector": ".pin-99"}, isError, "have named nothing")
	m.expect("locate", args{"selector": "#a", "within": ".pin-99"}, isError, "have named nothing")
	m.expect("locate", args{"selector": ".pin-0"}, "not_found")
	m.expect("locate", args{"selector": "#a"}, `"status":"found"`)
	m.expect("locate", args{}, `"status":"found"`)
}

func TestMissesAreForgiven(t *testing.T) {
	start := time.Now()
	full := func() misses {
		m := misses{}
		for i := range maxMisses {
			m.record(search{selector: fmt.Sprint(i)}, false, start)
		}
		return m
	}
	fresh, appeared := search{selector: "new"}, full()
	appeared.record(search{selector: "0"}, true, start)
	if full().admit(fresh, start.Add(missLifetime-1)) == nil {
		t.Error("admitted too soon")
	}
	if err := full().admit(fresh, start.Add(missLifetime)); err != nil {
		t.Errorf("once the misses are old: %v", err)
	}
	if err := appeared.admit(fresh, start); err != nil {
		t.Errorf("once an element has appeared: %v", err)
	}
}
