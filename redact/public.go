package redact

// PublicVersion is the format version of a new [Public]. Earlier ones are still read.
const PublicVersion = 2

// The limits of a public report.
const (
	MaxPublicBytes     = 64 << 10
	MaxPublicNodes     = 8
	MaxPublicFrames    = 12
	MaxPublicFunctions = 32
)

// Public is a report for bug trackers and posts. It has no place for free text,
// origins or sizes. It detects nothing by itself and certifies nothing: it says
// what its author put in it.
type Public struct {
	Version int     `json:"version"`
	Stage   Stage   `json:"stage,omitempty"`
	Error   Failure `json:"error,omitempty"`
	// Functions is a call path, outermost first. The author keeps the key.
	Functions []Alias `json:"functions,omitempty"`
	Target    Status  `json:"target,omitempty"`
	// Findings, Cover and HiddenBy are the target's.
	Findings []Kind    `json:"findings,omitempty"`
	Cover    CoverKind `json:"cover,omitempty"`
	HiddenBy HiddenBy  `json:"hidden_by,omitempty"`
	Next     Next      `json:"next,omitempty"`
	// Verdict, Relation, Signs and Validity come from a fill check.
	Verdict  Verdict       `json:"verdict,omitempty"`
	Relation Match         `json:"relation,omitempty"`
	Signs    []Sign        `json:"signs,omitempty"`
	Validity []Validity    `json:"validity,omitempty"`
	Frames   []PublicFrame `json:"frames,omitempty"`
	// FramesOmitted counts the frames that the probe left out.
	FramesOmitted int          `json:"frames_omitted,omitempty"`
	Nodes         []PublicNode `json:"nodes,omitempty"`
}

// PublicFrame is how much of one frame was seen.
type PublicFrame struct {
	State  State  `json:"state"`
	Reason Reason `json:"reason,omitempty"`
}

// PublicNode is the structure of one field. A nil pointer means "not stated".
type PublicNode struct {
	// Frame is an index into Public.Frames.
	Frame     *int      `json:"frame,omitempty"`
	Relation  Relation  `json:"relation,omitempty"`
	Tag       Tag       `json:"tag,omitempty"`
	Role      Role      `json:"role,omitempty"`
	InputType InputType `json:"input_type,omitempty"`
	Editable  *bool     `json:"editable,omitempty"`
	Findings  []Kind    `json:"findings,omitempty"`
}

// Stage is the step that the agent was on:
//
//	observe navigate locate scroll click focus fill type select verify submit
//	probe other
type Stage string

// Failure is what went wrong. A type in brackets stands for all of its words:
//
//	[Kind] [Reason] [Sign]
//	not_found undetermined mismatch landed_elsewhere altered doubtful
//	unverified none other
type Failure string

// Alias stands for a function's name:
//
//	f0 f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12 f13 f14 f15 f16 f17 f18 f19
//	f20 f21 f22 f23 f24 f25 f26 f27 f28 f29 f30 f31 f32 f33 f34 f35 f36 f37 f38 f39
//	f40 f41 f42 f43 f44 f45 f46 f47 f48 f49 f50 f51 f52 f53 f54 f55 f56 f57 f58 f59
//	f60 f61 f62 f63 f64 f65 f66 f67 f68 f69 f70 f71 f72 f73 f74 f75 f76 f77 f78 f79
//	f80 f81 f82 f83 f84 f85 f86 f87 f88 f89 f90 f91 f92 f93 f94 f95 f96 f97 f98 f99
type Alias string
