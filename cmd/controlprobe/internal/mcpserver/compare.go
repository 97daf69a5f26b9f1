package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

const maxTextBytes = 64 << 10

var errLongText = fmt.Errorf("the text is longer than %d bytes", maxTextBytes)

// fillResult is the part of a probe.FillCheck that a model may see. It lacks the paragraph
// counts, the caret, and whether another field holds the text.
type fillResult struct {
	Verdict  redact.Verdict     `json:"verdict"`
	Signs    []redact.Sign      `json:"signs"`
	Next     redact.Next        `json:"next"`
	Status   redact.Status      `json:"status"`
	Relation redact.Match       `json:"relation,omitempty"`
	Validity []redact.Validity  `json:"validity,omitempty"`
	Focus    redact.Focus       `json:"focus"`
	Target   *probe.TargetCheck `json:"target,omitempty"`
}

func resultOf(c probe.FillCheck) fillResult {
	return fillResult{c.Verdict, append([]redact.Sign{}, c.Signs...), c.Next, c.Status, c.Relation, c.Validity, c.Focus, c.Target}
}

func (r fillResult) String() string {
	return probe.FillCheck{Verdict: r.Verdict, Signs: r.Signs, Next: r.Next, Status: r.Status, Relation: r.Relation, Validity: r.Validity, Focus: r.Focus, Target: r.Target}.String()
}

// compare is probe.CheckFill for a text that a model chose. It tells whether the field holds
// that text, and nothing of how near a wrong one came: the answer to any wrong text is the
// answer for a decoy.
func (s *server) compare(ctx context.Context, t tab, target probe.Target, text string) (fillResult, error) {
	isRight, err := s.guess(ctx, t, target, text)
	if err != nil {
		return fillResult{}, err
	}
	if isRight {
		if check, err := t.checkFill(ctx, target, text); err != nil || holdsText(check) {
			return resultOf(check), err
		}
	}
	check, err := t.checkFill(ctx, target, decoyFor(text))
	if err != nil {
		return fillResult{}, err
	}
	if holdsText(check) && text != "" {
		return fillResult{}, errors.New("the field could not be compared")
	}
	if check.Verdict == redact.VerdictFailed && check.Relation != redact.MatchEmpty {
		// These describe a text that is not the model's: too short, out of range, and so on.
		check.Validity, check.Signs = nil, slices.DeleteFunc(check.Signs, func(s redact.Sign) bool { return s == redact.SignInvalid })
		if check.Status == redact.StatusFound && check.Relation != redact.MatchUnreadable {
			check.Relation = redact.MatchDifferent
		}
	}
	return resultOf(check), nil
}

// guess reports whether the target's field holds text, within the limit on guesses.
func (s *server) guess(ctx context.Context, t tab, target probe.Target, text string) (bool, error) {
	if text == "" {
		return false, nil // it is its own decoy
	}
	// As in CheckFill, the field is the one that the target stands for, or else the first match.
	for i, candidate := range []probe.Target{target.Field(), target} {
		place, err := probe.Locate(ctx, t.client, candidate, probe.WithTimeout(t.timeout))
		if err != nil || place.Status == redact.StatusSensitive { // which is never compared
			return false, err
		}
		if place.Status != redact.StatusFound {
			continue
		}
		held, err := t.holdingOf(ctx, place)
		if err != nil || i > 0 && !held.IsField {
			return false, err
		}
		if err := s.guesses.admit(held.Content, text); err != nil {
			return false, err
		}
		// The node is named, so that the guess goes to the field that it was counted for.
		check, err := t.checkFill(ctx, probe.Node(place.Frame, place.Node), text)
		if err != nil || !holdsText(check) {
			return false, err
		}
		s.guesses.confirm(held.Content, text, held.IsWhole)
		return true, nil
	}
	return false, nil
}

func (t tab) checkFill(ctx context.Context, target probe.Target, text string) (probe.FillCheck, error) {
	return probe.CheckFill(ctx, t.client, target, text, probe.WithTimeout(t.timeout))
}

// holdsText reports whether the field holds the whole text and no more, in some format.
func holdsText(c probe.FillCheck) bool {
	same := []redact.Match{redact.MatchEqual, redact.MatchWhitespaceDiffers, redact.MatchCaseDiffers, redact.MatchReformatted}
	return c.Verdict != redact.VerdictFailed && slices.Contains(same, c.Relation)
}

// decoyFor returns a text that no field holds. It has the length of text and as many letters
// and digits, so that a text that is too long for the field is still reported.
func decoyFor(text string) string {
	const letter, symbol = "\ua66e", "\ue000"
	var decoy strings.Builder
	for _, r := range text {
		unit := symbol
		if unicode.In(r, unicode.L, unicode.N, unicode.M) {
			unit = letter
		}
		decoy.WriteString(strings.Repeat(unit, utf16.RuneLen(r)))
	}
	return decoy.String()
}
