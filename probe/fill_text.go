package probe

import (
	"fmt"
	"log/slog"
	"strings"

	"github.com/controlprobe/controlprobe/redact"
)

var relationText = map[redact.Match]string{
	redact.MatchEqual:             "the field holds the text",
	redact.MatchEmpty:             "the field is empty",
	redact.MatchFilled:            "the field is filled; it is sensitive, so its text was not compared",
	redact.MatchWhitespaceDiffers: "the field holds the text with other white space",
	redact.MatchCaseDiffers:       "the field holds the text in another case",
	redact.MatchCutShort:          "the field holds only the start of the text",
	redact.MatchReformatted:       "the field holds the same value in its own format",
	redact.MatchAltered:           "the field has changed a sign, a symbol or the value",
	redact.MatchAtEnd:             "the field holds other text before the wanted text",
	redact.MatchAtStart:           "the field holds other text after the wanted text",
	redact.MatchContained:         "the field holds other text around the wanted text",
	redact.MatchDifferent:         "the field holds other text",
	redact.MatchUnreadable:        "the field's text could not be read",
}

var signText = map[redact.Sign]string{
	redact.SignInvalid:        "the page marks it invalid",
	redact.SignChoicePending:  "its list of suggestions is open",
	redact.SignNotCommitted:   "the page listens only for the focus to leave it",
	redact.SignSubmitDisabled: "the button that sends it is still disabled",
	redact.SignSeveralMatches: "another usable field matches too",
	redact.SignUnusableField:  "no person can see or reach the field",
}

// String returns a few plain lines for a model's prompt or a log: the verdict, the next
// step, and only what bears on them. The wording may change.
func (c FillCheck) String() string {
	if c.Status == "" {
		return "no check"
	}
	var lines []string
	add := func(holds bool, format string, args ...any) {
		if holds {
			lines = append(lines, fmt.Sprintf(format, args...))
		}
	}
	isTargetsStep := c.Target != nil && c.Next == c.Target.Next && c.Next != redact.NextNone
	add(c.Verdict != "" && c.Next == redact.NextNone, "%s; next: none.", c.Verdict)
	add(c.Verdict != "" && c.Next != redact.NextNone, "%s; next: %s. %s", c.Verdict, c.Next, c.step(isTargetsStep))
	add(c.Relation != "", "%s: %s", c.Relation, relationText[c.Relation])
	add(c.LengthDiffers != nil && *c.LengthDiffers, "its length is not the wanted text's")
	if s := c.Structure; s != nil {
		add(s.ParagraphsFound != s.ParagraphsWanted && max(s.ParagraphsFound, s.ParagraphsWanted) > 1, "it has %s, not %d", count(s.ParagraphsFound, "paragraph"), s.ParagraphsWanted)
	}
	for _, sign := range c.Signs {
		add(sign != redact.SignInvalid, "%s: %s", sign, signText[sign])
		add(sign == redact.SignInvalid, "%s: %s %v", sign, signText[sign], c.Validity)
	}
	isFocusAstray := c.Verdict == redact.VerdictFailed && (c.Focus == redact.FocusOtherField || c.Focus == redact.FocusSensitiveField)
	add(c.LandedElsewhere, "another field has the focus and holds the text")
	add(!c.LandedElsewhere && isFocusAstray, "another field has the focus")
	if isTargetsStep {
		add(true, "target: %s", c.Target.state())
	} else {
		add(c.Relation == "", "target: %s", c.Status)
	}
	return strings.Join(lines, "\n")
}

func (c FillCheck) step(isTargetsStep bool) string {
	switch isDate := c.Target != nil && c.Target.has(redact.KindFormatConstrained); {
	case isTargetsStep:
		return c.Target.step()
	case c.Next == redact.NextUseKeys && isDate && c.Verdict == redact.VerdictFailed:
		return "A date or time input ignores inserted text; press the keys of its digits, in the order that it shows."
	case c.Next == redact.NextChangeText && c.Verdict == redact.VerdictFailed:
		return "The text is longer than the field allows."
	case c.Next == redact.NextRefill && c.Relation == redact.MatchAltered:
		return "Clear the field, and write the value in the form that it expects."
	}
	return stepText[c.Next]
}

// LogValue makes log/slog record the check as [FillCheck.String].
func (c FillCheck) LogValue() slog.Value { return slog.StringValue(c.String()) }
