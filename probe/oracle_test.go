package probe_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/mafredri/cdp/protocol/accessibility"
	"github.com/mafredri/cdp/protocol/dom"
	"github.com/mafredri/cdp/protocol/runtime"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
)

// markup is what a generated tree is made of. Each list is parted by |, and @ takes attributes.
type markup struct{ attributes, leaves, containers string }

const nativeLeaves = `<input @>|<input @>|<input type=search @>|<input type=email @>|<input type=number @>|<input type=password @>|<input type=date @>|` +
	`<input list=l @>|<input type=checkbox @>|<textarea @></textarea>|<select @><option>a</select>|<select size=3 @></select>|<span @>a</span>`

const hidingAttributes = `hidden|inert|aria-hidden=true|aria-hidden=false|disabled|readonly|tabindex=-1|aria-label=a|aria-labelledby=x|id=x|popover|open|slot=s|autofocus|` +
	`style=display:none|style=display:contents|style=visibility:hidden|style=visibility:visible|style=interactivity:inert|` +
	`style=content-visibility:hidden|style=content-visibility:auto|style=opacity:0|style=height:0;overflow:hidden|style=margin-top:4000px`

var (
	// plainMarkup is what most pages have. The page answers for it without the tree.
	plainMarkup = markup{hidingAttributes, nativeLeaves, `div|div|div|span|label|form|fieldset|section|li|h1|a|button|details|summary|dialog`}
	// oddMarkup has all that is known to bear on the tree.
	oddMarkup = markup{
		hidingAttributes + `|contenteditable|contenteditable=false|role=none|role=button|role=img|role=textbox|role=combobox|role=searchbox|role=option|` +
			`role=listbox|role=tab|role=slider|role=math|role=dialog aria-modal=true|role="foo searchbox"|aria-haspopup=listbox|aria-expanded=false|aria-owns=x`,
		nativeLeaves + `|<x-field @></x-field>`,
		`div|div|span|label|form|fieldset|button|a|details|summary|dialog|canvas|object|video|li|h1|ruby|output|progress|x-plain|x-hides`,
	}
)

// tangle makes a tree of many fields.
func (m markup) tangle(r *rand.Rand, depth int) string {
	pick := func(list string) string { parts := strings.Split(list, "|"); return parts[r.IntN(len(parts))] }
	attributes := func() (all string) {
		for r.IntN(3) == 0 {
			all += " " + pick(m.attributes)
		}
		return all
	}
	var html string
	for range 1 + r.IntN(3) {
		if depth == 0 || r.IntN(4) == 0 {
			html += strings.ReplaceAll(pick(m.leaves), "@", attributes())
			continue
		}
		// docs/limits.md has the places where a count may differ. These steer clear of them.
		var inside string
		tag := pick(m.containers)
		switch tag {
		case "canvas":
			inside = plainMarkup.tangle(r, depth-1)
		case "x-hides":
			inside = m.tangle(r, depth-1) + `<div></div>`
		default:
			inside = m.tangle(r, depth-1)
		}
		if (tag == "div" || tag == "x-plain") && r.IntN(2) == 0 {
			inside = `<template shadowrootmode=` + pick("open|closed") + `>` + m.tangle(r, depth-1) + `<slot ` + attributes() + `></slot></template>` + inside
		}
		own := attributes()
		if strings.Contains(own+" ", " contenteditable ") {
			inside = strings.ReplaceAll(inside, "x-hides", "x-plain")
		}
		html += "<" + tag + own + ">" + inside + "</" + tag + ">"
	}
	return html
}

// fieldsByProtocol is the oracle for all the counts together. It goes through the
// browser's own list of nodes, and returns the fewest and the most fields that there
// may be. They differ by the ignored elements whose role only the tree could give.
func fieldsByProtocol(t *testing.T, p *bt.Page) (fewest, most int) {
	t.Helper()
	const rule = `function () {
		const role = (this.getAttribute('role') ?? '').split(' '), roles = ['textbox', 'searchbox', 'combobox', 'spinbutton'];
		if (this.matches('textarea,select,input:not([type=checkbox])') || roles.includes(role[0])) return 'field';
		if (this.isContentEditable && !this.parentElement?.isContentEditable && !this.matches('input')) return 'field';
		return this.matches('x-field') || roles.includes(role[1]) ? 'unsure' : '';
	}`
	ctx, c := t.Context(), bt.Dial(t, p.Socket()).Client
	var exposed []dom.BackendNodeID
	for _, node := range bt.Must(c.Accessibility.GetFullAXTree(ctx, accessibility.NewGetFullAXTreeArgs())).Nodes {
		if !node.Ignored && node.BackendDOMNodeID != nil && strings.HasSuffix(string(node.Role.Value), `box"`) && !strings.Contains(string(node.Role.Value), "list") {
			exposed = append(exposed, *node.BackendDOMNodeID)
		}
	}
	var visit func(dom.Node)
	visit = func(node dom.Node) {
		if node.ShadowRootType == dom.ShadowRootTypeUserAgent {
			return
		}
		if node.NodeType == 1 {
			handle := bt.Must(c.DOM.ResolveNode(ctx, dom.NewResolveNodeArgs().SetBackendNodeID(node.BackendNodeID))).Object.ObjectID
			switch kind := string(bt.Must(c.Runtime.CallFunctionOn(ctx, runtime.NewCallFunctionOnArgs(rule).SetObjectID(*handle))).Result.Value); {
			case kind == `"field"`, kind == `"unsure"` && slices.Contains(exposed, node.BackendNodeID):
				fewest, most = fewest+1, most+1
			case kind == `"unsure"`:
				most++
			}
		}
		for _, child := range slices.Concat(node.ShadowRoots, node.Children) {
			visit(child)
		}
	}
	visit(bt.Must(c.DOM.GetDocument(ctx, dom.NewGetDocumentArgs().SetDepth(-1).SetPierce(true))).Root)
	bt.Check(t, c.Accessibility.Enable(ctx))
	bt.Check(t, c.Accessibility.Disable(ctx))
	return fewest, most
}

func TestCountsAgreeWithTheWholeTree(t *testing.T) {
	t.Parallel()
	page := bt.Blank(t)
	for mode, m := range map[string]markup{"plain": plainMarkup, "odd": oddMarkup} {
		for name, seed := range bt.Seeds(15, 1000) {
			t.Run(mode+"/"+name, func(t *testing.T) {
				p := page.For(t)
				html := m.tangle(rand.New(rand.NewPCG(seed, 3)), 3)
				checkCounts(t, p, html, mode == "plain")
			})
		}
	}
}

func checkCounts(t *testing.T, p *bt.Page, html string, isPlain bool) {
	t.Helper()
	p.Go(bt.URL("a", html+`<datalist id=l><option>a</datalist>`+
		define("x-field", `i.role = 'textbox'`)+define("x-plain", "")+define("x-hides", `i.ariaHidden = 'true'`)))
	p.Painted()
	var c probe.Counts
	traffic := p.Tap.Record(func() { c = *look(t, p).Frames[0].Counts })
	equal(t, "inputs", c.Inputs, inputsByWholeTree(t, p)[0])
	if fewest, most := fieldsByProtocol(t, p); c.Unreached > 0 || c.Inputs+c.Other+c.Sensitive < fewest || c.Inputs+c.Other+c.Sensitive > most {
		t.Errorf("got %+v, want %d to %d fields", c, fewest, most)
	}
	if isPlain && usesTree(traffic) {
		t.Error("a plain page built the accessibility cache")
	}
	if t.Failed() {
		t.Log(html)
	}
}

func usesTree(traffic *bt.Recording) bool {
	return slices.ContainsFunc(traffic.Methods, func(method string) bool {
		return strings.HasPrefix(method, "Accessibility.") || method == "Runtime.evaluate"
	})
}
