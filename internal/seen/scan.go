// Package seen holds the plain values that pass from one stage of a call to the
// next. Most are decoded from what a script in internal/page/js returned.
//
// Strings from the page's side are either words of package redact, which refuse
// anything else as they are decoded, or reach a report only through that package.
package seen

import "github.com/controlprobe/controlprobe/redact"

// FrameID is the browser's id of a frame.
type FrameID string

// Ref is the number by which one call knows some elements of one document. The
// zero Ref refers to nothing.
type Ref int

// Finder is one way to find elements while a document is scanned. Exactly one of
// CSS, XPath, Focus, Node and Object is set.
type Finder struct {
	CSS   string `json:"css,omitempty"`
	XPath string `json:"xpath,omitempty"`
	Focus bool   `json:"focus,omitempty"`

	Node   int     `json:"-"` // a backend node id
	Frame  FrameID `json:"-"` // the node's; empty for any frame in the top frame's process
	Object string  `json:"-"` // a handle from the caller's session
}

// Searches reports whether the finder may match in any frame.
func (f Finder) Searches() bool { return f.CSS != "" || f.XPath != "" }

// Scan is what the first stage learnt of one frame.
type Scan struct {
	ID, Parent FrameID
	// Process is the outermost frame of the renderer's share of the tab.
	Process FrameID
	// Address is the document's origin if it was held, or else the frame's URL.
	Address string
	// Initial is true if the frame still has the empty document that it began with.
	// Script may have filled that.
	Initial  bool
	Identity Identity

	// Failure is empty if the frame was read.
	Failure redact.Reason
	// Skipped is true if it failed only because the call did not wait for it.
	Skipped bool

	Summary
	// Unreached counts the fields in closed shadow roots that could not be entered.
	Unreached int
	// Unsure is true if such a root may hold a match.
	Unsure bool
}

// Summary is the result of scanWith in js/scan/scan.js.
type Summary struct {
	Root       int // tells the root elements of one document apart
	Loading    bool
	HasContent bool    // a field, a frame or a match
	Found      []Found // for each finder
	Places     []Place
	// HiddenFrames counts the child frames that have no place.
	HiddenFrames int
	FocusBelow   bool
	HasFocus     bool
	// Tallies are script's answers to the questions that the browser is asked about closed roots.
	Tallies []int
	// Examined is the first finder's matches, if the scan was asked to examine them too.
	Examined *Examination
	// Inventory is zero unless the call counts fields.
	Inventory Inventory
}

// Found is the elements that a finder, or a later step, gave in one document.
type Found struct {
	Ref   Ref
	Count int
	// Sensitive and IsField describe the first.
	Sensitive, IsField bool
	// Resolved is true if a node finder's node exists, in the page or out of it.
	Resolved bool `json:"-"`
}

// Place is where a child frame's element stands in its parent's document.
type Place struct {
	Frame   FrameID `json:"-"`
	Ref     Ref
	Order   int
	Area    float64
	Focused bool
	Scrolls bool // a person may scroll the frame
	Inert   bool
	Loads   bool // it names a document to load
	Lazy    bool
	Skipped bool // it is in a section that the browser has not laid out
}

// Inventory is the result of inventoryOf in js/scan/count.js.
type Inventory struct {
	Inputs, Other, Sensitive int
	// NeedsTree is true if markup does not settle the counts.
	NeedsTree bool
	Shortlist []Entry
	Relatives [][]Entry // for each finder
}

// Entry is a field that could win a detail.
type Entry struct {
	Ref      Ref
	Order    int
	Rendered bool
	Focused  bool
	Relation redact.Relation // to its own frame's first match
	Matched  bool
}
