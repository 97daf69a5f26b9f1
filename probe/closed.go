package probe

import (
	"context"
	"slices"

	"github.com/mafredri/cdp/protocol/dom"

	"github.com/controlprobe/controlprobe/internal/script"
	"github.com/controlprobe/controlprobe/internal/wire"
)

// openClosedRoots finds the closed shadow roots that the walk could not enter,
// and walks again. On most pages the census shows at once that there are none.
// Roots that were found stay known to the frame's world.
func (w *view) openClosedRoots(ctx context.Context, surveying bool) error {
	for {
		if complete, err := w.census.settle(ctx, w); complete || err != nil {
			return err
		}
		if err := w.world.Install(ctx, "closed"); err != nil {
			return err
		}
		_, hosts, err := script.Items(ctx, w.Client(), w.world.Prepare("possibleHosts"), w.Group())
		if err != nil || len(hosts) == 0 {
			return err
		}
		var roots []dom.BackendNodeID
		for _, host := range hosts {
			if root := host.Node.ShadowRoot; root != nil {
				roots = append(roots, root.Value.ID)
			}
		}
		if len(roots) == 0 {
			continue
		}
		if err := w.adopt(ctx, roots); err != nil {
			return err
		}
		if err := w.look(ctx, surveying); err != nil {
			return err
		}
	}
}

func (w *view) adopt(ctx context.Context, roots []dom.BackendNodeID) error {
	const handlesPerRequest = 40
	handles := make([]any, len(roots))
	if err := wire.Each(ctx, len(roots), func(ctx context.Context, i int) (err error) {
		handles[i], err = w.resolve(ctx, roots[i])
		return err
	}); err != nil {
		return err
	}
	batches := slices.Collect(slices.Chunk(handles, handlesPerRequest))
	return wire.Each(ctx, len(batches), func(ctx context.Context, i int) error {
		return w.world.Call(ctx, nil, "adopt", batches[i]...)
	})
}
