package mcpserver

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/controlprobe/controlprobe/probe"
)

const maxSelectorBytes = 500

// attributes are those that identify an element. Pages mirror a field's text into others,
// such as value, title, placeholder and aria-label.
var attributes = []string{"id", "name", "type", "role", "for", "autocomplete", "contenteditable", "data-testid"}

// grammar is all that a model's selector may be. It is a list of what is allowed, so that
// an escape, a comment or a pseudo-class that CSS gains later is refused with the rest. With
// no comma and no negation, one selector is one guess.
var grammar = func() *regexp.Regexp {
	const (
		identifier = `(?:-?[A-Za-z_\p{L}]|--)[\w\p{L}\p{M}\p{Nd}-]*`
		value      = `(?:` + identifier + `|"[^"\\\p{C}]*"|'[^'\\\p{C}]*')`
		tag        = `(?:\*|[A-Za-z][A-Za-z0-9-]*)`
	)
	test := `(?:[#.]` + identifier + `|\[ *(?:` + strings.Join(attributes, "|") + `) *(?:= *` + value + ` *)?\])`
	compound := `(?:` + tag + test + `*|` + test + `+)`
	return regexp.MustCompile(`^` + compound + `(?:(?: +| *> *)` + compound + `)*$`)
}()

// notContent keeps a selector from matching inside a field. Paragraphs, highlighted words
// and chosen options are its content, and could be counted and measured.
const notContent = `:not(:is([contenteditable], [role~=textbox i], [role~=listbox i], select, body:read-write) *)`

var errSelector = fmt.Errorf("only tags, #id, .class, [attribute] and [attribute=\"value\"] are allowed, joined by spaces or >, with the attributes %s; "+
	"anything else could test a field's text. For an id with unusual characters write [id=\"...\"], and for one of several matches set nth",
	strings.Join(attributes, ", "))

// safeSelector makes a target of a model's selector, or refuses it without a look at the page.
func safeSelector(css string) (probe.Target, error) {
	if len(css) > maxSelectorBytes {
		return probe.Target{}, fmt.Errorf("it is longer than %d bytes", maxSelectorBytes)
	}
	if css = strings.TrimSpace(css); !grammar.MatchString(css) {
		return probe.Target{}, errSelector
	}
	return probe.Selector(css + notContent), nil
}
