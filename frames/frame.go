// Package frames has the errors that a call can end with, and lends a client on any
// frame of a tab, out-of-process ones too.
//
// A host needs such a client to act on a node that probe.Locate found in a cross-site
// frame: see [ClientOn]. To list every frame, [Open] a [Tab] and [Tab.Walk] it. Frames
// of other tabs are never attached to. Errors hold no text from the page or the browser.
package frames

import (
	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/page"
)

// Frame is one frame of a tab, as it was when listed. Its id is not fit for a report.
type Frame struct {
	ID     page.FrameID
	Parent *Frame // nil for the top frame

	client *cdp.Client
	err    error
}

// Err says why the frame cannot be read, or returns nil.
func (f *Frame) Err() error { return f.err }

// Client returns a client on the frame's process: see [ClientOn]. It may be nil when Err is not.
func (f *Frame) Client() *cdp.Client { return f.client }
