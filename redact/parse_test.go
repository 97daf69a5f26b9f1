package redact_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/controlprobe/controlprobe/redact"
)

const clean = `{"version":1,"stage":"fill","error":"not_editable","functions":["f1","f2"],` +
	`"nodes":[{"tag":"input","role":"textbox","editable":false,"findings":["disabled"]},` +
	`{"tag":"input","role":"textbox","editable":true,"sensitive":true}]}`

func TestParsePublicReadsFilesAsPeopleSaveThem(t *testing.T) {
	want := redact.Public{Version: 1, Stage: "fill", Error: "not_editable", Functions: []redact.Alias{"f1", "f2"},
		Nodes: []redact.PublicNode{{Tag: "input", Role: "textbox", Editable: new(bool), Findings: []redact.Kind{redact.KindDisabled}}}}
	var pretty bytes.Buffer
	if err := json.Indent(&pretty, []byte(clean), "", "\t"); err != nil {
		t.Fatal(err)
	}
	for name, input := range map[string]string{
		"clean":   clean,
		"pretty":  pretty.String() + "\n",
		"windows": "\ufeff" + strings.ReplaceAll(pretty.String()+"\n", "\n", "\r\n"),
		"escaped": strings.ReplaceAll(clean, "fill", `\u0066ill`),
		"decimal": strings.Replace(clean, `:1,`, `:1.0,`, 1),
		"largest": clean + strings.Repeat(" ", redact.MaxPublicBytes-len(clean)),
	} {
		if got, err := redact.ParsePublic([]byte(input)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestVersion1FilesOpenWhole(t *testing.T) {
	paths, err := filepath.Glob("../probe/testdata/v1/public-*.json")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no files: %v", err)
	}
	for _, path := range paths {
		stored, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		public, err := redact.ParsePublic(stored)
		if written, _ := json.MarshalIndent(public, "", "  "); err != nil || string(written)+"\n" != string(stored) {
			t.Errorf("%s: got %s, %v", path, written, err)
		}
	}
}

const afterFill = `{"version":2,"error":"doubtful","target":"found","findings":["covered","moving"],"cover":"veil",` +
	`"hidden_by":"style","next":"change_text","verdict":"doubtful","relation":"reformatted","signs":["invalid"],"validity":["too_short"]}`

func TestAPublicReportHoldsATargetCheckAndAFillCheck(t *testing.T) {
	want := redact.Public{Version: 2, Error: "doubtful", Target: redact.StatusFound,
		Findings: []redact.Kind{redact.KindCovered, redact.KindMoving}, Cover: redact.CoverVeil, HiddenBy: redact.HiddenByStyle,
		Next: redact.NextChangeText, Verdict: redact.VerdictDoubtful, Relation: redact.MatchReformatted,
		Signs: []redact.Sign{redact.SignInvalid}, Validity: []redact.Validity{redact.ValidityTooShort}}
	if got, err := redact.ParsePublic([]byte(afterFill)); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	if written, err := json.Marshal(want); err != nil || string(written) != afterFill {
		t.Errorf("wrote %s, %v", written, err)
	}
	for _, failure := range []redact.Failure{"facing_away", "timeout", "choice_pending", "altered", "doubtful", "unverified"} {
		if !failure.Valid() {
			t.Errorf("%s is no failure", string(failure))
		}
	}
}

var refused = map[string]string{
	`{"version":1,"secret":1}`:                                                       "$: key 2 is unknown",
	`{"version":1,"nodes":[{},{"secret":"x"}]}`:                                      "$.nodes[1]: key 1 is unknown",
	`{"version":1,"nodes":[{"sensitive":true,"secret":1}]}`:                          "$.nodes[0]: key 2 is unknown",
	`{"version":1,"frames":[{"state":"empty","origin":"https://secret"}]}`:           "$.frames[0]: key 2 is unknown",
	`{"version":1,"Stage":"fill"}`:                                                   "key 2 is not in lower case",
	`{"version":1,"\u017ftage":"fill"}`:                                              "key 2 is unknown",
	`{"version":1,"nodes":[{"sensitive":true,"sensitive":false}]}`:                   "key 2 is a duplicate",
	"{\n\"version\":1,\n\"stage\":\"secret\"}":                                       "line 3, $.stage: not a word",
	`{"version":1,"stage":"FILL"}`:                                                   "$.stage: not a word",
	`{"version":1,"stage":""}`:                                                       "$.stage: not a word",
	`{"version":1,"stage":null}`:                                                     "$.stage: want a string",
	`{"version":1,"functions":["f1","secret"]}`:                                      "$.functions[1]: not a word",
	`{"version":1,"functions":["f4111111111111111"]}`:                                "$.functions[0]: not a word",
	`{"version":1,"nodes":[{"findings":[{"secret":1}]}]}`:                            "$.nodes[0].findings[0]: want a string",
	`{"version":1,"nodes":[{"editable":"secret"}]}`:                                  "editable: want true or false",
	`{"version":1,"nodes":[{"frame":0}]}`:                                            "line 1, $.nodes[0].frame: the node's frame is not in frames",
	`{"version":1,"nodes":[{},{},{},{},{},{},{},{},{}]}`:                             "$.nodes: more than 8 items",
	`{"version":1,"frames_omitted":4111111111111111}`:                                "want a whole number from 0 to 1000",
	`{"version":4111111111111111}`:                                                   "$.version: want a whole number from 1 to 2",
	`{"version":3}`:                                                                  "$.version: want a whole number from 1 to 2",
	`{"version":0}`:                                                                  "$.version: want a whole number from 1 to 2",
	`{"version":2,"cover":"secret"}`:                                                 "$.cover: not a word",
	`{"version":2,"relation":"target"}`:                                              "$.relation: not a word",
	`{"version":2,"findings":[` + strings.Repeat(`"inert",`, 20) + `"inert"]}`:       "$.findings: more than 20 items",
	`{"version":2,"signs":[` + strings.Repeat(`"invalid",`, 6) + `"invalid"]}`:       "$.signs: more than 6 items",
	`{"version":2,"validity":[` + strings.Repeat(`"too_long",`, 11) + `"too_long"]}`: "$.validity: more than 11 items",
	`{"stage":"fill"}`:                                                               "version is missing",
	`{"version":1} secret`:                                                           "data after the report",
	`{"version":1}{"version":1}`:                                                     "data after the report",
	`{"version":1,secret}`:                                                           "malformed JSON",
	`{"version":1,}`:                                                                 "malformed JSON",
	`{"version":1,"nodes":[`:                                                         "the input ends",
	`["secret"]`:                                                                     "want an object",
	``:                                                                               "the input ends",
	"\xff\xfe{\x00}\x00":                                                             "save the file as UTF-8",
	clean + strings.Repeat(" ", redact.MaxPublicBytes):                               "larger than 65536 bytes",
}

func TestParsePublicNamesThePlaceAndNotTheText(t *testing.T) {
	for input, want := range refused {
		_, err := redact.ParsePublic([]byte(input))
		if !errors.Is(err, redact.ErrInvalidPublic) || !strings.Contains(err.Error(), want) ||
			strings.Contains(err.Error(), "secret") || strings.Contains(err.Error(), "4111") {
			t.Errorf("%.80s: got %v, want %q", input, err, want)
		}
	}
}

func TestUnmarshalIsAsStrictAsParsePublic(t *testing.T) {
	var p redact.Public
	if err := json.Unmarshal([]byte(`{"version":1,"secret":1}`), &p); !errors.Is(err, redact.ErrInvalidPublic) {
		t.Errorf("got %v", err)
	}
}

func addWords[W interface {
	~string
	Words() []W
}](to map[string]bool, w W) {
	for _, word := range w.Words() {
		to[string(word)] = true
	}
}

func FuzzParsePublic(f *testing.F) {
	known := map[string]bool{}
	for key := range strings.FieldsSeq("version stage error functions target frames frames_omitted nodes state reason frame relation tag role input_type editable findings " +
		"cover hidden_by next verdict signs validity") {
		known[key] = true
	}
	addWords(known, redact.Stage(""))
	addWords(known, redact.Failure(""))
	addWords(known, redact.Alias(""))
	addWords(known, redact.Status(""))
	addWords(known, redact.State(""))
	addWords(known, redact.Relation(""))
	addWords(known, redact.Tag(""))
	addWords(known, redact.Role(""))
	addWords(known, redact.InputType(""))
	addWords(known, redact.CoverKind(""))
	addWords(known, redact.HiddenBy(""))
	addWords(known, redact.Next(""))
	addWords(known, redact.Verdict(""))
	addWords(known, redact.Match(""))
	addWords(known, redact.Validity(""))

	f.Add([]byte(clean))
	f.Add([]byte(afterFill))
	f.Add([]byte(`{"version":1,"target":"found","frames":[{"state":"unavailable","reason":"timeout"}],"frames_omitted":2,"nodes":[{"frame":0,"relation":"target","input_type":"email"}]}`))
	for input := range refused {
		f.Add([]byte(input[:min(len(input), 300)]))
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		public, err := redact.ParsePublic(input)
		if err != nil {
			if strings.Contains(err.Error(), "secret") {
				t.Fatalf("the error repeats the input: %v", err)
			}
			return
		}
		written, err := json.Marshal(public)
		if err != nil {
			t.Fatal(err)
		}
		for i, part := range strings.Split(string(written), `"`) {
			if i%2 == 1 && !known[part] {
				t.Fatalf("%q is not in the vocabulary", part)
			}
		}
		if again, err := redact.ParsePublic(written); err != nil || !reflect.DeepEqual(again, public) {
			t.Fatalf("%s does not read back: %v", written, err)
		}
	})
}
