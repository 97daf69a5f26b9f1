package scenario

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/mafredri/cdp"

	"github.com/controlprobe/controlprobe/examples/recovery/agent"
	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

var recoveries = newFolder("recover")

// NewAgent returns the example's agent. To dismiss a cover, it presses its one button,
// or else Escape. It adds each check that it makes to trail.
func NewAgent(client *cdp.Client, trail *[]probe.TargetCheck) *agent.Agent {
	a := &agent.Agent{Client: client, Log: func(check probe.TargetCheck) { *trail = append(*trail, check) }}
	a.Dismiss = func(ctx context.Context, cover probe.Target) error {
		if (*trail)[len(*trail)-1].Cover.Buttons == 1 {
			return a.Click(ctx, probe.Selector("button,[role=button]").Within(cover))
		}
		return a.PressEscape(ctx)
	}
	return a
}

// Recover checks that the agent reaches each field that it should, and stops at the rest.
func Recover(t *testing.T, tab Tab) {
	each(t, recoveries, func(t *testing.T, c struct {
		Selector string
		Next     []redact.Next
		Cover    redact.CoverKind
		HiddenBy redact.HiddenBy `json:"hidden_by"`
		Stops    bool
	}, url string) {
		p := tab.show(t, url)
		var trail []probe.TargetCheck
		check, err := NewAgent(tab.Client, &trail).Fill(t.Context(), probe.Selector(cmp.Or(c.Selector, "#target")), "CANARY text")
		if len(trail) == 0 {
			t.Fatal(err)
		}
		first := trail[0]
		if !slices.Contains(c.Next, first.Next) || cmp.Or(first.Cover, &probe.Cover{}).Kind != c.Cover || c.HiddenBy != "" && first.HiddenBy != c.HiddenBy {
			t.Errorf("want %+v, but the first check says:\n%s", c, first)
		}
		switch {
		case c.Stops && !errors.Is(err, agent.ErrStuck):
			t.Errorf("it did not stop: %v, %v", check, err)
		case !c.Stops && (err != nil || check.Verdict != redact.VerdictLanded && check.Verdict != redact.VerdictUnverified):
			t.Errorf("got %v, %v after %v", check, err, trail)
		default:
			p.WaitFor(`worked()`)
		}
	})
}
