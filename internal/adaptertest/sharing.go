package adaptertest

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/runtime"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
)

// callsOverlap runs two callers beside the driver's own search: through the adapter, and
// then each through a bridge of its own.
func callsOverlap(t *testing.T, b Browser) {
	tab := b.NewTab(t)
	conn := connect(t, tab)
	tab.Go(framed())
	beside(t, func() error { return findsTarget(t.Context(), conn.Client) }, func() error { return tab.Search("#top") })

	tab.Go(bt.URL("a", `<input id=top><input id=target disabled>`+strings.Repeat("<p>a</p>", 500)))
	beside(t, func() error {
		bridged := bt.Must(tab.Bridge())
		defer bridged.Close()
		return findsTarget(t.Context(), bridged.Client)
	}, func() error { return tab.Search("#top") })
}

// beside repeats other for as long as two goroutines repeat call.
func beside(t *testing.T, call, other func() error) {
	t.Helper()
	running, stop := context.WithCancel(t.Context())
	var callers, others sync.WaitGroup
	failures := make([]error, 3)
	for i := range 2 {
		callers.Go(func() {
			for range bt.Rounds(6, 100) {
				failures[i] = errors.Join(failures[i], call())
			}
		})
	}
	others.Go(func() {
		for failures[2] == nil && running.Err() == nil {
			if err := other(); err != nil {
				failures[2] = fmt.Errorf("the driver's own: %w", err)
			}
		}
	})
	callers.Wait()
	stop()
	others.Wait()
	bt.Check(t, errors.Join(failures...))
}

// domainsStayAsTheDriverHasThem has the driver read the accessibility tree all through some
// calls that ask it too, with the domain off and then on.
func domainsStayAsTheDriverHasThem(t *testing.T, b Browser) {
	tab := b.NewTab(t)
	conn := connect(t, tab)
	tab.Go(bt.URL("a", `<input id=target disabled><x-a><input></x-a><script>customElements.define('x-a', class extends HTMLElement {})</script>`))
	call := func() error { return findsTarget(t.Context(), conn.Client) }
	needsItOn := func() error { return tab.Call("Accessibility.getRootAXNode", nil) }

	beside(t, call, func() error { return tab.Call("Accessibility.getFullAXTree", nil) })
	if needsItOn() == nil {
		t.Error("the domain was left on")
	}
	bt.Check(t, tab.Call("Accessibility.enable", nil))
	beside(t, call, needsItOn)
	bt.Check(t, needsItOn())
}

// emulationSurvives checks what a second session on the tab would clear.
func emulationSurvives(t *testing.T, b Browser) {
	tab := b.NewTab(t)
	tab.Go(framed())
	bt.Check(t, tab.Call("Emulation.setEmulatedMedia", map[string]any{"media": "print"}))
	bt.Check(t, tab.Call("Emulation.setUserAgentOverride", map[string]any{"userAgent": "agent", "platform": "platform"}))
	conn := connect(t, tab)
	check := func(when string) {
		bt.Check(t, findsTarget(t.Context(), conn.Client))
		if got := evaluate(t, conn.Client, `[matchMedia('print').matches, navigator.userAgent, navigator.platform].join()`); got != `"true,agent,platform"` {
			t.Errorf("%s: got %s", when, got)
		}
	}
	check("after a call")
	if !b.SharesSession {
		return
	}
	bt.Check(t, connect(t, tab).Close())
	check("after Close")
	tab.Go(bt.URL("d", `<input id=target disabled>`))
	check("after a navigation")
}

// framesComeAndGo moves one frame between processes, which ends its session.
func framesComeAndGo(t *testing.T, b Browser) {
	tab := b.NewTab(t)
	conn := connect(t, tab)
	tab.Go(bt.URL("a", `<iframe id=f></iframe>`))
	for _, site := range []string{"b", "a", "b", "c"} {
		evaluate(t, conn.Client, fmt.Sprintf(`new Promise(done => { f.onload = () => done(0); f.src = %q })`, bt.URL(site, `<input id=target disabled>`)))
		bt.Check(t, findsTarget(t.Context(), conn.Client))
	}
}

func evaluate(t *testing.T, client *cdp.Client, expression string) string {
	return string(bt.Must(client.Runtime.Evaluate(Patient(t), runtime.NewEvaluateArgs(expression).SetAwaitPromise(true))).Result.Value)
}
