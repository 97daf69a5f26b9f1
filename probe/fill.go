package probe

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/mafredri/cdp"

	"github.com/controlprobe/controlprobe/redact"
)

// MaxWantBytes is the longest text that [CheckFill] compares.
const MaxWantBytes = 1 << 20

// FillCheck says how a field's text stands to the text that was wanted, and holds
// neither. It describes one moment: it never says that a form is done.
type FillCheck struct {
	Version int           `json:"version"`
	Status  redact.Status `json:"status"`
	// Relation is set only if Status is found.
	Relation redact.Match `json:"relation,omitempty"`
	Focus    redact.Focus `json:"focus"`
	// LandedElsewhere is true if another field has the focus and holds the text.
	LandedElsewhere bool `json:"landed_elsewhere"`
	// Structure is set only if the field's text was compared.
	Structure *Structure `json:"structure,omitempty"`
}

// Structure is the shape of a field's text. A paragraph of an editor is a line.
type Structure struct {
	ParagraphsWanted int          `json:"paragraphs_wanted"`
	ParagraphsFound  int          `json:"paragraphs_found"`
	Caret            redact.Caret `json:"caret"`
}

// CheckFill compares the target's text with want, inside the page. It finds the
// failures that raise no error: text that was cut, reset, reformatted or typed
// into another field. A label or a wrapper stands for its one field, and a
// sensitive field is never compared.
//
// want and the target are trusted input. Whoever can choose them can learn a
// field's text by guessing, so never let a model supply them freely.
func CheckFill(ctx context.Context, client *cdp.Client, target Target, want string, options ...Option) (FillCheck, error) {
	if len(want) > MaxWantBytes {
		return FillCheck{}, fmt.Errorf("probe: the expected text is longer than %d bytes", MaxWantBytes)
	}
	if !utf8.ValidString(want) {
		return FillCheck{}, errors.New("probe: the expected text is not valid UTF-8")
	}
	options = append(slices.Clip(options), WithTarget(target))
	return run(ctx, client, options, false, func(v *visit) FillCheck { return v.compare(want) })
}

// compare is CheckFill's second stage. The target and the focus may be in
// different frames.
func (v *visit) compare(want string) FillCheck {
	target, focus := v.findTarget(), v.focusedView()
	var atTarget, atFocus FillCheck
	involved := slices.DeleteFunc(slices.Clone(v.views), func(w *view) bool {
		return w != target.view && w != focus && w.parent != nil
	})
	v.each(involved, func(w *view) error {
		result, err := w.compare(v.work, want, w == target.view, w == focus)
		if w == target.view {
			atTarget = result
		}
		if w == focus {
			atFocus = result
		}
		return err
	})

	check := FillCheck{Version: Version, Status: target.status, Focus: redact.FocusUndetermined}
	switch {
	case target.view == nil:
	case target.view.ok():
		check.Status, check.Relation, check.Structure = atTarget.Status, atTarget.Relation, atTarget.Structure
	default:
		check.Status = redact.StatusUndetermined
	}
	if focus != nil && focus.ok() {
		check.Focus, check.LandedElsewhere = atFocus.Focus, atFocus.LandedElsewhere
	}
	return check
}

// compare sends want to the frame only if a field there may be compared with it.
// For the top frame, the first call is also the check that it has not changed.
func (w *view) compare(ctx context.Context, want string, hasTarget, hasFocus bool) (result FillCheck, err error) {
	if err := w.world.Install(ctx, "compare"); err != nil {
		return result, err
	}
	err = w.world.Call(ctx, &result, "previewFill", hasTarget, hasFocus)
	if err != nil || result.Status != redact.StatusFound && result.Focus != redact.FocusOtherField {
		return result, err
	}
	last, err := w.world.SendText(ctx, want)
	if err == nil {
		err = w.world.Call(ctx, &result, "compareFill", last, hasTarget, hasFocus)
	}
	return result, err
}
