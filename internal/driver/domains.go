package driver

import (
	"context"
	"encoding/json"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/accessibility"
	"github.com/mafredri/cdp/protocol/dom"
	"github.com/mafredri/cdp/protocol/domdebugger"
	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/runtime"
)

// Client returns a new client whose calls that a stuck renderer can hold go straight
// to the driver. rpcc does not show a codec the call's context, so through rpcc
// each abandoned call would wait in the driver until the link closed.
func (l *Link) Client() *cdp.Client {
	c := cdp.NewClient(l.Pipe.Conn)
	c.Page = pageDomain{c.Page, l}
	c.Runtime = runtimeDomain{c.Runtime, l}
	c.DOM = domDomain{c.DOM, l}
	c.Accessibility = accessibilityDomain{c.Accessibility, l}
	c.DOMDebugger = debuggerDomain{c.DOMDebugger, l}
	return c
}

// none is the type of no arguments and of no reply.
type none = struct{}

func direct[R, A any](ctx context.Context, l *Link, method string, args *A) (*R, error) {
	var params any
	if args != nil {
		data, err := json.Marshal(args)
		if err != nil {
			return nil, err
		}
		params = json.RawMessage(data)
	}
	reply := new(R)
	result, err := l.Send(ctx, method, params)
	if err == nil {
		err = json.Unmarshal(result, reply)
	}
	return reply, err
}

func errorOf(_ *none, err error) error { return err }

type (
	pageDomain struct {
		cdp.Page
		*Link
	}
	runtimeDomain struct {
		cdp.Runtime
		*Link
	}
	domDomain struct {
		cdp.DOM
		*Link
	}
	debuggerDomain struct {
		cdp.DOMDebugger
		*Link
	}
	accessibilityDomain struct {
		cdp.Accessibility
		*Link
	}
)

func (d pageDomain) GetFrameTree(ctx context.Context) (*page.GetFrameTreeReply, error) {
	return direct[page.GetFrameTreeReply, none](ctx, d.Link, "Page.getFrameTree", nil)
}

func (d pageDomain) CreateIsolatedWorld(ctx context.Context, args *page.CreateIsolatedWorldArgs) (*page.CreateIsolatedWorldReply, error) {
	return direct[page.CreateIsolatedWorldReply](ctx, d.Link, "Page.createIsolatedWorld", args)
}

func (d runtimeDomain) CallFunctionOn(ctx context.Context, args *runtime.CallFunctionOnArgs) (*runtime.CallFunctionOnReply, error) {
	return direct[runtime.CallFunctionOnReply](ctx, d.Link, "Runtime.callFunctionOn", args)
}

func (d runtimeDomain) Evaluate(ctx context.Context, args *runtime.EvaluateArgs) (*runtime.EvaluateReply, error) {
	return direct[runtime.EvaluateReply](ctx, d.Link, "Runtime.evaluate", args)
}

func (d runtimeDomain) GetProperties(ctx context.Context, args *runtime.GetPropertiesArgs) (*runtime.GetPropertiesReply, error) {
	return direct[runtime.GetPropertiesReply](ctx, d.Link, "Runtime.getProperties", args)
}

func (d runtimeDomain) ReleaseObjectGroup(ctx context.Context, args *runtime.ReleaseObjectGroupArgs) error {
	return errorOf(direct[none](ctx, d.Link, "Runtime.releaseObjectGroup", args))
}

func (d domDomain) Enable(ctx context.Context, args *dom.EnableArgs) error {
	return errorOf(direct[none](ctx, d.Link, "DOM.enable", args))
}

func (d domDomain) Disable(ctx context.Context) error {
	return errorOf(direct[none, none](ctx, d.Link, "DOM.disable", nil))
}

func (d domDomain) PushNodeByPathToFrontend(ctx context.Context, args *dom.PushNodeByPathToFrontendArgs) (*dom.PushNodeByPathToFrontendReply, error) {
	return direct[dom.PushNodeByPathToFrontendReply](ctx, d.Link, "DOM.pushNodeByPathToFrontend", args)
}

func (d domDomain) PerformSearch(ctx context.Context, args *dom.PerformSearchArgs) (*dom.PerformSearchReply, error) {
	return direct[dom.PerformSearchReply](ctx, d.Link, "DOM.performSearch", args)
}

func (d domDomain) DiscardSearchResults(ctx context.Context, args *dom.DiscardSearchResultsArgs) error {
	return errorOf(direct[none](ctx, d.Link, "DOM.discardSearchResults", args))
}

func (d domDomain) DescribeNode(ctx context.Context, args *dom.DescribeNodeArgs) (*dom.DescribeNodeReply, error) {
	return direct[dom.DescribeNodeReply](ctx, d.Link, "DOM.describeNode", args)
}

func (d runtimeDomain) ReleaseObject(ctx context.Context, args *runtime.ReleaseObjectArgs) error {
	return errorOf(direct[none](ctx, d.Link, "Runtime.releaseObject", args))
}

func (d debuggerDomain) GetEventListeners(ctx context.Context, args *domdebugger.GetEventListenersArgs) (*domdebugger.GetEventListenersReply, error) {
	return direct[domdebugger.GetEventListenersReply](ctx, d.Link, "DOMDebugger.getEventListeners", args)
}

func (d domDomain) ResolveNode(ctx context.Context, args *dom.ResolveNodeArgs) (*dom.ResolveNodeReply, error) {
	return direct[dom.ResolveNodeReply](ctx, d.Link, "DOM.resolveNode", args)
}

func (d accessibilityDomain) Enable(ctx context.Context) error {
	return errorOf(direct[none, none](ctx, d.Link, "Accessibility.enable", nil))
}

func (d accessibilityDomain) Disable(ctx context.Context) error {
	return errorOf(direct[none, none](ctx, d.Link, "Accessibility.disable", nil))
}

func (d accessibilityDomain) GetChildAXNodes(ctx context.Context, args *accessibility.GetChildAXNodesArgs) (*accessibility.GetChildAXNodesReply, error) {
	return direct[accessibility.GetChildAXNodesReply](ctx, d.Link, "Accessibility.getChildAXNodes", args)
}

func (d accessibilityDomain) GetPartialAXTree(ctx context.Context, args *accessibility.GetPartialAXTreeArgs) (*accessibility.GetPartialAXTreeReply, error) {
	return direct[accessibility.GetPartialAXTreeReply](ctx, d.Link, "Accessibility.getPartialAXTree", args)
}

// MarkShared says that the driver uses client's session for calls of its own: see wire.Shared.
func MarkShared(client *cdp.Client) { client.DOM = sharedDOM{client.DOM} }

type sharedDOM struct{ cdp.DOM }

func (sharedDOM) SharedWithDriver() {}
