package browsertest

import (
	"io"
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// Link is a loopback proxy that delays each round trip.
type Link struct {
	// Socket leads to the address that the link was made for.
	Socket string
	delay  atomic.Int64
}

// SetDelay sets the time that each later round trip takes longer.
func (l *Link) SetDelay(d time.Duration) { l.delay.Store(int64(d)) }

// NewLink returns a link for one connection to a WebSocket address.
func NewLink(t testing.TB, socket string, delay time.Duration) *Link {
	host := strings.Split(socket, "/")[2]
	listener := Must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { _ = listener.Close() })
	l := &Link{Socket: strings.Replace(socket, host, listener.Addr().String(), 1)}
	l.SetDelay(delay)
	go func() {
		near, err := listener.Accept()
		if err != nil {
			return
		}
		far := Must(net.Dial("tcp", host))
		go l.pump(far, near)
		l.pump(near, far)
	}()
	return l
}

// pump copies with half of the delay.
func (l *Link) pump(to io.WriteCloser, from io.Reader) {
	type parcel struct {
		data []byte
		due  time.Time
	}
	queue := make(chan parcel, 1<<14)
	defer close(queue)
	go func() {
		defer to.Close()
		for p := range queue {
			time.Sleep(time.Until(p.due))
			_, _ = to.Write(p.data)
		}
	}()
	for buffer := make([]byte, 1<<16); ; {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		queue <- parcel{slices.Clone(buffer[:n]), time.Now().Add(time.Duration(l.delay.Load() / 2))}
	}
}

// Distant returns the page over a connection of its own, whose round trips take longer.
func (p *Page) Distant(delay time.Duration) *Page {
	p.t.Helper()
	far := Dial(p.t, NewLink(p.t, p.socket, delay).Socket)
	far.ID = p.ID
	return far
}
