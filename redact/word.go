package redact

import (
	"errors"
	"fmt"
)

//go:generate go run ./internal/genwords

// ErrNotAWord is the error for text outside a closed list. It never repeats
// the text.
var ErrNotAWord = errors.New("redact: not a word from the closed list")

// word is any type with a closed list. Its generated methods call the functions
// in this file.
type word interface {
	~string
	Valid() bool
}

func printable[W word](w W) string {
	if w != "" && !w.Valid() {
		return "invalid"
	}
	return string(w)
}

func format(f fmt.State, verb rune, s string) {
	_, _ = fmt.Fprintf(f, fmt.FormatString(f, verb), s)
}

func marshal[W word](w W) ([]byte, error) {
	if w != "" && !w.Valid() {
		return nil, ErrNotAWord
	}
	return []byte(w), nil
}

func unmarshal[W word](into *W, text []byte) error {
	if !W(text).Valid() {
		return ErrNotAWord
	}
	*into = W(text)
	return nil
}

// reduce returns s as a word, or "other" when s is not on the list.
func reduce[W word](s string) W {
	if w := W(s); w.Valid() {
		return w
	}
	return "other"
}
