package page_test

import (
	"errors"
	"testing"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/internal/page"
	"github.com/controlprobe/controlprobe/internal/script"
	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/internal/wire"
)

func TestMain(m *testing.M) { bt.Main(m) }

func loaderOf(t *testing.T, p *bt.Page) string {
	t.Helper()
	return string(bt.Must(p.Client.Page.GetFrameTree(t.Context())).FrameTree.Frame.LoaderID)
}

func hold(t *testing.T, p *bt.Page, loader string) (*page.Document, error) {
	t.Helper()
	lease := page.NewLease(p.Client, false)
	return lease.Hold(t.Context(), loader, bt.Must(lease.World(t.Context(), seen.FrameID(p.ID))), nil)
}

func TestHoldRefusesALaterDocument(t *testing.T) {
	p := bt.Open(t, "")
	listed := loaderOf(t, p)
	p.Go(bt.URL("b", ""))
	if _, err := hold(t, p, listed); !errors.Is(err, wire.ErrChanged) {
		t.Errorf("got %v", err)
	}
}

func TestAScriptsExceptionReachesTestsAndNoError(t *testing.T) {
	p := bt.Open(t, "")
	var told string
	defer func(usual func(string)) { script.OnException = usual }(script.OnException)
	script.OnException = func(text string) { told = text }
	_, err := bt.Must(hold(t, p, loaderOf(t, p))).Found(t.Context(), 99)
	if err != wire.ErrProtocol || told == "" { //nolint:errorlint // it must be bare
		t.Errorf("got %v, and was told %q", err, told)
	}
}
