package withplaywright

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/target"
	"github.com/mxschmitt/playwright-go"

	"github.com/controlprobe/controlprobe/internal/session"
	"github.com/controlprobe/controlprobe/internal/wire"
)

// frameSessions keeps a flat session on each of a page's cross-site frames. Playwright opens
// one only for a Frame of its own, and tells neither a Frame's id nor whether it is in
// another process. So every Frame is tried, and each session is asked what it is on.
type frameSessions struct {
	page  playwright.Page
	alive context.Context // the tab's session
	relay session.Attacher

	mu   sync.Mutex // held while sessions are opened or closed; guards the rest
	open map[playwright.Frame]frameSession
	shut bool
}

type frameSession struct {
	session.Session
	id target.ID
}

func newFrameSessions(p playwright.Page, tab session.Session) *frameSessions {
	return &frameSessions{page: p, alive: tab.Pipe.Context(), relay: session.Relay(tab.Client.Target),
		open: map[playwright.Frame]frameSession{}}
}

// attach is a session.Attacher. A target that Playwright has no Frame for yet, or that is no
// frame, is reached through the tab's session.
func (f *frameSessions) attach(ctx context.Context, id target.ID) (session.Session, error) {
	for _, s := range f.list(ctx, id) {
		if s.id == id {
			return s.Session, nil
		}
	}
	return f.relay(ctx, id)
}

// clients returns a client on each cross-site frame.
func (f *frameSessions) clients(ctx context.Context) (all []*cdp.Client) {
	for _, s := range f.list(ctx, "") {
		all = append(all, s.Client)
	}
	return all
}

// list returns the open sessions, after opening the missing ones unless one is on wanted.
// If ctx ends first it returns none, and the opening goes on.
func (f *frameSessions) list(ctx context.Context, wanted target.ID) []frameSession {
	result, _ := await(ctx, func() (any, error) {
		f.mu.Lock()
		defer f.mu.Unlock()
		isOpen := false
		for frame, s := range f.open {
			if s.Pipe.Context().Err() != nil {
				delete(f.open, frame)
			} else if s.id == wanted {
				isOpen = true
			}
		}
		if !isOpen && !f.shut {
			f.openMissing()
		}
		return slices.Collect(maps.Values(f.open)), nil
	})
	all, _ := result.([]frameSession)
	return all
}

func (f *frameSessions) openMissing() {
	frames := slices.DeleteFunc(slices.Clone(f.page.Frames()), func(frame playwright.Frame) bool {
		_, isOpen := f.open[frame]
		return isOpen || frame == f.page.MainFrame()
	})
	opened := make([]frameSession, len(frames))
	var wg sync.WaitGroup
	for i, frame := range frames {
		wg.Go(func() { opened[i] = f.openOn(frame) })
	}
	wg.Wait()
	for i, s := range opened {
		if s.id != "" {
			f.open[frames[i]] = s
		}
	}
}

// openOn returns no session for a frame that is in its parent's process, or has gone.
func (f *frameSessions) openOn(frame playwright.Frame) frameSession {
	s, err := open(f.page.Context(), frame, wire.ErrDetached)
	if err != nil {
		return frameSession{}
	}
	keep := context.AfterFunc(f.alive, func() { s.Pipe.Fail(wire.ErrClosed) })
	context.AfterFunc(s.Pipe.Context(), func() { keep() })
	reply, err := wire.Call(f.alive, s.Client.Target.GetTargetInfo, target.NewGetTargetInfoArgs())
	if err != nil {
		s.Detach(f.alive)
		return frameSession{}
	}
	return frameSession{s, reply.TargetInfo.TargetID}
}

// close detaches every session, those that are being opened too.
func (f *frameSessions) close() {
	ctx, cancel := context.WithTimeout(f.alive, session.Patience)
	defer cancel()
	_, _ = await(ctx, func() (any, error) {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.shut = true
		var wg sync.WaitGroup
		for _, s := range f.open {
			wg.Go(func() { s.Detach(ctx) })
		}
		wg.Wait()
		return nil, nil
	})
}
