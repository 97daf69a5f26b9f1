package probe

import (
	"context"
	"slices"

	"github.com/mafredri/cdp/protocol/page"

	"github.com/controlprobe/controlprobe/frames"
	"github.com/controlprobe/controlprobe/internal/script"
	"github.com/controlprobe/controlprobe/internal/wire"
	"github.com/controlprobe/controlprobe/redact"
)

// survey is the result of search in js/locate.js, and of survey in js/survey.js,
// which adds the fields from Secrets on.
type survey struct {
	BadSelector    bool
	Matches        int
	Sensitive      bool // of the first match
	ShadowChildren int
	Places         []*place
	FocusBelow     bool
	HasFocus       bool
	Unparsed       bool
	placeOf        map[page.FrameID]*place

	Secrets    int
	Stranger   bool // the first match is no field
	Groups     []group
	Asks       int
	NeedsRoles bool
	Shortlist  []entry
}

// look walks the document, and surveys its fields if asked to.
func (w *view) look(ctx context.Context, surveying bool) error {
	selector, err := w.world.SendText(ctx, w.visit.selector())
	if err != nil {
		return err
	}
	call := w.world.Prepare("search", selector, redact.Sensitive(), w.named)
	if surveying {
		call = w.world.Prepare("survey", selector, redact.Sensitive(), MaxDetails, w.named)
	}
	_, items, err := script.Items(ctx, w.Client(), call, w.Group())
	if err != nil {
		return err
	}
	var found survey
	if len(items) == 0 || script.Decode([]byte(items[0].String), &found) != nil || len(found.Places) != len(items)-1 {
		return wire.ErrProtocol
	}
	found.placeOf = map[page.FrameID]*place{}
	for i, window := range items[1:] {
		found.placeOf[window.Frame] = found.Places[i]
	}
	switch {
	case found.BadSelector:
		return errBadSelector
	case surveying && !found.sound():
		return wire.ErrProtocol
	case found.Unparsed:
		return frames.ErrNotLoaded
	}
	w.found = found
	return nil
}

// sound reports whether the survey's indexes are in range.
func (s survey) sound() bool {
	return !slices.ContainsFunc(s.Groups, func(g group) bool { return g.Ask >= s.Asks }) &&
		!slices.ContainsFunc(s.Shortlist, func(e entry) bool { return e.Group < 0 || e.Group >= len(s.Groups) })
}
