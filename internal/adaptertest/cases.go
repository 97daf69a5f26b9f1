package adaptertest

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/target"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
)

// failedFill is a case, with the report that a direct client gives.
type failedFill struct {
	bt.Case
	report string
}

func directReports(t *testing.T) (all []failedFill) {
	p := bt.Blank(t)
	for _, c := range bt.Cases("../../probe/testdata/cases") {
		p.Go(c.URL)
		all = append(all, failedFill{c, reportOn(t, p.Client)})
	}
	return all
}

func compareReports(t *testing.T, tab Tab, conn Conn, cases []failedFill, isolated bool) {
	for _, c := range cases {
		tab.Go(c.URL)
		if got := reportOn(t, conn.Client); got != c.report {
			t.Errorf("%s:\n got %s\nwant %s", c.Name, got, c.report)
		}
		if strings.HasPrefix(c.Name, "frame-cross") {
			iframe := "iframe"
			remote := bt.Must(conn.Client.Target.GetTargets(t.Context(), target.NewGetTargetsArgs().SetFilter(target.Filter{{Type: &iframe}})))
			if len(remote.TargetInfos) > 0 != isolated {
				t.Errorf("%s: %d frames are out of process", c.Name, len(remote.TargetInfos))
			}
		}
	}
}

func reportOn(t *testing.T, client *cdp.Client) string {
	bt.Painted(t, client)
	report := bt.Must(probe.ProbeControls(t.Context(), client, probe.WithTarget(probe.Selector("#target")), probe.WithSensitiveFindings(), patient))
	return string(bt.Must(json.Marshal(report)))
}
