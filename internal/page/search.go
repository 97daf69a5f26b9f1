package page

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/controlprobe/controlprobe/internal/script"
)

// Search is a query that DOM.performSearch answers with only a number, for all of a
// renderer's frames. It enters closed shadow roots, so a number higher than script's own
// shows that script has missed one.
type Search struct {
	Text string `json:"text"`
	// Way says how script gets its own number: see countIn in js/scan/tally.js.
	Way Way `json:"way"`
}

// Way is how script repeats a search.
type Way string

// The ways.
const (
	ByText     Way = "text"
	BySelector Way = "selector"
	ByChildren Way = "children" // of each shadow root
)

// Padded returns the search as the browser should get it. The browser looks for it as plain text
// too, but not in a shorter text or attribute, and most of a page's are then shorter.
func (s Search) Padded() string {
	const length = 1500
	return strings.Replace(s.Text, "(", "("+strings.Repeat(" ", max(0, length-script.WireSize(s.Text))), 1)
}

// Question is some searches, and its answer is their sum.
type Question []Search

// fits reports whether each search can be sent in one request.
func (q Question) fits() bool {
	return !slices.ContainsFunc(q, func(s Search) bool { return script.WireSize(s.Text) > script.PieceSize })
}

// or adds a question of one selector. If it can, it joins that to q's first search.
func (q Question) or(other Question) Question {
	if len(q) == 0 || q[0].Way != BySelector {
		return slices.Concat(q, other)
	}
	closed := strings.TrimSuffix(other[0].Text, ")") + ")" // it may have been left open: see oneOf
	return slices.Concat(Question{{closed + "," + q[0].Text, BySelector}}, q[1:])
}

// An escaped ASCII character is matched too, so that its backslash is not taken for the next one's.
var notASCII = regexp.MustCompile(`\\[[:ascii:]]|\\?[[:^ascii:]]`)

// inASCII escapes a selector's characters beyond ASCII. With one of those, the browser's
// search for plain text takes 50 times as long on a page that has them too.
func inASCII(css string) string {
	return notASCII.ReplaceAllStringFunc(css, func(match string) string {
		if r, _ := utf8.DecodeLastRuneInString(match); r >= utf8.RuneSelf {
			return fmt.Sprintf(`\%x `, r)
		}
		return match
	})
}
