package bench_test

import (
	"fmt"
	"testing"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/rpcc"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
)

const (
	targetCSS = "#target"
	typed     = "some text"
)

// A page has one usable target, and knows the right answers about itself.
type page struct {
	name, url, selector string
	inputs              int            // 0 for an app, whose count is not known
	options             []probe.Option // for the calls on its target
}

func generated(name, html string, inputs int) page {
	return page{name: name, url: bt.URL("a", html), selector: targetCSS, inputs: inputs}
}

func smallPage() page  { return generated("200 elements", orders(200, 5), 5) }
func mediumPage() page { return generated("2,000 elements", orders(2000, 20), 20) }
func largePage() page  { return generated("20,000 elements", orders(20000, 50), 50) }
func framesPage() page { return generated("12 frames, 6 cross-site", twelveFrames(), 60) }

// appOr returns the page that -url names, or else pages.
func appOr(pages ...page) []page {
	if *appURL != "" {
		return []page{{name: *appURL, url: *appURL, selector: *appField}}
	}
	return pages
}

// eachPage runs a sub-benchmark for each page, so that its tabs close before the next opens.
func eachPage(b *testing.B, pages []page, measure func(*testing.B, page)) {
	for _, p := range pages {
		b.Run(p.name, func(b *testing.B) { measure(b, p) })
	}
}

func (p page) target() probe.Target { return probe.Selector(p.selector) }

func (p page) isApp() bool { return p.inputs == 0 }

func (p page) hasInputs(n int) bool { return n == p.inputs || p.isApp() && n > 0 }

// open shows the page in a new tab, and returns a client on it.
func (p page) open(b *testing.B) *cdp.Client {
	tab := bt.Blank(b)
	p.show(tab)
	return dial(b, tab.Socket())
}

// show loads the page as a fresh document, and fills its target.
func (p page) show(tab *bt.Page) {
	tab.Eval(`window.isStale = true`)
	tab.Start(p.url)
	if tab.Eval(`window.isStale`) == "true" { // only the URL's fragment was followed
		tab.Eval(`location.reload()`)
	}
	tab.WaitFor(`!window.isStale && document.readyState === 'complete'`)
	p.fill(tab)
}

// fill types into the target and leaves it, with no call of the library's.
func (p page) fill(tab *bt.Page) {
	field := fmt.Sprintf(`document.querySelector(%q)`, p.selector)
	tab.WaitFor(field + `?.checkVisibility()`)
	tab.WaitFor(`document.getAnimations().every(animation => animation.effect.getComputedTiming().endTime === Infinity)`)
	tab.Eval(field + `.focus(), document.execCommand('selectAll')`)
	tab.Eval(fmt.Sprintf(`document.execCommand('insertText', false, %q)`, typed))
	tab.Eval(field + `.blur()`)
	tab.Painted()
}

// dial connects to a tab with no tap on the connection.
func dial(b *testing.B, socket string) *cdp.Client {
	conn := bt.Must(rpcc.Dial(socket))
	b.Cleanup(func() { _ = conn.Close() })
	return cdp.NewClient(conn)
}
