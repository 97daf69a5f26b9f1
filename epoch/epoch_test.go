package epoch_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/controlprobe/controlprobe/epoch"
	"github.com/controlprobe/controlprobe/frames"
	bt "github.com/controlprobe/controlprobe/internal/browsertest"
)

func TestMain(m *testing.M) { bt.Main(m) }

func holdTop(t *testing.T, p *bt.Page) (*frames.Frame, *epoch.Document) {
	t.Helper()
	tab := bt.Must(frames.Open(p.Client))
	t.Cleanup(func() { tab.Close(t.Context()) })
	var top *frames.Frame
	bt.Check(t, tab.Walk(t.Context(), func(f *frames.Frame) { top = f }))
	return top, bt.Must(epoch.Hold(t.Context(), top, bt.Must(top.World(t.Context()))))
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
			_, before := holdTop(t, p)
			if c.change(p); name == "reload" {
				p.WaitFor(`window.again`)
			}
			if err := before.Verify(t.Context()); !errors.Is(err, c.held) {
				t.Errorf("held document: got %v, want %v", err, c.held)
			}
			if err := stamp.Check(holdTop(t, p)); !errors.Is(err, c.stamp) {
				t.Errorf("stamp: got %v, want %v", err, c.stamp)
			}
		})
	}
}

func TestHoldRefusesALaterDocument(t *testing.T) {
	p := bt.Open(t, "")
	listed, _ := holdTop(t, p)
	p.Go(bt.URL("b", ""))
	if _, err := epoch.Hold(t.Context(), listed, bt.Must(listed.World(t.Context()))); !errors.Is(err, epoch.ErrChanged) {
		t.Errorf("got %v", err)
	}
}

func TestAStampBelongsToItsTabAndPrintsNoIDs(t *testing.T) {
	p := bt.Open(t, "")
	stamp := bt.Must(epoch.Capture(t.Context(), p.Client))
	if err := stamp.Check(holdTop(t, bt.Open(t, ""))); !errors.Is(err, epoch.ErrChanged) {
		t.Errorf("another tab: got %v", err)
	}
	if printed := fmt.Sprintf("%v %+v %#v", stamp, stamp, stamp); strings.Contains(printed, string(p.ID)) {
		t.Errorf("printed: %s", printed)
	}
}
