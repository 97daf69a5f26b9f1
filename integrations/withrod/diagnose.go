// Package withrod shows how to probe a page that rod is driving.
package withrod

import (
	"context"
	"encoding/json"
	"reflect"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/proto"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/controlprobe/controlprobe/bridge"
	"github.com/controlprobe/controlprobe/probe"
)

// Diagnose says what is in the way of an element.
func Diagnose(ctx context.Context, page *rod.Page, element *rod.Element) (probe.ControlProbe, error) {
	conn, err := bridge.New(Driver{page})
	if err != nil {
		return probe.ControlProbe{}, err
	}
	defer conn.Close()
	target := probe.Object(runtime.RemoteObjectID(element.Object.ObjectID))
	return probe.ProbeControls(ctx, conn.Client, probe.WithTarget(target))
}

// Driver makes a rod page a bridge.Driver.
type Driver struct{ Page *rod.Page }

// Call sends a command in the page's session.
func (d Driver) Call(ctx context.Context, method string, params, result any) error {
	data, err := d.Page.Call(ctx, string(d.Page.SessionID), method, params)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, result)
}

// Subscribe forwards events. rod gives them out only as its own types.
func (d Driver) Subscribe(method string) (<-chan json.RawMessage, func()) {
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
