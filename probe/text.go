package probe

import (
	"cmp"
	"fmt"
	"log/slog"
	"strings"

	"github.com/controlprobe/controlprobe/redact"
)

// maxText bounds ControlProbe.String.
const maxText = 2000

// style is how much the text of a report spells out.
type style struct {
	origin   int // characters of each origin
	advice   int // sentences of advice
	findings int // findings of each field but the target
}

// styles are tried in turn until the text fits. The last fits any report.
var styles = []style{{80, 5, 20}, {40, 2, 3}, {24, 1, 1}, {0, 0, 0}}

// String returns text for a model's prompt or a log, at most 2 KB of it: the
// target and its findings, then a line for each frame and field, and what was not
// seen. The wording may change; programs should read the fields or the JSON.
func (p ControlProbe) String() string {
	var text string
	for _, s := range styles {
		if text = p.text(s); len(text) <= maxText {
			break
		}
	}
	return text
}

// LogValue makes log/slog record the report as a few attributes.
func (p ControlProbe) LogValue() slog.Value {
	attrs := []slog.Attr{slog.Bool("complete", p.Complete)}
	if p.Target != nil {
		attrs = append(attrs, slog.String("target", p.Target.Status.String()), slog.String("findings", list(p.Target.Findings, len(p.Target.Findings))))
	}
	return slog.GroupValue(append(attrs, slog.String("text", p.String()))...)
}

func (p ControlProbe) text(s style) string {
	if len(p.Frames) == 0 {
		return "no report"
	}
	lines := p.targetLines(s)
	for _, f := range p.Frames {
		lines = append(lines, f.line(s))
		for _, c := range f.Controls {
			lines = append(lines, "  "+c.line(s))
		}
	}
	if p.FramesOmitted > 0 {
		lines = append(lines, "not seen: "+count(p.FramesOmitted, "more frame"))
	}
	return strings.Join(lines, "\n")
}

var statusText = map[redact.Status]string{
	redact.StatusDetached:     "detached: it is no longer in the page",
	redact.StatusNotFound:     "not_found: every frame was searched",
	redact.StatusUndetermined: "undetermined: not in the frames that could be searched",
}

func (p ControlProbe) targetLines(s style) []string {
	t := p.Target
	switch {
	case t == nil:
		return nil
	case t.Frame == nil:
		return []string{"target " + cmp.Or(statusText[t.Status], t.Status.String())}
	}
	line := fmt.Sprintf("target %s in frame %d", t.Status, *t.Frame)
	if t.Matches > 1 {
		line += fmt.Sprintf(" (first of %d matches)", t.Matches)
	}
	switch {
	case t.Findings == nil:
		line += ": withheld"
	case len(t.Findings) == 0:
		line += ": no obstacle observed"
	default:
		line += ": " + list(t.Findings, len(t.Findings))
	}
	if !p.SeenFromTop(*t.Frame) {
		line += "; a frame above it was not seen"
	}
	lines := []string{line}
	for _, f := range t.Findings[:min(len(t.Findings), s.advice)] {
		lines = append(lines, fmt.Sprintf("  %s: %s", f.Kind, f.Kind.Advice()))
	}
	return lines
}

func (f Frame) line(s style) string {
	line := fmt.Sprintf("frame %d", f.Index)
	if f.Parent != nil {
		line += fmt.Sprintf(" in %d", *f.Parent)
	}
	switch origin := f.Origin.String(); {
	case origin == "", s.origin == 0:
	case origin == string(redact.Opaque):
		line += " (opaque origin)"
	case len(origin) > s.origin:
		line += " ..." + origin[len(origin)-s.origin:] // the end names the site
	default:
		line += " " + origin
	}
	if f.Counts == nil {
		return fmt.Sprintf("%s: not seen (%s)", line, f.Reason)
	}
	if *f.Counts == (Counts{}) {
		return line + ": no fields"
	}
	line += ": " + count(f.Counts.Inputs, "input")
	for _, part := range []struct {
		n     int
		label string
	}{{f.Counts.Other, "other"}, {f.Counts.Sensitive, "sensitive"}, {f.Counts.Omitted, "not shown"}} {
		if part.n > 0 {
			line += fmt.Sprintf(", %d %s", part.n, part.label)
		}
	}
	return line
}

func (c Control) line(s style) string {
	line := c.Tag.String()
	if c.InputType != "" {
		line += "[" + c.InputType.String() + "]"
	}
	if c.Relation != "" {
		line = c.Relation.String() + " " + line
	}
	if s.findings > 0 {
		if c.Exposed {
			line += " " + c.Role.String()
		}
		line += fmt.Sprintf(" %dx%d", c.Width, c.Height)
		if c.Focused {
			line += " focused"
		}
		if !c.InViewport && len(c.Findings) == 0 {
			line += " out of view"
		}
	}
	if len(c.Findings) > 0 && c.Relation != redact.RelationTarget {
		line += ": " + list(c.Findings, s.findings)
	}
	return line
}

// String returns the kind, and its source unless that is the field itself.
func (f Finding) String() string {
	switch f.Source {
	case redact.SourceAncestor:
		return fmt.Sprintf("%s (ancestor %d)", f.Kind, f.Depth)
	case redact.SourceFrame:
		return fmt.Sprintf("%s (frame above)", f.Kind)
	}
	return f.Kind.String()
}

func list(findings []Finding, most int) string {
	var parts []string
	for _, f := range findings[:min(len(findings), most)] {
		parts = append(parts, f.String())
	}
	if rest := len(findings) - len(parts); rest > 0 {
		parts = append(parts, "+"+count(rest, "finding"))
	}
	return strings.Join(parts, ", ")
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// String returns one line for a model's prompt or a log.
func (c FillCheck) String() string {
	parts := []string{"target " + c.Status.String()}
	if c.Relation != "" {
		parts = append(parts, "text "+c.Relation.String())
	}
	if s := c.Structure; s != nil {
		parts = append(parts, fmt.Sprintf("paragraphs %d (wanted %d)", s.ParagraphsFound, s.ParagraphsWanted), "caret "+s.Caret.String())
	}
	parts = append(parts, "focus "+c.Focus.String())
	if c.LandedElsewhere {
		parts = append(parts, "another field has the focus and holds the text")
	}
	return strings.Join(parts, "; ")
}

// LogValue makes log/slog record the check as [FillCheck.String].
func (c FillCheck) LogValue() slog.Value { return slog.StringValue(c.String()) }
