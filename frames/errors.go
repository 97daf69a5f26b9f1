package frames

import "github.com/controlprobe/controlprobe/internal/wire"

// Errors that end a whole call.
var (
	ErrNilClient error // the client is nil, or was not made by cdp.NewClient
	ErrClosed    error // the connection is gone; wraps rpcc.ErrConnClosing
	ErrNotPage   error // the client is on the browser or a worker
	ErrBrowser   error // the browser is no Chromium, or is older than 126
)

// Errors that concern one frame.
var (
	ErrTimeout    error // it did not answer in time
	ErrCrashed    error // its renderer is gone
	ErrDetached   error // it was removed
	ErrTooLarge   error // it is past a documented limit
	ErrProtocol   error // the browser refused a call
	ErrNotLoaded  error // it is lazy, or its document has not come yet
	ErrLoadFailed error // its load failed or was refused
)

// The values are set here, so that the documentation shows no internal names.
func init() {
	ErrNilClient, ErrClosed, ErrNotPage, ErrBrowser = wire.ErrNilClient, wire.ErrClosed, wire.ErrNotPage, wire.ErrBrowser
	ErrTimeout, ErrCrashed, ErrDetached, ErrTooLarge = wire.ErrTimeout, wire.ErrCrashed, wire.ErrDetached, wire.ErrTooLarge
	ErrProtocol, ErrNotLoaded, ErrLoadFailed = wire.ErrProtocol, wire.ErrNotLoaded, wire.ErrLoadFailed
}
