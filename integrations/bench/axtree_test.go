package bench_test

import (
	"slices"
	"testing"
	"time"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/accessibility"
	"golang.org/x/sync/errgroup"

	"github.com/controlprobe/controlprobe/frames"
	bt "github.com/controlprobe/controlprobe/internal/browsertest"
)

// fullAXTree is getFullAXTree on all frames at once. Attaching, and dropping the
// accessibility cache afterwards, are left out of the time.
func fullAXTree(b *testing.B, client *cdp.Client, p page) contender {
	return func() time.Duration {
		tab := bt.Must(frames.Open(client))
		defer tab.Close(b.Context())
		var all []*frames.Frame
		clients := map[*cdp.Client]bool{}
		bt.Check(b, tab.Walk(b.Context(), func(f *frames.Frame) { all, clients[f.Client()] = append(all, f), true }))

		trees := make([]*accessibility.GetFullAXTreeReply, len(all))
		took := timed(func() {
			var group errgroup.Group
			for i, f := range all {
				group.Go(func() (err error) {
					trees[i], err = f.Client().Accessibility.GetFullAXTree(b.Context(), accessibility.NewGetFullAXTreeArgs().SetFrameID(f.ID))
					return err
				})
			}
			bt.Check(b, group.Wait())
		})

		for c := range clients {
			bt.Check(b, c.Accessibility.Enable(b.Context()))
			bt.Check(b, c.Accessibility.Disable(b.Context()))
		}
		if n := inputsIn(trees); !p.hasInputs(n) {
			b.Fatalf("getFullAXTree: got %d inputs", n)
		}
		return took
	}
}

func inputsIn(trees []*accessibility.GetFullAXTreeReply) (n int) {
	roles := []string{`"textbox"`, `"searchbox"`, `"combobox"`}
	for _, tree := range trees {
		for _, node := range tree.Nodes {
			if !node.Ignored && node.Role != nil && slices.Contains(roles, string(node.Role.Value)) {
				n++
			}
		}
	}
	return n
}
