package withplaywright

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"github.com/controlprobe/controlprobe/internal/driver"
	"github.com/controlprobe/controlprobe/internal/session"
	"github.com/controlprobe/controlprobe/internal/wire"
)

func openTab(ctx context.Context, p playwright.Page) (session.Session, error) {
	return wire.Acquire(ctx, func(context.Context) (session.Session, error) {
		tab, err := open(p.Context(), p, wire.ErrClosed)
		switch {
		case err == nil:
			// Playwright does not close a session whose browser has died, but does close the page.
			closed := func(playwright.Page) { tab.Pipe.End() }
			p.On("close", closed)
			context.AfterFunc(tab.Pipe.Context(), func() { p.RemoveListener("close", closed) })
		case p.IsClosed(), wire.SessionEnded(err):
			err = wire.ErrClosed
		case strings.Contains(err.Error(), "only available in Chromium"):
			err = wire.ErrBrowser
		}
		return tab, err
	}, func(ctx context.Context, tab session.Session) error { tab.Detach(ctx); return nil })
}

// open makes a session on a page, or on a frame that is in a process of its own.
func open(owner playwright.BrowserContext, pageOrFrame any, ended error) (session.Session, error) {
	s, err := owner.NewCDPSession(pageOrFrame)
	if err != nil {
		return session.Session{}, err
	}
	link := driver.NewLink(callIn(s), ended)
	s.On("event", func(event map[string]any) {
		method, _ := event["method"].(string)
		params, _ := json.Marshal(event["params"]) // it came from JSON
		link.Event(method, params)
	})
	s.OnClose(func(playwright.CDPSession) { link.Pipe.End() })
	return session.Session{Pipe: link.Pipe, Client: link.Client(), Detach: func(ctx context.Context) {
		defer link.Pipe.End()
		if link.Pipe.Context().Err() == nil {
			// Playwright waits for the renderer first, so a stuck one is detached when it wakes.
			_, _ = await(ctx, func() (any, error) { return nil, s.Detach() })
		}
	}}, nil
}

// callIn ignores the context. Playwright cannot cancel a call; the link stops waiting.
func callIn(s playwright.CDPSession) driver.Call {
	return func(_ context.Context, method string, params, result any) error {
		args := map[string]any{}
		if err := recode(params, &args); err != nil {
			return err
		}
		reply, err := s.Send(method, args)
		if errors.Is(err, playwright.ErrTargetClosed) {
			return wire.ErrClosed
		} else if err != nil {
			return err
		}
		return recode(reply, result)
	}
}

// await waits for one of Playwright's calls until ctx ends.
func await(ctx context.Context, call func() (any, error)) (any, error) {
	var result any
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = call()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func recode(from, to any) error {
	data, err := json.Marshal(from)
	if err != nil || from == nil {
		return err
	}
	return json.Unmarshal(data, to)
}
