package probe

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"sync"

	"github.com/mafredri/cdp/protocol/accessibility"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/controlprobe/controlprobe/internal/wire"
	"github.com/controlprobe/controlprobe/redact"
)

// group is fields that the accessibility tree must treat alike: see js/groups.js.
type group struct {
	Size     int
	Ask      int  // the index of the member to look up, or -1 if none may be
	Stranger bool // its one member is a target that is no field
	Shown    bool
}

// agrees reports whether the tree saw the group rendered as the survey did.
func (g group) agrees(v verdict) bool {
	if g.Shown {
		return !v.ignoredFor("notRendered", "notVisible")
	}
	return !v.exposed
}

// verdict is what the accessibility tree says of a group.
type verdict struct {
	role    redact.Role
	exposed bool
	reasons []accessibility.AXPropertyName // why it is ignored
}

func (v verdict) isInput() bool {
	return v.exposed && (v.role == "textbox" || v.role == "searchbox" || v.role == "combobox")
}

func (v verdict) ignoredFor(reasons ...accessibility.AXPropertyName) bool {
	return slices.ContainsFunc(v.reasons, func(r accessibility.AXPropertyName) bool { return slices.Contains(reasons, r) })
}

// startConsulting asks the accessibility tree about the survey's groups. Nothing
// needs the answers until the report is assembled, so they share a round trip
// with the details.
func (w *view) startConsulting() {
	found := w.found
	w.consulted = sync.OnceValues(func() ([]verdict, error) { return w.consult(w.visit.work, found) })
	w.visit.beforeDetach.Go(func() { _, _ = w.consulted() })
}

// consult returns a verdict for each of a survey's groups.
func (w *view) consult(ctx context.Context, found survey) ([]verdict, error) {
	verdicts := make([]verdict, len(found.Groups))
	if found.Asks == 0 {
		return verdicts, nil // and the tree is never built
	}
	var loan *wire.Loan
	var handles []runtime.RemoteObjectID
	var roleOf runtime.RemoteObjectID
	err := wire.All(ctx,
		func(ctx context.Context) (err error) { handles, err = w.askedHandles(ctx, found.Asks); return err },
		func(ctx context.Context) (err error) {
			if found.NeedsRoles {
				roleOf, err = w.roleFunction(ctx)
			}
			return err
		},
		func(ctx context.Context) (err error) {
			loan, err = wire.Accessibility.Borrow(ctx, w.Client(), w.Client() != w.visit.client)
			return err
		})
	defer w.giveBack(loan)
	if err != nil {
		return nil, err
	}
	answers := make([]verdict, len(handles))
	if err := wire.Each(ctx, len(handles)+1, func(ctx context.Context, i int) (err error) {
		if i == len(handles) {
			return loan.Enable(ctx) // only so that the cache can be dropped
		}
		answers[i], err = w.lookUp(ctx, handles[i])
		return err
	}); err != nil {
		return nil, err
	}

	var unasked []verdict
	if found.NeedsRoles {
		if unasked, err = w.readRoles(ctx, roleOf, found.Groups, answers); err != nil {
			return nil, err
		}
	}
	intact := true
	for i, g := range found.Groups {
		switch {
		case g.Ask >= 0:
			verdicts[i] = answers[g.Ask]
			intact = intact && g.agrees(verdicts[i])
		case len(unasked) > 0:
			verdicts[i], unasked = unasked[0], unasked[1:]
		default:
			return nil, wire.ErrProtocol
		}
	}
	if !intact {
		// The page may have removed or shown a group's spokesman since the survey.
		if err := w.world.Call(ctx, &intact, "isIntact"); err != nil || !intact {
			return nil, cmp.Or(err, errStale)
		}
	}
	return verdicts, nil
}

// giveBack starts to drop the accessibility cache.
func (w *view) giveBack(loan *wire.Loan) {
	group := &w.visit.cleanup
	if w.Client() != w.visit.client {
		group = &w.visit.beforeDetach // a detach would free it only at some later time
	}
	group.Go(func() { loan.Return(w.visit.work) })
}

func (w *view) askedHandles(ctx context.Context, want int) ([]runtime.RemoteObjectID, error) {
	reply, err := wire.Call(ctx, w.Client().Runtime.GetProperties, runtime.NewGetPropertiesArgs(w.doc.Handle).SetOwnProperties(true))
	if err != nil {
		return nil, err
	}
	var handles []runtime.RemoteObjectID
	for _, property := range reply.Result {
		if property.Name == strconv.Itoa(len(handles)) && property.Value != nil && property.Value.ObjectID != nil {
			handles = append(handles, *property.Value.ObjectID)
		}
	}
	if len(handles) != want {
		return nil, wire.ErrProtocol
	}
	return handles, nil
}

// lookUp asks about one node. The reply's name and value are never read. The
// other calls either send the whole page or hang in a background tab.
func (w *view) lookUp(ctx context.Context, handle runtime.RemoteObjectID) (verdict, error) {
	reply, err := wire.Call(ctx, w.Client().Accessibility.GetPartialAXTree,
		accessibility.NewGetPartialAXTreeArgs().SetObjectID(handle).SetFetchRelatives(false))
	if err != nil {
		return verdict{}, err
	}
	if len(reply.Nodes) == 0 {
		return verdict{}, wire.ErrProtocol
	}
	node := reply.Nodes[0]
	v := verdict{role: "none", exposed: !node.Ignored}
	var role string
	if v.exposed && node.Role != nil && json.Unmarshal(node.Role.Value, &role) == nil {
		v.role = redact.RoleOf(role)
	}
	for _, reason := range node.IgnoredReasons {
		v.reasons = append(v.reasons, reason.Name)
	}
	return v, nil
}

// roleFunction fetches the console's getAccessibleRole. It gives the browser's
// own role, ElementInternals included, and no text.
func (w *view) roleFunction(ctx context.Context) (runtime.RemoteObjectID, error) {
	reply, err := wire.Call(ctx, w.Client().Runtime.Evaluate, runtime.NewEvaluateArgs("getAccessibleRole").
		SetContextID(w.worldID).SetIncludeCommandLineAPI(true).SetSilent(true).SetObjectGroup(w.Group()))
	if err != nil {
		return "", err
	}
	if reply.ExceptionDetails != nil || reply.Result.ObjectID == nil {
		return "", wire.ErrProtocol
	}
	return *reply.Result.ObjectID, nil
}

// readRoles returns verdicts for the groups that could not be looked up, or errStale
// if an element has proved to be a field that the survey did not count.
func (w *view) readRoles(ctx context.Context, roleOf runtime.RemoteObjectID, groups []group, answers []verdict) (unasked []verdict, err error) {
	const mostNames = 256 // keeps the request small
	first := 0
	for _, g := range groups {
		first = max(first, g.Ask+1)
	}
	boxlessFields := []int{}
	for i := first; i < len(answers); i++ {
		if answers[i].isInput() {
			boxlessFields = append(boxlessFields, i)
		}
	}
	if len(boxlessFields) > mostNames {
		return nil, wire.ErrTooLarge
	}
	var result struct {
		Found   int
		Unasked []struct {
			Role    string
			Exposed bool
		}
	}
	err = w.world.Call(ctx, &result, "readRoles", boxlessFields, roleOf)
	for _, u := range result.Unasked {
		unasked = append(unasked, verdict{role: redact.RoleOf(u.Role), exposed: u.Exposed})
	}
	if err == nil && result.Found > 0 {
		err = errStale
	}
	return unasked, err
}
