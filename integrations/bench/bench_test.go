package bench_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/mafredri/cdp"

	"github.com/controlprobe/controlprobe/bridge"
	"github.com/controlprobe/controlprobe/epoch"
	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/internal/chromium"
	"github.com/controlprobe/controlprobe/probe"
)

type page struct{ name, html string }

// tabulate runs a sub-benchmark for each page, and prints their rows together.
func tabulate(b *testing.B, header string, pages []page, row func(b *testing.B, p page) string) {
	lines := []string{"| Page | " + header + " |", strings.Repeat("|---", 2+strings.Count(header, "|")) + "|"}
	for _, p := range pages {
		b.Run(p.name, func(b *testing.B) { lines = append(lines, "| "+p.name+" | "+row(b, p)+" |") })
	}
	fmt.Printf("\n%s\n\n", strings.Join(lines, "\n"))
}

func BenchmarkPeers(b *testing.B) {
	peer := startPlaywright(b)
	tabulate(b, "Probe | Playwright | Whole tree | Floor | vs Playwright | vs whole tree | Of floor | Text bytes | Playwright's", []page{
		{"200 elements, 5 inputs", table(200, 5)},
		{"2,000 elements, 20 inputs", table(2000, 20)},
		{"20,000 elements, 50 inputs", table(20000, 50)},
		{"20,000 elements, 2,000 inputs", table(20000, 2000)},
		{"100,000 elements, 50 inputs", table(100000, 50)},
		{"12 frames, 6 cross-site", twelveFrames()},
		{"Article, 1,000 paragraphs", article(1000)},
		{"3,000 custom elements, 30 inputs", components(3000, 100, "open")},
	}, func(b *testing.B, p page) string {
		mode := "default"
		if strings.Contains(p.html, "<iframe") {
			mode = "ai" // the only one that enters frames
		}
		client := plain(b, bt.Open(b, p.html).Socket())
		peer.do("open", bt.URL("a", p.html))
		ms := race(probing(b, client), func() time.Duration { return peer.do("snapshot", mode) }, wholeTree(b, client), floor(b, client))
		return fmt.Sprintf("%.1f | %.1f | %.1f | %.1f | %.1fx | %.1fx | %.2fx | %d | %d",
			ms[0], ms[1], ms[2], ms[3], ms[1]/ms[0], ms[2]/ms[0], ms[0]/ms[3], len(probed(b, client).String()), peer.bytes)
	})
}

// paths times each call on the page that show loads.
func paths(b *testing.B, client *cdp.Client, show func()) string {
	ms := race(
		func() time.Duration { show(); bt.Painted(b, client); return probing(b, client)() },
		probing(b, client),
		func() time.Duration {
			return timed(func() { bt.Must(probe.CheckFill(b.Context(), client, target, "some text")) })
		},
		func() time.Duration { return timed(func() { bt.Must(epoch.Capture(b.Context(), client)) }) },
		wholeTree(b, client))
	return fmt.Sprintf("%.1f | %.1f | %.1f | %.1f | %.1f", ms[0], ms[1], ms[2], ms[3], ms[4])
}

const pathsHeader = "First probe | Later probe | CheckFill | Capture | Whole tree"

var pathPages = []page{
	{"200 elements", table(200, 5)},
	{"20,000 elements", table(20000, 50)},
	{"12 frames, 6 cross-site", twelveFrames()},
	{"20 closed roots", components(20, 4, "closed")},
	{"1,000 closed roots", components(1000, 50, "closed")},
	{"One closed root on a div among 20,000", slotted(20000)},
	{"1,000 custom elements, each with an input", components(1000, 1, "open")},
	{"Article, 1,000 paragraphs", article(1000)},
}

func BenchmarkPaths(b *testing.B) {
	tabulate(b, pathsHeader, pathPages, func(b *testing.B, p page) string {
		tab := bt.Blank(b)
		return paths(b, plain(b, tab.Socket()), func() { tab.Go(bt.URL("a", p.html)) })
	})
}

func BenchmarkEditors(b *testing.B) {
	bt.Mount("../../probe/testdata/widgets")
	tabulate(b, pathsHeader, []page{{name: "quill"}, {name: "prosemirror"}, {name: "lexical"}, {name: "codemirror-long"}}, func(b *testing.B, p page) string {
		tab := bt.Blank(b)
		return paths(b, plain(b, tab.Socket()), func() {
			tab.Go(fmt.Sprintf("%s/?%d#%s/healthy", bt.Origin("a"), time.Now().UnixNano(), p.name))
			tab.WaitFor(`window.shown`)
			tab.Eval(`document.querySelector('[contenteditable=true]').id = 'target'`)
		})
	})
}

func BenchmarkThroughChromedp(b *testing.B) {
	tabulate(b, pathsHeader, pathPages[:5], func(b *testing.B, p page) string {
		ctx, cancel := chromedp.NewContext(b.Context(), chromedp.WithAllocatorOptions(chromedp.ExecPath(bt.Must(chromium.Find())), chromedp.Flag("site-per-process", true)))
		defer cancel()
		show := func() { bt.Check(b, chromedp.Do(ctx, chromedp.Navigate(bt.URL("a", p.html)))) }
		show()
		conn := bt.Must(bridge.New(chromedp.FromContext(ctx).Target))
		defer conn.Close()
		return paths(b, conn.Client, show)
	})
}

func BenchmarkRoundTrips(b *testing.B) {
	const delay = 50 * time.Millisecond
	siblings := func(site string, n int) string {
		return table(50, 2) + strings.Repeat(bt.Frame(site, table(50, 2), ""), n)
	}
	tabulate(b, "First probe | Later probe", []page{
		{"5 inputs", table(200, 5)},
		{"500 inputs", table(5000, 500)},
		{"Custom elements", components(50, 2, "open")},
		{"1 same-site frame", siblings("a", 1)},
		{"8 same-site frames", siblings("a", 8)},
		{"1 cross-site frame", siblings("b", 1)},
		{"8 cross-site frames", siblings("b", 8)},
	}, func(b *testing.B, p page) string {
		tab := bt.Blank(b)
		// Work is the same at any distance, so a second delay leaves only the trips.
		near, far := plain(b, bt.NewLink(b, tab.Socket(), delay).Socket), plain(b, bt.NewLink(b, tab.Socket(), 2*delay).Socket)
		first := func(client *cdp.Client) contender {
			return func() time.Duration { tab.Go(bt.URL("a", p.html)); tab.Painted(); return probing(b, client)() }
		}
		ms := race(first(near), first(far), probing(b, near), probing(b, far))
		return fmt.Sprintf("%.0f trips, %.0f ms | %.0f trips, %.0f ms", (ms[1]-ms[0])/50, ms[0], (ms[3]-ms[2])/50, ms[2])
	})
}

func BenchmarkCosts(b *testing.B) {
	tabulate(b, "Go allocates, KB | Wire, KB | Requests", []page{
		{"20,000 elements, 50 inputs: first probe", table(20000, 50)},
		{"20,000 elements, 50 inputs: later probe", table(20000, 50)},
	}, func(b *testing.B, p page) string {
		tapped, quiet := bt.Open(b, p.html), plain(b, bt.Open(b, p.html).Socket())
		if strings.Contains(p.name, "later") {
			probed(b, tapped.Client)
			probed(b, quiet)
		}
		traffic := tapped.Tap.Record(func() { probed(b, tapped.Client) })
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		probed(b, quiet)
		runtime.ReadMemStats(&after)
		return fmt.Sprintf("%d | %d | %d", (after.TotalAlloc-before.TotalAlloc)>>10, (traffic.Sent.Len()+traffic.Received.Len())>>10, len(traffic.Methods))
	})
}
