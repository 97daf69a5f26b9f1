package bridge

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"sync"

	"github.com/gorilla/websocket"
	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/target"
	"github.com/mafredri/cdp/rpcc"

	"github.com/controlprobe/controlprobe/internal/session"
	"github.com/controlprobe/controlprobe/internal/wire"
)

// maxRequest is the size of the write buffer. A larger request would go in fragments,
// and the browser answers those by closing the connection.
const maxRequest = 1 << 20

var errTooLarge = errors.New("bridge: the request is larger than 1 MiB")

// socket carries flat sessions over a WebSocket. Closing flat closes it.
type socket struct {
	flat *session.Flat

	writing sync.Mutex
	conn    *websocket.Conn

	mu      sync.Mutex
	lastID  uint64
	pending map[uint64]asker
}

// asker is where a reply goes. Each pipe numbers its own requests, but proxies expect
// the numbers on one connection to differ, and not every reply names its session.
type asker struct {
	pipe *wire.Pipe
	id   uint64
}

func newSocket(conn *websocket.Conn) *socket {
	s := &socket{conn: conn, pending: map[uint64]asker{}}
	s.flat = session.NewFlat(s.dialSession)
	context.AfterFunc(s.flat.Root.Pipe.Context(), func() { _ = conn.Close() })
	go s.read()
	return s
}

func (s *socket) dialSession(id target.SessionID, ended error) (*wire.Pipe, *cdp.Client) {
	pipe := wire.NewPipe(ended, func(p *wire.Pipe, request rpcc.Request) { s.write(p, id, request) })
	context.AfterFunc(pipe.Context(), func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		maps.DeleteFunc(s.pending, func(_ uint64, a asker) bool { return a.pipe == pipe })
	})
	return pipe, cdp.NewClient(pipe.Conn)
}

func (s *socket) write(pipe *wire.Pipe, id target.SessionID, request rpcc.Request) {
	s.mu.Lock()
	s.lastID++
	s.pending[s.lastID], request.ID = asker{pipe, request.ID}, s.lastID
	s.mu.Unlock()

	data, _ := json.Marshal(struct { // the arguments are JSON already
		rpcc.Request
		SessionID target.SessionID `json:"sessionId,omitempty"`
	}{request, id})
	if len(data) > maxRequest {
		go s.reply(rpcc.Response{ID: request.ID, Error: &rpcc.ResponseError{Message: errTooLarge.Error()}})
		return
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	if s.conn.WriteMessage(websocket.TextMessage, data) != nil {
		s.flat.Close()
	}
}

func (s *socket) read() {
	defer s.flat.Close()
	for {
		var message struct {
			rpcc.Response
			SessionID target.SessionID `json:"sessionId"`
		}
		switch {
		case s.conn.ReadJSON(&message) != nil:
			return
		case message.Method != "":
			s.flat.Event(message.SessionID, message.Method, message.Args)
		default:
			s.reply(message.Response)
		}
	}
}

func (s *socket) reply(response rpcc.Response) {
	s.mu.Lock()
	a, asked := s.pending[response.ID]
	delete(s.pending, response.ID)
	s.mu.Unlock()
	switch {
	case !asked:
	case response.Error != nil && wire.SessionEnded(response.Error):
		a.pipe.End()
	default:
		response.ID = a.id
		a.pipe.Deliver(response)
	}
}
