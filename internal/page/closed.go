package page

import (
	"context"
	"errors"
	"slices"

	"github.com/mafredri/cdp/protocol/dom"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/controlprobe/controlprobe/internal/script"
	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/internal/wire"
)

// Catch is the outcome of asking some hosts for closed roots: see js/scan/closed.js.
type Catch struct {
	// Roots are for the next Scan.
	Roots []runtime.RemoteObjectID `json:"-"`
	// Left counts the possible hosts that have not been asked.
	Left int
	// Guarded counts the hosts just asked whose attributes had to stay in the page.
	Guarded int
	// Certain is true if every possible host has now said whether it has a root.
	Certain bool
}

// Tally answers questions for the shadow roots that script knows.
func (d *Document) Tally(ctx context.Context, questions ...Question) ([]int, error) {
	tallies, err := call[[]int](ctx, d, "tally", questions)
	if err == nil && len(tallies) != len(questions) {
		return nil, wire.ErrProtocol
	}
	return tallies, err
}

// spoilsReplies is the oldest major version known to answer with an error if it cannot
// write a reply. In 126 the renderer crashes.
const spoilsReplies = 131

// AskHosts asks the likeliest hosts that this call has not asked yet. version is the
// browser's, or 0 if that is unknown.
func (d *Document) AskHosts(ctx context.Context, version int) (Catch, error) {
	var catch Catch
	items, err := d.items(ctx, "plainHosts")
	if err != nil {
		return catch, err
	}
	if len(items) == 0 || script.Decode(items[0].String, &catch) != nil {
		return catch, wire.ErrProtocol
	}
	var nodes []dom.BackendNodeID
	for _, host := range items[1:] {
		if root := host.Node.ShadowRoot; root != nil {
			nodes = append(nodes, root.Value.ID)
		}
	}
	if catch.Guarded > 0 && version >= spoilsReplies {
		enclosed, err := d.enclosedNodes(ctx, catch.Guarded)
		if err != nil {
			return catch, err
		}
		nodes = append(nodes, enclosed...)
	}
	catch.Roots, err = d.resolveRoots(ctx, nodes)
	return catch, err
}

// enclosedNodes returns the last node to get an id while each guarded host was
// described. That is its root, if it has one.
func (d *Document) enclosedNodes(ctx context.Context, hosts int) (nodes []dom.BackendNodeID, err error) {
	// No host goes into a reply until one without any has been seen to fail.
	if _, err := d.items(ctx, "spoiler"); !errors.Is(err, wire.ErrProtocol) {
		return nil, err
	}
	if _, err := d.items(ctx, "encloseHosts", hosts); !errors.Is(err, wire.ErrProtocol) {
		return nil, err
	}
	fences, err := d.items(ctx, "allFences")
	for i := 1; i < len(fences); i++ {
		if before, after := fences[i-1].Node.ID, fences[i].Node.ID; before != 0 && after > before+1 {
			nodes = append(nodes, after-1)
		}
	}
	return nodes, err
}

// GuessRoots looks for the roots of guarded hosts that something else, such as the
// caller's driver, has had described. A root that got its id along with its host has the next
// one. If the driver was following the page as it loaded, the root's id is a little later.
func (d *Document) GuessRoots(ctx context.Context) ([]runtime.RemoteObjectID, error) {
	refs, err := call[[]seen.Ref](ctx, d, "guardedHosts")
	if err != nil {
		return nil, err
	}
	hosts, err := d.NodeIDs(ctx, refs...)
	if err != nil {
		return nil, err
	}
	const maxGuesses, farthest = 128, 32 // docs/limits.md states these
	var nodes []dom.BackendNodeID
	for _, host := range hosts {
		for ahead := range min(maxGuesses/len(hosts), farthest) {
			nodes = append(nodes, host+1+dom.BackendNodeID(ahead))
		}
	}
	slices.Sort(nodes)
	return d.resolveRoots(ctx, slices.Compact(nodes))
}

// SplitHosts returns questions whose answers, passed to the next call, rule out some
// of the possible hosts. It returns none once that cannot help.
func (d *Document) SplitHosts(ctx context.Context, search Search, counts []int) (parts []Question, err error) {
	selectors, err := call[[]string](ctx, d, "splitHosts", search.Text, append([]int{}, counts...))
	for _, selector := range selectors {
		parts = append(parts, Question{{selector, BySelector}})
	}
	return parts, err
}

// resolveRoots gives handles on those of nodes that are shadow roots.
func (d *Document) resolveRoots(ctx context.Context, nodes []dom.BackendNodeID) ([]runtime.RemoteObjectID, error) {
	handles := make([]runtime.RemoteObjectID, len(nodes))
	err := wire.Each(ctx, len(nodes), func(ctx context.Context, i int) error {
		object, err := d.lease.resolve(ctx, d.lease.resolveArgs(d.worldID, nodes[i]))
		if err == nil && object.ClassName != nil && *object.ClassName == "ShadowRoot" {
			handles[i] = *object.ObjectID
		}
		if errors.Is(err, wire.ErrNoNode) {
			return nil
		}
		return err
	})
	return slices.DeleteFunc(handles, func(h runtime.RemoteObjectID) bool { return h == "" }), err
}
