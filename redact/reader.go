package redact

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// reader walks JSON token by token. json.Unmarshal cannot do this job: it
// folds the case of keys, lets duplicates win, and quotes input in its errors.
type reader struct {
	data []byte
	dec  *json.Decoder
	path []string // known keys and indexes only
}

// members maps each key that an object may have to the reader of its value.
type members map[string]func() error

func newReader(data []byte) *reader {
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	return &reader{data: data, dec: dec}
}

func (r *reader) fail(cause string, args ...any) error {
	line := 1 + bytes.Count(r.data[:r.dec.InputOffset()], []byte("\n"))
	return fmt.Errorf("%w: line %d, $%s: %s", ErrInvalidPublic, line, strings.Join(r.path, ""), fmt.Sprintf(cause, args...))
}

// next reads one token of type T, which the error calls what.
func next[T any](r *reader, what string) (T, error) {
	token, err := r.dec.Token()
	value, ok := token.(T)
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return value, r.fail("the input ends where %s is due", what)
	case err != nil:
		return value, r.fail("malformed JSON where %s is due", what)
	case !ok:
		return value, r.fail("want %s", what)
	}
	return value, nil
}

func (r *reader) delimiter(want json.Delim, what string) error {
	got, err := next[json.Delim](r, what)
	if err == nil && got != want {
		return r.fail("want %s", what)
	}
	return err
}

func (r *reader) within(step string, read func() error) error {
	r.path = append(r.path, step)
	defer func() { r.path = r.path[:len(r.path)-1] }()
	return read()
}

func (r *reader) object(known members, required ...string) error {
	if err := r.delimiter('{', "an object"); err != nil {
		return err
	}
	var seen []string
	for r.dec.More() {
		key, err := next[string](r, "a key")
		switch {
		case err != nil:
			return err
		case known[key] == nil && known[strings.ToLower(key)] != nil:
			return r.fail("key %d is not in lower case", len(seen)+1)
		case known[key] == nil:
			return r.fail("key %d is unknown (allowed: %s)", len(seen)+1, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
		case slices.Contains(seen, key):
			return r.fail("key %d is a duplicate", len(seen)+1)
		}
		seen = append(seen, key)
		if err := r.within("."+key, known[key]); err != nil {
			return err
		}
	}
	if err := r.delimiter('}', "the end of the object"); err != nil {
		return err
	}
	for _, key := range required {
		if !slices.Contains(seen, key) {
			return r.fail("%s is missing", key)
		}
	}
	return nil
}

func (r *reader) array(limit int, item func() error) error {
	if err := r.delimiter('[', "a list"); err != nil {
		return err
	}
	for i := 0; r.dec.More(); i++ {
		if i == limit {
			return r.fail("more than %d items", limit)
		}
		if err := r.within("["+strconv.Itoa(i)+"]", item); err != nil {
			return err
		}
	}
	return r.delimiter(']', "the end of the list")
}

func (r *reader) word(into encoding.TextUnmarshaler) error {
	text, err := next[string](r, "a string")
	if err == nil && into.UnmarshalText([]byte(text)) != nil {
		return r.fail("not a word from the closed list")
	}
	return err
}

func readWords[W any, P interface {
	*W
	encoding.TextUnmarshaler
}](r *reader, into *[]W, limit int) error {
	return r.array(limit, func() error {
		var w W
		err := r.word(P(&w))
		*into = append(*into, w)
		return err
	})
}

func (r *reader) boolean(into *bool) (err error) {
	*into, err = next[bool](r, "true or false")
	return err
}

func (r *reader) integer(into *int, least, most int) error {
	what := fmt.Sprintf("a whole number from %d to %d", least, most)
	if least == most {
		what = fmt.Sprintf("the number %d", least)
	}
	number, err := next[json.Number](r, what)
	if err != nil {
		return err
	}
	// JSON makes no difference between 1 and 1.0, and some writers give the second.
	value, err := number.Float64()
	if err != nil || value != math.Trunc(value) || value < float64(least) || value > float64(most) {
		return r.fail("want %s", what)
	}
	*into = int(value)
	return nil
}

func (r *reader) end() error {
	if _, err := r.dec.Token(); !errors.Is(err, io.EOF) {
		return r.fail("data after the report")
	}
	return nil
}
