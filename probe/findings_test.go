package probe_test

import (
	"strings"
	"testing"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
)

const (
	field = `<input id=target>`
	tall  = `<div style="height:3000px"></div>`
	veil  = `<div style="position:fixed;inset:0"></div>`
)

func in(style, html string) string { return `<div style="` + style + `">` + html + `</div>` }

func styled(style string) string { return `<input id=target style="` + style + `">` }

// Each group has the ways that a page produces a kind, and the ways it only seems to.
func TestFindings(t *testing.T) {
	t.Parallel()
	// A cross-site frame may be given its size only after its script has run.
	const toTarget = `<script>(onresize = () => target.scrollIntoView())()</script>`
	const modal = `<dialog id=d><input></dialog><script>d.showModal()</script>`
	const header = `<div style="position:fixed;inset:0 0 auto;height:100px"></div>`
	cross := func(html, style string) string { return bt.Frame("b", html, `style="`+style+`"`) }
	same := func(html, style string) string { return bt.Frame("a", html, `style="`+style+`"`) }
	box := func(left, top, width, height string) string {
		return in("position:absolute;left:"+left+"px;top:"+top+"px;width:"+width+"px;height:"+height+"px", "")
	}
	placed := `<body style="margin:0">` + styled("position:absolute;left:200px;top:100px;width:80px;height:20px")
	const corner = "position:absolute;left:0;top:0;border:0;"

	page := bt.Blank(t)
	for name, c := range map[string][2]string{
		"disabled/fieldset":        {`<fieldset disabled><p>` + field, "disabled@2"},
		"disabled/second legend":   {`<fieldset disabled><legend></legend><legend>` + field, "disabled@2"},
		"disabled/outer fieldset":  {`<fieldset disabled><fieldset disabled><legend>` + field, "disabled@3"},
		"disabled/div":             {`<div disabled>` + field, ""},
		"disabled/editor":          {`<fieldset disabled><div id=target contenteditable>a</div>`, ""},
		"disabled/with aria":       {`<input id=target disabled aria-disabled=true>`, "disabled"},
		"readonly/aria":            {`<div id=target contenteditable aria-readonly=true>a</div>`, "readonly"},
		"readonly/false":           {`<input id=target aria-readonly=false>`, ""},
		"not_editable/checkbox":    {`<input id=target type=checkbox readonly>`, "not_editable"},
		"not_editable/island":      {`<div contenteditable>a<span id=target contenteditable=false>b</span></div>`, "not_editable"},
		"not_editable/paragraph":   {`<div contenteditable><p id=target>a</p></div>`, ""},
		"not_editable/user-modify": {`<div id=target style="-webkit-user-modify:read-write">a</div>`, ""},
		"not_editable/boxless":     {`<div id=target style="display:contents"><input></div>`, "not_editable"},

		"not_rendered/hidden":        {`<input id=target hidden style="opacity:0">`, "not_rendered"},
		"not_rendered/type":          {`<input id=target type=hidden>`, "not_editable not_rendered"},
		"not_rendered/ancestor":      {in("display:none", "<p>"+field), "not_rendered@2"},
		"not_rendered/details":       {`<details><summary>a</summary>` + field, "not_rendered@1"},
		"not_rendered/summary":       {`<details><summary>` + field, ""},
		"not_rendered/dialog":        {`<dialog>` + field, "not_rendered@1"},
		"not_rendered/popover":       {`<div popover>` + field, "not_rendered@1"},
		"not_rendered/until-found":   {`<div hidden=until-found>` + field, "not_rendered@1"},
		"not_rendered/content":       {in("content-visibility:hidden", field), "not_rendered@1"},
		"not_rendered/unslotted":     {shadow("open", "<p>", field), "not_rendered@1"},
		"not_rendered/closed slot":   {shadow("closed", "<p hidden><slot>", field), "not_rendered@2"},
		"not_rendered/slot fallback": {shadow("open", "<slot>"+field, "<p></p>"), "not_rendered"},
		"not_rendered/overridden":    {`<div hidden style="display:block">` + field, ""},
		"not_rendered/cross frame":   {cross(field, "display:none"), "not_rendered@frame"},
		"invisible/collapse":         {`<table><tr style="visibility:collapse"><td>` + field, "invisible@2"},
		"invisible/overridden":       {in("visibility:hidden", styled("visibility:visible")), ""},
		"invisible/two frames up":    {same(cross(field, ""), "visibility:hidden"), "invisible@frame"},

		"inert/css":                  {in("interactivity:inert", "<p>"+field), "inert@2"},
		"inert/covered too":          {`<div inert>` + field + `</div>` + veil, "inert@1"},
		"inert/closed root":          {shadow("closed", "<p inert><slot>", field), "inert@2"},
		"inert/modal escapes":        {`<div inert><dialog id=d>` + field + `</dialog></div><script>d.showModal()</script>`, ""},
		"behind_modal/page":          {field + modal, "behind_modal"},
		"behind_modal/lower dialog":  {`<dialog id=e><input></dialog><dialog id=d>` + field + `</dialog><script>d.showModal(); e.showModal()</script>`, "behind_modal"},
		"behind_modal/top dialog":    {`<dialog id=e>` + field + `</dialog><dialog id=d><input></dialog><script>d.showModal(); e.showModal()</script>`, ""},
		"behind_modal/not modal":     {field + `<dialog open style="top:300px">a</dialog>`, ""},
		"behind_modal/in a root":     {field + `<div id=h></div><script>const r = h.attachShadow({mode:'closed'}); r.innerHTML = '<dialog>a'; r.firstChild.showModal()</script>`, "behind_modal"},
		"behind_modal/slotted in":    {`<div id=h>` + field + `</div><script>const r = h.attachShadow({mode:'closed'}); r.innerHTML = '<dialog><slot>'; r.firstChild.showModal()</script>`, ""},
		"behind_modal/parent's":      {cross(field, "") + modal, "behind_modal@frame"},
		"behind_modal/child frame's": {field + same(modal, ""), ""},

		"covered/scrollable page":       {field + tall + veil, "covered"},
		"covered/pseudo-element":        {`<style>form::after{content:'';position:absolute;inset:0}</style><form style="position:relative">` + field, "covered"},
		"covered/behind its parent":     {`<div>` + styled("position:relative;z-index:-1") + `</div>`, "covered"},
		"covered/by a frame":            {field + cross("", corner), "covered"},
		"covered/by another label":      {field + `<label for=o style="position:fixed;inset:0"></label><input id=o>`, "covered"},
		"covered/by a link in label":    {`<label>` + field + `<a href=# style="position:fixed;inset:0"></a></label>`, "covered"},
		"covered/from a root":           {field + tall + shadow("closed", veil, ""), "covered"},
		"covered/popover":               {field + `<div id=p popover style="width:100%;height:100%"></div><script>p.showPopover()</script>`, "covered"},
		"covered/header at the top":     {field + tall + header, "covered"},
		"covered/header and veil":       {tall + field + tall + header + in("position:fixed;inset:100px 0 0", "") + toTarget, "covered"},
		"covered/scroll lock":           {tall + field + tall + header + toTarget + `<style>html{overflow:hidden}</style>`, "covered"},
		"covered/scrolls along":         {tall + in("position:relative", field+in("position:absolute;inset:0", "")) + tall + toTarget, "covered"},
		"covered/scrollable veil":       {field + in("position:fixed;inset:0;overflow:auto", tall), "covered"},
		"covered/not: header":           {tall + field + tall + header + toTarget, "covered_until_scrolled"},
		"covered/not: root's header":    {tall + field + tall + shadow("open", header, "") + toTarget, "covered_until_scrolled"},
		"covered/not: footer":           {in("height:680px", "") + field + tall + in("position:fixed;inset:auto 0 0;height:100px", ""), "covered_until_scrolled"},
		"covered/not: sticky inside":    {in("height:300px;overflow:auto", in("position:sticky;top:0;height:60px", "")+tall+field+tall) + toTarget, "covered_until_scrolled"},
		"covered/not: slides off":       {styled("position:fixed;top:10px") + box("0", "0", "500", "100") + tall, "covered_until_scrolled"},
		"covered/not: icon":             {field + box("8", "8", "20", "30"), ""},
		"covered/not: inert cover":      {field + `<div inert style="position:fixed;inset:0"></div>`, ""},
		"covered/not: hidden cover":     {field + in("position:fixed;inset:0;visibility:hidden", ""), ""},
		"covered/out of view":           {tall + field + veil, "covered"},
		"covered/frame out of view":     {tall + cross(field, "") + veil, "covered@frame"},
		"covered/in a scroller":         {in("position:relative", in("height:200px;overflow:auto", tall+field)+in("position:absolute;inset:0", "")), "covered"},
		"covered/not: backdrop":         {veil + tall + in("position:relative", field), ""},
		"covered/not: low backdrop":     {tall + field + in("position:fixed;inset:0;z-index:-1", ""), ""},
		"covered/not: bar, out of view": {tall + field + tall + header, ""},
		"partly_covered/centre":         {field + box("80", "0", "30", "50"), "partly_covered"},
		"partly_covered/frame":          {cross(placed, corner) + box("235", "90", "15", "50"), "partly_covered@frame"},
		"covered/not: slotted text":     {shadow("open", `<button id=target><slot></slot></button>`, "Some text"), "not_editable"},
		"covered/not: wrapped text":     {in("width:200px", strings.Repeat("a ", 14)+`<span id=target contenteditable>bbb ccc</span> d d d d d d d`), ""},
		"covered/frame":                 {cross(placed, corner) + box("190", "90", "110", "50"), "covered@frame"},
		"covered/frame, elsewhere":      {cross(placed, corner) + box("0", "0", "180", "150"), ""},
		"covered/scaled frame":          {cross(placed, corner+"scale:.5;transform-origin:0 0") + box("95", "45", "55", "25"), "covered@frame"},
		"covered/scaled, elsewhere":     {cross(placed, corner+"transform:scale(2);transform-origin:0 0") + box("190", "90", "110", "50"), ""},
		"covered/zoomed frame":          {cross(placed, corner+"zoom:2") + box("390", "190", "200", "70"), "covered@frame"},
		"covered/turned frame":          {cross(placed, corner+"rotate:180deg") + box("0", "10", "110", "50"), "covered@frame"},
		"covered/padded frame":          {cross(placed, corner+"padding:50px;border:50px solid") + box("290", "190", "110", "50"), "covered@frame"},
		"covered/two frames up":         {same(cross(field, ""), "width:400px;height:300px") + veil, "covered@frame"},
		"covered/not: frame scrolls":    {cross(tall+field+tall+toTarget, corner+"height:400px") + header, "covered_until_scrolled@frame"},

		"no_pointer_events/ancestor": {in("pointer-events:none", "<p>"+field), "no_pointer_events@2"},
		"no_pointer_events/restored": {in("pointer-events:none", styled("pointer-events:auto")), ""},
		"no_pointer_events/in label": {`<label style="display:block">` + styled("pointer-events:none"), ""},
		"no_pointer_events/frame":    {cross(field, "pointer-events:none"), "no_pointer_events@frame"},
		"zero_size/scaled":           {in("scale:0", field), "zero_size@1"},
		"zero_size/empty editor":     {`<span id=target contenteditable></span>`, "zero_size"},
		"zero_size/frame":            {cross(field, "width:0;height:0;border:0"), "zero_size@frame"},
		"zero_size/no depth":         {in("transform:scaleZ(0)", field), "zero_size@1"},
		"zero_size/not: top layer":   {in("scale:0;opacity:0", `<dialog id=d>`+field+`</dialog>`) + `<script>d.showModal()</script>`, ""},
		"facing_away/not: top layer": {in("backface-visibility:hidden;rotate:x 180deg", `<p id=d popover>`+field+`</p>`) + `<script>d.showPopover()</script>`, ""},
		"zero_size/not: bare text":   {`<div id=target contenteditable style="height:0">text</div>`, ""},
		"facing_away/card":           {in("transform-style:preserve-3d", in("backface-visibility:hidden;transform:rotateY(180deg)", field)), "facing_away@1"},
		"facing_away/out of view":    {tall + in("backface-visibility:hidden;rotate:x 180deg", field), "facing_away@1"},
		"facing_away/not: turned":    {in("transform-style:preserve-3d;transform:rotateY(180deg)", in("backface-visibility:hidden;transform:rotateY(180deg)", field)), ""},
		"facing_away/not: mirrored":  {in("backface-visibility:hidden;transform:scaleX(-1)", field), ""},
		"zero_size/not: parent":      {in("height:0", field), ""},
		"zero_size/not: floats":      {`<div id=target contenteditable style="height:0"><p>text</p></div>`, ""},

		"offscreen/left":             {styled("position:absolute;left:-9999px"), "offscreen"},
		"offscreen/fixed below":      {styled("position:fixed;top:110%") + tall, "offscreen"},
		"offscreen/scroll lock":      {`<body style="overflow:hidden">` + tall + field, "offscreen"},
		"offscreen/carousel":         {in("overflow:hidden;width:300px", in("margin-left:300px", field)), "offscreen@2"},
		"offscreen/one axis":         {in("overflow:hidden auto;width:300px;height:50px", in("margin-left:400px", field)+tall), "offscreen@2"},
		"offscreen/clip":             {styled("position:absolute;clip:rect(0,0,0,0)"), "offscreen"},
		"offscreen/clip-path":        {tall + in("clip-path:inset(50%)", field), "offscreen@1"},
		"offscreen/circle":           {in("clip-path:circle(5px at 100% 0)", field), "offscreen@1"},
		"offscreen/contain":          {in("contain:strict;height:0", field), "offscreen@1"},
		"offscreen/fixed, held":      {in("overflow:hidden;height:0;translate:0", styled("position:fixed")), "offscreen@1"},
		"offscreen/frame":            {cross(field, "position:absolute;left:-999px"), "offscreen@frame"},
		"offscreen/frame is clipped": {in("overflow:hidden;height:50px", cross(placed, "")), "offscreen@frame"},
		"offscreen/scrolling=no":     {bt.Frame("b", tall+field, "scrolling=no"), "offscreen"},
		"offscreen/not: right":       {styled("position:absolute;left:5000px"), ""},
		"offscreen/not: rtl":         {`<html dir=rtl>` + styled("position:absolute;left:-5000px"), ""},
		"offscreen/not: reversed":    {in("display:flex;flex-direction:column-reverse;overflow:auto;height:100px", in("flex:none;height:900px", "")+field), ""},
		"offscreen/not: escapes":     {in("overflow:hidden;height:0", styled("position:absolute")), ""},
		"offscreen/not: fixed":       {in("overflow:hidden;height:0;position:relative", styled("position:fixed")), ""},
		"offscreen/not: top layer":   {in("overflow:hidden;height:0;translate:0", `<div id=p popover>`+field+`</div>`) + `<script>p.showPopover()</script>`, ""},
		"offscreen/not: inline":      {`<span style="overflow:hidden">` + styled("position:relative;top:90px"), ""},
		"offscreen/not: app shell":   {`<style>html,body{height:100%;overflow:hidden;margin:0}</style>` + in("height:100%;overflow:auto", tall+field), ""},
		"offscreen/not: body":        {`<style>html{overflow:hidden;height:100%}body{height:100%;overflow:auto;margin:0}</style>` + tall + field, ""},
		"offscreen/not: scrolled by": {field + tall + `<script>scrollTo(0, 2000)</script>`, ""},
		"offscreen/not: lazy":        {tall + tall + in("content-visibility:auto;contain-intrinsic-size:10px", tall+field) + tall, ""},
		"offscreen/not: last lazy":   {tall + tall + in("content-visibility:auto;contain-intrinsic-size:auto 300px", tall+field), ""},
		"offscreen/not: flat lazy":   {tall + tall + in("content-visibility:auto", field), ""},
		"offscreen/not: lazy frame":  {tall + tall + in("content-visibility:auto", same(field, "")), ""},
		"offscreen/lazy, locked":     {`<body style="overflow:hidden">` + tall + tall + in("content-visibility:auto", field), "offscreen"},
		"offscreen/not: in a frame":  {tall + cross(tall+field, ""), ""},

		"format/date":           {`<input id=target type=date>`, "format_constrained"},
		"format/not: email":     {`<input id=target type=email maxlength=2 pattern=a inputmode=numeric>`, ""},
		"aria_disabled/reset":   {`<div aria-disabled=true><div aria-disabled=false>` + field, ""},
		"aria_hidden/frame":     {`<div aria-hidden=true>` + cross(field, ""), "aria_hidden@frame"},
		"aria_hidden/internals": {`<x-a>` + field + `</x-a>` + define("x-a", `i.ariaHidden = 'true'`), "aria_hidden@1"},
		"transparent/ancestor":  {in("opacity:0", field), "transparent@1"},
		"transparent/filter":    {styled("filter:opacity(0)"), "transparent"},
		"transparent/frame":     {cross(field, "opacity:0"), "transparent@frame"},
		"transparent/not: dim":  {in("opacity:.3", field), ""},
		"moving/script":         {field + `<script>target.animate({marginLeft: ['0', '9px']}, 1e6)</script>`, "moving"},
		"moving/frame":          {cross(field, "") + `<script>document.body.animate({translate: '9px'}, 1e6)</script>`, "moving@frame"},
		"moving/not: colour":    {field + `<script>target.animate({color: ['red', 'blue']}, 1e6)</script>`, ""},
		"moving/not: paused":    {field + `<script>target.animate({translate: ['0', '9px']}, 1e6).pause()</script>`, ""},
		"moving/not: finished":  {field + `<script>target.animate({translate: '9px'}, {duration: 1, fill: 'both'}).finish()</script>`, ""},
		"moving/not: sibling":   {field + `<p id=s></p><script>s.animate({translate: ['0', '9px']}, 1e6)</script>`, ""},
		"several":               {`<div aria-hidden=true><input id=target readonly type=number></div>` + veil, "readonly covered format_constrained aria_hidden@1"},
	} {
		t.Run(name, func(t *testing.T) {
			p := page.For(t)
			p.Go(bt.URL("a", c[0]))
			p.Painted()
			equal(t, "findings", findings(lookAndCompareUnless(strings.HasSuffix(name, "lazy frame"))(t, p, theTarget)), c[1])
		})
	}
}
