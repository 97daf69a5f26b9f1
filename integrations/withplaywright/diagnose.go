// Package withplaywright shows how to probe a page that playwright-go is driving.
package withplaywright

import (
	"context"
	"encoding/json"

	"github.com/mxschmitt/playwright-go"

	"github.com/controlprobe/controlprobe/bridge"
	"github.com/controlprobe/controlprobe/probe"
)

// Diagnose says what is in the way of the first match of a CSS selector. Make one
// session for the page with NewCDPSession, and keep it.
func Diagnose(ctx context.Context, session playwright.CDPSession, selector string) (probe.ControlProbe, error) {
	conn, err := bridge.New(Driver{session})
	if err != nil {
		return probe.ControlProbe{}, err
	}
	defer conn.Close()
	return probe.ProbeControls(ctx, conn.Client, probe.WithTarget(probe.Selector(selector)))
}

// Driver makes a Playwright session a bridge.Driver, for one bridge at a time.
type Driver struct{ Session playwright.CDPSession }

// Call sends a command. Playwright cannot cancel one; the bridge stops waiting.
func (d Driver) Call(_ context.Context, method string, params, result any) error {
	args := map[string]any{}
	if err := recode(params, &args); err != nil {
		return err
	}
	reply, err := d.Session.Send(method, args)
	if err != nil {
		return err
	}
	return recode(reply, result)
}

// Subscribe forwards events.
func (d Driver) Subscribe(method string) (<-chan json.RawMessage, func()) {
	events, stopped := make(chan json.RawMessage), make(chan struct{})
	d.Session.On(method, func(params any) {
		data, _ := json.Marshal(params)
		select {
		case events <- data:
		case <-stopped:
		}
	})
	return events, func() { close(stopped); d.Session.RemoveListeners(method) }
}

func recode(from, to any) error {
	data, err := json.Marshal(from)
	if err != nil || from == nil {
		return err
	}
	return json.Unmarshal(data, to)
}
