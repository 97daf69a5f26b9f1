package strictjson_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/controlprobe/controlprobe/internal/strictjson"
	"github.com/controlprobe/controlprobe/redact"
)

type header struct {
	Version int `json:"version"`
}

type file struct {
	header
	Rows   []row         `json:"rows"`
	Tags   []redact.Tag  `json:"tags,omitempty"`
	Kinds  []redact.Kind `json:"kinds,omitzero"`
	Origin redact.Origin `json:"origin"`
	Note   string        `json:"note"`
	Local  int           `json:"-"`
}

type row struct {
	Open  bool    `json:"open"`
	Depth *int    `json:"depth,omitempty"`
	Width int     `json:"width"`
	Share float64 `json:"share"`
}

var format = strictjson.Format{
	MaxBytes: 200,
	Required: []string{"$.rows[].open"},
	MaxItems: map[string]int{"$.rows": 2},
	Ranges:   map[string]strictjson.Range{"$.version": {Min: 1, Max: 1}, "$.rows[].depth": {Max: 6}},
}

func TestDecode(t *testing.T) {
	six := 6
	for input, want := range map[string]file{
		`{"version":1.0,"rows":[{"open":true,"depth":6,"width":-3,"share":0.25},{"open":false}]}`: {
			header: header{1}, Rows: []row{{true, &six, -3, 0.25}, {}}},
		"\ufeff{\r\n\"tags\": [\"input\"],\r\n\"origin\": \"https://a.example\"\r\n}\r\n": {
			Tags: []redact.Tag{"input"}, Origin: "https://a.example"},
		`{"rows":[],"tags":[],"kinds":[]}`: {Rows: []row{}, Kinds: []redact.Kind{}},
		`{"rows":null}`:                    {},
		"{}" + strings.Repeat(" ", 198):    {},
	} {
		var got file
		if _, err := format.Decode([]byte(input), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", input, got, err)
		}
	}
}

func TestErrorsGiveTheLineAndThePath(t *testing.T) {
	for input, want := range map[string]string{
		`{"-":1}`:                                   "line 1, $: key 1 is unknown (allowed: kinds, note, origin, rows, tags, version)",
		`{"rows":[{"open":true,"secret":1}]}`:       "line 1, $.rows[0]: key 2 is unknown (allowed: depth, open, share, width)",
		`{"Version":1}`:                             "line 1, $: key 1 is not in lower case",
		"{\"rows\":null,\n\"rows\":[]}":             "line 2, $: key 2 is a duplicate",
		`{"rows":[{"open":true},{}]}`:               "line 1, $.rows[1]: open is missing",
		`{"rows":[{"open":true},{"open":true},{}]}`: "line 1, $.rows: more than 2 items",
		`{"version":2}`:                             "line 1, $.version: want the number 1",
		`{"rows":[{"depth":7}]}`:                    "line 1, $.rows[0].depth: want a whole number from 0 to 6",
		`{"rows":[{"depth":1.5}]}`:                  "line 1, $.rows[0].depth: want a whole number from 0 to 6",
		`{"rows":[{"depth":null}]}`:                 "line 1, $.rows[0].depth: want a whole number from 0 to 6",
		`{"rows":[{"width":1e10}]}`:                 "line 1, $.rows[0].width: want a whole number from -2147483648 to 2147483647",
		`{"rows":[{"share":"1"}]}`:                  "line 1, $.rows[0].share: want a number",
		`{"rows":[{"share":1e999}]}`:                "line 1, $.rows[0].share: want a number",
		`{"rows":[{"open":null}]}`:                  "line 1, $.rows[0].open: want true or false",
		`{"rows":[null]}`:                           "line 1, $.rows[0]: want an object",
		`{"kinds":null}`:                            "line 1, $.kinds: want a list",
		`{"tags":[1]}`:                              "line 1, $.tags[0]: want a string",
		"\ufeff{\r\n\"tags\":[\r\n\"secret\"]}":     "line 3, $.tags[0]: not a word from the closed list",
		`{"origin":"https://a.example/secret"}`:     "line 1, $.origin: not a valid origin",
		`{"note":"secret"}`:                         "line 1, $.note: the Go type string cannot be read",
		"{\"version\":\n\nsecret}":                  "line 3, $.version: malformed JSON where a value is due",
		"{\"version\":1\n\"rows\":[]}":              "line 2, $: malformed JSON where a key is due",
		`{"tags":["a",]}`:                           "line 1, $.tags[1]: malformed JSON where a value is due",
		`{"tags":["a"}}`:                            "line 1, $.tags: malformed JSON where the end of the list is due",
		`{"version":1]`:                             "line 1, $: malformed JSON where the end of the object is due",
		`{"version":1`:                              "line 1, $: the input ends where the end of the object is due",
		``:                                          "line 1, $: the input ends where a value is due",
		"{}\n} secret":                              "line 2, $: data after the report",
		"{}\n]":                                     "line 2, $: data after the report",
		"{}{}":                                      "line 1, $: data after the report",
		"{\n\"caf\xe9\":1}":                         "line 2, $: not UTF-8 text; save the file as UTF-8",
		"{\x00}\x00":                                "line 1, $: not UTF-8 text; save the file as UTF-8",
		"{}" + strings.Repeat(" ", 199):             "line 1, $: larger than 200 bytes",
	} {
		if _, err := format.Decode([]byte(input), new(file)); err == nil || err.Error() != want {
			t.Errorf("%q:\ngot  %v\nwant %s", input, err, want)
		}
	}
}

func TestSource(t *testing.T) {
	source, err := format.Decode([]byte("{\"rows\": [\n{\"open\": true},\n{\"open\": false, \"width\": 0}\n]}"), new(file))
	if err != nil || source.Has("$.rows[0].width") || !source.Has("$.rows[1].width") {
		t.Fatalf("got %v, %v", source, err)
	}
	if got := source.Refuse("$.rows[1].width", "too narrow").Error(); got != "line 3, $.rows[1].width: too narrow" {
		t.Errorf("got %s", got)
	}
}
