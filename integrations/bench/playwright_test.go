package bench_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"regexp"
	"testing"
	"time"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/internal/chromium"
)

// nodePeer is playwright.mjs.
type nodePeer struct {
	in  *json.Encoder
	out *json.Decoder
}

func startNodePeer(b *testing.B) nodePeer {
	cmd := exec.Command("node", "playwright.mjs", bt.Must(chromium.Find()))
	cmd.Stderr = os.Stderr
	in, out := bt.Must(cmd.StdinPipe()), bt.Must(cmd.StdoutPipe())
	bt.Check(b, cmd.Start())
	b.Cleanup(func() { _, _ = in.Close(), cmd.Wait() })
	return nodePeer{json.NewEncoder(in), json.NewDecoder(out)}
}

// do runs an action with its arguments. One that throws fails the benchmark.
func (n nodePeer) do(b *testing.B, request ...string) (answer string, took time.Duration) {
	var reply struct {
		MS     float64
		Answer string
	}
	bt.Check(b, n.in.Encode(request))
	bt.Check(b, n.out.Decode(&reply))
	return reply.Answer, time.Duration(reply.MS * float64(time.Millisecond))
}

func (n nodePeer) action(b *testing.B, name string, isRight func(answer string) bool) contender {
	return func() time.Duration {
		answer, took := n.do(b, name)
		if !isRight(answer) {
			b.Fatalf("Playwright's %s: got %.200q", name, answer)
		}
		return took
	}
}

var snapshotInput = regexp.MustCompile(`(?m)^ *- '?(textbox|searchbox|combobox)\b`)

// snapshot is ariaSnapshot. It leaves the size of its answer in bytes.
func (n nodePeer) snapshot(b *testing.B, p page, bytes *int) contender {
	return n.action(b, "snapshot", func(answer string) bool {
		*bytes = len(answer)
		return p.hasInputs(len(snapshotInput.FindAllStringIndex(answer, -1)))
	})
}

// trialClick is click({trial: true}), whose only wrong answer is to throw.
func (n nodePeer) trialClick(b *testing.B) contender {
	return func() time.Duration {
		_, took := n.do(b, "trialClick")
		return took
	}
}

// read is inputValue, isVisible and isEditable, by either action that calls them.
func (n nodePeer) read(b *testing.B, action string) contender {
	return n.action(b, action, func(answer string) bool { return answer == typed })
}
