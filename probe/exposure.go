package probe

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/mafredri/cdp/protocol/accessibility"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/controlprobe/controlprobe/epoch"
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

// sound reports whether the survey's indexes are in range.
func (s survey) sound() bool {
	return !slices.ContainsFunc(s.Groups, func(g group) bool { return g.Ask >= s.Asks }) &&
		!slices.ContainsFunc(s.Shortlist, func(e entry) bool { return e.Group < 0 || e.Group >= len(s.Groups) })
}

// classify gets a verdict for each of the survey's groups. It surveys again if
// the verdicts show that the survey is out of date.
func (w *view) classify(ctx context.Context) error {
	const attempts = 4
	for range attempts {
		verdicts, current, err := w.consult(ctx)
		if err != nil || current {
			w.verdicts = verdicts
			return err
		}
		if err := w.look(ctx, true); err != nil {
			return err
		}
	}
	return epoch.ErrChanged
}

func (w *view) consult(ctx context.Context) (verdicts []verdict, current bool, err error) {
	verdicts = make([]verdict, len(w.found.Groups))
	if w.found.Asks == 0 {
		return verdicts, true, nil // and the tree is never built
	}
	answers, roleOf, err := w.askTree(ctx)
	if err != nil {
		return nil, false, err
	}
	var unasked []verdict
	if w.found.NeedsRoles {
		var more bool
		if unasked, more, err = w.readRoles(ctx, roleOf, answers); err != nil || more {
			return nil, false, err
		}
	}
	surprised := false
	for i, g := range w.found.Groups {
		switch {
		case g.Ask >= 0:
			verdicts[i] = answers[g.Ask]
			surprised = surprised || g.Shown && verdicts[i].ignoredFor("notRendered", "notVisible") || !g.Shown && verdicts[i].exposed
		case len(unasked) > 0:
			verdicts[i], unasked = unasked[0], unasked[1:]
		default:
			return nil, false, wire.ErrProtocol
		}
	}
	if current = !surprised; surprised {
		// The page may have removed or shown a group's spokesman since the survey.
		err = w.world.Call(ctx, &current, "isIntact")
	}
	return verdicts, current, err
}

// askTree looks up each element that the survey set out.
func (w *view) askTree(ctx context.Context) (answers []verdict, roleOf runtime.RemoteObjectID, err error) {
	var handles []runtime.RemoteObjectID
	if err := wire.All(ctx,
		func(ctx context.Context) (err error) { handles, err = w.askedHandles(ctx); return err },
		func(ctx context.Context) (err error) { roleOf, err = w.roleFunction(ctx); return err },
		func(ctx context.Context) (err error) {
			if w.loan == nil {
				w.loan, err = wire.Accessibility.Borrow(ctx, w.Client(), w.Client() != w.visit.client)
			}
			return err
		}); err != nil {
		return nil, "", err
	}
	answers = make([]verdict, len(handles))
	return answers, roleOf, wire.Each(ctx, len(handles)+1, func(ctx context.Context, i int) (err error) {
		if i == len(handles) {
			return w.loan.Enable(ctx) // only so that the cache can be dropped
		}
		answers[i], err = w.lookUp(ctx, handles[i])
		return err
	})
}

func (w *view) askedHandles(ctx context.Context) ([]runtime.RemoteObjectID, error) {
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
	if len(handles) != w.found.Asks {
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

// roleFunction fetches the console's getAccessibleRole, if the survey needs it.
// It gives the browser's own role, ElementInternals included, and no text.
func (w *view) roleFunction(ctx context.Context) (runtime.RemoteObjectID, error) {
	if !w.found.NeedsRoles {
		return "", nil
	}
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

// readRoles returns verdicts for the groups that could not be looked up, and
// whether any element has proved to be a field that the survey did not count.
func (w *view) readRoles(ctx context.Context, roleOf runtime.RemoteObjectID, answers []verdict) (unasked []verdict, more bool, err error) {
	const mostNames = 256 // keeps the request small
	first := 0
	for _, g := range w.found.Groups {
		first = max(first, g.Ask+1)
	}
	boxlessFields := []int{}
	for i := first; i < len(answers); i++ {
		if answers[i].isInput() {
			boxlessFields = append(boxlessFields, i)
		}
	}
	if len(boxlessFields) > mostNames {
		return nil, false, wire.ErrTooLarge
	}
	var result struct {
		Found   int
		Unasked []struct {
			Role    string
			Exposed bool
		}
	}
	err = w.world.Call(ctx, &result, "readRoles", roleOf, boxlessFields)
	for _, u := range result.Unasked {
		unasked = append(unasked, verdict{role: redact.RoleOf(u.Role), exposed: u.Exposed})
	}
	return unasked, result.Found > 0, err
}
