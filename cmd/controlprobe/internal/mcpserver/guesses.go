package mcpserver

import (
	"crypto/sha256"
	"fmt"
	"slices"
)

// maxGuesses is how many different wrong texts are compared with the same content.
// docs/command.md states it.
const maxGuesses = 5

var errTooManyGuesses = fmt.Errorf("%d different texts were wrong for this field, and its content has not changed since; "+
	"fill it with something else, and then check again", maxGuesses)

// content stands for what a field holds, and says nothing about it: see content.js.
type content string

// guesses has what was tried on each content. It goes by content and not by element or
// selector, so that neither another name for a field nor a new rendering of it starts afresh.
type guesses map[content]tried

type tried struct {
	wrong   [][sha256.Size]byte
	isKnown bool // a text was right, so there is nothing left to guess
}

// admit counts text as wrong until confirm says otherwise, so that a cancelled call counts too.
func (g guesses) admit(c content, text string) error {
	t, sum := g[c], sha256.Sum256([]byte(text))
	switch {
	case t.isKnown || slices.Contains(t.wrong, sum):
		return nil
	case len(t.wrong) == maxGuesses:
		return errTooManyGuesses
	}
	g[c] = tried{wrong: append(t.wrong, sum)}
	return nil
}

// confirm notes that the text just admitted was right. If it was all of the content, the
// limit is lifted. One of several choices only gives that guess back.
func (g guesses) confirm(c content, text string, isWhole bool) {
	sum := sha256.Sum256([]byte(text))
	g[c] = tried{slices.DeleteFunc(g[c].wrong, func(s [sha256.Size]byte) bool { return s == sum }), isWhole}
}
