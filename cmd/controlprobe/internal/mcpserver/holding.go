package mcpserver

import (
	"context"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/mafredri/cdp/protocol/dom"
	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/controlprobe/controlprobe/frames"
	"github.com/controlprobe/controlprobe/probe"
)

//go:embed content.js
var contentScript string

// holdingFunction is content.js in the form that the protocol calls.
var holdingFunction = "function (element, newName) {\n" + strings.Replace(contentScript, "export function", "function", 1) + "return holdingOf(element, newName); }"

// holding is what content.js says of an element.
type holding struct {
	Content content
	IsField bool
	IsWhole bool
}

// holdingOf asks about the element at a place. The page's own scripts cannot see the question.
func (t tab) holdingOf(ctx context.Context, place probe.Place) (h holding, err error) {
	ctx, cancel := context.WithTimeout(ctx, t.timeout)
	defer cancel()
	client, err := frames.ClientOn(ctx, t.client, place.Frame)
	if err != nil {
		return h, err
	}
	world, err := client.Page.CreateIsolatedWorld(ctx, page.NewCreateIsolatedWorldArgs(place.Frame).SetWorldName("controlprobe-mcp"))
	if err != nil {
		return h, errBrowser
	}
	node, err := client.DOM.ResolveNode(ctx, dom.NewResolveNodeArgs().SetBackendNodeID(place.Node).SetExecutionContextID(world.ExecutionContextID))
	if err != nil || node.Object.ObjectID == nil {
		return h, errBrowser
	}
	element := *node.Object.ObjectID
	defer client.Runtime.ReleaseObject(ctx, runtime.NewReleaseObjectArgs(element)) //nolint:errcheck // it goes with its document at the latest
	reply, err := client.Runtime.CallFunctionOn(ctx, runtime.NewCallFunctionOnArgs(holdingFunction).
		SetObjectID(element).SetReturnByValue(true).SetArguments([]runtime.CallArgument{{ObjectID: &element}, {Value: fmt.Appendf(nil, "%q", rand.Text())}}))
	if err != nil || reply.ExceptionDetails != nil || json.Unmarshal(reply.Result.Value, &h) != nil {
		return h, errBrowser
	}
	return h, nil
}
