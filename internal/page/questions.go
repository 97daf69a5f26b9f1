package page

import (
	"strings"

	"github.com/controlprobe/controlprobe/internal/script"
	"github.com/controlprobe/controlprobe/internal/seen"
)

// Questions are searches that DOM.performSearch answers with only a number. It
// enters closed shadow roots, so a number higher than script's own shows that
// script has missed one. The answer to each question is the sum over its searches.
type Questions struct {
	// Any counts something that every shadow root has.
	Any []string
	// Wanted counts the fields, the frames and the finders' matches.
	Wanted []string
	// Fields and Frames count those alone.
	Fields, Frames []string
}

// The browser also looks for a search as plain text, so each has a name that no page holds.
const (
	shadowChildren = ":host > :not(controlprobe-7c1e5b09)"
	// inShadow is left open. CSS closes it at the end of the text, whatever a
	// caller's selector leaves open too.
	inShadow = ":host :not(controlprobe-7c1e5b09):is("
	frames   = "iframe,frame,object,embed"
)

func attributeList(prefix string, words []string) string {
	return prefix + strings.Join(words, " i],"+prefix) + " i]"
}

var (
	fields = "input:not(" + attributeList("[type=", library.List("TEXTLESS_TYPES")) + "),textarea,select,[contenteditable]:not([contenteditable=false i])," +
		attributeList("[role~=", library.List("FIELD_ROLES"))
	// Controls is a selector for all that an outline lists, apart from editors that have no markup.
	Controls = "input,button," + attributeList("[role~=", library.List("CONTROL_ROLES"))
)

// QuestionsFor returns the questions to ask a browser of a major version, or of an
// unknown one for 0.
func QuestionsFor(version int, finders []seen.Finder) Questions {
	// Before 139 no selector runs inside a shadow root, but a search for text does
	// enter them. "<" matches every element.
	if version < 139 {
		return Questions{Any: []string{"<"}, Wanted: []string{"<"},
			Fields: []string{"<input>", "<textarea>", "<select>", "contenteditable"}, Frames: []string{"<iframe>"}}
	}
	wanted := inShadow + fields + "," + frames
	for _, f := range finders {
		if f.CSS != "" {
			wanted += "," + f.CSS
		}
	}
	if script.WireSize(wanted) > script.PieceSize {
		wanted = shadowChildren
	}
	return Questions{Any: []string{shadowChildren}, Wanted: []string{wanted}, Fields: []string{inShadow + fields}, Frames: []string{inShadow + frames}}
}
