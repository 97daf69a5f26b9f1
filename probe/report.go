package probe

import (
	"github.com/controlprobe/controlprobe/redact"
)

const (
	// Version is the format version of a [ControlProbe], a [TargetCheck] and a [FillCheck].
	// Those of version 1 can still be decoded, and lack the newer keys.
	Version = 2
	// MaxDetails is how many fields of a whole page get a [Control].
	MaxDetails = 8
	// MaxFrames is how many frames a report lists.
	MaxFrames = 12
)

// ControlProbe is a report on the structure of a page's inputs. It survives a
// round trip through encoding/json. Its origins can be private: publish
// [ControlProbe.Public] instead.
type ControlProbe struct {
	Version int `json:"version"`
	// Complete is true if no frame is unavailable, truncated or omitted.
	Complete      bool `json:"complete"`
	FramesOmitted int  `json:"frames_omitted"`
	// Target is nil unless [WithTarget] was given.
	Target *TargetReport `json:"target,omitempty"`
	// Frames are in document order, parents first.
	Frames []Frame `json:"frames"`
}

// TargetReport says what became of the target. Apart from Frame, its fields are those
// of a [TargetCheck].
type TargetReport struct {
	Status redact.Status `json:"status"`
	// Frame is the index of the target's frame, if it is found or sensitive.
	Frame    *int            `json:"frame,omitempty"`
	Matches  int             `json:"matches"`
	Findings []Finding       `json:"findings,omitzero"`
	Partial  bool            `json:"partial,omitempty"`
	Cover    *Cover          `json:"cover,omitempty"`
	HiddenBy redact.HiddenBy `json:"hidden_by,omitempty"`
	Next     redact.Next     `json:"next,omitempty"`
}

// check returns the target's part of a report as a TargetCheck.
func (t *TargetReport) check() TargetCheck {
	return TargetCheck{Version: Version, Status: t.Status, Matches: t.Matches, Findings: t.Findings, Partial: t.Partial, Cover: t.Cover, HiddenBy: t.HiddenBy, Next: t.Next}
}

// Frame is one document of the page.
type Frame struct {
	Index int `json:"index"`
	// Parent is nil for the top frame.
	Parent *int          `json:"parent,omitempty"`
	Origin redact.Origin `json:"origin"`
	State  redact.State  `json:"state"`
	// Reason is set, and Counts and Controls are not, if the frame is unavailable.
	Reason redact.Reason `json:"reason,omitempty"`
	// Loading is true if the document is still coming, and may have more fields than Counts.
	Loading  bool      `json:"loading,omitempty"`
	Counts   *Counts   `json:"counts,omitempty"`
	Controls []Control `json:"controls,omitempty"`
}

// Counts are one frame's fields. Inputs + Other = len(Controls) + Omitted.
type Counts struct {
	// Inputs are the textboxes, searchboxes and comboboxes that the browser's
	// accessibility tree exposes, less the sensitive ones.
	Inputs int `json:"inputs"`
	// Other are the fields that Inputs misses: hidden, inert or aria-hidden ones,
	// editors with no role, number and date inputs, and a target that is no field.
	Other int `json:"other"`
	// Sensitive fields are withheld from all detail.
	Sensitive int `json:"sensitive"`
	// Omitted fields got no detail because [MaxDetails] was spent, or they left during the call.
	Omitted int `json:"omitted"`
	// Unreached fields are in closed shadow roots that could not be entered without
	// sending typed text over the connection. They are in no other count.
	Unreached int `json:"unreached,omitempty"`
}

// Control is the structure of one field.
type Control struct {
	Relation  redact.Relation  `json:"relation,omitempty"`
	Tag       redact.Tag       `json:"tag"`
	Role      redact.Role      `json:"role"`
	InputType redact.InputType `json:"input_type,omitempty"`
	// Editable is true if it takes text and is neither disabled nor read-only.
	Editable bool `json:"editable"`
	// Exposed is true if the accessibility tree does not ignore it.
	Exposed    bool `json:"exposed"`
	Focused    bool `json:"focused"`
	InViewport bool `json:"in_viewport"`
	// Width and Height are whole CSS pixels in the field's own frame.
	Width          int       `json:"width"`
	Height         int       `json:"height"`
	HasLabel       bool      `json:"has_label"`
	HasAriaLabel   bool      `json:"has_aria_label"`
	HasPlaceholder bool      `json:"has_placeholder"`
	HasMaxLength   bool      `json:"has_max_length"`
	Findings       []Finding `json:"findings"`
	// Ancestors are the nearest 6, across slots and shadow hosts.
	Ancestors          []Ancestor `json:"ancestors"`
	AncestorsTruncated bool       `json:"ancestors_truncated"`
}

// Ancestor is the state of an element above a field.
type Ancestor struct {
	Tag        redact.Tag        `json:"tag"`
	Display    redact.Display    `json:"display"`
	Visibility redact.Visibility `json:"visibility"`
	Opacity    float64           `json:"opacity"`
	Hidden     bool              `json:"hidden,omitempty"`
	Inert      bool              `json:"inert,omitempty"`
	AriaHidden bool              `json:"aria_hidden,omitempty"`
}

// Finding is something observed about a field. It is not a proven cause, nor a
// permission to force an action. Its Kind has a class and advice.
type Finding struct {
	Kind   redact.Kind   `json:"kind"`
	Source redact.Source `json:"source"`
	// Depth is set when Source is an ancestor. The parent is 1.
	Depth int `json:"depth,omitempty"`
}

// Blocked reports whether a finding stops typing or stops a click. It is false
// for a nil t, and for a target that was not found: check Status too.
func (t *TargetReport) Blocked() bool {
	return t != nil && blocks(t.Findings)
}

// SeenFromTop reports whether frame i and every frame above it were read. If not,
// the findings of its fields may lack an obstacle in a document above.
func (p ControlProbe) SeenFromTop(i int) bool {
	for i >= 0 && i < len(p.Frames) && p.Frames[i].State != redact.StateUnavailable {
		parent := p.Frames[i].Parent
		if parent == nil || *parent >= i {
			return parent == nil
		}
		i = *parent
	}
	return false
}
