package agent

import (
	"context"
	"errors"

	"github.com/mafredri/cdp/protocol/dom"
	"github.com/mafredri/cdp/protocol/input"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/controlprobe/controlprobe/frames"
	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

// Click clicks a target where Locate says. If it has no point, it scrolls to it instead.
func (a Agent) Click(ctx context.Context, target probe.Target) error {
	place, err := probe.Locate(ctx, a.Client, target)
	if err != nil {
		return err
	}
	if !place.Clickable {
		return a.Scroll(ctx, target)
	}
	mouse := func(action string) error {
		return a.Client.Input.DispatchMouseEvent(ctx, input.NewDispatchMouseEventArgs(action, place.X, place.Y).SetButton("left").SetClickCount(1))
	}
	return errors.Join(mouse("mousePressed"), mouse("mouseReleased"))
}

// Scroll brings a target's node to the centre of the view.
func (a Agent) Scroll(ctx context.Context, target probe.Target) error {
	place, err := probe.Locate(ctx, a.Client, target)
	if err != nil || place.Node == 0 {
		return err
	}
	client, err := frames.ClientOn(ctx, a.Client, place.Frame)
	if err != nil {
		return err
	}
	node, err := client.DOM.ResolveNode(ctx, dom.NewResolveNodeArgs().SetBackendNodeID(place.Node))
	if err != nil {
		return err
	}
	const scroll = `function () { this.scrollIntoView({block: 'center', inline: 'center', behavior: 'instant'}) }`
	_, err = client.Runtime.CallFunctionOn(ctx, runtime.NewCallFunctionOnArgs(scroll).SetObjectID(*node.Object.ObjectID))
	return errors.Join(err, client.Runtime.ReleaseObject(ctx, runtime.NewReleaseObjectArgs(*node.Object.ObjectID)))
}

// PressEscape is one way to close a cover.
func (a Agent) PressEscape(ctx context.Context) error {
	key := func(action string) error {
		return a.Client.Input.DispatchKeyEvent(ctx, input.NewDispatchKeyEventArgs(action).SetKey("Escape").SetCode("Escape").SetWindowsVirtualKeyCode(27))
	}
	return errors.Join(key("keyDown"), key("keyUp"))
}

// hasFocus reports whether keys would go to the target. A click goes by what the browser
// last drew, so one just after a change can miss.
func (a Agent) hasFocus(ctx context.Context, target probe.Target) bool {
	check, err := probe.CheckFill(ctx, a.Client, target, "")
	return err == nil && check.Focus == redact.FocusTarget
}
