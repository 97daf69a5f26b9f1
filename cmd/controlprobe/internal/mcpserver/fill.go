package mcpserver

import (
	"context"
	"slices"
	"time"

	"github.com/mafredri/cdp/protocol/dom"
	"github.com/mafredri/cdp/protocol/input"

	"github.com/controlprobe/controlprobe/frames"
	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

type fillInput struct {
	Field string `json:"field" jsonschema:"the name of the field"`
	Text  string `json:"text" jsonschema:"the text to put in it, in place of what it holds"`
	Tab   int    `json:"tab,omitempty" jsonschema:"the tab's number, if several are open"`
}

// fillOutput has Check if the text was typed, and Target if it was not.
type fillOutput struct {
	Check  *fillResult        `json:"check,omitempty"`
	Target *probe.TargetCheck `json:"target,omitempty"`
}

func (o fillOutput) String() string {
	if o.Check != nil {
		return o.Check.String()
	}
	return "Nothing was typed: the field is not ready, or did not take the focus and become empty.\n" + o.Target.String()
}

func (o fillOutput) isError() bool {
	return o.Check == nil || o.Check.Verdict == redact.VerdictFailed || o.Check.Verdict == redact.VerdictDoubtful || !isFound(o.Check.Status)
}

func (s *server) fill(ctx context.Context, in fillInput) (out fillOutput, err error) {
	switch {
	case s.Fields[in.Field] == "":
		return out, errNoSuchField
	case len(in.Text) > maxTextBytes:
		return out, errLongText
	}
	target := probe.Selector(s.Fields[in.Field])
	err = s.inTab(ctx, in.Tab, func(t tab) error {
		isTyped, err := t.replaceText(ctx, target.Field(), in.Text)
		if err != nil {
			return err
		}
		if !isTyped {
			check, err := probe.CheckTarget(ctx, t.client, target, probe.WithTimeout(t.timeout))
			out.Target = &check
			return err
		}
		select {
		case <-time.After(s.Settle):
		case <-ctx.Done():
			return ctx.Err()
		}
		// The app may have put the old text back, so this check is a guess like any other.
		result, err := s.compare(ctx, t, target, in.Text)
		out.Check = &result
		return err
	})
	return out, err
}

// replaceText types nothing, and returns false, unless nothing blocks the field, and it
// took the focus and became empty. Otherwise the keys could land in another field.
func (t tab) replaceText(ctx context.Context, field probe.Target, text string) (bool, error) {
	timeout := probe.WithTimeout(t.timeout)
	if check, err := probe.CheckTarget(ctx, t.client, field, timeout); err != nil || !isFound(check.Status) || check.Blocked() {
		return false, err
	}
	place, err := probe.Locate(ctx, t.client, field, timeout)
	if err != nil || !isFound(place.Status) {
		return false, err
	}
	client, err := frames.ClientOn(ctx, t.client, place.Frame)
	if err != nil {
		return false, err
	}
	if err := t.send(ctx, func(ctx context.Context) error {
		return client.DOM.Focus(ctx, dom.NewFocusArgs().SetBackendNodeID(place.Node))
	}); err != nil {
		return false, err
	}
	if before, err := t.checkFill(ctx, field, ""); err != nil || before.Focus != redact.FocusTarget {
		return false, err
	}

	if err := t.send(ctx, func(ctx context.Context) error {
		return t.client.Input.DispatchKeyEvent(ctx, input.NewDispatchKeyEventArgs("keyDown").SetCommands([]string{"selectAll", "deleteBackward"}))
	}); err != nil {
		return false, err
	}
	if cleared, err := t.checkFill(ctx, field, ""); err != nil || cleared.Focus != redact.FocusTarget || cleared.Verdict == redact.VerdictFailed {
		return false, err
	}
	// A request must stay under 4 KB, the most that some connections send.
	for piece := range slices.Chunk([]rune(text), 500) {
		if err := t.send(ctx, func(ctx context.Context) error {
			return t.client.Input.InsertText(ctx, input.NewInsertTextArgs(string(piece)))
		}); err != nil {
			return false, err
		}
	}
	return true, nil
}

// send bounds one command, which a page can hold up with an alert, and drops the browser's words.
func (t tab) send(ctx context.Context, command func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, t.timeout)
	defer cancel()
	if command(ctx) != nil {
		return errBrowser
	}
	return nil
}
