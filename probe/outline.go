package probe

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mafredri/cdp"

	"github.com/controlprobe/controlprobe/internal/page"
	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/probe/internal/plan"
	"github.com/controlprobe/controlprobe/redact"
)

// MaxOutlineControls is how many controls an [Outline] holds.
const MaxOutlineControls = 2000

// Outline is every control inside a scope, with no text. Focus, scrolling, values and
// sizes do not change it. Tests get one from probetest.Outline.
type Outline struct {
	// Status is the scope's. It is undetermined too if a part of the scope could not be
	// read, and there are then no controls.
	Status redact.Status
	// Controls are in document order, with a frame's in the place of its element.
	Controls []OutlineControl
}

// OutlineControl is one field, button, checkbox or other control.
type OutlineControl struct {
	Kind redact.ControlKind
	// States are those of its findings that are among [OutlineStates]. A sensitive
	// control has none, and is not Required.
	States   []redact.Kind
	Required bool
	// Blocked is true if a state stops it from being used.
	Blocked bool
}

// OutlineStates lists the findings that an outline keeps. The others change with sizes,
// scrolling or an open list of suggestions, or only repeat the kind of control.
func OutlineStates() []redact.Kind {
	return []redact.Kind{redact.KindDisabled, redact.KindReadonly, redact.KindNotEditable, redact.KindNotRendered,
		redact.KindInvisible, redact.KindInert, redact.KindBehindModal, redact.KindAriaDisabled}
}

// ErrTooManyControls is wrapped by the error for a scope past [MaxOutlineControls].
var ErrTooManyControls = fmt.Errorf("the scope has more than %d controls; name a smaller one", MaxOutlineControls)

// OutlineOf lists the controls inside scope, its shadow roots and its frames.
func OutlineOf(ctx context.Context, client *cdp.Client, scope Target, options ...Option) (Outline, error) {
	s, err := configure(ctx, append(slices.Clip(options), WithTarget(scope)))
	if err != nil {
		return Outline{}, err
	}
	q := queryFor(scope, false, page.Outlining)
	// This finder's matches are not used. It makes the scan enter each closed root that has a control.
	q.Finders, q.Everywhere = appendNew(q.Finders, seen.Finder{CSS: page.Controls}), true
	q.Hopeful = false // every frame in the scope is listed, with a match or not
	outline, _, err := run(ctx, client, s, q, func(l *look) Outline {
		m := l.resolve(scope)
		if len(m.In) == 0 {
			return Outline{Status: m.Status()}
		}
		frame := l.tree.Frame(m.In[0].Frame)
		above, isWhole := l.passedDown(frame)
		var controls []OutlineControl
		if isWhole {
			controls, isWhole = l.outline(frame, m.In[0].Ref, above)
		}
		if !isWhole {
			return Outline{Status: redact.StatusUndetermined}
		}
		return Outline{Status: m.Status(), Controls: controls}
	})
	if len(outline.Controls) > MaxOutlineControls {
		return Outline{}, fmt.Errorf("probe: %w", ErrTooManyControls)
	}
	return outline, err
}

// passedDown returns what each document above f passes on to it, nearest first.
func (l *look) passedDown(f *plan.Frame) (above []seen.Observation, isWhole bool) {
	for ; f.Above != nil; f = f.Above {
		if !l.isReadable(f.Above) || f.Place == nil {
			return nil, false
		}
		items, ok := l.outlineItems(f.Above, f.Place.Ref)
		if !ok || len(items) == 0 {
			return nil, false
		}
		above = append(above, seen.Observation{Findings: items[0].Findings})
	}
	return above, true
}

// isReadable reports whether this look read f. If it skipped f, the next will not.
func (l *look) isReadable(f *plan.Frame) bool {
	if f != nil && f.Skipped {
		l.await(f.ID)
	}
	return f != nil && f.IsRead()
}

func (l *look) outlineItems(f *plan.Frame, scope seen.Ref) (items []seen.OutlineItem, ok bool) {
	if !l.in(f.ID, func(d *page.Document) (err error) {
		items, err = d.Outline(l.ctx, scope, MaxOutlineControls)
		return err
	}) || items == nil {
		l.lose()
		return nil, false
	}
	return items, true
}

// outline lists the controls in a scope of a frame. above has what the documents
// above that frame pass on to it, nearest first.
func (l *look) outline(f *plan.Frame, scope seen.Ref, above []seen.Observation) (controls []OutlineControl, isWhole bool) {
	if !l.isReadable(f) {
		return nil, false
	}
	if _, isWhole = f.Below(nil); f.Root == 0 || !isWhole {
		return nil, isWhole
	}
	items, ok := l.outlineItems(f, scope)
	if !ok {
		return nil, false
	}
	parts, wholes := make([][]OutlineControl, len(items)), make([]bool, len(items))
	var inFrames []func()
	for i, item := range items {
		trail := append([]seen.Observation{{Findings: item.Findings}}, above...)
		switch wholes[i] = true; {
		case item.Frame == 0:
			parts[i] = []OutlineControl{outlineControl(item, trail)}
		case f.Holds(item.Frame):
			inFrames = append(inFrames, func() { parts[i], wholes[i] = l.outline(f.Child(item.Frame), 0, trail) })
		}
	}
	together(inFrames...)
	return slices.Concat(parts...), !slices.Contains(wholes, false)
}

func outlineControl(item seen.OutlineItem, trail []seen.Observation) OutlineControl {
	states := OutlineStates()
	e := plan.Element{Findings: plan.JoinFindings(trail)}.Without(func(kind redact.Kind) bool {
		return !slices.Contains(states, kind) || kind == redact.KindNotEditable && !item.TakesText
	})
	findings := findingsOf(e)
	if item.Sensitive {
		return OutlineControl{Kind: redact.ControlSensitive, Blocked: blocks(findings)}
	}
	return OutlineControl{Kind: item.Kind, States: kindsOf(findings), Required: item.Required, Blocked: blocks(findings)}
}

// String returns one line for each control. It is the format of a golden file.
func (o Outline) String() string {
	var text strings.Builder
	for _, c := range o.Controls {
		text.WriteString(c.String() + "\n")
	}
	return text.String()
}

// String returns the kind and then the states, parted by spaces.
func (c OutlineControl) String() string {
	words := []string{c.Kind.String()}
	if c.Required {
		words = append(words, "required")
	}
	for _, state := range c.States {
		words = append(words, state.String())
	}
	if c.Blocked && c.Kind == redact.ControlSensitive {
		words = append(words, "blocked")
	}
	return strings.Join(words, " ")
}
