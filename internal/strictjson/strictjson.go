// Package strictjson reads a stored report into a Go value, by its json tags.
//
// json.Unmarshal cannot do this job: it folds the case of keys, lets duplicates
// win, and quotes the input in its errors. Here every error gives a line and a
// path, and never repeats a key or a value from the input.
package strictjson

import (
	"bytes"
	"fmt"
	"reflect"
	"unicode/utf8"
)

// Format holds the limits of one kind of file, by path. A path is written as in
// errors, with empty brackets for any index: "$.frames[].state".
type Format struct {
	MaxBytes int
	// Required lists the keys that their object must have.
	Required []string
	// MaxItems bounds the length of lists.
	MaxItems map[string]int
	// Ranges bounds whole numbers. Any other must fit in 32 bits.
	Ranges map[string]Range
}

// Range is the whole numbers from Min to Max.
type Range struct{ Min, Max int }

// Decode reads UTF-8 JSON into the zero value that into points to. That may be
// built of structs, slices, pointers, bools, ints, float64s and types with an
// UnmarshalText method. A plain string is refused, since it could hold any text.
//
// It refuses unknown, duplicate and wrong-case keys, trailing data, input past
// the format's limits, and null where json.Marshal would not write it. A
// byte-order mark is skipped. UnmarshalJSON methods are not called.
func (f Format) Decode(data []byte, into any) (Source, error) {
	if len(data) > f.MaxBytes {
		return Source{}, errorAt(data[:f.MaxBytes], root, fmt.Sprintf("larger than %d bytes", f.MaxBytes))
	}
	if text := textPrefix(data); len(text) < len(data) {
		return Source{}, errorAt(text, root, "not UTF-8 text; save the file as UTF-8")
	}
	r := newReader(f, bytes.TrimPrefix(data, []byte("\ufeff")))
	if err := r.value(root, reflect.ValueOf(into).Elem(), false); err != nil {
		return Source{}, err
	}
	return r.source, r.end()
}

// Source is the text that a value was read from. It lets a caller make checks of
// its own, with errors like those of Decode.
type Source struct {
	data []byte
	ends map[string]int64 // the offset just after the value at each path
}

// Has reports whether the text has a value at path, such as "$.frames[2].state".
func (s Source) Has(path string) bool {
	_, ok := s.ends[path]
	return ok
}

// Refuse returns an error about the value at path.
func (s Source) Refuse(path, cause string) error { return errorAt(s.data[:s.ends[path]], path, cause) }

const root = "$"

// errorAt returns an error about the place that follows the text before.
func errorAt(before []byte, path, cause string) error {
	return fmt.Errorf("line %d, %s: %s", 1+bytes.Count(before, []byte("\n")), path, cause)
}

// textPrefix returns data up to its first byte that is not UTF-8 text. A zero
// byte is not: it is what gives away UTF-16.
func textPrefix(data []byte) []byte {
	for i := 0; i < len(data); {
		r, size := utf8.DecodeRune(data[i:])
		if r == 0 || r == utf8.RuneError && size == 1 {
			return data[:i]
		}
		i += size
	}
	return data
}
