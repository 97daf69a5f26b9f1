package adaptertest

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/mafredri/cdp"
	cdpruntime "github.com/mafredri/cdp/protocol/runtime"

	"github.com/controlprobe/controlprobe/frames"
	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
)

// cancellingLeavesNoSession cancels ever later, until a call has had time to finish.
func cancellingLeavesNoSession(t *testing.T, b Browser, traffic *recorder) {
	tab := b.NewTab(t)
	witness := connect(t, tab)
	tab.Go(framed())
	traffic.flush(t, witness)
	for wait, err := 100*time.Microsecond, context.DeadlineExceeded; err != nil && wait < time.Minute; wait += wait / 2 {
		ctx, cancel := context.WithTimeout(t.Context(), wait)
		var conn Conn
		if conn, err = tab.Connect(ctx); err == nil {
			err = findsTarget(ctx, conn.Client)
			bt.Check(t, conn.Close())
		}
		cancel()

		ctx, cancel = context.WithTimeout(t.Context(), wait)
		bridged := bt.Must(tab.Bridge())
		_ = findsTarget(ctx, bridged.Client)
		bt.Check(t, bridged.Close())
		cancel()
	}
	bt.Eventually(t, "every session to be detached", func() bool {
		sent := traffic.String()
		attached := strings.Count(sent, "Target.attachedToTarget")
		return attached >= 3 && attached == strings.Count(sent, "Target.detachedFromTarget")
	})
}

func closeLeavesTheTab(t *testing.T, b Browser) {
	tab := b.NewTab(t)
	tab.Go(framed())
	conn := connect(t, tab)
	bt.Check(t, findsTarget(t.Context(), conn.Client))
	pass := conn.Find("#top")
	bt.Check(t, errors.Join(conn.Close(), conn.Close(), tab.Search("#top")))
	expectClosed(t, "a call", findsTarget(t.Context(), conn.Client))
	_, err := pass(t.Context())
	expectClosed(t, "Target", err)
	expectNoGoroutines(t)
}

func closedTab(t *testing.T, b Browser) {
	tab := b.NewTab(t)
	endsEveryCall(t, tab, tab.Close)
}

func deadBrowser(t *testing.T, b Browser) { endsEveryCall(t, b.NewTab(t), b.Kill) }

// endsEveryCall checks calls that are waiting for the page when end comes, and later ones.
func endsEveryCall(t *testing.T, tab Tab, end func()) {
	conn := connect(t, tab)
	tab.Go(bt.URL("stuck", `<input id=top>`+bt.Frame("b", `<input id=target disabled>`, "")))
	bridged := bt.Must(tab.Bridge())
	clients := map[string]*cdp.Client{"the adapter": conn.Client, "a bridge": bridged.Client}
	pass := conn.Find("#top")

	url, asked := bt.Hanging("stuck")
	go conn.Client.Runtime.Evaluate(t.Context(), cdpruntime.NewEvaluateArgs( //nolint:errcheck // it never returns
		fmt.Sprintf(`r = new XMLHttpRequest; r.open('GET', %q, false); r.send()`, url)))
	<-asked
	waiting := map[string]chan error{}
	for name, client := range clients {
		done := make(chan error, 1)
		waiting[name] = done
		go func() { done <- findsTarget(t.Context(), client) }()
		bt.Must(client.Browser.GetVersion(t.Context())) // by which time the call has begun
	}
	end()
	start := time.Now()
	for name, client := range clients {
		expectClosed(t, "a call under way through "+name, <-waiting[name])
		_, err := probe.CheckTarget(t.Context(), client, probe.Focused(), patient)
		expectClosed(t, "a later call through "+name, err)
	}
	if took := time.Since(start); took > 5*time.Second {
		t.Errorf("that took %v", took)
	}
	_, err := pass(t.Context())
	expectClosed(t, "Target", err)
	_, err = tab.Connect(t.Context())
	expectClosed(t, "Connect", err)
	bt.Check(t, bridged.Close())
	expectNoGoroutines(t) // though the adapter has not been closed
}

func expectClosed(t *testing.T, what string, err error) {
	t.Helper()
	if !errors.Is(err, frames.ErrClosed) {
		t.Errorf("%s: got %v", what, err)
	}
}

func expectNoGoroutines(t *testing.T) {
	t.Helper()
	bt.Eventually(t, "the connection's goroutines to end", func() bool {
		stacks := make([]byte, 4<<20)
		return !strings.Contains(string(stacks[:runtime.Stack(stacks, true)]), "wire.pipeEnd.ReadResponse")
	})
}
