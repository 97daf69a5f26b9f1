// Package probe reports the structure of a page's inputs, and none of their text.
//
// When a fill fails, call [ProbeControls] with the field as the target. The
// report says what is in its way, and [ControlProbe.String] is fit for a model's
// prompt:
//
//	report, err := probe.ProbeControls(ctx, client, probe.WithTarget(probe.Selector("#email")))
//
// When a fill seems to work, [CheckFill] says whether the text landed:
//
//	check, err := probe.CheckFill(ctx, client, probe.Selector("#bio"), want)
//
// client is a [github.com/mafredri/cdp.Client] on a page. Package bridge makes one
// over chromedp, rod or another driver, or from a DevTools address.
//
// # Promises
//
// No page text gets out. Reports and errors hold only words from the closed
// lists in package redact, numbers, booleans and frame origins.
//
// A report never claims more than it saw. A frame that could not be read is
// unavailable, never empty, and two documents are never mixed.
//
// The connection and the page stay the caller's. Nothing is scrolled, focused or
// written, and a call returns within 200 ms of its timeout. Calls may overlap on
// one client.
//
// Only this package's fixed functions run in the page. Selectors and expected
// text travel as data.
//
// # Errors
//
// A call fails, with no report, when ctx ends, the function from [WithCheck] says
// stop, the connection is gone (frames.ErrClosed), the arguments are bad, or the
// top document changed (epoch.ErrChanged). Any other trouble makes only the
// frames it touches unavailable.
package probe
