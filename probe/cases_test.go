package probe_test

import (
	"slices"
	"testing"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

func TestFailedFillCases(t *testing.T) {
	t.Parallel()
	page := bt.Blank(t)
	for _, c := range bt.Cases("testdata/cases") {
		t.Run(c.Name, func(t *testing.T) {
			p := page.For(t)
			p.Go(c.URL)
			p.Painted()
			report := lookAndCompare(t, p, theTarget)
			want := redact.StatusFound
			if c.Sensitive {
				want = redact.StatusSensitive
				blocked := report.Target.Blocked()
				equal(t, "advisory findings by default", slices.ContainsFunc(report.Target.Findings, func(f probe.Finding) bool { return !f.Kind.Blocks() }), false)
				report = look(t, p, theTarget, probe.WithSensitiveFindings())
				equal(t, "blocked by default", blocked, report.Target.Blocked())
				equal(t, "details", len(report.Frames[*report.Target.Frame].Controls), 0)
			}
			equal(t, "status", report.Target.Status, want)
			var got []string
			for _, f := range report.Target.Findings {
				if !slices.Contains(c.Allowed, string(f.Kind)) {
					got = append(got, string(f.Kind))
				}
			}
			if !slices.Equal(got, c.Findings) {
				t.Errorf("findings: got %v, want %v\n%s", got, c.Findings, report)
			}
		})
	}
}
