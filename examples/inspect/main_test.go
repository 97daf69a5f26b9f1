package main

import (
	"strings"
	"testing"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
)

func TestMain(m *testing.M) { bt.Main(m) }

func TestInspect(t *testing.T) {
	const html = `<input id=a readonly>`
	p := bt.Open(t, html)
	for want, args := range map[string][]string{
		"target found in frame 0: readonly": {"-target", "#a", bt.URL("a", html)},
		`"kind": "readonly"`:                {"-json", "-devtools", bt.Address(t), "-tab", string(p.ID)},
		"one page URL":                      {},
		"needs a scheme":                    {"a.localhost"},
	} {
		var out strings.Builder
		if err := run(t.Context(), args, &out); err != nil {
			out.WriteString(err.Error())
		}
		if !strings.Contains(out.String(), want) {
			t.Errorf("%v: got %s, want %q", args, &out, want)
		}
	}
}
