package probe

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/controlprobe/controlprobe/internal/seen"
)

const (
	// MaxSelectorBytes is the longest selector or XPath expression that a call accepts.
	MaxSelectorBytes = 32 << 10
	// MaxTargetParts bounds the searches and steps that one target is made of, its scopes' included.
	MaxTargetParts = 16
)

// ErrInvalidTarget is wrapped by the error for a target that can name no
// element, such as a selector that is not valid CSS. The error never repeats it.
var ErrInvalidTarget = errors.New("invalid target")

var errBadObject = invalid("the object id does not name a DOM node")

func invalid(cause string) error { return fmt.Errorf("%w: %s", ErrInvalidTarget, cause) }

// objectID admits any id that Chromium gives, and nothing too long for a request.
var objectID = regexp.MustCompile(`^[\w.-]{1,200}$`)

func (t Target) validate() error {
	parts := 0
	return t.validateParts(&parts)
}

func (t Target) validateParts(parts *int) error {
	if *parts += 1 + len(t.steps()); *parts > MaxTargetParts {
		return invalid(fmt.Sprintf("it has more than %d parts", MaxTargetParts))
	}
	for _, s := range t.steps() {
		if s.index < 0 {
			return invalid("the index given to Nth is negative")
		}
	}
	for _, scope := range t.scopes() {
		if err := scope.validateParts(parts); err != nil {
			return err
		}
	}
	switch f := t.finder; t.way {
	case bySelector:
		return validateText("selector", f.CSS)
	case byXPath:
		return validateText("XPath expression", f.XPath)
	case byNode:
		if f.Node <= 0 || f.Node > math.MaxInt32 {
			return invalid("the backend node id must be a positive 32-bit number")
		}
	case byObject:
		if !objectID.MatchString(f.Object) {
			return errBadObject
		}
	case byPoint:
		if !(math.Abs(t.point[0]) <= 1e9 && math.Abs(t.point[1]) <= 1e9) {
			return invalid("the point is not a pair of finite numbers of pixels")
		}
	case byFocus:
	default:
		return invalid("it is the zero value; use Selector, XPath, Node, Object, At or Focused")
	}
	return nil
}

func validateText(what, text string) error {
	switch {
	case len(text) > MaxSelectorBytes:
		return invalid(fmt.Sprintf("the %s is longer than %d bytes", what, MaxSelectorBytes))
	case strings.TrimSpace(text) == "":
		return invalid("the " + what + " is empty")
	case !utf8.ValidString(text):
		return invalid("the " + what + " is not valid UTF-8")
	}
	return nil
}

// foreignSyntaxes says what to use in place of other tools' selectors. The first that matches holds.
var foreignSyntaxes = []struct {
	pattern *regexp.Regexp
	advice  string
}{
	{regexp.MustCompile(`^\s*(xpath[=/:]|\(*\.{0,2}/)|::-p-xpath\(`), "it looks like XPath: use probe.XPath, with no prefix"},
	{regexp.MustCompile(`>>\s*nth=|:(nth-match|eq|first|last)(\(|\s|$)`), "to take one of several matches, use Target.Nth"},
	{regexp.MustCompile(`>>|/deep/|^\s*pierce/`), "to search inside another element, use Target.Within; shadow roots and frames are searched anyway"},
	{regexp.MustCompile(`^\s*(text[=/]|["'])|:(has-text|text(-is|-matches)?|contains)\(|::-p-text\(`), "to match by text, use probe.XPath, or find the element with your driver and use probe.Node"},
	{regexp.MustCompile(`^\s*css[=:]`), "leave out the prefix that names the engine"},
	{regexp.MustCompile(`:visible\b`), "to take the one usable match, use Target.Field"},
	{regexp.MustCompile(`^\s*(internal:|aria/|getBy|[\w-]+=|@)|::-p-`), "it looks like another tool's locator: use a CSS attribute selector, or find the element with your driver and use probe.Node"},
}

// syntaxError explains a finder that the browser refused, without repeating it.
func syntaxError(f seen.Finder) error {
	if f.XPath != "" {
		return invalid("the expression is not valid XPath 1.0, or gives no nodes; it takes no prefix, and for CSS use probe.Selector")
	}
	for _, syntax := range foreignSyntaxes {
		if syntax.pattern.MatchString(f.CSS) {
			return invalid("the selector is not valid CSS; " + syntax.advice)
		}
	}
	return invalid("the selector is not valid CSS")
}
