package strictjson

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// reader walks JSON token by token, beside the Go value that it fills. Its paths
// hold only known keys and indexes.
type reader struct {
	format Format
	source Source
	tokens *json.Decoder
}

func newReader(format Format, data []byte) *reader {
	tokens := json.NewDecoder(bytes.NewReader(data))
	tokens.UseNumber()
	return &reader{format, Source{data, map[string]int64{}}, tokens}
}

func (r *reader) fail(path, cause string, args ...any) error {
	return errorAt(r.source.data[:r.tokens.InputOffset()], path, fmt.Sprintf(cause, args...))
}

// next reads one token, which an error calls what.
func (r *reader) next(path, what string) (json.Token, error) {
	token, err := r.tokens.Token()
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return nil, r.fail(path, "the input ends where %s is due", what)
	case err != nil:
		return nil, r.fail(path, "malformed JSON where %s is due", what)
	}
	return token, nil
}

func (r *reader) end() error {
	if _, err := r.tokens.Token(); !errors.Is(err, io.EOF) {
		return r.fail(root, "data after the report")
	}
	return nil
}

// value reads the next value. If it is nullable, null leaves into as it is.
func (r *reader) value(path string, into reflect.Value, nullable bool) error {
	first, err := r.next(path, "a value")
	if err == nil && (first != nil || !nullable) {
		err = r.fill(path, first, into)
	}
	r.source.ends[path] = r.tokens.InputOffset()
	return err
}

// fill reads the value that starts with the token first.
func (r *reader) fill(path string, first json.Token, into reflect.Value) error {
	if text, ok := into.Addr().Interface().(encoding.TextUnmarshaler); ok {
		return r.text(path, first, text)
	}
	switch into.Kind() {
	case reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		return r.fill(path, first, into.Elem())
	case reflect.Struct:
		return r.object(path, first, into)
	case reflect.Slice:
		return r.list(path, first, into)
	case reflect.Bool:
		return r.boolean(path, first, into)
	case reflect.Int:
		return r.integer(path, first, into)
	case reflect.Float64:
		return r.float(path, first, into)
	default:
		return r.fail(path, "the Go type %s cannot be read", into.Type())
	}
}

func (r *reader) object(path string, first json.Token, into reflect.Value) error {
	if first != json.Delim('{') {
		return r.fail(path, "want an object")
	}
	known := membersOf(into)
	for n := 1; r.tokens.More(); n++ {
		token, err := r.next(path, "a key")
		if err != nil {
			return err
		}
		key, _ := token.(string)
		m := known[key]
		switch {
		case m == nil && known[strings.ToLower(key)] != nil:
			return r.fail(path, "key %d is not in lower case", n)
		case m == nil:
			return r.fail(path, "key %d is unknown (allowed: %s)", n, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
		case r.source.Has(path + "." + key):
			return r.fail(path, "key %d is a duplicate", n)
		}
		if err := r.value(path+"."+key, m.value, m.nullable()); err != nil {
			return err
		}
		m.dropEmptyList()
	}
	if _, err := r.next(path, "the end of the object"); err != nil {
		return err
	}
	for _, required := range r.format.Required {
		if key, ok := strings.CutPrefix(required, anyIndex(path)+"."); ok && known[key] != nil && !r.source.Has(path+"."+key) {
			return r.fail(path, "%s is missing", key)
		}
	}
	return nil
}

func (r *reader) list(path string, first json.Token, into reflect.Value) error {
	if first != json.Delim('[') {
		return r.fail(path, "want a list")
	}
	limit, limited := r.format.MaxItems[anyIndex(path)]
	into.Set(reflect.MakeSlice(into.Type(), 0, 0))
	for i := 0; r.tokens.More(); i++ {
		if limited && i == limit {
			return r.fail(path, "more than %d items", limit)
		}
		into.Set(reflect.Append(into, reflect.Zero(into.Type().Elem())))
		if err := r.value(fmt.Sprintf("%s[%d]", path, i), into.Index(i), false); err != nil {
			return err
		}
	}
	_, err := r.next(path, "the end of the list")
	return err
}

// text drops the error of UnmarshalText, which might quote the input.
func (r *reader) text(path string, token json.Token, into encoding.TextUnmarshaler) error {
	text, ok := token.(string)
	if !ok {
		return r.fail(path, "want a string")
	}
	if into.UnmarshalText([]byte(text)) == nil {
		return nil
	}
	if _, isWord := into.(interface{ Valid() bool }); isWord {
		return r.fail(path, "not a word from the closed list")
	}
	return r.fail(path, "not a valid %s", strings.ToLower(reflect.TypeOf(into).Elem().Name()))
}

func (r *reader) boolean(path string, token json.Token, into reflect.Value) error {
	value, ok := token.(bool)
	if !ok {
		return r.fail(path, "want true or false")
	}
	into.SetBool(value)
	return nil
}

func (r *reader) integer(path string, token json.Token, into reflect.Value) error {
	allowed, ok := r.format.Ranges[anyIndex(path)]
	if !ok {
		allowed = Range{math.MinInt32, math.MaxInt32}
	}
	// JSON makes no difference between 1 and 1.0, and some writers give the second.
	value, ok := number(token)
	switch {
	case ok && value == math.Trunc(value) && value >= float64(allowed.Min) && value <= float64(allowed.Max):
		into.SetInt(int64(value))
		return nil
	case allowed.Min == allowed.Max:
		return r.fail(path, "want the number %d", allowed.Min)
	default:
		return r.fail(path, "want a whole number from %d to %d", allowed.Min, allowed.Max)
	}
}

func (r *reader) float(path string, token json.Token, into reflect.Value) error {
	value, ok := number(token)
	if !ok {
		return r.fail(path, "want a number")
	}
	into.SetFloat(value)
	return nil
}

func number(token json.Token) (float64, bool) {
	text, _ := token.(json.Number)
	value, err := text.Float64()
	return value, err == nil
}

var index = regexp.MustCompile(`\[\d+\]`)

// anyIndex returns path as a Format writes it.
func anyIndex(path string) string { return index.ReplaceAllString(path, "[]") }
