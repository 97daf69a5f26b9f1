package probe_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/controlprobe/controlprobe/epoch"
	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
)

func inputs(n int) string { return strings.Repeat("<input>", n) }

// outline spells each frame as "parent origin inputs".
func outline(report probe.ControlProbe) string {
	var lines []string
	for _, f := range report.Frames {
		parent, n := -1, -1
		if f.Parent != nil {
			parent = *f.Parent
		}
		if f.Counts != nil {
			n = f.Counts.Inputs
		}
		site, _, _ := strings.Cut(strings.TrimPrefix(string(f.Origin), "http://"), ".")
		lines = append(lines, fmt.Sprintf("%d %s %d", parent, site, n))
	}
	return strings.Join(lines, ", ")
}

func TestFramesComeInDocumentOrder(t *testing.T) {
	t.Parallel()
	p := bt.Open(t, bt.Frame("b", inputs(1)+bt.Frame("b", inputs(2), "")+bt.Frame("a", inputs(3), ""), "")+
		shadow("closed", bt.Frame("c", shadow("closed", inputs(4), ""), ""), "")+
		`<iframe srcdoc="`+inputs(5)+`"></iframe>`+bt.Frame("a", inputs(6), "sandbox")+
		`<embed type=text/html src="`+bt.URL("a", inputs(7))+`"><object data="`+bt.URL("b", inputs(8))+`"></object>`+
		`<script>const f = document.createElement('iframe'); document.body.prepend(f); f.contentDocument.body.innerHTML = '`+inputs(9)+`'</script>`)
	report := lookAndCompare(t, p)
	equal(t, "frames", outline(report), "-1 a 0, 0 a 9, 0 b 1, 2 b 2, 2 a 3, 0 c 4, 0 a 5, 0 null 6, 0 a 7, 0 b 8")
	equal(t, "omitted", report.FramesOmitted, 0)
	for range 5 {
		equal(t, "the same page again", asJSON(look(t, p)), asJSON(report))
	}
}

func TestClosedRootsInSeveralFramesOfOneProcess(t *testing.T) {
	t.Parallel()
	p := bt.Open(t, shadow("open", inputs(1), "")+bt.Frame("a", shadow("closed", inputs(2), ""), "")+bt.Frame("a", shadow("closed", inputs(3)+"<slot></slot>", "<p>text</p>"), ""))
	equal(t, "frames", outline(lookAndCompare(t, p)), "-1 a 1, 0 a 2, 0 a 3")
}

func TestFramesWithNoDocumentAreNotEmpty(t *testing.T) {
	t.Parallel()
	pending, asked := bt.Hanging("b")
	parsing := bt.Handle("a", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, "<!doctype html><p>The form follows.<script>parent.parsing = true</script>")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	broken := bt.Handle("b", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	p := bt.Open(t, `<iframe src="`+broken+`"></iframe><iframe src="`+bt.URL("b", inputs(1), "X-Frame-Options", "DENY")+`"></iframe>`+
		`<iframe id=a></iframe><iframe id=b></iframe><div style="height:30000px"></div>`+bt.Frame("a", inputs(1), "loading=lazy"))
	p.Eval(`a.outerHTML = '<iframe src="` + pending + `"></iframe>'; b.src = '` + parsing + `'`)
	<-asked
	p.WaitFor(`window.parsing`)
	report := look(t, p, theTarget)
	equal(t, "states", states(report), "empty load_failed load_failed not_loaded not_loaded not_loaded")
	equal(t, "target", findings(report), "(undetermined)")
	equal(t, "origin of a refused frame", string(report.Frames[2].Origin), bt.Origin("b"))
}

func TestTheFrameCapKeepsTheFramesThatMatter(t *testing.T) {
	t.Parallel()
	var adverts string
	for i := range 40 {
		adverts += bt.Frame([]string{"a", "a", "a", "ads"}[i%4], "", fmt.Sprintf("width=%d height=100", 100+i))
	}
	p := bt.Open(t, bt.Frame("a", "", "width=900 height=900 hidden")+adverts+
		bt.Frame("a", bt.Frame("pay", `<input id=target>`, "width=50 height=50"), "width=60 height=60")+
		bt.Frame("a", inputs(2), "id=focused width=10 height=10"))
	p.Eval(`focused.contentDocument.querySelector('input').focus()`)

	report := look(t, p, theTarget)
	equal(t, "frames", outline(report), "-1 a 0, 0 a 0, 0 a 0, 0 a 0, 0 ads 0, 0 a 0, 0 a 0, 0 a 0, 0 ads 0, 0 a 0, 9 pay 1, 0 a 2")
	equal(t, "omitted", report.FramesOmitted, 33)
	equal(t, "target's frame", *report.Target.Frame, 10)
	equal(t, "absent target", findings(look(t, p, probe.WithTarget(probe.Selector("#none")))), "(not_found)")
	equal(t, "focused target", *look(t, p, probe.WithTarget(probe.Focused())).Target.Frame, 11)
}

func TestATargetNestedDeeperThanTheCap(t *testing.T) {
	t.Parallel()
	html := `<input id=target>`
	for range 14 {
		html = bt.Frame("a", html, `style="border:0;width:100%;height:100vh"`)
	}
	report := look(t, bt.Open(t, "<div inert>"+html), theTarget)
	equal(t, "omitted", report.FramesOmitted, 3)
	equal(t, "findings", findings(report), "inert@frame")
}

func TestWithEpoch(t *testing.T) {
	p := bt.Open(t, inputs(1)+bt.Frame("b", inputs(1), "id=moves")+bt.Frame("a", inputs(1), "id=rewritten")+bt.Frame("b", inputs(1), ""))
	since := probe.WithEpoch(bt.Must(epoch.Capture(t.Context(), p.Client)))
	p.Eval(`history.pushState(0, '', '/next')`)
	equal(t, "unchanged", states(look(t, p, since)), "available available available available")

	p.Eval(`rewritten.contentDocument.write('<input>'); rewritten.contentDocument.close(); document.body.append(document.createElement('iframe'));
		new Promise(done => { moves.onload = () => done(0); moves.src = '` + bt.URL("c", bt.Frame("c", inputs(1), "")) + `' })`)
	equal(t, "children changed", states(look(t, p, since)), "available document_changed document_changed document_changed available empty")

	p.Go(bt.URL("a", inputs(1)))
	if report, err := probe.ProbeControls(t.Context(), p.Client, since); !errors.Is(err, epoch.ErrChanged) || report.Frames != nil {
		t.Errorf("top changed: got %v, %v", report, err)
	}
	if _, err := probe.CheckFill(t.Context(), p.Client, probe.Focused(), "", since); !errors.Is(err, epoch.ErrChanged) {
		t.Errorf("CheckFill: got %v", err)
	}
}
