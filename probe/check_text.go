package probe

import (
	"cmp"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/controlprobe/controlprobe/redact"
)

// String returns a few plain lines for a model's prompt or a log: the target's state, the
// next step, and what else was observed. The wording may change; programs should read the
// fields or the JSON.
func (c TargetCheck) String() string { return strings.Join(c.lines("", len(c.Findings)), "\n") }

// LogValue makes log/slog record the check as a few attributes.
func (c TargetCheck) LogValue() slog.Value {
	return slog.GroupValue(slog.String("status", c.Status.String()), slog.String("findings", list(c.Findings, len(c.Findings))), slog.String("next", c.Next.String()))
}

// lines names at most so many findings.
func (c TargetCheck) lines(where string, findings int) []string {
	if c.Status == "" {
		return []string{"no check"}
	}
	lines := []string{"target" + where + ": " + c.state()}
	if c.Next != "" {
		lines = append(lines, fmt.Sprintf("next: %s. %s", c.Next, c.step()))
	}
	if len(c.Findings) > 0 {
		lines = append(lines, "findings: "+list(c.Findings, max(findings, 1)))
	}
	if c.Partial {
		lines = append(lines, "not seen: a part of the page around or inside it, which may hold an obstacle or its field")
	}
	return lines
}

var absentText = map[redact.Status]string{
	redact.StatusDetached:     "detached; it is no longer in the page",
	redact.StatusNotFound:     "not_found; every place where it could be was searched",
	redact.StatusUndetermined: "undetermined; it is not in the parts of the page that could be searched",
}

var coverText = map[redact.CoverKind]string{
	redact.CoverDialog: "a dialog", redact.CoverBusy: "a loading indicator", redact.CoverMenu: "a menu or tooltip",
	redact.CoverBar: "a bar along an edge", redact.CoverVeil: "a veil over the page", redact.CoverOther: "another element",
}

var hiddenText = map[redact.HiddenBy]string{
	redact.HiddenByDetails: "in a closed details section", redact.HiddenByTabPanel: "on a tab that is not selected",
	redact.HiddenByDisclosure: "in a collapsed section", redact.HiddenByDialog: "in a closed dialog",
	redact.HiddenByPopover: "in a closed popover", redact.HiddenByStyle: "hidden",
}

// blockedText is in the order in which one obstacle outweighs another.
var blockedText = []struct {
	kind redact.Kind
	text string
}{
	{redact.KindNotRendered, "hidden"}, {redact.KindInvisible, "hidden"}, {redact.KindZeroSize, "too small to click"},
	{redact.KindOffscreen, "where no scrolling shows it"}, {redact.KindFacingAway, "on a side that is turned away"},
	{redact.KindDisabled, "disabled"}, {redact.KindInert, "switched off by the page"}, {redact.KindBehindModal, "behind a dialog"},
	{redact.KindCovered, "covered"}, {redact.KindNoPointerEvents, "deaf to clicks"}, {redact.KindReadonly, "read-only"},
	{redact.KindNotEditable, "not a text field"},
}

func (c TargetCheck) has(kind redact.Kind) bool {
	return slices.ContainsFunc(c.Findings, func(f Finding) bool { return f.Kind == kind })
}

// state is the status, and the weightiest obstacle.
func (c TargetCheck) state() string {
	if text, isAbsent := absentText[c.Status]; isAbsent {
		return text
	}
	parts := []string{c.Status.String()}
	if c.Matches > 1 {
		parts[0] += fmt.Sprintf(" (first of %d matches)", c.Matches)
	}
	obstacle := hiddenText[c.HiddenBy]
	for _, b := range blockedText {
		if isCover := b.kind == redact.KindCovered || b.kind == redact.KindBehindModal; c.has(b.kind) && (c.Cover == nil || !isCover) {
			obstacle = cmp.Or(obstacle, b.text)
		}
	}
	if obstacle != "" {
		parts = append(parts, obstacle)
	}
	if cover := c.Cover; cover != nil {
		parts = append(parts, fmt.Sprintf("behind %s with %s", cmp.Or(coverText[cover.Kind], "something"), count(cover.Buttons, "button")))
	}
	switch {
	case len(parts) > 1:
	case c.has(redact.KindCoveredUntilScrolled):
		parts = append(parts, "scrolled under something")
	case c.Next == redact.NextScroll:
		parts = append(parts, "out of view")
	case c.Next == redact.NextNone:
		parts = append(parts, "ready")
	}
	return strings.Join(parts, ", ")
}

var stepText = map[redact.Next]string{
	redact.NextNone:        "Go ahead.",
	redact.NextScroll:      "Scroll it to the centre of the view.",
	redact.NextWait:        "The page is busy, moving or loading; ask again in a moment.",
	redact.NextDismiss:     "Look at the target's Cover alone, and decide how to close it.",
	redact.NextOpen:        "Click the target's Opener.",
	redact.NextRetarget:    "Another element is the field; use the target's Field.",
	redact.NextChoose:      "Several usable fields match; pick one with Nth or Within.",
	redact.NextClick:       "Click it, and ask again; it may unlock or open a picker.",
	redact.NextEarlierStep: "An earlier step or choice may enable it.",
	redact.NextLook:        "Nothing observed gives a lead; look at the page.",
	redact.NextChangeText:  "The field does not accept this text; change it.",
	redact.NextPick:        "Pick one of its suggestions.",
	redact.NextLeave:       "Move the focus away, as with Tab, and check again.",
	redact.NextUseKeys:     "Enter the text with real key presses.",
	redact.NextRefill:      "Clear the field, and fill it again.",
}

// step is the sentence for the next step, made to fit the case.
func (c TargetCheck) step() string {
	switch {
	case c.Next == redact.NextNone && c.has(redact.KindPartlyCovered):
		return "Its centre is covered, so click at the point that Locate gives."
	case c.Next == redact.NextNone && c.has(redact.KindCustomEditor):
		return "It is an editor with no value to set: click at the point that Locate gives, and type."
	case c.Next == redact.NextLook && c.has(redact.KindNotEditable) && len(c.Findings) == 1:
		return "No one text field was found for it. If it only takes a click or a choice, ask with ForClick."
	case c.Next == redact.NextLook && c.Status == redact.StatusUndetermined:
		return "A part may be out of reach, have failed to load, or be held by a busy script or an open alert, confirm or prompt dialog."
	}
	return stepText[c.Next]
}
