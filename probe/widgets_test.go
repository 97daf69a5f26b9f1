//go:build widgets

package probe_test

import (
	"regexp"
	"slices"
	"testing"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/probe/probetest"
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
