package main

import (
	"context"
	"errors"
	"slices"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/dom"
	"github.com/mafredri/cdp/protocol/input"

	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

const maxText = 64 << 10

// errBrowser stands in for the browser's own errors, which can quote the page.
var errBrowser = errors.New("the browser refused the keys")

// typeInto replaces a field's text. It types nothing, and returns false, unless
// the field took the focus and has since been emptied. A real host uses its driver.
func typeInto(ctx context.Context, client *cdp.Client, selector, text string) (bool, error) {
	document, err := client.DOM.GetDocument(ctx, dom.NewGetDocumentArgs().SetDepth(0))
	if err != nil {
		return false, errBrowser
	}
	field, err := client.DOM.QuerySelector(ctx, dom.NewQuerySelectorArgs(document.Root.NodeID, selector))
	if err != nil || client.DOM.Focus(ctx, dom.NewFocusArgs().SetNodeID(field.NodeID)) != nil {
		return false, nil // the diagnosis says why
	}
	state := func() (probe.FillCheck, error) { return probe.CheckFill(ctx, client, probe.Selector(selector), "") }
	if before, err := state(); err != nil || before.Focus != redact.FocusTarget {
		return false, err
	}
	if client.Input.DispatchKeyEvent(ctx, input.NewDispatchKeyEventArgs("keyDown").SetCommands([]string{"selectAll", "deleteBackward"})) != nil {
		return false, errBrowser
	}
	if cleared, err := state(); err != nil || cleared.Status == redact.StatusFound && cleared.Relation != redact.MatchEqual {
		return false, err
	}
	// A request must stay under the default connection's 4 KB.
	for piece := range slices.Chunk([]rune(text), 500) {
		if client.Input.InsertText(ctx, input.NewInsertTextArgs(string(piece))) != nil {
			return false, errBrowser
		}
	}
	return true, nil
}
