package browsertest

import (
	"bytes"
	"encoding/json"
	"io"
	"sync"

	"github.com/mafredri/cdp/rpcc"
)

// Tap watches a connection, and can make its requests fail. The socket under it
// is rpcc's default, with its limit on the size of a request.
type Tap struct {
	mu        sync.Mutex
	recording *Recording
	hook      func(method string) Fate
}

// Fate is what becomes of a request.
type Fate int

// The fates of a request.
const (
	Pass  Fate = iota
	Fail       // it is refused, with page-like text in the error
	Stall      // it is neither sent nor answered
)

// Code stands for the method of a request that carries a piece of the library's scripts.
const Code = "code"

// Marker stands for text that the page or a person wrote.
const Marker = "CANARY"

// Recording is the traffic on a connection.
type Recording struct {
	// Methods lists the requests. One relayed to a session has its inner method.
	Methods []string
	// Delivered lists those that were neither failed nor stalled.
	Delivered      []string
	Sent, Received bytes.Buffer
	LargestRequest int
}

// Record returns the traffic while work ran.
func (t *Tap) Record(work func()) *Recording {
	r := &Recording{}
	t.with(func() { t.recording = r })
	defer t.with(func() { t.recording = nil })
	work()
	return r
}

// Hook lets decide choose the fate of each request while work runs. decide is
// called for one request at a time.
func (t *Tap) Hook(decide func(method string) Fate, work func()) {
	t.with(func() { t.hook = decide })
	defer t.with(func() { t.hook = nil })
	work()
}

func (t *Tap) with(work func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	work()
}

func (t *Tap) codec(socket io.ReadWriter) rpcc.Codec {
	return &tapCodec{tap: t, socket: socket, decoder: json.NewDecoder(socket)}
}

type tapCodec struct {
	tap     *Tap
	socket  io.Writer
	decoder *json.Decoder
}

func (c *tapCodec) WriteRequest(r *rpcc.Request) error {
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	var outer struct{ Params struct{ Message string } }
	inner := struct{ Method string }{r.Method}
	if r.Method == "Target.sendMessageToTarget" && json.Unmarshal(data, &outer) == nil {
		_ = json.Unmarshal([]byte(outer.Params.Message), &inner)
	}
	if bytes.Contains(data, []byte("new Function")) {
		inner.Method = Code
	}
	var hook func(string) Fate
	c.tap.with(func() {
		if hook = c.tap.hook; c.tap.recording != nil {
			c.tap.recording.Methods = append(c.tap.recording.Methods, inner.Method)
			c.tap.recording.Sent.Write(data)
			c.tap.recording.LargestRequest = max(c.tap.recording.LargestRequest, len(data)+1)
		}
	})
	fate := Pass
	if hook != nil {
		fate = hook(inner.Method)
	}
	switch fate {
	case Stall:
		return nil
	case Fail:
		// The browser answers an unknown method with an error that repeats its name.
		data = Must(json.Marshal(rpcc.Request{ID: r.ID, Method: "Target." + Marker}))
	case Pass:
		c.tap.with(func() {
			if c.tap.recording != nil {
				c.tap.recording.Delivered = append(c.tap.recording.Delivered, inner.Method)
			}
		})
	}
	_, err = c.socket.Write(append(data, '\n'))
	return err
}

func (c *tapCodec) ReadResponse(r *rpcc.Response) error {
	var data json.RawMessage
	if err := c.decoder.Decode(&data); err != nil {
		return err
	}
	c.tap.with(func() {
		if c.tap.recording != nil {
			c.tap.recording.Received.Write(data)
		}
	})
	return json.Unmarshal(data, r)
}
