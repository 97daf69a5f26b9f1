package probe_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mafredri/cdp/protocol/dom"
	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/controlprobe/controlprobe/frames"
	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/probe/probetest"
	"github.com/controlprobe/controlprobe/redact"
)

// details spells each frame's controls by relation, or else by input type.
func details(report probe.ControlProbe) string {
	var perFrame []string
	for _, f := range report.Frames {
		var words []string
		for _, c := range f.Controls {
			word := string(c.InputType)
			if c.Relation != "" {
				word = string(c.Relation) + ":" + word
			}
			if c.Focused {
				word += "*"
			}
			words = append(words, word)
		}
		perFrame = append(perFrame, strings.Join(words, " "))
	}
	return strings.Join(perFrame, " | ")
}

// nodeInLastFrame returns the ids of #target in the last frame to be listed.
func nodeInLastFrame(t *testing.T, p *bt.Page) (frame page.FrameID, node dom.BackendNodeID) {
	t.Helper()
	walk(t, p, func(all []*frames.Frame) {
		f := all[len(all)-1]
		found := bt.InFrame(t, f.Client(), f.ID, "target")
		frame, node = f.ID, bt.Must(f.Client().DOM.DescribeNode(t.Context(), dom.NewDescribeNodeArgs().SetObjectID(*found.ObjectID))).Node.BackendNodeID
	})
	return frame, node
}

func lookFor(t *testing.T, p *bt.Page, target probe.Target) probe.ControlProbe {
	t.Helper()
	return look(t, p, probe.WithTarget(target))
}

func TestDetailsGoToTheRightFields(t *testing.T) {
	t.Parallel()
	many := inputs(20)
	page := bt.Blank(t)
	for name, c := range map[string]struct {
		html, want string
		matches    int
	}{
		"the target first": {many + `<input id=target type=url>`, "target:url" + strings.Repeat(" text", 7), 1},
		"a wrapper's child": {many + `<p id=target><input type=url hidden><input type=tel></p>`,
			"target: inside_target:tel inside_target:url" + strings.Repeat(" text", 5), 1},
		"a closed host's child": {`<x-a id=target><template shadowrootmode=closed><input type=tel></template></x-a>`, "target: inside_target:tel", 1},
		"a label's control":     {many + `<label id=target for=x>a</label><input id=x type=tel>`, "target: labelled_by_target:tel" + strings.Repeat(" text", 6), 1},
		"the visible twin": {strings.Repeat(`<input id=target hidden>`, 20) + `<input id=target type=tel>`,
			"target:text same_selector:tel" + strings.Repeat(" same_selector:text", 6), 21},
		"a twin in a frame": {`<input id=target hidden>` + bt.Frame("b", many+`<input id=target type=tel>`, ""),
			"target:text | same_selector:tel" + strings.Repeat(" text", 6), 2},
		"a later frame's wrapper": {field + bt.Frame("b", `<p id=target><input></p>`, ""), "target:text | text", 2},
		"tree order":              {shadow("closed", `<input id=target type=tel>`, "") + field, "target:tel same_selector:text", 2},
		"then the focus":          {many + field + `<input id=f type=tel><script>f.focus()</script>`, "target:text tel*" + strings.Repeat(" text", 6), 1},
		"fair shares":             {many + bt.Frame("b", many, "") + bt.Frame("a", inputs(1), ""), "text text text text | text text text | text", 0},
		"rendered first": {strings.Repeat(`<input type=url hidden>`, 9) + inputs(1) + bt.Frame("b", many, "hidden") + bt.Frame("a", inputs(5), ""),
			"text url | text | text text text text text", 0},
	} {
		t.Run(name, func(t *testing.T) {
			p := page.For(t)
			p.Go(bt.URL("a", c.html))
			report := lookAndCompare(t, p, theTarget)
			equal(t, "details", details(report), c.want)
			equal(t, "matches", report.Target.Matches, c.matches)
		})
	}
}

func TestATargetThatIsNoFieldCountsAsOther(t *testing.T) {
	t.Parallel()
	probetest.Assert(t, look(t, bt.Open(t, `<label id=target>CANARY <input></label>`), theTarget),
		probetest.Counts(0, probe.Counts{Inputs: 1, Other: 1}), probetest.Findings(redact.KindNotEditable))
}

func TestNodeTargets(t *testing.T) {
	t.Parallel()
	for _, site := range []string{"a", "b"} {
		p := bt.Open(t, inputs(3)+bt.Frame(site, `<input id=target readonly><script>onmessage = () => { target.remove(); parent.postMessage(0, '*') }</script>`, "id=child"))
		frame, node := nodeInLastFrame(t, p)
		report := lookFor(t, p, probe.Node(frame, node))
		equal(t, site+": findings", findings(report), "readonly")
		equal(t, site+": frame", *report.Target.Frame, 1)
		if site == "a" {
			equal(t, "no frame id", findings(lookFor(t, p, probe.Node("", node))), "readonly")
			equal(t, "another frame's id", findings(lookFor(t, p, probe.Node(page.FrameID(p.ID), node))), "(detached)")
		}
		equal(t, site+": unknown node", findings(lookFor(t, p, probe.Node(frame, 1<<30))), "(detached)")
		p.Eval(`new Promise(done => { onmessage = () => done(0); child.contentWindow.postMessage(0, '*') })`)
		equal(t, site+": removed node", findings(lookFor(t, p, probe.Node(frame, node))), "(detached)")
		p.Eval(`child.remove()`)
		equal(t, site+": removed frame", findings(lookFor(t, p, probe.Node(frame, node))), "(detached)")
	}
}

func TestObjectTargets(t *testing.T) {
	t.Parallel()
	p := bt.Open(t, `<input disabled><p id=h></p><label>CANARY</label><input name=bare readonly>`+bt.Frame("a", `<input id=target readonly><input name=bare disabled>`, "")+
		`<script>window.root = h.attachShadow({mode: 'closed'}); root.innerHTML = '<input type=number>'</script>`)
	for expression, want := range map[string]string{
		`document.querySelector('input')`:                 "disabled",
		`root.firstChild`:                                 "format_constrained",
		`frames[0].target`:                                "readonly",
		`document.querySelector('label').firstChild`:      "not_editable",
		`document.querySelector('[name=bare]')`:           "readonly",
		`frames[0].document.querySelector('[name=bare]')`: "disabled",
		`document.createElement('input')`:                 "(detached)",
	} {
		handle := p.Object(expression)
		equal(t, expression, findings(lookFor(t, p, probe.Object(handle))), want)
		_, err := p.Client.Runtime.GetProperties(t.Context(), runtime.NewGetPropertiesArgs(handle).SetOwnProperties(true))
		equal(t, "the caller's handle afterwards", err, nil)
	}
	stale := p.Object(`document.querySelector('input')`)
	p.Go(bt.URL("b", inputs(1)))
	equal(t, "stale", findings(lookFor(t, p, probe.Object(stale))), "(detached)")
}

func TestFocusedTargets(t *testing.T) {
	t.Parallel()
	p := bt.Open(t, `<input id=top1 type=tel><input id=secret type=password>`+
		bt.Frame("b", `<p id=h></p><script>const r = h.attachShadow({mode: 'closed'}); r.innerHTML = '<input type=url>';
			onmessage = () => r.firstChild.focus()</script>`, "id=child"))
	equal(t, "nowhere", findings(lookFor(t, p, probe.Focused())), "(not_found)")
	p.Eval(`child.contentWindow.postMessage(0, '*')`)
	p.WaitFor(`document.activeElement === child`)
	equal(t, "in a frame's closed root", details(lookFor(t, p, probe.Focused())), "tel | target:url*")
	p.Eval(`top1.focus()`)
	equal(t, "back at the top", details(lookFor(t, p, probe.Focused())), "target:tel* | url")
	p.Eval(`secret.focus()`)
	equal(t, "sensitive", lookFor(t, p, probe.Focused()).Target.Status, redact.StatusSensitive)
}

func TestSelectorsAreData(t *testing.T) {
	t.Parallel()
	hostile := `'"</script>\` + "`${window.ran = 1}`" + strings.Repeat(`<"한`, 3000)
	p := bt.Open(t, bt.Frame("b", fmt.Sprintf(`<input id=x readonly><script>x.title = %s</script>`, asJSON(hostile)), ""))
	selector := `[title="` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(hostile) + `"]`
	traffic := p.Tap.Record(func() { equal(t, "findings", findings(lookFor(t, p, probe.Selector(selector))), "readonly") })
	checkRequestSizes(t, traffic)
	equal(t, "script ran", p.Eval(`'ran' in window`), "false")
}

func checkRequestSizes(t *testing.T, traffic *bt.Recording) {
	t.Helper()
	if traffic.LargestRequest > 4000 {
		t.Errorf("a request took %d bytes", traffic.LargestRequest)
	}
}

// lookWhileChanging probes for the target, and runs script just before the probe's nth call in the page.
func lookWhileChanging(t *testing.T, p *bt.Page, n int, script string) (report probe.ControlProbe) {
	t.Helper()
	other, calls := bt.Dial(t, p.Socket()), 0
	p.Tap.Hook(func(method string) bt.Fate {
		if method != "Runtime.callFunctionOn" {
			return bt.Pass
		}
		if calls++; calls == n {
			other.Eval(script)
		}
		return bt.Pass
	}, func() { report = look(t, p, theTarget) })
	return report
}

func TestAFieldThatChangesBeforeItsDetail(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]string{
		`target.remove()`: "not_found",
		`target.outerHTML = '<input id=target type=password>'`: "sensitive",
		`target.type = 'password'`:                             "sensitive",
	} {
		p := bt.Open(t, inputs(1)+field)
		look(t, p)
		report := lookWhileChanging(t, p, 3, script) // hold, scan, and then a detail
		equal(t, script, string(report.Target.Status), want)
		equal(t, script+": details", details(report), "text")
	}
}

func TestAModalThatComesAfterTheScanIsSeen(t *testing.T) {
	t.Parallel()
	for _, place := range []string{`host`, `host.attachShadow({mode: 'open'})`} {
		p := bt.Open(t, field+`<div id=host></div>`)
		look(t, p, theTarget)
		report := lookWhileChanging(t, p, 2, place+`.appendChild(document.createElement('dialog')).showModal()`) // the first was the scan
		equal(t, place, findings(report), "behind_modal")
	}
}
