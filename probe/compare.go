package probe

import (
	"github.com/controlprobe/controlprobe/internal/page"
	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/probe/internal/plan"
	"github.com/controlprobe/controlprobe/redact"
)

// compare compares a field, which may be the zero one, and whichever other has the focus.
// The two may be in different frames.
func (l *look) compare(field plan.Element, text string, secret page.Secret) (own, focus seen.Fill) {
	focused := l.resolve(Focused())
	focusFrame, _ := l.tree.Focused()
	// The page is told no more of the text than it needs for the fields at hand. Until the
	// target's field is seen to be an ordinary one, the text may be a password.
	var want page.Want
	isFocusOrdinary := focused.Status() == redact.StatusFound
	switch {
	case field.Ref != 0 && !field.Sensitive:
		want.Text = &text
	case isFocusOrdinary:
		want.Secret = &secret
	case secret.Judge:
		want.Secret = &page.Secret{Length: secret.Length, Letters: secret.Letters, Judge: true}
	}
	compareIn := func(frame seen.FrameID, ref seen.Ref, hasFocus bool) (fill seen.Fill) {
		if !l.in(frame, func(d *page.Document) (err error) {
			fill, err = d.CompareFill(l.ctx, ref, hasFocus, len(focused.In) > 0 && l.tree.Frame(frame).Process == frame, want)
			return err
		}) {
			return seen.Fill{Focus: redact.FocusUndetermined}
		}
		return fill
	}

	isTogether := !focused.Unseen && field.Frame == focusFrame.ID
	together(
		func() {
			if field.Ref != 0 {
				own = compareIn(field.Frame, field.Ref, isTogether)
			}
		},
		func() {
			switch {
			case focused.Unseen:
				focus.Focus = redact.FocusUndetermined
			case len(focused.In) == 0:
				focus.Focus = redact.FocusNone
			case !isFocusOrdinary:
				focus.Focus = redact.FocusSensitiveField
			case !isTogether:
				focus = compareIn(focusFrame.ID, 0, true)
			}
		})
	if isTogether {
		return own, own
	}
	return own, focus
}
