package frames

import (
	"context"
	"time"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/page"

	"github.com/controlprobe/controlprobe/internal/wire"
)

// session is a client on one renderer's share of the tab.
type session struct {
	client *cdp.Client
	crash  context.Context // ends when the renderer crashes
	close  func()
}

func newSession(client *cdp.Client) (*session, error) {
	events, err := client.Inspector.TargetCrashed(context.Background())
	if err != nil {
		return nil, wire.Classify(err)
	}
	crash, crashed := context.WithCancel(context.Background())
	go func() {
		if _, err := events.Recv(); err == nil {
			crashed()
		}
	}()
	return &session{client: client, crash: crash, close: func() { _ = events.Close() }}, nil
}

// frameTree lists the session's own frames, and calls whenSlow first if that
// takes a while.
//
// A crashed renderer takes the call and never answers, so a slow one is asked
// about. The browser process answers Inspector.enable, keeps no state for it,
// and announces a past crash again.
func (s *session) frameTree(ctx context.Context, whenSlow func()) (page.FrameTree, error) {
	const slow = 80 * time.Millisecond
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.crash, cancel)()

	var reply *page.GetFrameTreeReply
	done := make(chan error, 1)
	go func() {
		done <- wire.Do(ctx, func(ctx context.Context) (err error) {
			reply, err = s.client.Page.GetFrameTree(ctx)
			return err
		})
	}()
	var err error
	select {
	case err = <-done:
	case <-time.After(slow):
		go func() { _ = wire.Do(ctx, s.client.Inspector.Enable) }()
		whenSlow()
		err = <-done
	}
	switch {
	case err == nil:
		return reply.FrameTree, nil
	case s.crash.Err() != nil:
		return page.FrameTree{}, ErrCrashed
	}
	return page.FrameTree{}, err
}
