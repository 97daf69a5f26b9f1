package page

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/mafredri/cdp/protocol/dom"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/controlprobe/controlprobe/internal/script"
	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/internal/wire"
)

// Query is what a scan asks of each document.
type Query struct {
	Finders []seen.Finder `json:"finders"`
	// Questions are to be tallied.
	Questions []Question `json:"questions"`
	// Skim takes the document to have no shadow root, which spares a visit to each element.
	// It is not for a count.
	Skim bool `json:"skim"`
	// Details is how many fields of a page get a detail. If it is 0, fields are not counted.
	Details int `json:"details"`
	// Examine, if set, has the first finder's matches examined too, which saves a round trip.
	Examine *Options `json:"examine,omitempty"`
}

// Job returns the job that is the scan itself.
func (q Query) Job() Job {
	switch {
	case q.Details > 0:
		return "scanAndCount"
	case q.Examine != nil:
		return "scanAndExamine"
	}
	return "scan"
}

// args gives the data that each of the scan functions takes.
func (q Query) args(named []int) []any {
	q.Finders = append([]seen.Finder{}, q.Finders...)
	return []any{q, append([]int{}, named...)}
}

// SyntaxError says that the page refused a finder's selector or expression.
type SyntaxError struct{ Finder int }

func (e SyntaxError) Error() string { return fmt.Sprintf("finder %d is not valid", e.Finder) }

// Scan walks the document. nodes has a handle for each finder whose node exists, and
// roots are nodes in closed shadow roots for the walk to enter.
func (d *Document) Scan(ctx context.Context, q Query, nodes map[int]runtime.RemoteObjectID, roots []runtime.RemoteObjectID) (seen.Summary, error) {
	const mostRoots = 4 // more would need a request of their own anyway
	if len(roots) > mostRoots {
		if err := d.adopt(ctx, roots); err != nil {
			return seen.Summary{}, err
		}
		roots = nil
	}
	named := slices.Sorted(maps.Keys(nodes))
	items := d.scanned
	if d.scanned = nil; len(items) == 0 {
		args := q.args(named)
		for _, finder := range named {
			args = append(args, nodes[finder])
		}
		for _, root := range roots {
			args = append(args, root)
		}
		var err error
		if items, err = d.items(ctx, string(q.Job()), args...); err != nil {
			return seen.Summary{}, err
		}
	}

	var result struct {
		seen.Summary
		Invalid *int
	}
	switch {
	case len(items) < 2 || script.Decode(items[0].String, &result) != nil:
		return seen.Summary{}, wire.ErrProtocol
	case result.Invalid != nil:
		return seen.Summary{}, SyntaxError{*result.Invalid}
	case len(result.Places) != len(items)-2 || len(result.Found) != len(q.Finders) || len(result.Tallies) != len(q.Questions):
		return seen.Summary{}, wire.ErrProtocol
	}
	d.primer = items[1].Node.ID
	for _, finder := range named {
		result.Found[finder].Resolved = true
	}
	var err error
	result.Places, err = d.nameFrames(ctx, result.Places, items[2:])
	return result.Summary, err
}

// nameFrames gives each place its frame's id, and drops those that hold no frame.
func (d *Document) nameFrames(ctx context.Context, places []seen.Place, windows []script.Item) ([]seen.Place, error) {
	var embeds []*seen.Place
	for i, window := range windows {
		if places[i].Frame = seen.FrameID(window.Frame); window.Frame == "" {
			embeds = append(embeds, &places[i])
		}
	}
	// DOM.getFrameOwner would do, but it sends the attributes of the owner's siblings.
	err := wire.Each(ctx, len(embeds), func(ctx context.Context, i int) error {
		handle, err := d.handle(ctx, "elementAt", embeds[i].Ref)
		if errors.Is(err, wire.ErrNoNode) {
			return nil
		} else if err != nil {
			return err
		}
		reply, err := wire.Call(ctx, d.lease.Client.DOM.DescribeNode, dom.NewDescribeNodeArgs().SetObjectID(handle))
		if err == nil && reply.Node.FrameID != nil {
			embeds[i].Frame = seen.FrameID(*reply.Node.FrameID)
		}
		return err
	})
	return slices.DeleteFunc(places, func(p seen.Place) bool { return p.Frame == "" }), err
}

func (d *Document) adopt(ctx context.Context, nodes []runtime.RemoteObjectID) error {
	batches := slices.Collect(slices.Chunk(nodes, script.MaxHandles-2))
	return wire.Each(ctx, len(batches), func(ctx context.Context, i int) error {
		var args []any
		for _, node := range batches[i] {
			args = append(args, node)
		}
		return d.world.Call(ctx, nil, "adopt", args...)
	})
}
