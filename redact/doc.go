// Package redact says what may leave a page.
//
// Every string in a report is a [Word] from a closed list, or an [Origin]. A
// page chooses its own tag names, roles and type attributes, so [TagOf],
// [RoleOf] and their kin reduce anything unknown to "custom" or "other".
// [Sensitive] gives the rules that withhold a field from all detail.
//
// [Public] is a smaller contract for bug reports and posts, with no origins and
// no sizes. [ParsePublic] reads one strictly. Nothing in this package reads a
// page or needs a browser.
package redact
