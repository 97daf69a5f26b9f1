//go:build widgets

package probe_test

import (
	"regexp"
	"slices"
	"testing"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/probe/probetest"
	"github.com/controlprobe/controlprobe/redact"
)

// `make widgets` builds the page that these tests need.
func showWidget(t *testing.T, name, state string) *bt.Page {
	t.Helper()
	bt.Mount("testdata/widgets")
	p := bt.Blank(t)
	p.Go(bt.Origin("a") + "/#" + name + "/" + state)
	p.WaitFor(`window.shown`)
	p.Painted()
	return p
}

func TestWidgets(t *testing.T) {
	const behindMUI = "covered aria_hidden"
	depth := regexp.MustCompile(`@\d+`)
	for name, c := range map[string]struct{ selector, locked, dialog string }{
		"quill":            {".ql-editor", "not_editable", behindMUI},
		"prosemirror":      {".ProseMirror", "not_editable", behindMUI},
		"lexical":          {"#lexical", "readonly not_editable", behindMUI},
		"codemirror":       {".cm-content", "readonly", behindMUI},
		"mui-autocomplete": {"[role=combobox]", "disabled", behindMUI},
		"mui-dialog":       {"#inner", "disabled", behindMUI},
		"react-select":     {"#select", "disabled invisible", behindMUI},
		"shoelace":         {"input", "disabled", "covered"},
		"flatpickr":        {"#date", "readonly", behindMUI},
	} {
		for state, want := range map[string]string{"healthy": "", "locked": c.locked, "dialog": c.dialog} {
			t.Run(name+"/"+state, func(t *testing.T) {
				p := showWidget(t, name, state)
				report := lookAndCompare(t, p, probe.WithTarget(probe.Selector(c.selector)))
				equal(t, "findings", depth.ReplaceAllString(findings(report), ""), want)
				if state == "healthy" && !slices.ContainsFunc(look(t, p).Frames[0].Controls, func(c probe.Control) bool { return c.Editable && len(c.Findings) == 0 }) {
					t.Errorf("not found without a target:\n%s", look(t, p))
				}
			})
		}
	}
}

func TestWidgetsCheckFill(t *testing.T) {
	for name, selector := range map[string]string{"quill": ".ql-editor", "prosemirror": ".ProseMirror", "lexical": "#lexical", "codemirror": ".cm-content"} {
		t.Run(name, func(t *testing.T) {
			p := showWidget(t, name, "healthy")
			p.Eval(`document.querySelector('` + selector + `').id = 'target'`)
			probetest.WaitFor(t, p.Client, probetest.Unblocked(), theTarget)
			p.ClickOn("target")
			p.Painted()
			expect := func(want, result string) {
				t.Helper()
				p.Painted()
				equal(t, "check", filled(t, p, want), result)
			}
			p.Type(" Two  spaces 한.")
			expect(" Two  spaces 한.", "found at_end target 1/1 end")
			p.Type("\n\nlast")
			expect("CANARY first. Two  spaces 한.\n\nlast", "found equal target 3/3 end")
		})
	}
	p := showWidget(t, "codemirror-long", "healthy")
	p.Eval(`document.querySelector('.cm-content').id = 'target'`)
	equal(t, "an editor that renders only some lines", filled(t, p, "text"), "found unreadable none")
}

// widgetFill is what a person types into a widget, and what its own value then is.
type widgetFill struct {
	keys, want, value string
	// verdict is that of a fill that worked.
	verdict redact.Verdict
	states  []string
}

var (
	anyEditor   = widgetFill{"two words", "two words", "two words", redact.VerdictLanded, []string{"healthy", "locked", "prefilled"}}
	codeEditor  = widgetFill{"hello", "hello", "hello", redact.VerdictUnverified, anyEditor.states}
	anyInput    = widgetFill{"two words", "two words", "two words", redact.VerdictLanded, []string{"healthy", "locked"}}
	anySelect   = widgetFill{"Berl\n", "Berlin", "Berlin", redact.VerdictLanded, anyInput.states}
	widgetFills = map[string]widgetFill{
		"monaco-textarea": codeEditor, "monaco-edit-context": codeEditor, "ace": codeEditor,
		"ckeditor": anyEditor, "tinymce": anyEditor,
		"antd-input": anyInput, "ionic-input": anyInput, "ionic-textarea": anyInput, "shoelace": anyInput, "mui-dialog": anyInput,
		"tom-select": anySelect, "react-select": anySelect,
		// Its input counts as sensitive, so the choice is not compared.
		"antd-select":  {"Berl\n", "Berlin", "Berlin", redact.VerdictUnverified, anyInput.states},
		"imask-phone":  {"5551234567", "5551234567", "5551234567", redact.VerdictLanded, anyInput.states},
		"imask-number": {"-1234.5", "-1234.5", "-1234.5", redact.VerdictLanded, anyInput.states},
		"react-form":   {"a@b.cd", "a@b.cd", "a@b.cd", redact.VerdictLanded, anyInput.states},
		// These start with text of their own.
		"quill": {"!", "CANARY first.!", "CANARY first.!", redact.VerdictLanded, anyInput.states}, "lexical": {"!", "CANARY first.!", "CANARY first.!", redact.VerdictLanded, anyInput.states},
		"prosemirror": {"!", "CANARY first.!", "CANARY first.!", redact.VerdictLanded, anyInput.states}, "codemirror": {"!", "CANARY first.!", "CANARY first.!", redact.VerdictLanded, anyInput.states},
	}
)

// Each widget is judged against its own value, by each selector that an agent might use.
func TestWidgetsVerdicts(t *testing.T) {
	for name, fill := range widgetFills {
		for _, state := range fill.states {
			t.Run(name+"/"+state, func(t *testing.T) {
				p := showWidget(t, name, state)
				var selectors []string
				p.Decode(`widget.selectors`, &selectors)
				verdicts := func(when string, allowed ...redact.Verdict) {
					t.Helper()
					for _, selector := range selectors {
						got := bt.Must(probe.CheckFill(t.Context(), p.Client, probe.Selector(selector), fill.want, unhurried))
						if !slices.Contains(allowed, got.Verdict) || got.LandedElsewhere {
							t.Errorf("%s, by %s: want %v, got:\n%s", when, selector, allowed, got)
						}
					}
				}
				notLanded := []redact.Verdict{redact.VerdictFailed}
				// A locked editor may be plain markup, which is no field to read.
				if fill.verdict == redact.VerdictUnverified && name != "antd-select" || state == "locked" && (name == "quill" || name == "prosemirror") {
					notLanded = append(notLanded, redact.VerdictUnverified)
				}
				verdicts("before", notLanded...)

				for _, selector := range selectors {
					if got := check(t, p, probe.Selector(selector).Field()); state != "locked" && (got.Next != redact.NextNone || got.Blocked()) {
						t.Errorf("a false alarm, by %s:\n%s", selector, got)
					}
				}
				if place := bt.Must(probe.Locate(t.Context(), p.Client, probe.Selector(selectors[0]).Field())); place.Clickable {
					p.Click(place.X, place.Y)
				}
				for _, key := range fill.keys {
					if p.Painted(); key == '\n' {
						p.Eval(`new Promise(done => setTimeout(done, 400))`) // a select filters its list after a pause
					}
					p.Type(string(key))
				}
				p.Eval(`Promise.allSettled(document.getAnimations().filter(a => a.effect.getTiming().iterations === 1).map(a => a.finished))`)
				p.Painted()
				worked := p.Eval(`widget.value()`) == asJSON(fill.value)
				if equal(t, "the widget took the text", worked, state == "healthy"); worked {
					verdicts("after", fill.verdict)
				} else {
					verdicts("after", notLanded...)
				}
			})
		}
	}
}

func TestWidgetsBehindADialog(t *testing.T) {
	for name := range widgetFills {
		t.Run(name, func(t *testing.T) {
			p := showWidget(t, name, "dialog")
			var selectors []string
			p.Decode(`widget.selectors`, &selectors)
			for _, selector := range selectors[1:] {
				if got := check(t, p, probe.Selector(selector)); got.Next != redact.NextDismiss || got.Cover.Kind != redact.CoverDialog {
					t.Errorf("by %s:\n%s", selector, got)
				}
			}
		})
	}
}

func TestWidgetsReactIgnoresAssignedText(t *testing.T) {
	p := showWidget(t, "react-form", "healthy")
	p.Eval(`email.focus(); email.value = 'a@b.cd'; email.dispatchEvent(new Event('input', {bubbles: true}))`)
	equal(t, "React's state", p.Eval(`widget.value()`), `""`)
	equal(t, "check", judged(t, p, "#email", "a@b.cd"), "doubtful equal submit_disabled use_keys")
}
