package bench_test

import (
	"slices"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/mafredri/cdp"
	"github.com/mxschmitt/playwright-go"

	"github.com/controlprobe/controlprobe/adapters/withchromedp"
	"github.com/controlprobe/controlprobe/adapters/withplaywright"
	"github.com/controlprobe/controlprobe/adapters/withrod"
	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/internal/chromium"
)

// BenchmarkAdapters times each call through each adapter, in a browser that its driver
// launched, beside a connection of the library's own.
func BenchmarkAdapters(b *testing.B) {
	out := newTable(b, "Adapters, on 200 elements", "Adapter", "Call", "Through it", "Direct", "Adds", "Ratio")
	p := smallPage()
	direct := p.open(b)
	for _, adapter := range []struct {
		name string
		open func(b *testing.B, browser, url string) *cdp.Client
	}{{"withchromedp", openInChromedp}, {"withrod", openInRod}, {"withplaywright", openInPlaywright}} {
		b.Run(adapter.name, func(b *testing.B) {
			client := adapter.open(b, bt.Must(chromium.Find()), p.url)
			p.fill(bt.Over(b, client))
			ms := race(slices.Concat(allCallsOn(b, client, p), allCallsOn(b, direct, p))...)
			for i, c := range allCalls {
				through, own := ms[i], ms[len(allCalls)+i]
				out.add(adapter.name, c.name, through, own, excess(through, own), ratio(through, own))
			}
		})
	}
}

func openInChromedp(b *testing.B, browser, url string) *cdp.Client {
	ctx, cancel := chromedp.NewContext(b.Context(), chromedp.WithAllocatorOptions(chromedp.ExecPath(browser)))
	b.Cleanup(cancel)
	bt.Check(b, chromedp.Do(ctx, chromedp.Navigate(url)))
	conn := bt.Must(withchromedp.Connect(ctx))
	b.Cleanup(func() { _ = conn.Close() })
	return conn.Client
}

func openInRod(b *testing.B, browser, url string) *cdp.Client {
	l := launcher.New().Bin(browser).NoSandbox(chromium.NeedsNoSandbox()).Leakless(false)
	driver := rod.New().ControlURL(l.MustLaunch()).MustConnect()
	b.Cleanup(func() { _ = driver.Close(); l.Cleanup() })
	conn := bt.Must(withrod.Connect(b.Context(), driver.MustPage(url).MustWaitLoad()))
	b.Cleanup(func() { _ = conn.Close() })
	return conn.Client
}

// openInPlaywright needs Playwright's driver, which `make bench` installs and names.
func openInPlaywright(b *testing.B, browser, url string) *cdp.Client {
	pw := bt.Must(playwright.Run())
	driver := bt.Must(pw.Chromium.Launch(playwright.BrowserTypeLaunchOptions{ExecutablePath: &browser}))
	b.Cleanup(func() { _, _ = driver.Close(), pw.Stop() })
	tab := bt.Must(driver.NewPage())
	bt.Must(tab.Goto(url))
	conn := bt.Must(withplaywright.Connect(b.Context(), tab))
	b.Cleanup(func() { _ = conn.Close() })
	return conn.Client
}
