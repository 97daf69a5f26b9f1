package chromium_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/mafredri/cdp/protocol/target"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
)

func TestMain(m *testing.M) { bt.Main(m) }

// Tests on a build that fails this would pass without meeting a cross-site frame's
// own process, or any text.
func TestBrowserIsFitForTests(t *testing.T) {
	// scripts/each-browser reads this line.
	t.Log("product:", bt.Must(bt.BrowserClient(t).Browser.GetVersion(t.Context())).Product)

	for name, open := range map[string]func(testing.TB) *bt.Page{"Blank": bt.Blank, "Isolated": bt.Isolated} {
		t.Run(name, func(t *testing.T) {
			p := open(t)
			inner := bt.URL("b", "<input>")
			p.Go(bt.URL("a", `<span id=text>text</span><input id=field><iframe src="`+inner+`"></iframe>`))
			p.Painted()

			// Only a frame in another process is a target.
			targets := bt.Must(bt.BrowserClient(t).Target.GetTargets(t.Context(), nil)).TargetInfos
			if !slices.ContainsFunc(targets, func(i target.Info) bool { return i.Type == "iframe" && i.URL == inner }) {
				t.Error("the cross-site frame is in its parent's process")
			}
			if p.Eval(`text.offsetWidth > 0 && text.offsetHeight > 0`) != "true" {
				t.Error("text has no size: the browser found no font")
			}
			p.ClickOn("field")
			p.Type("keys")
			if got := strings.Trim(p.Eval(`field.value`), `"`); got != "keys" {
				t.Errorf("a click and keys left %q in the field", got)
			}
		})
	}
}
