package page

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"

	"github.com/mafredri/cdp/protocol/accessibility"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/internal/wire"
)

// answer is what the accessibility tree says of a witness.
type answer struct {
	Index  int    `json:"index"`
	Hidden bool   `json:"hidden"`
	Role   string `json:"role"`
}

// AskTree settles a summary's counts with the accessibility tree: see js/scan/tree.js.
func (d *Document) AskTree(ctx context.Context, summary seen.Summary) (seen.Summary, error) {
	const maxPasses = 4
	var (
		loan         *wire.Loan
		roleOf, list runtime.RemoteObjectID
		found        = []seen.Ref{}
	)
	for _, f := range summary.Found {
		found = append(found, f.Ref)
	}
	err := wire.All(ctx,
		func(ctx context.Context) (err error) { loan, err = d.lease.Borrow(ctx, wire.Accessibility); return err },
		func(ctx context.Context) (err error) { roleOf, err = d.roleFunction(ctx); return err },
		func(ctx context.Context) (err error) { list, err = d.handle(ctx, "witnesses", []answer{}); return err },
		func(ctx context.Context) error {
			_, err := d.lookUp(ctx, accessibility.NewGetPartialAXTreeArgs().SetBackendNodeID(d.primer))
			return err
		})

	for pass := 1; err == nil; pass++ {
		var witnesses []runtime.RemoteObjectID
		var read struct {
			Inventory seen.Inventory
			Found     []seen.Found
			Safe      []int
			Again     bool
		}
		if err = wire.All(ctx,
			loan.Enable, // only so that the cache can be dropped
			func(ctx context.Context) error { return d.world.Call(ctx, &read, "readRoles", found, roleOf) },
			func(ctx context.Context) (err error) { witnesses, err = d.elementsOf(ctx, list); return err },
		); err != nil {
			break
		}
		summary.Inventory, summary.Found = read.Inventory, slices.Clone(summary.Found)
		for i := range min(len(read.Found), len(found)) {
			summary.Found[i].IsField = read.Found[i].IsField
		}
		if pass == maxPasses {
			break
		}
		var answers []answer
		answers, err = d.question(ctx, witnesses, read.Safe)
		// Only the first pass can go without a second, which takes the answers in.
		if err != nil || len(answers) == 0 && !read.Again || pass == 1 && !read.Again && !slices.ContainsFunc(answers, func(a answer) bool { return a.Hidden }) {
			break
		}
		list, err = d.handle(ctx, "witnesses", answers)
	}
	return summary, err
}

// question looks up the witnesses at some indexes.
func (d *Document) question(ctx context.Context, witnesses []runtime.RemoteObjectID, indexes []int) ([]answer, error) {
	answers := make([]answer, len(indexes))
	return answers, wire.Each(ctx, len(indexes), func(ctx context.Context, i int) (err error) {
		if indexes[i] < 0 || indexes[i] >= len(witnesses) {
			return wire.ErrProtocol
		}
		answers[i], err = d.lookUp(ctx, accessibility.NewGetPartialAXTreeArgs().SetObjectID(witnesses[indexes[i]]))
		answers[i].Index = indexes[i]
		return err
	})
}

// lookUp asks about one node. The other calls either send the whole page or hang
// in a background tab.
func (d *Document) lookUp(ctx context.Context, args *accessibility.GetPartialAXTreeArgs) (answer, error) {
	reply, err := wire.Call(ctx, d.lease.Client.Accessibility.GetPartialAXTree, args.SetFetchRelatives(false))
	switch {
	case errors.Is(err, wire.ErrNoNode):
		return answer{}, wire.ErrChanged // the call's state holds the node for as long as the document lives
	case err != nil:
		return answer{}, err
	case len(reply.Nodes) == 0:
		return answer{}, wire.ErrProtocol
	}
	var a answer
	if node := reply.Nodes[0]; node.Ignored {
		a.Hidden = slices.ContainsFunc(node.IgnoredReasons, func(reason accessibility.AXProperty) bool {
			return reason.Name == "ariaHiddenElement" || reason.Name == "ariaHiddenSubtree"
		})
	} else if node.Role != nil && json.Unmarshal(node.Role.Value, &a.Role) != nil {
		return answer{}, wire.ErrProtocol
	}
	return a, nil
}

// elementsOf gives a handle on each item of an array.
func (d *Document) elementsOf(ctx context.Context, array runtime.RemoteObjectID) (handles []runtime.RemoteObjectID, err error) {
	reply, err := wire.Call(ctx, d.lease.Client.Runtime.GetProperties, runtime.NewGetPropertiesArgs(array).SetOwnProperties(true))
	if err != nil {
		return nil, err
	}
	for _, property := range reply.Result {
		if property.Name == strconv.Itoa(len(handles)) && property.Value != nil && property.Value.ObjectID != nil {
			handles = append(handles, *property.Value.ObjectID)
		}
	}
	return handles, nil
}

// roleFunction fetches the console's getAccessibleRole. It gives the browser's
// own role, ElementInternals included, and no text.
func (d *Document) roleFunction(ctx context.Context) (runtime.RemoteObjectID, error) {
	reply, err := wire.Call(ctx, d.lease.Client.Runtime.Evaluate, runtime.NewEvaluateArgs("getAccessibleRole").
		SetContextID(d.worldID).SetIncludeCommandLineAPI(true).SetSilent(true).SetObjectGroup(d.lease.group()))
	if err != nil {
		return "", err
	}
	if reply.ExceptionDetails != nil || reply.Result.ObjectID == nil {
		return "", wire.ErrProtocol
	}
	return *reply.Result.ObjectID, nil
}

// Role returns the browser's role for a reference's first element.
func (d *Document) Role(ctx context.Context, ref seen.Ref) (string, error) {
	roleOf, err := d.roleFunction(ctx)
	if err != nil {
		return "", err
	}
	return call[string](ctx, d, "roleAt", ref, roleOf)
}
