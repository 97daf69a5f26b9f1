package page

import (
	"strings"

	"github.com/controlprobe/controlprobe/internal/seen"
)

// Questions are what a scan may ask the browser to count.
type Questions struct {
	// Any counts something that every shadow root has.
	Any Question
	// Wanted counts the fields, the frames and the finders' matches in shadow roots.
	Wanted Question
	// Fields and Frames count those alone.
	Fields, Frames Question
	// Matches is at least the sum of each finder's matches, in shadow roots or not. The other
	// two add a question to that, in fewer searches. Script repeats none of the three, and
	// they are nil if the browser cannot be asked.
	Matches, MatchesOrAny, MatchesOrFrames Question
}

// The browser also looks for a search as plain text, so each has a name that no page holds.
const (
	element = ":not(controlprobe-7c1e5b09)"
	// oneOf is left open. CSS closes it at the end of the text, whatever a caller's
	// selector leaves open too.
	oneOf = element + ":is("
)

func attributeList(prefix string, words []string) string {
	return prefix + strings.Join(words, " i],"+prefix) + " i]"
}

var (
	fields = "input:not(" + attributeList("[type=", library.List("TEXTLESS_TYPES")) + "),textarea,select,[contenteditable]:not([contenteditable=false i])," +
		attributeList("[role~=", library.List("FIELD_ROLES"))
	frames = strings.Join(library.List("OWNER_TAGS"), ",")
	// Controls is a selector for all that an outline lists, apart from editors that have no markup.
	Controls = "input,button," + attributeList("[role~=", library.List("CONTROL_ROLES"))

	shadowChildren = Question{{":host > " + element, ByChildren}}
)

func inShadow(selectors string) Question { return Question{{":host " + oneOf + selectors, BySelector}} }

func texts(all ...string) (q Question) {
	for _, text := range all {
		q = append(q, Search{text, ByText})
	}
	return q
}

// QuestionsFor returns the questions to ask a browser of a major version, or of an
// unknown one for 0.
func QuestionsFor(version int, finders []seen.Finder) Questions {
	// Before 139 no selector runs inside a shadow root, but a search for text does
	// enter them. "<" matches every element.
	if version < 139 {
		return Questions{Any: texts("<"), Wanted: texts("<"), Fields: texts("<input>", "<textarea>", "<select>", "contenteditable"), Frames: texts("<iframe>")}
	}
	wanted := fields + "," + frames
	for _, f := range finders {
		if f.CSS != "" {
			wanted += "," + inASCII(f.CSS)
		}
	}
	q := Questions{Any: shadowChildren, Wanted: inShadow(wanted), Fields: inShadow(fields), Frames: inShadow(frames)}
	if !q.Wanted.fits() {
		q.Wanted = shadowChildren
	}
	if matches := matchesOf(finders); matches != nil && matches.or(q.Frames).fits() {
		q.Matches, q.MatchesOrAny, q.MatchesOrFrames = matches, matches.or(q.Any), matches.or(q.Frames)
	}
	return q
}

func matchesOf(finders []seen.Finder) Question {
	q := Question{}
	for _, f := range finders {
		switch {
		case f.CSS != "":
			q = append(q, Search{oneOf + inASCII(f.CSS), BySelector})
		case f.XPath != inASCII(f.XPath): // it has no escapes
			return nil
		case f.XPath != "":
			q = append(q, Search{Text: "(" + f.XPath + ")"}) // the brackets keep it from being CSS as well
		}
	}
	return q
}
