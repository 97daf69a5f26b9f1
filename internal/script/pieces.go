package script

import "unicode/utf8"

// pieceSize is the most that one piece of text may take on the wire. A default
// connection carries 4,096 bytes; the rest is for the function, its other
// arguments and a session's envelope.
const pieceSize = 3000

// split cuts valid UTF-8 into pieces that each fit in a request. There is always
// at least one.
func split(text string) []string {
	var pieces []string
	start, size := 0, 0
	for i, r := range text {
		if size += wireSize(r); size > pieceSize {
			pieces = append(pieces, text[start:i])
			start, size = i, wireSize(r)
		}
	}
	return append(pieces, text[start:])
}

// wireSize is the most that a character takes once encoding/json has escaped it
// twice, as it does inside a session.
func wireSize(r rune) int {
	switch {
	case r == '"', r == '\\':
		return len(`\\\"`)
	case r == '\n', r == '\r', r == '\t':
		return len(`\\n`)
	case r < ' ', r == '<', r == '>', r == '&', r == '\u2028', r == '\u2029':
		return len(`\\u003c`)
	}
	return utf8.RuneLen(r)
}
