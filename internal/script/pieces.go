package script

import "unicode/utf8"

// PieceSize is the most that one piece of text may take on the wire. A default
// connection carries 4,096 bytes; the rest is for the function, its other
// arguments and the sessions' envelopes.
const PieceSize = 2660

// split cuts valid UTF-8 into pieces that each fit in a request. There is always
// at least one.
func split(text string) []string {
	var pieces []string
	start, size := 0, 0
	for i, r := range text {
		if size += runeSize(r); size > PieceSize {
			pieces = append(pieces, text[start:i])
			start, size = i, runeSize(r)
		}
	}
	return append(pieces, text[start:])
}

// WireSize is the most that text takes in a request.
func WireSize(text string) (size int) {
	for _, r := range text {
		size += runeSize(r)
	}
	return size
}

// runeSize is the size of a character that encoding/json has escaped three times:
// in its request, in our session on a frame, and in the caller's own session if
// the client is from cdp's session.Manager.
func runeSize(r rune) int {
	switch {
	case r == '"', r == '\\':
		return len(`\\\\\\\"`)
	case r == '\n', r == '\r', r == '\t':
		return len(`\\\\n`)
	case r < ' ', r == '<', r == '>', r == '&', r == '\u2028', r == '\u2029':
		return len(`\\\\u003c`)
	}
	return utf8.RuneLen(r)
}
