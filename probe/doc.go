// Package probe tells a browser-automation agent about a page's inputs, and
// gives it none of their text.
//
// There is one call for each question:
//
//   - [CheckTarget]: can I fill this, and if not, what next?
//   - [Locate]: where do I click?
//   - [CheckFill]: did the app take my text?
//   - [ProbeControls]: what is on this page?
//
// All four only read. The caller checks, acts with its own driver, and checks again:
//
//	field := probe.Selector("#email")
//	before, err := probe.CheckTarget(ctx, client, field)
//	// Follow before.Next until it is none, and then type.
//	after, err := probe.CheckFill(ctx, client, field, text)
//
// A program reads a result's fields, and a model its String method. A next step
// often concerns another element, which a derived [Target] names: see
// [Target.Cover], [Target.Opener] and [Target.Field].
//
// client is a [github.com/mafredri/cdp.Client] on a page of Chromium 126 or later.
// Package bridge makes one from a DevTools address, and the modules in adapters
// make one over chromedp, rod or playwright-go. Keep one client for the life of a
// page: it holds a session on each cross-site frame that it has read.
//
// # Promises
//
// No page text gets out. Results and errors hold only words from the closed lists
// in package redact, numbers, booleans and frame origins. No field's value crosses
// the connection either.
//
// A result never claims more than was seen. A frame that could not be read is
// unavailable, never empty; a target that could be in it is undetermined; and two
// documents are never mixed.
//
// The connection and the page stay the caller's. Nothing is scrolled, focused or
// written, and a call returns within 200 ms of its timeout, to which [WithSettle]
// adds. Calls may overlap on one client.
//
// Only this library's fixed functions run in the page. Selectors and expected
// text travel as data.
//
// # Errors
//
// A call fails, with no result, when ctx ends, the function from [WithCheck] says
// stop, the connection is gone (frames.ErrClosed), the browser is too old or is no
// Chromium (frames.ErrBrowser), the arguments are bad, or the top document changed
// (epoch.ErrChanged). Any other trouble costs only the frames that it touches.
package probe
