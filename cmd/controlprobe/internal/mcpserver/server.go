// Package mcpserver offers the library's calls to a model as tools.
//
// The library trusts whoever chooses a selector or a wanted text, and here a model does.
// Four rules keep it from reading a field by guessing:
//
//   - A selector can test only what identifies an element (selector.go).
//   - Few selectors may name nothing (misses.go).
//   - The answer to a wrong text does not depend on that text (compare.go).
//   - Few different wrong texts are compared with the same content (guesses.go).
package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/mafredri/cdp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/controlprobe/controlprobe/cmd/controlprobe/internal/tabs"
	"github.com/controlprobe/controlprobe/frames"
)

// Config is what the host decides.
type Config struct {
	Version string
	Tabs    *tabs.Set
	// Fields has a CSS selector for each name. The fill tool is offered only if there are any.
	Fields map[string]string
	// Timeout bounds each call of the library.
	Timeout time.Duration
	// Settle is how long the fill tool waits before it checks.
	Settle time.Duration
}

type server struct {
	Config

	// mu lets one tool run at a time. A tab has one keyboard, and a limit must count
	// each guess before it admits the next.
	mu      sync.Mutex
	misses  misses
	guesses guesses
}

const instructions = `These tools say what is in the way of a page's fields, and whether a fill has landed. They return none of the page's text.
Call check_target before a fill or after one fails, locate for where to click, and check_fill after typing.
A result's "next" says where to look next. Where it speaks of the target's Field, Cover or Opener, set "step"; for Nth, Within or ForClick, set "nth", "within" or "for_click".`

// New returns a server with the tools.
func New(config Config) *mcp.Server {
	s := &server{Config: config, misses: misses{}, guesses: guesses{}}
	m := mcp.NewServer(&mcp.Implementation{Name: "controlprobe", Version: config.Version}, &mcp.ServerOptions{Instructions: instructions})
	reading := func(name, description string) *mcp.Tool {
		return &mcp.Tool{Name: name, Description: description, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}}
	}
	addTool(m, s, reading("tabs", "List the open tabs by number and origin. While several are open, the other tools need a tab's number."), s.listTabs)
	addTool(m, s, reading("check_target", "Say whether an element can be filled or clicked now, what is in its way, and what to do next."), s.checkTarget)
	addTool(m, s, reading("locate", "Give a point of the viewport, in CSS pixels, at which a click reaches an element."), s.locate)
	addTool(m, s, reading("check_fill", fmt.Sprintf("After typing, say whether the app took the text: landed, doubtful, unverified or failed. "+
		"After %d different wrong texts, a field is not compared again until its content changes.", maxGuesses)), s.checkFill)
	addTool(m, s, reading("probe", "Report the structure of the page's fields in every frame, and what is in the way of an element if one is named."), s.probe)
	if names := slices.Sorted(maps.Keys(config.Fields)); len(names) > 0 {
		addTool(m, s, &mcp.Tool{Name: "fill", Description: fmt.Sprintf(
			"Replace the text of one of these fields, and say whether the app took it: %q. The other tools take these names too.", names)}, s.fill)
	}
	return m
}

// addTool adds a tool whose result is both structured and a few lines of text. A result
// is an error if it has a method isError that says so.
func addTool[In any, Out fmt.Stringer](m *mcp.Server, s *server, tool *mcp.Tool, work func(context.Context, In) (Out, error)) {
	mcp.AddTool(m, tool, func(ctx context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, Out, error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		out, err := work(ctx, in)
		if err != nil {
			return nil, out, err
		}
		outcome, canFail := any(out).(interface{ isError() bool })
		return &mcp.CallToolResult{IsError: canFail && outcome.isError(), Content: []mcp.Content{&mcp.TextContent{Text: out.String()}}}, out, nil
	})
}

// tab is one tab, for the length of one tool call.
type tab struct {
	client  *cdp.Client
	timeout time.Duration
}

// inTab runs work on the tab with a number.
func (s *server) inTab(ctx context.Context, number int, work func(tab) error) error {
	client, err := s.Tabs.Client(ctx, number)
	if err != nil {
		return err
	}
	if err = work(tab{client, s.Timeout}); errors.Is(err, frames.ErrClosed) {
		s.Tabs.Drop(client)
	}
	return err
}

// errBrowser stands in for the browser's own errors, which can quote the page.
var errBrowser = errors.New("the browser refused a call or did not answer; the page may have changed, so try again")
