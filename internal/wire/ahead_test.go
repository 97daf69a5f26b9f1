package wire_test

import (
	"context"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/rpcc"

	"github.com/controlprobe/controlprobe/internal/wire"
)

func TestPostReturnsOnceItsCallsAreWrittenInOrder(t *testing.T) {
	var mu sync.Mutex
	var written []string
	// A slow socket, to a browser that never answers.
	pipe := wire.NewPipe(wire.ErrClosed, func(_ *wire.Pipe, request rpcc.Request) {
		<-time.After(time.Millisecond)
		mu.Lock()
		defer mu.Unlock()
		written = append(written, request.Method)
	})
	defer pipe.End()
	client := cdp.NewClient(pipe.Conn)

	wire.Post(t.Context(), client, []func(context.Context) error{
		func(ctx context.Context) error { return wire.Do(ctx, client.DOM.Disable) },
		func(ctx context.Context) error { return wire.Do(ctx, client.Page.Disable) },
		func(ctx context.Context) error {
			derived, cancel := context.WithCancel(ctx)
			defer cancel()
			return wire.Do(derived, client.Runtime.Disable)
		},
	})

	mu.Lock()
	defer mu.Unlock()
	if want := []string{"DOM.disable", "Page.disable", "Runtime.disable"}; !slices.Equal(written, want) {
		t.Errorf("got %v, want %v", written, want)
	}
}
