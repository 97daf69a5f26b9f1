package bench_test

import (
	"testing"
	"time"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
)

// BenchmarkFirstCall times the first call on a fresh document, and a later one.
func BenchmarkFirstCall(b *testing.B) {
	firstAndLater(b, "The first call on a document", appOr(
		smallPage(), largePage(), framesPage(),
		generated("20 closed roots", components(20, 4, "closed"), 6),
	))
}

// BenchmarkEditors is BenchmarkFirstCall on real editors.
func BenchmarkEditors(b *testing.B) {
	bt.Mount("../../probe/testdata/widgets")
	var pages []page
	for _, name := range []string{"quill", "lexical"} {
		pages = append(pages, page{name: name, url: bt.Origin("a") + "/#" + name + "/healthy", selector: "[contenteditable=true]"})
	}
	firstAndLater(b, "Editors", pages)
}

func firstAndLater(b *testing.B, title string, pages []page) {
	out := newTable(b, title, "Page", "Call", "First", "Later", "First adds", "Ratio")
	eachPage(b, pages, func(b *testing.B, p page) {
		tab := bt.Blank(b)
		client := dial(b, tab.Socket())
		for _, c := range []call{checkTarget, checkFill, probeControls} {
			ask := c.on(b, client, p)
			ms := race(func() time.Duration { p.show(tab); return ask() }, ask)
			out.add(p.name, c.name, ms[0], ms[1], excess(ms[0], ms[1]), ratio(ms[0], ms[1]))
		}
	})
}
