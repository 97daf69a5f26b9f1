package bench_test

import (
	"fmt"
	"testing"
	"time"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
)

// BenchmarkRoundTrips counts what a later call costs on the connection.
func BenchmarkRoundTrips(b *testing.B) {
	const delayMS = 25
	out := newTable(b, "A later call on the connection", "Page", "Call", "Round trips", fmt.Sprintf("Time at %d ms a trip", delayMS), "Requests", "Wire, KB")
	eachPage(b, []page{smallPage(), generated("1 cross-site frame", orders(200, 5)+frameOn("b"), 10)}, func(b *testing.B, p page) {
		tab := bt.Blank(b)
		p.show(tab)
		// Work is the same at any distance, so a second delay leaves only the trips.
		near := dial(b, bt.NewLink(b, tab.Socket(), delayMS*time.Millisecond).Socket)
		far := dial(b, bt.NewLink(b, tab.Socket(), 2*delayMS*time.Millisecond).Socket)
		for _, c := range allCalls {
			ms := race(c.on(b, near, p), c.on(b, far, p))
			tapped := c.on(b, tab.Client, p)
			tapped()
			traffic := tab.Tap.Record(func() { tapped() })
			out.add(p.name, c.name, (ms[1]-ms[0])/delayMS, ms[0], len(traffic.Methods), float64(traffic.Sent.Len()+traffic.Received.Len())/1024)
		}
	})
}
