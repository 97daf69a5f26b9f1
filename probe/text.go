package probe

import (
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
	findings int // findings of each field
}

// styles are tried in turn until the text fits. The last fits any report.
var styles = []style{{80, 20}, {40, 3}, {24, 1}, {0, 0}}

// String returns text for a model's prompt or a log, at most 2 KB of it: the
// target's state and the next step, then a line for each frame and field, and what was not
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
		attrs = append(attrs, slog.String("target", p.Target.Status.String()), slog.String("findings", list(p.Target.Findings, len(p.Target.Findings))),
			slog.String("next", p.Target.Next.String()))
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

func (p ControlProbe) targetLines(s style) []string {
	if p.Target == nil {
		return nil
	}
	check, where := p.Target.check(), ""
	if p.Target.Frame != nil {
		check.Partial, where = check.Partial || !p.SeenFromTop(*p.Target.Frame), fmt.Sprintf(" in frame %d", *p.Target.Frame)
	}
	return check.lines(where, s.findings)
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
		line = fmt.Sprintf("%s: not seen (%s)", line, f.Reason)
		if f.Index == 0 && f.Reason == redact.ReasonTimeout {
			line += "; check for an open alert, confirm or prompt dialog, a busy script or a pending navigation"
		}
		return line
	}
	if f.Loading {
		line += ", still loading"
	}
	if *f.Counts == (Counts{}) {
		return line + ": no fields"
	}
	line += ": " + count(f.Counts.Inputs, "input")
	for _, part := range []struct {
		n           int
		long, short string
	}{
		{f.Counts.Other, "hidden or of another kind", "other"}, {f.Counts.Sensitive, "sensitive (never listed)", "sensitive"},
		{f.Counts.Omitted, "not listed", "not listed"}, {f.Counts.Unreached, "out of reach in closed shadow roots", "unreached"},
	} {
		if label := part.long; part.n > 0 {
			if s.findings <= 1 {
				label = part.short
			}
			line += fmt.Sprintf(", %d %s", part.n, label)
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
		return fmt.Sprintf("%s (by a container)", f.Kind)
	case redact.SourceFrame:
		return fmt.Sprintf("%s (from outside its frame)", f.Kind)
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
