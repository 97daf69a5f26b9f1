package main

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
)

// asCommand makes the test binary act as the command, for a client that must start one.
const asCommand = "CONTROLPROBE_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
	}
	bt.Main(m)
}

func expectRun(t *testing.T, stdin string, status int, want string, args ...string) {
	t.Helper()
	var out, stderr strings.Builder
	got := run(t.Context(), args, streams{strings.NewReader(stdin), &out}, &stderr)
	said, other := out.String(), stderr.String()
	if status == 2 {
		said, other = other, said
	}
	if got != status || !strings.Contains(said, want) || other != "" || strings.Contains(said, bt.Marker) {
		t.Errorf("%q: exit status %d, want %d and %q\nstdout: %s\nstderr: %s", args, got, status, want, &out, &stderr)
	}
}

// on returns the arguments for a command on a tab.
func on(t *testing.T, p *bt.Page, name string, flags ...string) []string {
	return append([]string{name, "-devtools", bt.Address(t), "-tab", string(p.ID)}, flags...)
}

func TestHelpAndVersion(t *testing.T) {
	expectRun(t, "", 0, "controlprobe inspect [flags]", "-h")
	expectRun(t, "", 0, "controlprobe (devel)", "-version")
	for name := range commands {
		expectRun(t, "", 0, "-devtools address", name, "-h")
	}
}

func TestBadCommandLines(t *testing.T) {
	for args, want := range map[string]string{
		"":                                     "must be inspect, check or mcp",
		"probe":                                "must be inspect, check or mcp",
		"inspect":                              "give a URL, or -devtools",
		"inspect -colour a":                    `-colour; see "controlprobe inspect -h"`,
		"inspect a -json":                      "put the flags before it",
		"inspect -devtools a b":                "not both",
		"inspect -tab a b":                     "-tab needs -devtools",
		"inspect -timeout 0s a":                "-timeout must be more than 0",
		"inspect -wait -1s a":                  "-wait must not be negative",
		"inspect -click a":                     "-click needs -target",
		"check a":                              "check needs -target",
		"mcp -field #email a":                  "want name=selector",
		"mcp -field input[name=a] a":           "want name=selector",
		"mcp -field a=#a -field a=#b a":        "another field has that name",
		"inspect -devtools " + bt.URL("a", ""): "bridge: ",
	} {
		expectRun(t, "", 2, want, strings.Fields(args)...)
	}
}

func TestInspectWaitsForAnAppAtAURL(t *testing.T) {
	url := bt.URL("a", `<script>onload = () => setTimeout(() => document.body.innerHTML = '<input value=CANARY>', 400)</script><p>`)
	expectRun(t, "", 0, "1 input", "inspect", url)
	expectRun(t, "", 2, "needs a scheme", "inspect", "a.localhost")
}

func TestInspect(t *testing.T) {
	p := bt.Open(t, `<input id=a value=CANARY><input id=b readonly><input id=c type=password disabled><button>CANARY</button><input id=late style="display:none">`)
	expectRun(t, "", 0, "found, ready", on(t, p, "inspect", "-target", "#a")...)
	expectRun(t, "", 1, `"kind": "readonly"`, on(t, p, "inspect", "-target", "#b", "-json")...)
	expectRun(t, "", 1, "disabled", on(t, p, "inspect", "-target", "#c")...)
	expectRun(t, "", 0, "found, ready", on(t, p, "inspect", "-target", "button", "-click")...)
	expectRun(t, "", 1, "not_found", on(t, p, "inspect", "-target", "#none", "-wait", "0")...)
	expectRun(t, "", 2, "not valid CSS", on(t, p, "inspect", "-target", "CANARY >>")...)
	expectRun(t, "", 2, "selector is empty", on(t, p, "inspect", "-target", "")...)
	p.Eval(`setTimeout(() => late.style = '', 300)`)
	expectRun(t, "", 0, "found, ready", on(t, p, "inspect", "-target", "#late")...)
	p.Go(bt.URL("a", "<p>"))
	expectRun(t, "", 1, "no fields", on(t, p, "inspect", "-wait", "0")...)
}

func TestChoosingATab(t *testing.T) {
	first := bt.Open(t, `<input><script>location.hash = 'first-CANARY'</script>`)
	bt.Open(t, `<input><input>`)
	inspect := []string{"inspect", "-devtools", bt.Address(t)}
	expectRun(t, "", 0, "1 input", append(inspect, "-tab", "#first")...)
	expectRun(t, "", 2, string(first.ID)+"  "+bt.Origin("a")+"\n", inspect...)
	expectRun(t, "", 2, "-tab matches 2 tabs", append(inspect, "-tab", "a.localhost")...)
	expectRun(t, "", 2, "-tab matches 0 tabs", append(inspect, "-tab", "none")...)
}

func TestCheck(t *testing.T) {
	p := bt.Open(t, `<input id=a value=CANARY><input id=b type=password value=CANARY><input id=c type=email value=CANARY><textarea id=d>CANARY&#10;</textarea>`)
	for _, stdin := range []string{"CANARY", "CANARY\n", "\ufeffCANARY\r\n"} {
		expectRun(t, stdin, 0, "landed; next: none.\nequal", on(t, p, "check", "-target", "#a")...)
	}
	expectRun(t, "CANARY\n\n", 0, "\nequal", on(t, p, "check", "-target", "#d")...)
	expectRun(t, "CANARY, and more", 1, `"relation": "cut_short"`, on(t, p, "check", "-target", "#a", "-json")...)
	expectRun(t, "CANARY", 0, "unverified", on(t, p, "check", "-target", "#b")...)
	expectRun(t, "CANARY", 1, "doubtful", on(t, p, "check", "-target", "#c")...)
	expectRun(t, "CANARY", 1, "not_found", on(t, p, "check", "-target", "#none", "-wait", "0")...)
	expectRun(t, "\xff", 2, "not valid UTF-8", on(t, p, "check", "-target", "#a")...)
	expectRun(t, strings.Repeat("é", probe.MaxWantBytes), 2, "longer than", on(t, p, "check", "-target", "#a")...)
}

func TestMCPEndsWithItsInputOrASignal(t *testing.T) {
	args := on(t, bt.Blank(t), "mcp")
	expectRun(t, "", 0, "", args...)

	ctx, cancel := context.WithCancel(t.Context())
	if status := run(ctx, args, streams{stuckReader{cancel, t.Context()}, os.Stderr}, os.Stderr); status != 0 {
		t.Errorf("after a signal, the exit status is %d", status)
	}
}

// stuckReader calls onRead, and then gives nothing until the test ends.
type stuckReader struct {
	onRead func()
	test   context.Context
}

func (r stuckReader) Read([]byte) (int, error) {
	r.onRead()
	<-r.test.Done()
	return 0, r.test.Err()
}

func TestMCPFromTheTypeScriptClient(t *testing.T) {
	p := bt.Open(t, `<input id=email value=CANARY><input id=off disabled>`+bt.Frame("b", `<input type=password>`, ""))
	calls := []struct{ call, want string }{
		{`{"name": "tabs", "arguments": {}}`, `"tabs":[{`},
		{`{"name": "check_target", "arguments": {"selector": "#off"}}`, `"next":"earlier_step"`},
		{`{"name": "locate", "arguments": {"selector": "[type=password]"}}`, `"clickable":true`},
		{`{"name": "fill", "arguments": {"field": "email", "text": "Zoë"}}`, `"verdict":"landed"`},
		{`{"name": "check_fill", "arguments": {"text": "Zo"}}`, `"relation":"different"`},
		{`{"name": "probe", "arguments": {"selector": "#email"}}`, `"sensitive":1`},
		{`{"name": "probe", "arguments": {"selector": "[value^=Z]"}}`, `"isError":true`},
	}
	var requests []string
	for _, c := range calls {
		requests = append(requests, c.call)
	}
	client := exec.CommandContext(t.Context(), "node", append([]string{"testdata/client/client.mjs", bt.Must(os.Executable())}, on(t, p, "mcp", "-field", "email=#email")...)...)
	client.Env, client.Stdin, client.Stderr = append(os.Environ(), asCommand+"=1"), strings.NewReader("["+strings.Join(requests, ",")+"]"), os.Stderr
	output, err := client.Output()
	if err != nil {
		t.Fatalf("the client needs Node, and the packages that `make command` installs: %v", err)
	}
	var got struct {
		Tools   []string
		Results []json.RawMessage
	}
	bt.Check(t, json.Unmarshal(output, &got))
	if want := []string{"check_fill", "check_target", "fill", "locate", "probe", "tabs"}; !slices.Equal(slices.Sorted(slices.Values(got.Tools)), want) {
		t.Errorf("the tools are %v, want %v", got.Tools, want)
	}
	for i, c := range calls {
		if result := string(got.Results[i]); !strings.Contains(result, c.want) || strings.Contains(result, bt.Marker) {
			t.Errorf("%s: got %s, want %s", c.call, result, c.want)
		}
	}
}
