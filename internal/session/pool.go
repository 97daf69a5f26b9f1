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

// Patience bounds an attach or a detach that no call is waiting for.
const Patience = 5 * time.Second

// Pool is the sessions of one client, and what is known of its browser.
type Pool struct {
	// Version is the browser's major version, once it is known.
	Version atomic.Int32
	// Top is the id of the tab's top frame, once it is known.
	Top atomic.Pointer[string]

	attach Attacher

	mu       sync.Mutex
	sessions map[target.ID]*opening
}

// opening is a session that is open, or is being opened.
type opening struct {
	ready chan struct{} // closed once the rest is set

	Session
	err error
}

// pools maps a weak.Pointer[cdp.Client] to its *Pool.
var pools sync.Map

// Of returns a client's pool. Its sessions are detached if the client is garbage
// collected while its connection lives on.
func Of(client *cdp.Client) *Pool {
	if known, ok := pools.Load(weak.Make(client)); ok {
		return known.(*Pool)
	}
	return Use(client, Relay(client.Target))
}

// Use gives a new client a pool that opens its sessions with attach. attach may hold one
// of the client's domains, but not the client, which could then never be collected.
func Use(client *cdp.Client, attach Attacher) *Pool {
	key := weak.Make(client)
	stored, raced := pools.LoadOrStore(key, &Pool{attach: attach, sessions: map[target.ID]*opening{}})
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
		s = &opening{ready: make(chan struct{})}
		p.sessions[id] = s
		go p.open(ctx, id, s)
	}
	p.mu.Unlock()
	select {
	case <-s.ready:
	case <-ctx.Done():
		return nil, wire.ErrTimeout
	}
	return s.Client, s.err
}

// Clients returns a client on each frame whose session is open.
func (p *Pool) Clients() map[target.ID]*cdp.Client {
	p.mu.Lock()
	defer p.mu.Unlock()
	clients := map[target.ID]*cdp.Client{}
	for id, s := range p.sessions {
		select {
		case <-s.ready: // one that failed was forgotten before this
			clients[id] = s.Client
		default:
		}
	}
	return clients
}

// open attaches, and waits for the reply even if the call that asked has ended.
func (p *Pool) open(ctx context.Context, id target.ID, s *opening) {
	defer close(s.ready)
	late, cancel := wire.Linger(ctx, Patience)
	defer cancel()
	if s.Session, s.err = p.attach(late, id); s.err != nil {
		p.forget(id, s)
		return
	}
	context.AfterFunc(s.Pipe.Context(), func() { p.forget(id, s) })
}

func (p *Pool) forget(id target.ID, s *opening) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.sessions[id] == s {
		delete(p.sessions, id)
	}
}

// Close detaches every session, those that are still being opened too. The client
// must not be used afterwards.
func (p *Pool) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	var wg sync.WaitGroup
	p.mu.Lock()
	for _, s := range p.sessions {
		wg.Go(func() {
			select {
			case <-s.ready:
				if s.err == nil {
					s.Detach(ctx)
				}
			case <-ctx.Done():
			}
		})
	}
	p.mu.Unlock()
	wg.Wait()
}

// Close ends a tab's session, and the sessions on its frames before it.
func Close(s Session) {
	Of(s.Client).Close()
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	s.Detach(ctx)
}

// Invoke makes one call in a session of its own, which it then detaches. It is only
// for a target that has no renderer, such as a "tab".
func (p *Pool) Invoke(ctx context.Context, id target.ID, method string, args, reply any) error {
	s, err := wire.Acquire(ctx,
		func(ctx context.Context) (Session, error) { return p.attach(ctx, id) },
		func(ctx context.Context, s Session) error { s.Detach(ctx); return nil })
	if err != nil {
		return err
	}
	defer s.Detach(ctx)
	return wire.Do(ctx, func(ctx context.Context) error { return rpcc.Invoke(ctx, method, args, reply, s.Pipe.Conn) })
}
