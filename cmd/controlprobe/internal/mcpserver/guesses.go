package mcpserver

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/mafredri/cdp/protocol/dom"
	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/controlprobe/controlprobe/frames"
	"github.com/controlprobe/controlprobe/probe"
)

// maxGuesses is how many different wrong texts are compared with the same content.
// docs/command.md states it.
const maxGuesses = 5

var errTooManyGuesses = fmt.Errorf("%d different texts were wrong for this field, and its content has not changed since; "+
	"fill it with something else, and then check again", maxGuesses)

// content stands for what a field holds, and says nothing about it: see content.js.
type content string

// guesses has what was tried on each content. It goes by content and not by element or
// selector, so that neither another name for a field nor a new rendering of it starts afresh.
type guesses map[content]tried

type tried struct {
	wrong   [][sha256.Size]byte
	isKnown bool // a text was right, so there is nothing left to guess
}

// admit counts text as wrong until confirm says otherwise, so that a cancelled call counts too.
func (g guesses) admit(c content, text string) error {
	t, sum := g[c], sha256.Sum256([]byte(text))
	switch {
	case t.isKnown || slices.Contains(t.wrong, sum):
		return nil
	case len(t.wrong) == maxGuesses:
		return errTooManyGuesses
	}
	g[c] = tried{wrong: append(t.wrong, sum)}
	return nil
}

// confirm notes that the text just admitted was right. If it was all of the content, the
// limit is lifted. One of several choices only gives that guess back.
func (g guesses) confirm(c content, text string, isWhole bool) {
	sum := sha256.Sum256([]byte(text))
	g[c] = tried{slices.DeleteFunc(g[c].wrong, func(s [sha256.Size]byte) bool { return s == sum }), isWhole}
}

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
