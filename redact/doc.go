// Package redact says what may leave a page.
//
// Every string in a report is a word from a closed list, or an [Origin]. A
// page chooses its own tag names, roles and type attributes, so [TagOf],
// [RoleOf] and their kin reduce anything unknown to "custom" or "other".
// [Sensitive] gives the rules that withhold a field from all detail.
//
// [Public] is a smaller contract for bug reports and posts, with no origins and
// no sizes. [ParsePublic] reads one strictly. Nothing in this package reads a
// page or needs a browser.
//
// # Words
//
// Each list is a type, such as [Kind], [State] or [Tag]. A value is one of the
// type's words, or empty. Compare it with a constant or a literal.
//
// No other text passes in or out: decoding refuses it, and a value forced in by
// a conversion fails to encode and prints as "invalid" under every verb.
//
// A word is a string underneath because tool frameworks infer a JSON Schema from
// a type's kind, and would describe a struct or an integer wrongly.
package redact
