package bench_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mafredri/cdp"

	"github.com/controlprobe/controlprobe/probe"
)

// BenchmarkGrowth times each call, and counts what Go allocates for it, on pages that
// are each ten times the last.
func BenchmarkGrowth(b *testing.B) {
	out := newTable(b, "Growth", "Page", "Call", "Time", "Of the page before", "Go allocates, KB", "Objects")
	huge := generated("200,000 elements", orders(200000, 50), 50)
	huge.options = []probe.Option{patient}

	var before []float64
	eachPage(b, []page{mediumPage(), largePage(), huge}, func(b *testing.B, p page) {
		contenders := allCallsOn(b, p.open(b), p)
		ms := race(contenders...)
		for i, c := range allCalls {
			growth := ""
			if before != nil {
				growth = ratio(ms[i], before[i])
			}
			kilobytes, objects := allocated(contenders[i])
			out.add(p.name, c.name, ms[i], growth, kilobytes, objects)
		}
		before = ms
	})
}

var outlineOf = call{"OutlineOf", func(b *testing.B, client *cdp.Client, p page) (fmt.Stringer, bool, error) {
	outline, err := probe.OutlineOf(b.Context(), client, probe.Selector("form"), patient)
	return outline, p.hasInputs(len(outline.Controls)), err
}}

// BenchmarkOutline times the outline of a small form and of the largest.
func BenchmarkOutline(b *testing.B) {
	out := newTable(b, "OutlineOf", "Form", "Time", "For each control, µs")
	form := func(n int) page {
		return generated(fmt.Sprint(n, " controls"), `<form><input id=target>`+strings.Repeat(`<p><label>Note <input></label>`, n-1), n)
	}
	eachPage(b, []page{form(20), form(probe.MaxOutlineControls)}, func(b *testing.B, p page) {
		ms := race(outlineOf.on(b, p.open(b), p))[0]
		out.add(p.name, ms, 1000*ms/float64(p.inputs))
	})
}
