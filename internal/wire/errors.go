package wire

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"

	"github.com/mafredri/cdp/rpcc"

	"github.com/controlprobe/controlprobe/redact"
)

// MinVersion is the oldest Chromium that is supported.
const MinVersion = 126

// What a failed call means. The browser's own message can quote the page, so
// it is read here and goes no further.
var (
	ErrClosed     = fmt.Errorf("the connection to the browser is closed: %w", rpcc.ErrConnClosing)
	ErrNotPage    = errors.New("the client is not on a page; dial a page's WebSocket address, not the browser's")
	ErrNilClient  = errors.New("the client is nil; make one with cdp.NewClient")
	ErrBrowser    = fmt.Errorf("the browser is not Chromium %d or later", MinVersion)
	ErrTimeout    = errors.New("the frame did not answer in time")
	ErrCrashed    = errors.New("the frame's renderer has crashed")
	ErrDetached   = errors.New("the frame was removed")
	ErrChanged    = errors.New("the document changed")
	ErrNotLoaded  = errors.New("the frame has not loaded")
	ErrLoadFailed = errors.New("the frame failed to load")
	ErrTooLarge   = errors.New("the frame is past a size limit")
	ErrNoNode     = errors.New("the browser has no such node")
	ErrOff        = errors.New("the protocol domain is off")
	ErrProtocol   = errors.New("the browser refused a call")
)

// IsFatal reports whether err ends a whole call, and not only one frame's part.
func IsFatal(err error) bool {
	return errors.Is(err, ErrClosed) || errors.Is(err, ErrNotPage) || errors.Is(err, ErrBrowser)
}

// reasons gives the word for each error that concerns one frame.
var reasons = map[redact.Reason]error{
	redact.ReasonTimeout:         ErrTimeout,
	redact.ReasonCrashed:         ErrCrashed,
	redact.ReasonDetached:        ErrDetached,
	redact.ReasonDocumentChanged: ErrChanged,
	redact.ReasonNotLoaded:       ErrNotLoaded,
	redact.ReasonLoadFailed:      ErrLoadFailed,
	redact.ReasonTooLarge:        ErrTooLarge,
	redact.ReasonProtocolError:   ErrProtocol,
}

// ReasonOf returns the word for why a frame failed, or no word for nil.
func ReasonOf(err error) redact.Reason {
	if err == nil {
		return ""
	}
	for reason, known := range reasons {
		if errors.Is(err, known) {
			return reason
		}
	}
	return redact.ReasonProtocolError
}

// ErrorOf undoes ReasonOf.
func ErrorOf(reason redact.Reason) error { return reasons[reason] }

// meanings maps parts of Chromium's messages to errors. It matches text rather
// than types, because a bridged driver wraps the message in an error of its own.
var meanings = []struct {
	part string
	err  error
}{
	{"'Page.getFrameTree' wasn't found", ErrNotPage},
	{"Target crashed", ErrCrashed},
	{"Cannot find context with specified id", ErrChanged},
	{"Could not find object with given id", ErrChanged},
	{"Execution context was destroyed", ErrChanged},
	{"Inspected target navigated or closed", ErrChanged},
	{"Not attached to an active page", ErrChanged},
	{"Argument should belong to the same JavaScript world", ErrChanged},
	{"Frame is detached", ErrChanged},
	{"No frame for given id", ErrChanged}, // it may only have moved to another process
	{"Frame with the given id", ErrDetached},
	{"No target with given id", ErrDetached},
	{"No session with given id", ErrDetached},
	{"No node with given id", ErrNoNode},
	{"No node found for given backend id", ErrNoNode},
	{"Node with given id does not belong to the document", ErrNoNode},
	{"Invalid remote object id", ErrNoNode},
	{"No node with given path", ErrNoNode},
	{"Invalid ID", ErrNoNode},
	{"not enabled", ErrOff},
	{"not been enabled", ErrOff},
}

// Classify turns an error from cdp into one of this package's.
func Classify(err error) error {
	if err == nil {
		return nil
	}
	// A Pipe fails with ErrDetached, and rpcc wraps that as a closed connection.
	for _, cause := range []error{ErrDetached, ErrClosed, ErrTimeout, ErrChanged, ErrNoNode, ErrOff} {
		if errors.Is(err, cause) {
			return cause
		}
	}
	var closed interface{ Closed() bool }
	var broken *net.OpError
	switch {
	case errors.As(err, &closed), errors.As(err, &broken), errors.Is(err, io.ErrClosedPipe):
		return ErrClosed
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return ErrTimeout
	}
	message := strings.ToLower(err.Error())
	for _, m := range meanings {
		if strings.Contains(message, strings.ToLower(m.part)) {
			return m.err
		}
	}
	return ErrProtocol
}

// farewells are how the browser and the drivers say that the session of a call has ended.
var farewells = []string{
	"session with given id not found", // the browser, for a flat session
	"target detached",                 // chromedp
	"target closed",                   // Playwright
	"browser has been closed",         // Playwright
	"websocket: close",                // gorilla/websocket
}

// SessionEnded reports whether an error from another library's call means that the
// session, or the connection under it, has gone.
func SessionEnded(err error) bool {
	message := strings.ToLower(err.Error())
	return errors.Is(Classify(err), ErrClosed) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) ||
		slices.ContainsFunc(farewells, func(part string) bool { return strings.Contains(message, part) })
}
