package redact

// State says how much of a frame a report holds.
type State string

// The states of a frame.
const (
	StateAvailable   State = "available"   // read, has fields, none omitted
	StateEmpty       State = "empty"       // read, and every count is 0
	StateTruncated   State = "truncated"   // read, but still loading, or some fields got no detail or were out of reach
	StateUnavailable State = "unavailable" // not read: see its Reason
)

// Reason says why a frame is unavailable.
type Reason string

// The reasons that a frame is unavailable.
const (
	ReasonTimeout         Reason = "timeout"          // it did not answer in time
	ReasonCrashed         Reason = "crashed"          // its renderer is gone
	ReasonDetached        Reason = "detached"         // it was removed from the page
	ReasonDocumentChanged Reason = "document_changed" // it holds another document now
	ReasonNotLoaded       Reason = "not_loaded"       // it is lazy or still loading
	ReasonLoadFailed      Reason = "load_failed"      // its load failed or was refused
	ReasonTooLarge        Reason = "too_large"        // it is past a documented limit
	ReasonProtocolError   Reason = "protocol_error"   // the browser refused a call
)

// Status says what became of the search for a target.
type Status string

// The statuses of a target.
const (
	StatusFound        Status = "found"
	StatusSensitive    Status = "sensitive"    // found, and withheld from all detail
	StatusDetached     Status = "detached"     // the node is not in its frame's document
	StatusNotFound     Status = "not_found"    // every frame was searched
	StatusUndetermined Status = "undetermined" // not in the frames that could be searched
)

// Relation ties a field to the target.
type Relation string

// The relations of a field to the target.
const (
	RelationTarget           Relation = "target"
	RelationInsideTarget     Relation = "inside_target"      // the target wraps it
	RelationLabelledByTarget Relation = "labelled_by_target" // the target is its label
	RelationSameSelector     Relation = "same_selector"      // the selector matches it too
)
