package probe_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mafredri/cdp/protocol/accessibility"
	"github.com/mafredri/cdp/protocol/dom"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/controlprobe/controlprobe/frames"
	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

func TestMain(m *testing.M) { bt.Main(m) }

// unhurried keeps a busy machine from timing out a test that is not about time.
var unhurried = probe.WithTimeout(30 * time.Second)

var theTarget = probe.WithTarget(probe.Selector("#target"))

// look probes a page, and checks what must hold of every report.
func look(t testing.TB, p *bt.Page, options ...probe.Option) probe.ControlProbe {
	t.Helper()
	report, err := probe.ProbeControls(t.Context(), p.Client, append([]probe.Option{unhurried}, options...)...)
	bt.Check(t, err)
	checkSound(t, report)
	return report
}

// lookAndCompare is look, with each frame's inputs checked against the whole tree.
func lookAndCompare(t testing.TB, p *bt.Page, options ...probe.Option) probe.ControlProbe {
	t.Helper()
	report := look(t, p, options...)
	var got []int
	for _, f := range report.Frames {
		if f.Counts != nil {
			got = append(got, f.Counts.Inputs)
		}
	}
	slices.Sort(got)
	// The trees of older builds keep some hidden and skipped fields: see docs/limits.md.
	if want := inputsByWholeTree(t, p); !slices.Equal(got, want) && bt.Version(t) >= 138 {
		t.Errorf("inputs per frame, sorted: got %v, the whole tree has %v\n%s", got, want, report)
	}
	return report
}

// lookAndCompareUnless leaves out the comparison if the page has a frame in a section that the
// browser skips. The whole tree lays that frame out, and so sees more.
func lookAndCompareUnless(hasSkippedFrame bool) func(testing.TB, *bt.Page, ...probe.Option) probe.ControlProbe {
	if hasSkippedFrame {
		return look
	}
	return lookAndCompare
}

func checkSound(t testing.TB, report probe.ControlProbe) {
	t.Helper()
	complete, details := report.FramesOmitted == 0, 0
	for i, f := range report.Frames {
		if f.Index != i || (f.Parent == nil) != (i == 0) || i > 0 && *f.Parent >= i {
			t.Errorf("frame %d is out of order", i)
		}
		details += len(f.Controls)
		want := redact.StateUnavailable
		if c := f.Counts; c != nil {
			switch {
			case c.Omitted > 0, c.Unreached > 0, f.Loading:
				want = redact.StateTruncated
			case *c == probe.Counts{}:
				want = redact.StateEmpty
			default:
				want = redact.StateAvailable
			}
			if c.Inputs+c.Other != len(f.Controls)+c.Omitted || min(c.Inputs, c.Other, c.Omitted) < 0 {
				t.Errorf("frame %d: counts %+v do not add up with %d controls", i, *c, len(f.Controls))
			}
		}
		if f.State != want || (f.Reason != "") != (f.Counts == nil) || f.Counts == nil && f.Controls != nil {
			t.Errorf("frame %d is unsound: %s", i, asJSON(f))
		}
		complete = complete && (want == redact.StateAvailable || want == redact.StateEmpty)
	}
	if report.Complete != complete || details > probe.MaxDetails || len(report.Frames) == 0 || len(report.Frames) > probe.MaxFrames {
		t.Errorf("unsound report: %s", asJSON(report))
	}
	if leak := findLeak(report, bt.Marker); leak != "" {
		t.Errorf("the report holds %q", leak)
	}
}

// findLeak returns the first secret that shows in any written form of value.
func findLeak(value any, secrets ...string) string {
	forms := strings.ToLower(fmt.Sprintf("%s %v %+v %#v", asJSON(value), value, value, value))
	for _, secret := range secrets {
		if strings.Contains(forms, strings.ToLower(secret)) {
			return secret
		}
	}
	return ""
}

func asJSON(value any) string { return string(bt.Must(json.Marshal(value))) }

// walk lists a page's frames for a test's own use.
func walk(t testing.TB, p *bt.Page, use func([]*frames.Frame)) {
	t.Helper()
	tab := bt.Must(frames.Open(p.Client))
	defer tab.Close(t.Context())
	var all []*frames.Frame
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	bt.Check(t, tab.Walk(ctx, func(f *frames.Frame) { all = append(all, f) }))
	use(all)
}

// inputsByWholeTree is the oracle: getFullAXTree's count for each readable frame.
func inputsByWholeTree(t testing.TB, p *bt.Page) (counts []int) {
	t.Helper()
	ctx := t.Context()
	walk(t, p, func(all []*frames.Frame) {
		for _, f := range all {
			if f.Err() != nil {
				continue
			}
			c, n := f.Client(), 0
			for _, node := range bt.Must(c.Accessibility.GetFullAXTree(ctx, accessibility.NewGetFullAXTreeArgs().SetFrameID(f.ID))).Nodes {
				if !node.Ignored && node.Role != nil && slices.Contains([]string{`"textbox"`, `"searchbox"`, `"combobox"`}, string(node.Role.Value)) &&
					!isSensitive(t, f, *node.BackendDOMNodeID) {
					n++
				}
			}
			counts = append(counts, n)
			bt.Check(t, c.Accessibility.Enable(ctx))
			bt.Check(t, c.Accessibility.Disable(ctx))
		}
	})
	slices.Sort(counts)
	return counts
}

func isSensitive(t testing.TB, f *frames.Frame, id dom.BackendNodeID) bool {
	ctx := t.Context()
	const rule = `function () {
		return this.matches('input[type=password i]') || getComputedStyle(this).webkitTextSecurity !== 'none' ||
			/(^|\s)(cc-\S*|one-time-code|(new|current)-password)(\s|$)/i.test(this.getAttribute('autocomplete') ?? '');
	}`
	node := bt.Must(f.Client().DOM.ResolveNode(ctx, dom.NewResolveNodeArgs().SetBackendNodeID(id).SetExecutionContextID(bt.World(t, f.Client(), f.ID))))
	reply := bt.Must(f.Client().Runtime.CallFunctionOn(ctx, runtime.NewCallFunctionOnArgs(rule).SetObjectID(*node.Object.ObjectID)))
	return string(reply.Result.Value) == "true"
}

// findings spells the target's findings as "kind", "kind@2" or "kind@frame".
func findings(report probe.ControlProbe) string {
	if report.Target.Findings == nil {
		return "(" + string(report.Target.Status) + ")"
	}
	var words []string
	for _, f := range report.Target.Findings {
		switch f.Source {
		case redact.SourceAncestor:
			words = append(words, fmt.Sprintf("%s@%d", f.Kind, f.Depth))
		case redact.SourceFrame:
			words = append(words, fmt.Sprintf("%s@frame", f.Kind))
		default:
			words = append(words, string(f.Kind))
		}
	}
	return strings.Join(words, " ")
}

// states spells each frame's state, or its reason if it is unavailable.
func states(report probe.ControlProbe) string {
	var words []string
	for _, f := range report.Frames {
		if f.State == redact.StateUnavailable {
			words = append(words, string(f.Reason))
		} else {
			words = append(words, string(f.State))
		}
	}
	return strings.Join(words, " ")
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

// shadow wraps html in a host with a declarative shadow root.
func shadow(mode, html, light string) string {
	return `<div><template shadowrootmode="` + mode + `">` + html + `</template>` + light + `</div>`
}

// atOnce runs n pieces of work side by side.
func atOnce(n int, work func(int)) {
	var wg sync.WaitGroup
	for i := range n {
		wg.Go(func() { work(i) })
	}
	wg.Wait()
}
