package probetest_test

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/probe/probetest"
	"github.com/controlprobe/controlprobe/redact"
)

func TestGolden(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "form.json")
	report := reportOn(t, `<input id=target value=CANARY>`)
	expect(t, "no file", probetest.Golden(path)(report), "-probetest.update writes the file")

	bt.Check(t, flag.Set("probetest.update", "true"))
	err := probetest.Golden(path)(report)
	bt.Check(t, errors.Join(err, flag.Set("probetest.update", "false")))
	written := string(bt.Must(os.ReadFile(path)))
	if !strings.Contains(written, `"http://a.localhost"`) || !strings.Contains(written, `"width": 0`) || report.Frames[0].Controls[0].Width == 0 {
		t.Errorf("wrote %s\nfrom %s", written, report)
	}

	wider := reportOn(t, `<input id=target size=90>`)
	wider.Frames[0].Origin = "http://a.localhost:1"
	expect(t, "another size and port", probetest.Golden(path)(wider), "")
	expect(t, "sizes kept", probetest.Golden(path, probetest.KeepSizes)(wider), "frames[0].controls[0].width: got")
	expect(t, "ports kept", probetest.Golden(path, probetest.KeepPorts)(wider), `got "http://a.localhost:1"`)
	expect(t, "a change", probetest.Golden(path)(reportOn(t, `<input id=target disabled>`)),
		`target.findings[0]: got {"kind":"disabled","source":"self"}, want nothing`)

	version := fmt.Sprint(`"version": `, probe.Version)
	for content, want := range map[string]string{
		"\ufeff" + strings.ReplaceAll(written, "\n", "\r\n"):                             "",
		strings.Replace(written, `"input"`, `"CANARY"`, 1):                               "$.frames[0].controls[0].tag: not a word",
		strings.Replace(written, `"tag"`, `"CANARY"`, 1):                                 "$.frames[0].controls[0]: key 2 is unknown",
		strings.Replace(written, `"tag"`, `"Tag"`, 1):                                    "$.frames[0].controls[0]: key 2 is not in lower case",
		strings.Replace(written, `.localhost`, `.localhost/CANARY`, 1):                   "$.frames[0].origin: not a valid origin",
		strings.Replace(written, `true`, `CANARY`, 1):                                    "form.json: line 3, $.complete: malformed JSON",
		strings.Replace(written, version, version+","+version, 1):                        "line 2, $: key 2 is a duplicate",
		strings.Replace(written, version, fmt.Sprint(`"version": `, probe.Version+1), 1): "line 2, $.version: want",
		`{"version": 1}`:                     "frames is missing",
		written + written:                    "data after",
		written + "} CANARY":                 "data after",
		written + strings.Repeat(" ", 1<<20): "larger than 1048576 bytes",
		"\xff\xfe{\x00}\x00":                 "save the file as UTF-8",
		"":                                   "the input ends",
	} {
		bt.Check(t, os.WriteFile(path, []byte(content), 0o600))
		expect(t, "an edited file", probetest.Golden(path)(report), want)
	}
}

const version1 = "../testdata/v1/"

func version1Files(t *testing.T, pattern string) []string {
	t.Helper()
	paths := bt.Must(filepath.Glob(version1 + pattern))
	if len(paths) == 0 {
		t.Fatalf("no file matches %s", pattern)
	}
	return paths
}

func load(t *testing.T, path string) (report probe.ControlProbe) {
	t.Helper()
	bt.Check(t, json.Unmarshal(bt.Must(os.ReadFile(path)), &report))
	return report
}

// neverUpdate keeps -probetest.update from rewriting the version 1 files.
func neverUpdate(t *testing.T) {
	t.Helper()
	was := flag.Lookup("probetest.update").Value.String()
	bt.Check(t, flag.Set("probetest.update", "false"))
	t.Cleanup(func() { bt.Check(t, flag.Set("probetest.update", was)) })
}

func TestVersion1GoldenFilesStillMatchTheirPages(t *testing.T) {
	neverUpdate(t)
	for _, page := range version1Files(t, "golden-*.html") {
		report := reportOn(t, string(bt.Must(os.ReadFile(page))))
		expect(t, page, probetest.Golden(strings.TrimSuffix(page, "html")+"json")(report), "")
	}
}

func TestVersion1ReportsServeAsGoldenFiles(t *testing.T) {
	neverUpdate(t)
	for _, path := range version1Files(t, "report-*.json") {
		expect(t, path, probetest.Golden(path, probetest.KeepSizes, probetest.KeepPorts)(load(t, path)), "")
	}
}

func TestWhatDiffersFromAVersion1File(t *testing.T) {
	neverUpdate(t)
	type report = probe.ControlProbe
	finding := func(kind redact.Kind) []probe.Finding {
		return []probe.Finding{{Kind: kind, Source: redact.SourceSelf}}
	}
	control := func(r *report, i int) *probe.Control { return &r.Frames[0].Controls[i] }
	for _, c := range []struct {
		file   string
		change func(*report)
		want   string
	}{
		{"golden-form", func(r *report) { r.Version = 2 }, ""},
		{"golden-form", func(r *report) { r.Target.Findings = finding(redact.KindCoveredUntilScrolled) }, ""},
		{"golden-form", func(r *report) {
			control(r, 1).Findings = append(finding(redact.KindPartlyCovered), control(r, 1).Findings...)
		}, ""},
		{"golden-disabled-password", func(r *report) { r.Target.Findings = finding(redact.KindDisabled) }, ""},

		{"golden-form", func(r *report) { r.Target.Findings = finding(redact.KindFacingAway) }, `target.findings[0]: got {"kind":"facing_away"`},
		{"report-sensitive-findings", func(r *report) { r.Target.Findings = finding(redact.KindInert) }, `target.findings[0].kind: got "inert", want "disabled"`},
		{"golden-not-found", func(r *report) { r.Target.Findings = []probe.Finding{} }, "target.findings: got [], want nothing"},
		{"golden-not-found", func(r *report) { r.Target.Frame = new(int) }, "target.frame: got 0, want nothing"},
		{"golden-not-found", func(r *report) { r.Frames[0].Controls = []probe.Control{{Tag: "input"}} }, "frames[0].controls: got [{"},
		{"golden-not-found", func(r *report) { r.Frames = append(r.Frames, r.Frames[0]) }, "frames[1]: got {"},
		{"golden-form", func(r *report) { r.Frames[0].Reason = redact.ReasonTimeout }, `frames[0].reason: got "timeout", want nothing`},
		{"golden-form", func(r *report) { control(r, 1).Relation = redact.RelationSameSelector }, `controls[1].relation: got "same_selector", want nothing`},
		{"golden-form", func(r *report) { control(r, 0).Ancestors[0].Hidden = true }, "ancestors[0].hidden: got true, want nothing"},
		{"golden-behind-modal", func(r *report) { r.Target.Findings[0].Depth = 2 }, "target.findings[0].depth: got 2, want nothing"},
		{"golden-form", func(r *report) { r.Target = nil }, "target: got nothing, want {"},
	} {
		path := version1 + c.file + ".json"
		changed := load(t, path)
		c.change(&changed)
		before := bt.Must(json.Marshal(changed))
		expect(t, c.file, probetest.Golden(path)(changed), c.want)
		if after := bt.Must(json.Marshal(changed)); string(after) != string(before) {
			t.Errorf("%s: the check changed its report to %s", c.file, after)
		}
	}
}

func TestAKeyThatAVersion1FileLacksIsNotCompared(t *testing.T) {
	neverUpdate(t)
	whole, path := version1+"golden-form.json", filepath.Join(t.TempDir(), "form.json")
	without := strings.Replace(string(bt.Must(os.ReadFile(whole))), `"sensitive": 0,`, "", 1)
	bt.Check(t, os.WriteFile(path, []byte(without), 0o600))
	report := load(t, whole)
	report.Frames[0].Counts.Sensitive = 3
	expect(t, "without the key", probetest.Golden(path)(report), "")
	expect(t, "with the key", probetest.Golden(whole)(report), "frames[0].counts.sensitive: got 3, want 0")
}
