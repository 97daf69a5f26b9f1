package scan

import (
	"context"
	"errors"

	"github.com/mafredri/cdp/protocol/target"

	"github.com/controlprobe/controlprobe/internal/page"
	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/internal/wire"
)

// lookPast finds the cross-site frames directly below a top frame that does not
// answer. Only the browser's list of all targets has them, so this is the one time
// that the addresses of other tabs and their frames cross the connection.
func (r *reading) lookPast(ctx context.Context, top seen.FrameID) {
	const listsParents = 141
	if top == "" || r.pool.Version.Load() < listsParents || !r.Everywhere && len(r.Needed) == 0 && !r.FollowFocus {
		return
	}
	frames, err := wire.Call(ctx, r.client.Target.GetTargets, targetsOf("iframe"))
	if r.reasonOf(err) != "" || len(frames.TargetInfos) == 0 {
		return
	}
	// cdp's typed reply drops parentFrameId. Reading it takes a connection of our own,
	// and any "tab" target gives one without touching a renderer.
	tabs, err := wire.Call(ctx, r.client.Target.GetTargets, targetsOf("tab"))
	if r.reasonOf(err) != "" {
		return
	}
	for _, tab := range tabs.TargetInfos {
		var reply struct {
			TargetInfos []struct{ TargetID, ParentFrameID seen.FrameID }
		}
		if err := r.pool.Invoke(ctx, tab.TargetID, "Target.getTargets", targetsOf("iframe"), &reply); errors.Is(err, wire.ErrDetached) {
			continue // that tab has just closed
		} else if r.reasonOf(err) != "" {
			return
		}
		for _, info := range reply.TargetInfos {
			if info.ParentFrameID == top {
				r.meet([]page.Link{{ID: info.TargetID, Parent: top}}, info.TargetID)
			}
		}
		return
	}
}

// targetsOf asks for targets of one type. Without a filter of its own the call
// would inherit the caller's.
func targetsOf(kind string) *target.GetTargetsArgs {
	return target.NewGetTargetsArgs().SetFilter(target.Filter{{Type: &kind}})
}
