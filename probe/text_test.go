package probe_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"log/slog"
	"reflect"
	"strings"
	"testing"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/probe/probetest"
	"github.com/controlprobe/controlprobe/redact"
)

func checkout(t *testing.T) probe.ControlProbe {
	t.Helper()
	const sized = `<style>input{box-sizing:border-box;width:200px;height:30px}</style>`
	return look(t, bt.Open(t, sized+`<input type=password><div hidden><input></div>`+bt.Frame("pay", sized+`<input id=target type=email>`, "")+
		`<iframe src="`+bt.URL("ads", "", "X-Frame-Options", "DENY")+`"></iframe>`+veil), theTarget)
}

func TestString(t *testing.T) {
	t.Parallel()
	report := checkout(t)
	equal(t, "text", report.String(), `target in frame 1: found, behind a veil over the page with 0 buttons
next: dismiss. Look at the target's Cover alone, and decide how to close it.
findings: covered (from outside its frame)
frame 0 `+bt.Origin("a")+`: 0 inputs, 1 hidden or of another kind, 1 sensitive (never listed)
  input[text] 0x0: not_rendered (by a container)
frame 1 in 0 `+bt.Origin("pay")+`: 1 input
  target input[email] textbox 200x30
frame 2 in 0 `+bt.Origin("ads")+`: not seen (load_failed)`)

	var logged bytes.Buffer
	slog.New(slog.NewTextHandler(&logged, nil)).Info("", "probe", report)
	if !strings.Contains(logged.String(), `probe.complete=false probe.target=found probe.findings="covered (from outside its frame)" probe.next=dismiss`) {
		t.Errorf("logged %s", &logged)
	}
	if small := look(t, bt.Open(t, inputs(1)+`<input id=target disabled>`), theTarget).String(); len(small) > 250 {
		t.Errorf("a small page takes %d bytes", len(small))
	}
}

// The golden file is also what a later release must still read.
func TestJSONReadsBackWhole(t *testing.T) {
	t.Parallel()
	report := checkout(t)
	probetest.Assert(t, report, probetest.Golden("testdata/report-v1.json"))
	withheld := look(t, bt.Open(t, `<input id=target type=password>`), theTarget)
	healthy := look(t, bt.Open(t, field), theTarget)
	for _, want := range []probe.ControlProbe{report, withheld, healthy, largest()} {
		var got probe.ControlProbe
		bt.Check(t, json.Unmarshal([]byte(asJSON(want)), &got))
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %#v\nwant %#v", got, want)
		}
	}
}

// largest is a report with the longest word and number in every place.
func largest() probe.ControlProbe {
	var all []probe.Finding
	for _, kind := range []redact.Kind{"aria_disabled", "inert", "no_pointer_events", "offscreen", "aria_hidden", "transparent", "moving"} {
		all = append(all, probe.Finding{Kind: kind, Source: redact.SourceAncestor, Depth: 9999})
	}
	for _, kind := range []redact.Kind{"readonly", "behind_modal", "format_constrained"} {
		all = append(all, probe.Finding{Kind: kind, Source: redact.SourceSelf}) // never an ancestor's; the rest exclude these
	}
	control := probe.Control{Relation: redact.RelationLabelledByTarget, Tag: "blockquote", Role: "application", InputType: "datetime-local",
		Exposed: true, Focused: true, Width: 99999, Height: 99999, Findings: all}
	for range 6 {
		control.Ancestors = append(control.Ancestors, probe.Ancestor{Tag: "blockquote", Display: "table-footer-group", Visibility: "collapse", Opacity: .25, Hidden: true, Inert: true, AriaHidden: true})
	}
	last := probe.MaxFrames - 1
	report := probe.ControlProbe{Version: 1, FramesOmitted: 999, Target: &probe.TargetReport{Status: "found", Frame: &last, Matches: 300000, Findings: all,
		Cover: &probe.Cover{Kind: redact.CoverBar, Buttons: 999}, HiddenBy: redact.HiddenByTabPanel, Next: redact.NextDismiss}}
	for i := range probe.MaxFrames {
		f := probe.Frame{Index: i, Parent: &last, Origin: redact.Origin("https://" + strings.Repeat("a", 250)), State: redact.StateTruncated,
			Counts: &probe.Counts{Inputs: 10000, Other: 10000, Sensitive: 10000, Omitted: 19999, Unreached: 9999}}
		if i < probe.MaxDetails {
			f.Controls = []probe.Control{control}
		}
		report.Frames = append(report.Frames, f)
	}
	return report
}

func TestTheLargestReportIsSmall(t *testing.T) {
	report := largest()
	if text := report.String(); len(text) > 2000 || !strings.Contains(text, "frame 11") || !strings.Contains(text, "not seen: 999 more frames") {
		t.Errorf("%d bytes:\n%s", len(text), text)
	}
	if size := len(asJSON(report)) - probe.MaxFrames*len(report.Frames[0].Origin); size > 16<<10 {
		t.Errorf("the JSON takes %d bytes", size)
	}
}

func TestPublic(t *testing.T) {
	t.Parallel()
	report := checkout(t)
	equal(t, "public", asJSON(bt.Must(report.Public("fill", "covered", "f1"))), `{"version":2,"stage":"fill","error":"covered","functions":["f1"],"target":"found","findings":["covered"],"cover":"veil","next":"dismiss",`+
		`"frames":[{"state":"available"},{"state":"available"},{"state":"unavailable","reason":"load_failed"}],`+
		`"nodes":[{"frame":0,"tag":"input","role":"none","input_type":"text","editable":true,"findings":["not_rendered"]},`+
		`{"frame":1,"relation":"target","tag":"input","role":"textbox","input_type":"email","editable":true,"findings":["covered"]}]}`)
	_, err := report.Public("fill", bt.Marker)
	if checkError(t, err, "refused"); !errors.Is(err, redact.ErrNotAWord) {
		t.Errorf("got %v", err)
	}
	_, err = largest().Public("fill", "other")
	bt.Check(t, err)
}
