package probe_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/mafredri/cdp/protocol/dom"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

// every runs a script in the page for as long as it is open.
func every(script string) string { return `<script>setInterval(() => {` + script + `}, 4)</script>` }

// feed keeps adding open shadow roots that hold html.
func feed(html string) string {
	return `<div id=feed></div>` + every(`feed.appendChild(document.createElement('div')).attachShadow({mode: 'open'}).innerHTML = '`+html+`';
		if (feed.children.length > 200) feed.replaceChildren()`)
}

// nearAndFar runs a test on new documents, directly and over a slow link.
func nearAndFar(t *testing.T, html string, test func(*bt.Page)) {
	t.Helper()
	near, url := bt.Blank(t), bt.URL("a", html)
	for _, p := range []*bt.Page{near, near.Distant(20 * time.Millisecond)} {
		for range bt.Rounds(2, 20) {
			near.Go(url)
			test(p)
		}
	}
}

func TestAClosedRootIsFoundWhileOpenOnesAreAdded(t *testing.T) {
	t.Parallel()
	for _, item := range []string{"<p>a</p>", "<input>"} {
		nearAndFar(t, shadow("closed", field, "")+feed(item), func(p *bt.Page) {
			equal(t, item, look(t, p, theTarget).Target.Status, redact.StatusFound)
		})
	}
}

func TestAFeedOfOpenRootsLeavesNoDoubt(t *testing.T) {
	t.Parallel()
	nearAndFar(t, strings.Repeat(`<div><span>a</span></div>`, 1500)+inputs(1)+feed("<slot></slot>"), func(p *bt.Page) {
		var report probe.ControlProbe
		traffic := p.Tap.Record(func() { report = look(t, p, theTarget) })
		equal(t, "result", fmt.Sprint(report.Target.Status, " ", report.Complete), "not_found true")
		equal(t, "under 200 KB received", traffic.Received.Len() < 200<<10, true)
	})
}

func TestAVanishedFieldCostsOnlyItsOwnDetail(t *testing.T) {
	t.Parallel()
	nearAndFar(t, `<input id=target disabled><div id=rows></div>`+every(`rows.innerHTML = '<input>'.repeat(5)`), func(p *bt.Page) {
		p.WaitFor(`rows.firstChild`)
		report := look(t, p, theTarget)
		equal(t, "findings", findings(report), "disabled")
		equal(t, "inputs", report.Frames[0].Counts.Inputs, 6)
	})
}

func TestATargetThatIsAlwaysReplacedIsStillRead(t *testing.T) {
	t.Parallel()
	const row = `<p id=wrapper><input id=target value=abc></p>`
	nearAndFar(t, `<div id=rows>`+row+`</div>`+every(`rows.innerHTML = '`+row+`'`), func(p *bt.Page) {
		equal(t, "findings", findings(look(t, p, theTarget)), "")
		for _, target := range []probe.Target{probe.Selector("#target"), probe.Selector("#wrapper"), probe.XPath("//p").Nth(0).Field()} {
			equal(t, "verdict", bt.Must(probe.CheckFill(t.Context(), p.Client, target, "abc", unhurried)).Verdict, redact.VerdictLanded)
		}
	})
}

func TestClosedRootsOnAnyHostAreEnteredWithBoundedWork(t *testing.T) {
	t.Parallel()
	rows := strings.Repeat(`<div class=row><span>a</span><div><span>b</span></div></div>`, bt.Rounds(1500, 11000))
	host := func(attributes string) string {
		return `<div ` + attributes + `><template shadowrootmode=closed>` + field + `<slot></slot></template><p>text</p></div>`
	}
	page := bt.Blank(t)
	for name, html := range map[string]string{
		"deep in a long page": rows + `<section>` + host("") + `</section>` + rows,
		"with attributes":     rows + host("data-x="+typed) + rows,
		"nested, and hidden":  `<div hidden title=a><template shadowrootmode=closed><x-a title=a><template shadowrootmode=closed>` + host("title="+typed),
	} {
		t.Run(name, func(t *testing.T) {
			p := page.For(t)
			p.Go(bt.URL("a", html))
			traffic := p.Tap.Record(func() {
				report := look(t, p, theTarget)
				equal(t, "result", fmt.Sprint(report.Target.Status, " ", report.Complete), "found true")
			})
			checkAbsent(t, traffic, typed)
			equal(t, "under 500 KB received", traffic.Received.Len() < 500<<10, true)
		})
	}
}

func TestARootThatTheDriverHasDescribed(t *testing.T) {
	t.Parallel()
	const host = `<x-a id=host title=` + typed + `><template shadowrootmode=closed>` + field + `</template></x-a>`
	p := bt.Open(t, host)
	describe := func() {
		bt.Must(p.Client.DOM.DescribeNode(t.Context(), dom.NewDescribeNodeArgs().SetObjectID(p.Object("host"))))
	}
	describe()
	checkAbsent(t, p.Tap.Record(func() { equal(t, "along with its host", look(t, p, theTarget).Target.Status, redact.StatusFound) }), typed)

	// Here the host has its id long before the root, so nothing leads to the root.
	p.Go(bt.URL("a", `<x-a id=host title=`+typed+`></x-a>`+inputs(1)))
	describe()
	for range 40 {
		bt.Must(p.Client.DOM.DescribeNode(t.Context(), dom.NewDescribeNodeArgs().SetObjectID(p.Object("new Text"))))
	}
	p.Eval(`host.attachShadow({mode: 'closed'}).innerHTML = '` + field + field + `'`)
	describe()
	checkAbsent(t, p.Tap.Record(func() {
		report := look(t, p, theTarget)
		equal(t, "counts", *report.Frames[0].Counts, probe.Counts{Inputs: 1, Unreached: 2})
		equal(t, "result", fmt.Sprint(report.Target.Status, " ", states(report)), "undetermined truncated")
		equal(t, "its host's field", check(t, p, probe.Selector("#host").Field()).Status, redact.StatusUndetermined)
	}), typed)
}

func TestAClosedRootOnAHostWithAttributesIsEnteredOrOwnedUpTo(t *testing.T) {
	t.Parallel()
	p := bt.Open(t, `<x-a id=target data-value=SECRET><template shadowrootmode=closed><input></template></x-a>`)
	var got probe.TargetCheck
	var counts *probe.Counts
	traffic := p.Tap.Record(func() { got, counts = check(t, p, probe.Selector("#target")), look(t, p).Frames[0].Counts })
	equal(t, "received", strings.Count(traffic.Received.String(), "SECRET"), 0)
	if seen := fmt.Sprint(got.Next, " ", got.Partial, counts.Inputs, counts.Unreached); bt.Version(t) >= 131 {
		equal(t, "next, partial, inputs, unreached", seen, "retarget false 1 0")
	} else {
		equal(t, "next, partial, inputs, unreached", seen, "look true 0 1")
	}
}

func TestARootThatTheDriverSawBeingAttached(t *testing.T) {
	t.Parallel()
	p := bt.Open(t, `<x-a id=target title=a></x-a><p id=other></p>`)
	bt.Must(p.Client.DOM.GetDocument(t.Context(), dom.NewGetDocumentArgs().SetDepth(-1)))
	p.Eval(`other.append(new Comment, new Comment), target.attachShadow({mode: 'closed'}).innerHTML = '<input>'`)
	equal(t, "next", check(t, p, probe.Selector("#target")).Next, redact.NextRetarget)
}
