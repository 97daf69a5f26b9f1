package redact

import (
	"slices"
	"strconv"
	"strings"
)

// The limits of a public report.
const (
	PublicVersion      = 1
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
	Functions []Alias       `json:"functions,omitempty"`
	Target    Status        `json:"target,omitempty"`
	Frames    []PublicFrame `json:"frames,omitempty"`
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

// The words that only a public report uses.
type (
	// Stage is the step that the agent was on: "observe", "navigate", "locate",
	// "scroll", "click", "focus", "fill", "type", "select", "verify", "submit",
	// "probe" or "other".
	Stage = Word[stages]
	// Failure is what went wrong: any [Kind] or [Reason], "not_found",
	// "undetermined", "mismatch", "landed_elsewhere", "none" or "other".
	Failure = Word[failures]
	// Alias stands for a function's name: "f0" to "f99".
	Alias = Word[aliases]
)

type (
	stages   struct{}
	failures struct{}
	aliases  struct{}
)

func (stages) words() []string   { return stageWords }
func (failures) words() []string { return failureWords }
func (aliases) words() []string  { return aliasWords }

var (
	stageWords   = strings.Fields("observe navigate locate scroll click focus fill type select verify submit probe other")
	failureWords = slices.Concat(kindWords, reasons{}.words(), spell(StatusNotFound, StatusUndetermined),
		strings.Fields("mismatch landed_elsewhere none other"))
	aliasWords = func() (words []string) {
		for n := range 100 {
			words = append(words, "f"+strconv.Itoa(n))
		}
		return words
	}()
)
