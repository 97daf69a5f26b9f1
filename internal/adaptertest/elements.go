package adaptertest

import (
	"context"
	"strings"
	"sync"
	"testing"

	"github.com/mafredri/cdp/protocol/domdebugger"
	"github.com/mafredri/cdp/protocol/runtime"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

// fields has a field with no id, class or type, which mirrors its value, after a decoy.
// A change to any document sets the top one's window.changed.
const fields = `<input><form><input name=ownerDocument><input name=f value=` + bt.Marker + ` data-mirror=` + bt.Marker + `></form>
<script>onload = () => new MutationObserver(() => top.postMessage('', '*')).observe(document, {subtree: true, attributes: true, childList: true})
onmessage = () => window.changed = true</script>`

const field = "[name=f]"

func nested() (url string, paths [][]string) {
	return bt.URL("a", fields+bt.Frame("a", fields, "id=same")+
			bt.Frame("b", fields+bt.Frame("b", fields, "id=same")+bt.Frame("c", fields, "id=cross"), "id=cross")),
		[][]string{{field}, {"#same", field}, {"#cross", field}, {"#cross", "#same", field}, {"#cross", "#cross", field}}
}

func elementsBecomeTargets(t *testing.T, tab Tab) {
	conn := connect(t, tab)
	url, paths := nested()
	tab.Go(url)
	locate := func(target probe.Target) probe.Place {
		return bt.Must(probe.Locate(t.Context(), conn.Client, target, patient))
	}
	for i, path := range paths {
		target, err := conn.Find(path...)(Patient(t))
		bt.Check(t, err)
		got, want := locate(target), locate(probe.Selector(field).Nth(i))
		if got.Status != redact.StatusFound || got.Frame != want.Frame || got.Node != want.Node {
			t.Errorf("%v: got %s in %s, node %d; want %s, node %d", path, got, got.Frame, got.Node, want.Frame, want.Node)
		}
	}

	evaluate := func(expression string) runtime.RemoteObject {
		return bt.Must(conn.Client.Runtime.Evaluate(t.Context(), runtime.NewEvaluateArgs(expression))).Result
	}
	if string(evaluate("window.changed").Value) == "true" {
		t.Error("a document changed")
	}
	if left := string(evaluate("Object.getOwnPropertyNames(window).join()").Value); strings.Contains(left, "controlprobe") {
		t.Error("a property was left on the window")
	}
	listeners := bt.Must(conn.Client.DOMDebugger.GetEventListeners(t.Context(),
		domdebugger.NewGetEventListenersArgs(*evaluate("document").ObjectID).SetDepth(-1)))
	for _, l := range listeners.Listeners {
		if strings.HasPrefix(l.Type, "controlprobe") {
			t.Error("a mark was left")
		}
	}

	// Node ids start again in the new process, where the old one names some other node.
	old := conn.Find(field)
	tab.Go(bt.URL("d", strings.Repeat("<input>", 100)))
	bt.Must(probe.ProbeControls(t.Context(), conn.Client, patient))
	bt.Check(t, tab.Search("input"))
	if got := locate(bt.Must(old(Patient(t)))); got.Status != redact.StatusNotFound {
		t.Errorf("an element of the last document: got %s", got)
	}
}

func nothingTypedIsSent(t *testing.T, b Browser, traffic *recorder) {
	tab := b.NewTab(t)
	conn := connect(t, tab)
	url, paths := nested()
	tab.Go(url)
	var found []func(context.Context) (probe.Target, error)
	for _, path := range paths {
		found = append(found, conn.Find(path...))
	}
	traffic.flush(t, conn)
	for _, pass := range found {
		if check := bt.Must(probe.CheckTarget(t.Context(), conn.Client, bt.Must(pass(Patient(t))), patient)); check.Status != redact.StatusFound {
			t.Errorf("got %s", check)
		}
	}
	if sent := traffic.flush(t, conn); strings.Contains(sent, bt.Marker) || !strings.Contains(sent, "frameTree") {
		t.Errorf("the value was sent %d times in %d bytes", strings.Count(sent, bt.Marker), len(sent))
	}
}

// recorder keeps what a browser has sent.
type recorder struct {
	mu   sync.Mutex
	text strings.Builder
}

func (r *recorder) Write(data []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.text.Write(data)
}

func (r *recorder) String() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.text.String()
}

// flush returns and forgets everything up to now, which a driver may be slow to log.
func (r *recorder) flush(t *testing.T, conn Conn) string {
	bt.Must(conn.Client.Runtime.Evaluate(t.Context(), runtime.NewEvaluateArgs(`'end of ' + 'traffic'`)))
	bt.Eventually(t, "the driver's log", func() bool { return strings.Contains(r.String(), "end of traffic") })
	r.mu.Lock()
	defer r.mu.Unlock()
	defer r.text.Reset()
	return r.text.String()
}
