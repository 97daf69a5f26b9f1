package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/mafredri/cdp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

type fillInput struct {
	Field string `json:"field" jsonschema:"the name of the field"`
	Text  string `json:"text" jsonschema:"the text to put in it, in place of what it holds"`
}

type fillOutput struct {
	// Check is set only if the text was typed.
	Check     *probe.FillCheck    `json:"check,omitempty"`
	Diagnosis *probe.ControlProbe `json:"diagnosis,omitempty"`
}

type tools struct {
	client *cdp.Client
	fields map[string]string

	mu   sync.Mutex   // one tab has one keyboard
	last probe.Target // the field of the last fill
}

func newServer(client *cdp.Client, fields map[string]string) *mcp.Server {
	t := &tools{client: client, fields: fields, last: probe.Focused()}
	server := mcp.NewServer(&mcp.Implementation{Name: "controlprobe-example", Version: "1"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "fill", Description: fmt.Sprintf(
		"Type text into one of these fields: %q. A failure says what is in the way.", slices.Sorted(maps.Keys(fields)))}, t.fill)
	mcp.AddTool(server, &mcp.Tool{Name: "probe", Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}, Description: "Report the structure of the page's inputs, and what is in the way of the field that was last filled."}, t.probe)
	return server
}

func (t *tools) probe(ctx context.Context, _ *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, probe.ControlProbe, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	report, err := probe.ProbeControls(ctx, t.client, probe.WithTarget(t.last), probe.WithSensitiveFindings())
	return say(report.String(), false), report, err
}

func (t *tools) fill(ctx context.Context, _ *mcp.CallToolRequest, in fillInput) (*mcp.CallToolResult, fillOutput, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	selector, known := t.fields[in.Field]
	if !known {
		return nil, fillOutput{}, errors.New("there is no field of that name; the tool's description lists them")
	}
	if len(in.Text) > maxText {
		return nil, fillOutput{}, fmt.Errorf("the text is longer than %d bytes", maxText)
	}
	t.last = probe.Selector(selector)

	// Compare only what was just typed. Checking a field that took no keys would
	// let the model test guesses against the text that is in it.
	var out fillOutput
	summary := "The field could not be focused and emptied, so nothing was typed."
	if typed, err := typeInto(ctx, t.client, selector, in.Text); err != nil {
		return nil, out, err
	} else if typed {
		check, err := probe.CheckFill(ctx, t.client, t.last, in.Text)
		if err != nil {
			return nil, out, err
		}
		out.Check, summary = &check, check.String()
		if check.Relation == redact.MatchEqual || check.Status == redact.StatusSensitive && check.Focus == redact.FocusTarget {
			return say(summary, false), out, nil
		}
	}
	report, err := probe.ProbeControls(ctx, t.client, probe.WithTarget(t.last), probe.WithSensitiveFindings())
	out.Diagnosis = &report
	return say(summary+"\n"+report.String(), true), out, err
}

func say(text string, failed bool) *mcp.CallToolResult {
	return &mcp.CallToolResult{IsError: failed, Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}
