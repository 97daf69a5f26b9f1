package withrod_test

// This is the driver that programs copied before there was an adapter. It must keep working.

import (
	"context"
	"encoding/json"
	"reflect"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/proto"
)

// copiedDriver makes a rod page a bridge.Driver.
type copiedDriver struct{ Page *rod.Page }

// Call sends a command in the page's session.
func (d copiedDriver) Call(ctx context.Context, method string, params, result any) error {
	data, err := d.Page.Call(ctx, string(d.Page.SessionID), method, params)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, result)
}

// Subscribe forwards events. rod gives them out only as its own types.
func (d copiedDriver) Subscribe(method string) (<-chan json.RawMessage, func()) {
	page, stop := d.Page.WithCancel()
	messages, events := page.Event(), make(chan json.RawMessage)
	go func() {
		defer close(events)
		for message := range messages {
			if message.Method == method {
				event := reflect.New(proto.GetType(method)).Interface().(proto.Event)
				message.Load(event)
				data, _ := json.Marshal(event)
				select {
				case events <- data:
				case <-page.GetContext().Done():
				}
			}
		}
	}()
	return events, stop
}
