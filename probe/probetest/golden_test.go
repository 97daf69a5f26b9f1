package probetest_test

import (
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
