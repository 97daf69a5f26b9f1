package scenario

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/mafredri/cdp/protocol/input"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

var fills = newFolder("fills")

type run struct {
	Do             [][2]string
	Selector, Want string
	Worked         bool
	Verdicts       []redact.Verdict
	Relation       redact.Match
	Sign           redact.Sign
	Next           redact.Next
}

// Fills plays each run of each fill case, and checks the verdict.
func Fills(t *testing.T, tab Tab) {
	each(t, fills, func(t *testing.T, c struct{ Runs []run }, url string) {
		for i, r := range c.Runs {
			p := tab.show(t, fmt.Sprint(url, "?run=", i))
			for _, step := range r.Do {
				play(t, p, step[0], step[1])
			}
			check, err := probe.CheckFill(t.Context(), tab.Client, probe.Selector(cmp.Or(r.Selector, "#target")), r.Want, probe.WithTimeout(time.Minute))
			bt.Check(t, err)
			if worked := p.Eval(`worked()`) == "true"; worked != r.Worked {
				t.Fatalf("run %d: the page says that it worked: %v", i, worked)
			}
			if !slices.Contains(r.Verdicts, check.Verdict) || cmp.Or(r.Relation, check.Relation) != check.Relation ||
				cmp.Or(r.Next, check.Next) != check.Next || r.Sign != "" && !slices.Contains(check.Signs, r.Sign) {
				t.Errorf("run %d: want %+v, got:\n%s", i, r, check)
			}
		}
	})
}

// play takes one step of a run: see testdata/fills/README.md.
func play(t *testing.T, p *bt.Page, action, argument string) {
	t.Helper()
	element := "document.querySelector(" + string(bt.Must(json.Marshal(argument))) + ")"
	switch action {
	case "click":
		p.ClickOn(element)
	case "focus":
		p.Eval(element + ".focus()")
	case "keys":
		p.Type(argument)
	case "press":
		p.Press(argument, map[string]int{"Tab": 9, "ArrowDown": 40}[argument], "")
	case "insert":
		bt.Check(t, p.Client.Input.InsertText(t.Context(), input.NewInsertTextArgs(argument)))
	case "eval":
		p.Eval(argument)
	case "wait":
		// The page's own timers are due first, however busy the machine.
		p.Eval(fmt.Sprintf(`new Promise(done => setTimeout(done, %d))`, bt.Must(strconv.Atoi(argument))))
	default:
		t.Fatalf("no such step: %s", action)
	}
}
