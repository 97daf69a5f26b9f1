package bench_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

// BenchmarkCommand times the command and its MCP server beside the library, on one tab
// of a running browser.
func BenchmarkCommand(b *testing.B) {
	if *binary == "" {
		b.Skip("give -command")
	}
	out := newTable(b, "The command and MCP, on 200 elements", "Way", "Time", "The library's call", "Adds", "Ratio")
	p, tab := smallPage(), bt.Blank(b)
	p.show(tab)
	client := dial(b, tab.Socket())
	command := func(name string, args ...string) *exec.Cmd {
		cmd := exec.Command(*binary, append([]string{name, "-devtools", bt.Address(b), "-tab", string(tab.ID)}, args...)...)
		cmd.Stderr = os.Stderr
		return cmd
	}
	shell := func(name string) func() []byte {
		return func() []byte {
			cmd := command(name, "-json", "-target", p.selector)
			cmd.Stdin = strings.NewReader(typed)
			output, err := cmd.Output()
			bt.Check(b, err)
			return output
		}
	}

	server := bt.Must(mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(b.Context(), &mcp.CommandTransport{Command: command("mcp")}, nil))
	defer server.Close()
	tool := func(name string, arguments map[string]string) func() []byte {
		return func() []byte {
			result, err := server.CallTool(b.Context(), &mcp.CallToolParams{Name: name, Arguments: arguments})
			bt.Check(b, err)
			return bt.Must(json.Marshal(result.StructuredContent))
		}
	}
	element := map[string]string{"selector": p.selector}

	for _, way := range []struct {
		name    string
		run     contender
		library call
	}{
		{"`controlprobe inspect`", answersJSON(b, shell("inspect"), p.isReported), probeControls},
		{"`controlprobe check`", answersJSON(b, shell("check"), p.hasLanded), checkFill},
		{"MCP `probe`", answersJSON(b, tool("probe", element), p.isReported), probeControls},
		{"MCP `check_target`", answersJSON(b, tool("check_target", element), isReady), checkTarget},
		{"MCP `locate`", answersJSON(b, tool("locate", element), func(place probe.Place) bool { return place.Clickable }), locate},
		{"MCP `check_fill`", answersJSON(b, tool("check_fill", map[string]string{"selector": p.selector, "text": typed}), hasLandedAsTool(p)), checkFill},
	} {
		ms := race(way.run, way.library.on(b, client, p))
		out.add(way.name, ms[0], ms[1], excess(ms[0], ms[1]), ratio(ms[0], ms[1]))
	}
}

// answersJSON times ask, and then decodes and checks its answer.
func answersJSON[A any](b *testing.B, ask func() []byte, isRight func(A) bool) contender {
	return func() time.Duration {
		var data []byte
		took := timed(func() { data = ask() })
		var answer A
		if err := json.Unmarshal(data, &answer); err != nil || !isRight(answer) {
			b.Fatalf("error %v, answer %s", err, data)
		}
		return took
	}
}

// toolFill is the part of a FillCheck that the benchmark reads from the check_fill tool,
// whose answer has no version.
type toolFill struct {
	Verdict  redact.Verdict
	Relation redact.Match
}

func hasLandedAsTool(p page) func(toolFill) bool {
	return func(f toolFill) bool { return p.hasLanded(probe.FillCheck{Verdict: f.Verdict, Relation: f.Relation}) }
}
