package bench_test

import (
	"fmt"
	"strings"
	"testing"
)

// A table is printed as Markdown when its benchmark ends.
type table struct{ lines []string }

func newTable(b *testing.B, title string, columns ...any) *table {
	t := &table{}
	t.add(columns...)
	t.lines = append(t.lines, strings.Repeat("|---", len(columns))+"|")
	b.Cleanup(func() { fmt.Printf("\n### %s\n\n%s\n\n", title, strings.Join(t.lines, "\n")) })
	return t
}

// add appends a row. A float64 gets one decimal place.
func (t *table) add(cells ...any) {
	line := "|"
	for _, cell := range cells {
		if ms, isTime := cell.(float64); isTime {
			cell = fmt.Sprintf("%.1f", ms)
		}
		line += fmt.Sprintf(" %v |", cell)
	}
	t.lines = append(t.lines, line)
}

func ratio(of, to float64) string { return fmt.Sprintf("%.1fx", of/to) }

func excess(of, over float64) string { return fmt.Sprintf("%+.1f", of-over) }
