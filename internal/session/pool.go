// Package session keeps a session on each cross-site frame that a client has read.
//
// A session outlives the call that opened it, because detaching resets the offline
// state, print media and platform that the caller emulates in that renderer, even
// for another tab. It ends with its frame, or with the client.
package session

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
	"weak"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/target"
	"github.com/mafredri/cdp/rpcc"

	"github.com/controlprobe/controlprobe/internal/wire"
)

// patience bounds an attach or a detach that no call is waiting for.
const patience = 5 * time.Second

// Pool is the sessions of one client, and what is known of its browser.
type Pool struct {
	// Version is the browser's major version, once it is known.
	Version atomic.Int32
	// Top is the id of the tab's top frame, once it is known.
	Top atomic.Pointer[string]

	relay *relay

	mu       sync.Mutex
	sessions map[target.ID]*session
}

type session struct {
	ready chan struct{} // closed once the rest is set

	id     target.SessionID
	client *cdp.Client
	err    error
}

// pools maps a weak.Pointer[cdp.Client] to its *Pool.
var pools sync.Map

// Of returns a client's pool. Its sessions are detached if the client is garbage
// collected while its connection lives on.
func Of(client *cdp.Client) *Pool {
	key := weak.Make(client)
	if known, ok := pools.Load(key); ok {
		return known.(*Pool)
	}
	// The pool holds one of the client's domains, and so does not keep the client alive.
	stored, raced := pools.LoadOrStore(key, &Pool{relay: newRelay(client.Target), sessions: map[target.ID]*session{}})
	pool := stored.(*Pool)
	if !raced {
		runtime.AddCleanup(client, func(pool *Pool) { pools.Delete(key); go pool.Close() }, pool)
	}
	return pool
}

// Attach returns a client on a cross-site frame. Calls share it.
func (p *Pool) Attach(ctx context.Context, id target.ID) (*cdp.Client, error) {
	if ctx.Err() != nil {
		return nil, wire.ErrTimeout
	}
	p.mu.Lock()
	s := p.sessions[id]
	if s == nil {
		s = &session{ready: make(chan struct{})}
		p.sessions[id] = s
		go p.open(ctx, id, s)
	}
	p.mu.Unlock()
	select {
	case <-s.ready:
	case <-ctx.Done():
		return nil, wire.ErrTimeout
	}
	return s.client, s.err
}

// open attaches, and waits for the reply even if the call that asked has ended.
func (p *Pool) open(ctx context.Context, id target.ID, s *session) {
	defer close(s.ready)
	late, cancel := wire.Linger(ctx, patience)
	defer cancel()
	var pipe *wire.Pipe
	if s.id, pipe, s.err = p.relay.attach(late, id); s.err != nil {
		p.forget(id, s)
		return
	}
	s.client = cdp.NewClient(pipe.Conn)
	context.AfterFunc(pipe.Context(), func() { p.forget(id, s) })
}

func (p *Pool) forget(id target.ID, s *session) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.sessions[id] == s {
		delete(p.sessions, id)
	}
}

// Close detaches every session, those that are still being opened too. The client
// must not be used afterwards.
func (p *Pool) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var wg sync.WaitGroup
	p.mu.Lock()
	for _, s := range p.sessions {
		wg.Go(func() {
			select {
			case <-s.ready:
				if s.err == nil {
					p.relay.detach(ctx, s.id)
				}
			case <-ctx.Done():
			}
		})
	}
	p.mu.Unlock()
	wg.Wait()
	p.relay.stop()
}

// Invoke makes one call in a session of its own, which it then detaches. It is only
// for a target that has no renderer, such as a "tab".
func (p *Pool) Invoke(ctx context.Context, id target.ID, method string, args, reply any) error {
	type opened struct {
		id   target.SessionID
		pipe *wire.Pipe
	}
	detach := func(ctx context.Context, s opened) error { p.relay.detach(ctx, s.id); return nil }
	s, err := wire.Acquire(ctx, func(ctx context.Context) (s opened, err error) {
		s.id, s.pipe, err = p.relay.attach(ctx, id)
		return s, err
	}, detach)
	if err != nil {
		return err
	}
	defer p.relay.detach(ctx, s.id)
	return wire.Do(ctx, func(ctx context.Context) error { return rpcc.Invoke(ctx, method, args, reply, s.pipe.Conn) })
}
