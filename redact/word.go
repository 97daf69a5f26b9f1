package redact

import (
	"errors"
	"fmt"
	"slices"
)

// ErrNotAWord is the error for text outside a closed list. It never repeats
// the text.
var ErrNotAWord = errors.New("redact: not a word from the closed list")

// list is one closed list. Only this package can define one.
type list interface{ words() []string }

// Word is one word from the closed list L, or empty. Use it through the aliases
// [Tag], [Role], [Kind] and the rest, and compare it with a constant or a literal.
//
// No other text passes in or out: decoding refuses it, and a value forced in by
// a conversion fails to encode and prints as "invalid" under every verb.
//
// It is a string underneath because tool frameworks infer a JSON Schema from a
// type's kind, and would describe a struct or an integer wrongly.
type Word[L list] string

// Words returns every word of w's list.
func (Word[L]) Words() []Word[L] {
	var l L
	all := make([]Word[L], len(l.words()))
	for i, s := range l.words() {
		all[i] = Word[L](s)
	}
	return all
}

// Valid reports whether w is on its list. The empty word is not.
func (w Word[L]) Valid() bool {
	var l L
	return slices.Contains(l.words(), string(w))
}

// String returns the word, or "invalid" for text outside the list.
func (w Word[L]) String() string {
	if w != "" && !w.Valid() {
		return "invalid"
	}
	return string(w)
}

// Format prints [Word.String] whatever the verb, %#v and %x included.
func (w Word[L]) Format(f fmt.State, verb rune) { format(f, verb, w.String()) }

// MarshalText returns the word, or [ErrNotAWord].
func (w Word[L]) MarshalText() ([]byte, error) {
	if w != "" && !w.Valid() {
		return nil, ErrNotAWord
	}
	return []byte(w), nil
}

// UnmarshalText accepts only a word on the list, in its exact case.
func (w *Word[L]) UnmarshalText(text []byte) error {
	if !Word[L](text).Valid() {
		return ErrNotAWord
	}
	*w = Word[L](text)
	return nil
}

// reduce returns s as a word, or fallback when s is not on the list.
func reduce[L list](s string, fallback Word[L]) Word[L] {
	if w := Word[L](s); w.Valid() {
		return w
	}
	return fallback
}

func format(f fmt.State, verb rune, s string) {
	_, _ = fmt.Fprintf(f, fmt.FormatString(f, verb), s)
}

// spell turns typed constants into a list.
func spell[W ~string](words ...W) []string {
	all := make([]string, len(words))
	for i, w := range words {
		all[i] = string(w)
	}
	return all
}
