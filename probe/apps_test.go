//go:build apps

package probe_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/controlprobe/controlprobe/examples/recovery/agent"
	"github.com/controlprobe/controlprobe/internal/apps"
	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/internal/scenario"
	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

// attempt lets the agent try a field, and spells the steps that it took and how it ended.
// If it stops, no field of the page may hold the text.
func attempt(t *testing.T, p *bt.Page, selector, text string) string {
	t.Helper()
	var trail []probe.TargetCheck
	a := scenario.NewAgent(p.Client, &trail)
	a.Dismiss = func(ctx context.Context, cover probe.Target) error {
		return a.Click(ctx, probe.Selector("button").Within(cover))
	}
	fill, err := a.Fill(t.Context(), probe.Selector(selector), text)
	var steps []redact.Next
	for _, check := range trail {
		if check.Next != redact.NextWait && check.Next != redact.NextScroll {
			steps = append(steps, check.Next)
		}
	}
	if errors.Is(err, agent.ErrStuck) {
		equal(t, "typed somewhere", p.Eval(`[...document.querySelectorAll('input, textarea')].some(field => field.value.includes(`+asJSON(text)+`))`), "false")
		return fmt.Sprint(slices.Compact(steps), " stopped")
	}
	bt.Check(t, err)
	// Whether this step is needed depends on whether the app has moved the focus by now.
	if fill.Next == redact.NextLeave {
		p.Press("Tab", 9, "")
		fill = bt.Must(probe.CheckFill(t.Context(), p.Client, probe.Selector(selector), text, unhurried))
	}
	return fmt.Sprint(slices.Compact(steps), " ", fill.Verdict, " ", fill.Signs)
}

func TestAppsDjangoAdmin(t *testing.T) {
	p := bt.Blank(t)
	p.Go(apps.Django(t) + "/admin/login/?next=/admin/shop/order/add/")
	equal(t, "user name", attempt(t, p, "#id_username", "admin"), "[none] landed []")
	equal(t, "password", attempt(t, p, "#id_password", "admin-password"), "[none] unverified []")
	p.Type("\n")
	p.WaitFor(`document.querySelector('.select2') && document.querySelector('.collapse-toggle')`)

	equal(t, "a plain field", attempt(t, p, "#id_reference", "CANARY 1"), "[none] landed []")
	// Nothing but a class name ties these two to the links that reveal them.
	equal(t, "a collapsed section", attempt(t, p, "#id_coupon", "CANARY 2"), "[look] stopped")
	equal(t, "a template row", attempt(t, p, ".field-product input", "CANARY 3"), "[look] stopped")
	p.Eval(`document.querySelector('.add-row a').click()`)
	equal(t, "a row beside the template", attempt(t, p, ".field-product input", "CANARY 4"), "[none] landed []")

	equal(t, "select2", attempt(t, p, "#id_customer", "Birch"), "[retarget click none] doubtful [choice_pending]")
	p.WaitFor(`document.querySelector('.select2-results__option--highlighted')?.textContent.includes('Birch')`)
	p.Type("\n")
	equal(t, "the choice", p.Eval(`id_customer.value`), `"2"`)
	equal(t, "after the pick", judged(t, p, "#id_customer", "Birch Books"), "landed equal none")
}

func TestAppsNodeRED(t *testing.T) {
	p := bt.Blank(t)
	p.Go(apps.NodeRED(t) + "/")
	p.WaitFor(`document.querySelector('.red-ui-tourGuide-popover') && RED.nodes.node('function1')`)
	equal(t, "the welcome tour", attempt(t, p, "#red-ui-palette-search input", "CANARY 1"), "[dismiss none] landed []")

	p.Eval(`RED.editor.edit(RED.nodes.node('function1'))`)
	p.WaitFor(`document.querySelector('.monaco-editor')`)
	equal(t, "the edit tray", attempt(t, p, "#node-input-name", "CANARY 2"), "[none] landed []")
	equal(t, "an inactive tab", attempt(t, p, "#node-input-timeout", "7"), "[open none] landed []")
	p.Eval(`document.querySelector('#node-dialog-cancel').click()`)
	p.WaitFor(`!document.querySelector('.red-ui-tray')`)

	p.Eval(`RED.editor.edit(RED.nodes.node('inject1'))`)
	const source = "#node-input-property-container li:first-child .node-input-prop-property-value"
	p.WaitFor(`document.querySelector('` + source + `')`)
	p.Eval(`$('` + source + `').typedInput('value', ''), 0`)
	equal(t, "a typed input", attempt(t, p, source, "CANARY 3"), "[retarget none] landed []")
	equal(t, "its value", p.Eval(`$('`+source+`').typedInput('value')`), `"CANARY 3"`)
}
