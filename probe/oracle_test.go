package probe_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
)

// tangle makes a tree of many fields under markup that bears on the accessibility tree.
func tangle(r *rand.Rand, depth int) string {
	pick := func(list string) string { parts := strings.Split(list, "|"); return parts[r.IntN(len(parts))] }
	attributes := func() (all string) {
		for r.IntN(3) == 0 {
			all += " " + pick(`hidden|inert|aria-hidden=true|aria-hidden=false|disabled|readonly|tabindex=-1|contenteditable|contenteditable=false|`+
				`role=none|role=button|role=img|role=textbox|role=combobox|role=searchbox|role=option|role=listbox|role=tab|role=slider|role=math|role=dialog aria-modal=true|`+
				`role="foo searchbox"|aria-haspopup=listbox|aria-expanded=false|aria-label=a|aria-owns=x|aria-labelledby=x|id=x|popover|open|slot=s|autofocus|`+
				`style=display:none|style=display:contents|style=visibility:hidden|style=visibility:visible|style=interactivity:inert|`+
				`style=content-visibility:hidden|style=content-visibility:auto|style=opacity:0|style=height:0;overflow:hidden|style=margin-top:4000px`)
		}
		return all
	}
	var html string
	for range 1 + r.IntN(3) {
		if depth == 0 || r.IntN(4) == 0 {
			html += strings.ReplaceAll(pick(`<input @>|<input @>|<input type=search @>|<input type=email @>|<input type=number @>|`+
				`<input list=l @>|<input type=checkbox @>|<textarea @></textarea>|<select @><option>a</select>|<select size=3 @></select>|<span @>a</span>|<x-field @></x-field>`), "@", attributes())
			continue
		}
		tag := pick(`div|div|span|label|form|fieldset|button|a|details|summary|dialog|canvas|object|video|li|h1|ruby|output|progress|x-plain|x-hides`)
		inside := tangle(r, depth-1)
		if (tag == "div" || tag == "x-plain") && r.IntN(2) == 0 {
			inside = `<template shadowrootmode=` + pick("open|closed") + `>` + tangle(r, depth-1) + `<slot ` + attributes() + `></slot></template>` + inside
		}
		html += "<" + tag + attributes() + ">" + inside + "</" + tag + ">"
	}
	return html
}

func TestCountsAgreeWithTheWholeTree(t *testing.T) {
	t.Parallel()
	page := bt.Blank(t)
	for name, seed := range bt.Seeds(25, 1000) {
		t.Run(name, func(t *testing.T) {
			p := page.For(t)
			html := tangle(rand.New(rand.NewPCG(seed, 3)), 3)
			p.Go(bt.URL("a", html+`<datalist id=l><option>a</datalist>`+
				define("x-field", `i.role = 'textbox'`)+define("x-plain", "")+define("x-hides", `i.ariaHidden = 'true'`)))
			p.Painted()
			if lookAndCompare(t, p); t.Failed() {
				t.Log(html)
			}
		})
	}
}
