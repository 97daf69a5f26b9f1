// Package withchromedp shows how to probe a page that chromedp is driving.
package withchromedp

import (
	"context"

	"github.com/chromedp/chromedp"
	"github.com/mafredri/cdp/protocol/dom"

	"github.com/controlprobe/controlprobe/bridge"
	"github.com/controlprobe/controlprobe/probe"
)

// Diagnose says what is in the way of a node. ctx is chromedp's context for the tab.
func Diagnose(ctx context.Context, node *chromedp.Node) (probe.ControlProbe, error) {
	conn, err := bridge.New(chromedp.FromContext(ctx).Target)
	if err != nil {
		return probe.ControlProbe{}, err
	}
	defer conn.Close()
	target := probe.Node("", dom.BackendNodeID(node.BackendNodeID))
	return probe.ProbeControls(ctx, conn.Client, probe.WithTarget(target))
}
