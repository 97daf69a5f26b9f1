package probe_test

import (
	"testing"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/internal/scenario"
)

func TestRecoveryCases(t *testing.T) {
	t.Parallel()
	p := bt.Blank(t)
	scenario.Recover(t, scenario.Tab{Client: p.Client, Go: p.Go})
}

func TestFillCases(t *testing.T) {
	t.Parallel()
	p := bt.Blank(t)
	scenario.Fills(t, scenario.Tab{Client: p.Client, Go: p.Go})
}
