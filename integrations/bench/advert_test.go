package bench_test

import (
	"testing"
	"time"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
)

// BenchmarkHungAdvert times what a cross-site frame adds when it stops answering.
func BenchmarkHungAdvert(b *testing.B) {
	out := newTable(b, "A hung cross-site advert", "Call", "Healthy", "Hung", "Hung adds")
	for _, c := range []call{checkTarget, checkFill} {
		b.Run(c.name, func(b *testing.B) {
			healthyFirst, healthyLater := besideAdvert(b, c, false)
			hungFirst, hungLater := besideAdvert(b, c, true)
			ms := race(healthyFirst, healthyLater, hungFirst, hungLater)
			out.add("First "+c.name, ms[0], ms[2], excess(ms[2], ms[0]))
			out.add("Later "+c.name, ms[1], ms[3], excess(ms[3], ms[1]))
		})
	}
}

// besideAdvert returns a contender that opens a tab and makes the call, and one that
// makes it again and closes the tab. A hung process cannot load the next round's advert.
func besideAdvert(b *testing.B, c call, isHung bool) (first, later contender) {
	var tab *bt.Page
	var ask contender
	first = func() time.Duration {
		// A blocked request stops the renderer as a loop does, and leaves the cores free.
		url, asked := bt.Hanging("advert")
		advert := `<script>onmessage = () => { const x = new XMLHttpRequest; x.open('GET', '` + url + `', false); x.send() }</script>`
		p := generated("advert", orders(200, 5)+bt.Frame("advert", advert, ""), 5)
		tab = bt.Isolated(b)
		p.show(tab)
		if isHung {
			tab.Eval(`frames[0].postMessage('', '*')`)
			select {
			case <-asked:
			case <-time.After(10 * time.Second):
				b.Fatal("the advert did not hang")
			}
		}
		ask = c.on(b, dial(b, tab.Socket()), p)
		return ask()
	}
	return first, func() time.Duration {
		took := ask()
		bt.Check(b, tab.Client.Page.Close(b.Context()))
		return took
	}
}
