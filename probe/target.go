package probe

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/mafredri/cdp/protocol/dom"
	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/runtime"
)

// MaxSelectorBytes is the longest selector that a call accepts.
const MaxSelectorBytes = 32 << 10

// ErrInvalidTarget is wrapped by the error for a target that can name no
// element, such as a selector that is not valid CSS. The error never repeats it.
var ErrInvalidTarget = errors.New("invalid target")

var (
	errBadSelector = fmt.Errorf("%w: the selector is not valid CSS", ErrInvalidTarget)
	errBadObject   = fmt.Errorf("%w: the object id does not name a DOM node", ErrInvalidTarget)
)

// Target names an element. Make one with [Selector], [Node], [Object] or [Focused].
type Target struct {
	way      way
	selector string
	frame    page.FrameID
	node     dom.BackendNodeID
	object   runtime.RemoteObjectID
}

type way int

const (
	bySelector way = iota + 1
	byNode
	byObject
	byFocus
)

// Selector names the first element that matches a CSS selector. It is tried in
// every frame and every shadow root, closed ones too, but one match does not
// reach across a frame or shadow boundary.
func Selector(css string) Target { return Target{way: bySelector, selector: css} }

// Node names an element by its backend node id, which any session can supply. An
// empty frame id means any frame in the top frame's process.
//
// Node ids start again in a new process, so an old one can name an element of a
// later document. [WithEpoch] guards against that.
func Node(frame page.FrameID, node dom.BackendNodeID) Target {
	return Target{way: byNode, frame: frame, node: node}
}

// Object names an element by a handle from the client's own session. The handle
// stays the caller's. For an element in a cross-site frame, use [Node].
func Object(id runtime.RemoteObjectID) Target { return Target{way: byObject, object: id} }

// Focused names the element that has the focus, in any frame or shadow root.
func Focused() Target { return Target{way: byFocus} }

// objectID admits any id that Chromium gives, and nothing too long for a request.
var objectID = regexp.MustCompile(`^[\w.-]{1,200}$`)

func (t Target) validate() error {
	var cause string
	switch {
	case t.way == 0:
		cause = "it is the zero value; use Selector, Node, Object or Focused"
	case t.way == bySelector && len(t.selector) > MaxSelectorBytes:
		cause = fmt.Sprintf("the selector is longer than %d bytes", MaxSelectorBytes)
	case t.way == bySelector && strings.TrimSpace(t.selector) == "":
		cause = "the selector is empty"
	case t.way == bySelector && !utf8.ValidString(t.selector):
		cause = "the selector is not valid UTF-8"
	case t.way == byNode && (t.node <= 0 || int(int32(t.node)) != int(t.node)):
		cause = "the backend node id must be a positive 32-bit number"
	case t.way == byObject && !objectID.MatchString(string(t.object)):
		return errBadObject
	default:
		return nil
	}
	return fmt.Errorf("%w: %s", ErrInvalidTarget, cause)
}
