package seen

import "github.com/controlprobe/controlprobe/redact"

// Observation is what one document says of an element, or of a field in a frame
// below it: see js/detail/observe.js.
type Observation struct {
	Frame     FrameID `json:"-"`
	Ref       Ref
	Sensitive bool
	// Findings gives, for each kind, how far above the element its cause is.
	Findings map[redact.Kind]int
	Sight    Sight
	// Skipped is true if the frame below has not been laid out, so that its own
	// sizes and positions mean nothing.
	Skipped bool
	// IsCutOff is true if this document clips away every point that the frame below gave.
	IsCutOff bool

	Cover        *Cover
	HiddenBy     redact.HiddenBy
	Opener       Ref
	Settling     bool // it is moving, and will stop
	Busy         bool // it is inside an element with aria-busy
	IsSelect     bool
	OpensOnClick bool // it is a closed combobox that takes no text itself

	// Markup is set only for a field that has won a detail.
	Markup *Markup
}

// Sight is where a field is in a viewport: see js/detail/findings.js.
type Sight struct {
	Shown  []float64    `json:"shown"`
	Reach  []float64    `json:"reach"`
	Points [][2]float64 `json:"points"`
}

// Cover is the result of describeCover in js/detail/cover.js.
type Cover struct {
	Ref     Ref
	Kind    redact.CoverKind
	Modal   bool
	Buttons int
	Leaving bool // it is fading or sliding
}

// Markup is the structure of a field: see js/detail/describe.js.
type Markup struct {
	Tag, InputType, Role                                 string
	Exposed, Focused                                     bool
	Width, Height                                        float64
	HasLabel, HasAriaLabel, HasPlaceholder, HasMaxLength bool
	AncestorsTruncated                                   bool
	Ancestors                                            []struct {
		Tag, Display, Visibility  string
		Opacity                   float64
		Hidden, Inert, AriaHidden bool
	}
}

// Examination is the result of examine in js/detail/examine.js.
type Examination struct {
	// First is nil if the reference's elements have all gone.
	First *Observation
	// Candidates could be the field in place of First, and so could First itself if
	// FirstIsCandidate.
	Candidates       []Observation
	FirstIsCandidate bool
	// More is true if candidates that look usable were left out.
	More bool
	// Frames are the elements of frames whose fields are candidates too.
	Frames []Ref
}

// OutlineItem is a control, or a frame's element: see js/detail/outline.js.
type OutlineItem struct {
	Frame                          Ref
	Kind                           redact.ControlKind
	Findings                       map[redact.Kind]int
	Required, Sensitive, TakesText bool
}
