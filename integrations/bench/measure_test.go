// Package bench_test is `make bench`. It prints the tables in docs/performance.md.
package bench_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/accessibility"
	"github.com/mafredri/cdp/rpcc"
	"golang.org/x/sync/errgroup"

	"github.com/controlprobe/controlprobe/frames"
	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/internal/chromium"
	"github.com/controlprobe/controlprobe/probe"
)

func TestMain(m *testing.M) { bt.Main(m) }

// A contender runs once, and returns the time that counts.
type contender func() time.Duration

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

// race runs the contenders in turn, round after round, and returns each one's
// median in milliseconds. The first round warms up and does not count.
func race(contenders ...contender) []float64 {
	const fewest, most, budget = 5, 61, 8 * time.Second
	times := make([][]time.Duration, len(contenders))
	for round, start := 0, time.Now(); round <= fewest || round <= most && time.Since(start) < budget; round++ {
		for i, run := range contenders {
			took := run()
			if round > 0 {
				times[i] = append(times[i], took)
			}
			time.Sleep(took / 10) // lets its garbage collection finish before the next one starts
		}
	}
	medians := make([]float64, len(times))
	for i, all := range times {
		slices.Sort(all)
		medians[i] = all[len(all)/2].Seconds() * 1000
	}
	return medians
}

// plain dials a page with no tap on the connection.
func plain(b *testing.B, socket string) *cdp.Client {
	conn := bt.Must(rpcc.Dial(socket))
	b.Cleanup(func() { _ = conn.Close() })
	return cdp.NewClient(conn)
}

var target = probe.Selector("#target")

// probed is a probe as shipped, which must have read every frame.
func probed(b *testing.B, client *cdp.Client) probe.ControlProbe {
	report := bt.Must(probe.ProbeControls(b.Context(), client, probe.WithTarget(target), probe.WithTimeout(time.Minute)))
	if report.Target.Findings == nil || strings.Contains(report.String(), "not seen") {
		b.Fatal(report)
	}
	return report
}

func probing(b *testing.B, client *cdp.Client) contender {
	return func() time.Duration { return timed(func() { probed(b, client) }) }
}

// onEveryFrame times read on all frames at once. Attaching, and dropping the
// accessibility cache afterwards, are left out of the time.
func onEveryFrame(b *testing.B, client *cdp.Client, prepare func(*frames.Frame) (read func() error)) contender {
	return func() time.Duration {
		tab := bt.Must(frames.Open(client))
		defer tab.Close(b.Context())
		var reads []func() error
		clients := map[*cdp.Client]bool{}
		bt.Check(b, tab.Walk(b.Context(), func(f *frames.Frame) { reads, clients[f.Client()] = append(reads, prepare(f)), true }))
		defer func() {
			for c := range clients {
				bt.Check(b, c.Accessibility.Enable(b.Context()))
				bt.Check(b, c.Accessibility.Disable(b.Context()))
			}
		}()
		return timed(func() {
			var group errgroup.Group
			for _, read := range reads {
				group.Go(read)
			}
			bt.Check(b, group.Wait())
		})
	}
}

func wholeTree(b *testing.B, client *cdp.Client) contender {
	return onEveryFrame(b, client, func(f *frames.Frame) func() error {
		c := f.Client()
		return func() error {
			_, err := c.Accessibility.GetFullAXTree(b.Context(), accessibility.NewGetFullAXTreeArgs().SetFrameID(f.ID))
			return err
		}
	})
}

// floor builds the accessibility cache with the cheapest look-up there is.
func floor(b *testing.B, client *cdp.Client) contender {
	return onEveryFrame(b, client, func(f *frames.Frame) func() error {
		root := bt.InFrame(b, f.Client(), f.ID, "document.documentElement")
		return func() error {
			_, err := f.Client().Accessibility.GetPartialAXTree(b.Context(), accessibility.NewGetPartialAXTreeArgs().SetObjectID(*root.ObjectID).SetFetchRelatives(false))
			return err
		}
	})
}

// playwright is snapshot.mjs.
type playwright struct {
	in    io.Writer
	out   *bufio.Reader
	bytes int // of the last snapshot
}

func startPlaywright(b *testing.B) *playwright {
	cmd := exec.Command("node", "snapshot.mjs", bt.Must(chromium.Find()))
	cmd.Stderr = os.Stderr
	in, out := bt.Must(cmd.StdinPipe()), bt.Must(cmd.StdoutPipe())
	bt.Check(b, cmd.Start())
	b.Cleanup(func() { _, _ = in.Close(), cmd.Wait() })
	return &playwright{in: in, out: bufio.NewReader(out)}
}

func (p *playwright) do(command, argument string) time.Duration {
	var ms float64
	bt.Must(fmt.Fprintln(p.in, command, argument))
	bt.Must(fmt.Fscanln(p.out, &ms, &p.bytes))
	return time.Duration(ms * float64(time.Millisecond))
}
