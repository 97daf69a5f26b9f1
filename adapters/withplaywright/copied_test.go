package withplaywright_test

// This is the driver that programs copied before there was an adapter. It must keep working.

import (
	"context"
	"encoding/json"

	"github.com/mxschmitt/playwright-go"
)

// copiedDriver makes a Playwright session a bridge.Driver, for one bridge at a time.
type copiedDriver struct{ Session playwright.CDPSession }

// Call sends a command. Playwright cannot cancel one; the bridge stops waiting.
func (d copiedDriver) Call(_ context.Context, method string, params, result any) error {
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
func (d copiedDriver) Subscribe(method string) (<-chan json.RawMessage, func()) {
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
