package probe

import (
	"context"
	"fmt"
	"log/slog"
	"slices"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/dom"
	protocol "github.com/mafredri/cdp/protocol/page"

	"github.com/controlprobe/controlprobe/internal/page"
	"github.com/controlprobe/controlprobe/probe/internal/plan"
	"github.com/controlprobe/controlprobe/redact"
)

// Place is where an element is, for the host program to act on. Its ids do not appear
// when it is printed, logged or encoded.
type Place struct {
	Status redact.Status `json:"status"`
	// Frame and Node are set if the status is found or sensitive. The node id has meaning
	// in its frame's process: see frames.ClientOn.
	Frame protocol.FrameID  `json:"-" xml:"-"`
	Node  dom.BackendNodeID `json:"-" xml:"-"`
	// Clickable is true if a real click at X, Y reaches the element now, through every frame above.
	Clickable bool `json:"clickable"`
	// X and Y are in the top viewport, as Input.dispatchMouseEvent takes them. They are
	// zero unless Clickable.
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Locate gives the first element that target names, and a point at which a click lands
// on it. A hidden, covered or disabled element has no point, nor has one out of view. For
// the key catcher of an editor, the point is on the editor.
func Locate(ctx context.Context, client *cdp.Client, target Target, options ...Option) (Place, error) {
	s, err := configure(ctx, append(slices.Clip(options), WithTarget(target)))
	if err != nil {
		return Place{}, err
	}
	place, _, err := run(ctx, client, s, queryFor(target, true, page.Examining, page.Locating), func(l *look) Place {
		m := l.resolve(target)
		if len(m.In) == 0 {
			return Place{Status: m.Status()}
		}
		match := m.In[0]
		var element *plan.Element
		nodes := make([]dom.BackendNodeID, 1)
		together(
			func() { element = l.examine(l.tree.Frame(match.Frame), match.Ref, true).first },
			func() {
				l.in(match.Frame, func(d *page.Document) (err error) { nodes, err = d.NodeIDs(l.ctx, match.Ref); return err })
			})
		if element == nil || nodes[0] == 0 {
			return Place{Status: l.lose().Status()}
		}
		place := Place{Status: m.Status(), Frame: protocol.FrameID(match.Frame), Node: nodes[0]}
		if element.Point != nil {
			place.Clickable, place.X, place.Y = true, element.Point[0], element.Point[1]
		}
		return place
	})
	return place, err
}

// String returns the status and the point.
func (p Place) String() string {
	switch {
	case p.Clickable:
		return fmt.Sprintf("%s, clickable at %v, %v", p.Status, p.X, p.Y)
	case p.Status == redact.StatusFound, p.Status == redact.StatusSensitive:
		return p.Status.String() + ", not clickable now"
	}
	return p.Status.String()
}

// Format prints [Place.String] whatever the verb.
func (p Place) Format(f fmt.State, verb rune) {
	if verb != 'q' {
		verb = 's'
	}
	_, _ = fmt.Fprintf(f, fmt.FormatString(f, verb), p.String())
}

// LogValue makes log/slog record the place as [Place.String].
func (p Place) LogValue() slog.Value { return slog.StringValue(p.String()) }
