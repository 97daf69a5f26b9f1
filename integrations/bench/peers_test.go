package bench_test

import (
	"testing"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
)

// BenchmarkPeers times each call beside what an agent would use in its place. A ratio
// is the peer's time over the call's.
func BenchmarkPeers(b *testing.B) {
	versusPeers(b, appOr(
		smallPage(), mediumPage(), largePage(),
		generated("20,000 elements, 2,000 inputs", orders(20000, 2000), 2000),
		framesPage(),
		generated("3,000 custom elements", components(3000, 100, "open"), 31),
	))
}

func versusPeers(b *testing.B, pages []page) {
	fills := newTable(b, "CheckFill and Playwright's inputValue, isVisible and isEditable",
		"Page", "CheckFill", "In turn", "At once", "vs in turn", "vs at once")
	targets := newTable(b, "CheckTarget, Locate and Playwright's trial click",
		"Page", "CheckTarget", "Locate", "Trial click", "CheckTarget vs click", "Locate vs click")
	probes := newTable(b, "ProbeControls, Playwright's ariaSnapshot and getFullAXTree",
		"Page", "ProbeControls", "ariaSnapshot", "getFullAXTree", "vs ariaSnapshot", "vs getFullAXTree", "Text bytes", "ariaSnapshot's")

	peer := startNodePeer(b)
	eachPage(b, pages, func(b *testing.B, p page) {
		client := p.open(b)
		peer.do(b, "open", p.url, p.selector, typed)

		ms := race(checkTarget.on(b, client, p), locate.on(b, client, p), peer.trialClick(b))
		targets.add(p.name, ms[0], ms[1], ms[2], ratio(ms[2], ms[0]), ratio(ms[2], ms[1]))

		ms = race(checkFill.on(b, client, p), peer.read(b, "readInTurn"), peer.read(b, "readAtOnce"))
		fills.add(p.name, ms[0], ms[1], ms[2], ratio(ms[1], ms[0]), ratio(ms[2], ms[0]))

		var snapshotBytes int
		ms = race(probeControls.on(b, client, p), peer.snapshot(b, p, &snapshotBytes), fullAXTree(b, client, p))
		report, _, err := probeControls.ask(b, client, p)
		bt.Check(b, err)
		probes.add(p.name, ms[0], ms[1], ms[2], ratio(ms[1], ms[0]), ratio(ms[2], ms[0]), len(report.String()), snapshotBytes)
	})
}
