package frames

import (
	"context"
	"errors"
	"slices"

	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/target"
	"github.com/mafredri/cdp/rpcc"

	"github.com/controlprobe/controlprobe/internal/wire"
)

// remote is an out-of-process frame of any tab. Its target id is its frame id.
type remote struct {
	ID     page.FrameID `json:"targetId"`
	Parent page.FrameID `json:"parentFrameId"`
	URL    string       `json:"url"`
}

// targets lists the browser's targets of one type. Without a filter of its own
// the call would inherit the caller's.
func (t *Tab) targets(ctx context.Context, kind string) ([]target.Info, error) {
	reply, err := wire.Call(ctx, t.root.client.Target.GetTargets, targetsOf(kind))
	if err != nil {
		return nil, err
	}
	return reply.TargetInfos, nil
}

func targetsOf(kind string) *target.GetTargetsArgs {
	return target.NewGetTargetsArgs().SetFilter(target.Filter{{Type: &kind}})
}

// remotes lists the out-of-process frames of every tab, each with its parent.
// Only the browser process is asked, so a stuck renderer hides no other.
func (t *Tab) remotes(ctx context.Context) ([]remote, error) {
	infos, err := t.targets(ctx, "iframe")
	if err != nil {
		return nil, err
	}
	var all []remote
	for _, info := range infos {
		parent, known := parents.Get(page.FrameID(info.TargetID))
		if !known {
			return t.remotesInFull(ctx)
		}
		all = append(all, remote{ID: page.FrameID(info.TargetID), Parent: parent, URL: info.URL})
	}
	return all, nil
}

// remotesInFull repeats the listing to read parentFrameId, which cdp's typed
// reply drops. That takes a connection of our own, and a "tab" target gives one
// without touching a renderer. Attaching to the page again would reset the
// caller's emulation on detach.
func (t *Tab) remotesInFull(ctx context.Context) ([]remote, error) {
	var tabs []target.Info
	var own target.Info
	err := wire.All(ctx,
		func(ctx context.Context) (err error) { tabs, err = t.targets(ctx, "tab"); return err },
		func(ctx context.Context) (err error) { own, err = t.info(ctx); return err })
	if err != nil {
		return nil, err
	}
	// Nothing but its address ties a tab target to its page. Any gives the same answer.
	first := max(0, slices.IndexFunc(tabs, func(tab target.Info) bool { return tab.URL == own.URL }))
	err = ErrProtocol
	for _, tab := range slices.Concat(tabs[first:], tabs[:first]) {
		var all []remote
		if all, err = t.remotesThrough(ctx, tab.TargetID); !errors.Is(err, ErrDetached) {
			return all, err
		}
	}
	return nil, err
}

func (t *Tab) remotesThrough(ctx context.Context, tab target.ID) ([]remote, error) {
	conn, err := t.relay.attach(ctx, tab)
	if err != nil {
		return nil, err
	}
	var reply struct{ TargetInfos []remote }
	if err := wire.Do(ctx, func(ctx context.Context) error {
		return rpcc.Invoke(ctx, "Target.getTargets", targetsOf("iframe"), &reply, conn)
	}); err != nil {
		return nil, err
	}
	for _, r := range reply.TargetInfos {
		parents.Put(r.ID, r.Parent)
	}
	return reply.TargetInfos, nil
}

// info describes the target that the caller's client is on.
func (t *Tab) info(ctx context.Context) (target.Info, error) {
	reply, err := wire.Call(ctx, t.root.client.Target.GetTargetInfo, target.NewGetTargetInfoArgs())
	if err != nil {
		return target.Info{}, err
	}
	return reply.TargetInfo, nil
}

// parents saves three round trips for frames seen before. A frame id is a random
// token, and its parent never changes, so one table serves every browser.
var parents wire.Memo[page.FrameID, page.FrameID]
