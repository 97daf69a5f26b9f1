package epoch_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/controlprobe/controlprobe/epoch"
	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
)

func TestMain(m *testing.M) { bt.Main(m) }

// since returns the error of a call that is tied to a stamp.
func since(t *testing.T, p *bt.Page, stamp epoch.Stamp) error {
	t.Helper()
	_, err := probe.CheckTarget(t.Context(), p.Client, probe.Focused(), probe.WithEpoch(stamp))
	return err
}

func TestDocumentIdentity(t *testing.T) {
	replace := func(script string) func(*bt.Page) {
		return func(p *bt.Page) {
			p.Eval(script + ";0")
			p.WaitFor(`!document.getElementById('old') && document.readyState === 'complete'`)
		}
	}
	for name, c := range map[string]struct {
		change      func(*bt.Page)
		stamp, held error
	}{
		"navigation":     {func(p *bt.Page) { p.Go(bt.URL("a", "")) }, epoch.ErrChanged, epoch.ErrChanged},
		"process swap":   {func(p *bt.Page) { p.Go(bt.URL("b", "")) }, epoch.ErrChanged, epoch.ErrChanged},
		"reload":         {replace(`old.remove(); sessionStorage.gone = 1; location.reload()`), epoch.ErrChanged, epoch.ErrChanged},
		"javascript URL": {replace(`location = 'javascript:"<p>new"'`), epoch.ErrChanged, epoch.ErrChanged},
		"document.open":  {replace(`document.open(); document.write('<p>new'); document.close()`), epoch.ErrChanged, epoch.ErrChanged},
		"pushState":      {func(p *bt.Page) { p.Eval(`history.pushState(0, '', '/elsewhere')`) }, nil, nil},
		"hash":           {func(p *bt.Page) { p.Eval(`location.hash = 'x'`) }, nil, nil},
		"back-forward cache": {func(p *bt.Page) {
			p.Eval(`addEventListener('pageshow', e => window.restored = e.persisted)`)
			p.Go(bt.URL("b", ""))
			p.Eval(`history.back()`)
			p.WaitFor(`window.restored`)
		}, nil, epoch.ErrChanged},
	} {
		t.Run(name, func(t *testing.T) {
			p := bt.Open(t, `<p id=old></p><script>if (sessionStorage.gone) old.remove(), window.again = true</script>`)
			stamp := bt.Must(epoch.Capture(t.Context(), p.Client))
			// The check runs while the call still holds the document.
			_, err := probe.CheckTarget(t.Context(), p.Client, probe.Focused(), probe.WithTimeout(time.Minute), probe.WithCheck(func(context.Context) error {
				if c.change(p); name == "reload" {
					p.WaitFor(`window.again`)
				}
				return nil
			}))
			if !errors.Is(err, c.held) {
				t.Errorf("held document: got %v, want %v", err, c.held)
			}
			if err := since(t, p, stamp); !errors.Is(err, c.stamp) {
				t.Errorf("stamp: got %v, want %v", err, c.stamp)
			}
		})
	}
}

func TestAStampBelongsToItsTabAndPrintsNoIDs(t *testing.T) {
	p := bt.Open(t, "")
	stamp := bt.Must(epoch.Capture(t.Context(), p.Client))
	if err := since(t, bt.Open(t, ""), stamp); !errors.Is(err, epoch.ErrChanged) {
		t.Errorf("another tab: got %v", err)
	}
	if printed := fmt.Sprintf("%v %+v %#v", stamp, stamp, stamp); strings.Contains(printed, string(p.ID)) {
		t.Errorf("printed: %s", printed)
	}
}
