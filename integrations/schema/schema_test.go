// Package schema_test writes and tests the JSON Schemas in docs/schema. Run it
// with -update after changing a type or a list of words.
package schema_test

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

var update = flag.Bool("update", false, "rewrite docs/schema")

func TestMain(m *testing.M) { bt.Main(m) }

var types = map[string]reflect.Type{
	"report":        reflect.TypeFor[probe.ControlProbe](),
	"target-check":  reflect.TypeFor[probe.TargetCheck](),
	"fill-check":    reflect.TypeFor[probe.FillCheck](),
	"public-report": reflect.TypeFor[redact.Public](),
}

// closedLists gives an enum to each type of word that can be reached from t.
func closedLists(t reflect.Type, into map[reflect.Type]*jsonschema.Schema) {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice:
		closedLists(t.Elem(), into)
	case reflect.Struct:
		for _, field := range reflect.VisibleFields(t) {
			closedLists(field.Type, into)
		}
	case reflect.String:
		if t == reflect.TypeFor[redact.Origin]() {
			into[t] = &jsonschema.Schema{Type: "string", Pattern: `^(|null|[a-z-]+://[a-z0-9._:\[\]-]+)$`}
			return
		}
		into[t] = &jsonschema.Schema{Type: "string"}
		// This panics on a string that is no word, and so none can be added unnoticed.
		for _, word := range reflect.Zero(t).MethodByName("Words").Call(nil)[0].Seq2() {
			into[t].Enum = append(into[t].Enum, word.String())
		}
	default:
	}
}

// tighten removes the nulls that inference allows, and bounds numbers and lists.
func tighten(s *jsonschema.Schema) {
	limits := map[string]int{"frames": probe.MaxFrames, "controls": probe.MaxDetails, "ancestors": 6, "nodes": redact.MaxPublicNodes,
		"functions": redact.MaxPublicFunctions, "findings": len(redact.Kind("").Words()),
		"signs": len(redact.Sign("").Words()), "validity": len(redact.Validity("").Words())}
	if kept := slices.DeleteFunc(s.Types, func(name string) bool { return name == "null" }); len(kept) == 1 {
		s.Type, s.Types = kept[0], nil
	}
	if s.Type == "integer" || s.Type == "number" {
		s.Minimum = new(float64)
	}
	if s.Items != nil {
		tighten(s.Items)
	}
	for name, property := range s.Properties {
		tighten(property)
		if limit, ok := limits[name]; ok {
			property.MaxItems = &limit
		}
	}
}

// versionsTo admits each format version up to last, so that stored files stay valid.
func versionsTo(last int) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "integer"}
	for version := 1; version <= last; version++ {
		s.Enum = append(s.Enum, version)
	}
	return s
}

func published(t *testing.T, name string) *jsonschema.Resolved {
	t.Helper()
	lists := map[reflect.Type]*jsonschema.Schema{}
	closedLists(types[name], lists)
	s := bt.Must(jsonschema.ForType(types[name], &jsonschema.ForOptions{TypeSchemas: lists}))
	tighten(s)
	s.Schema, s.Title = "https://json-schema.org/draft/2020-12/schema", "controlprobe "+name
	s.Properties["version"] = versionsTo(probe.Version)
	switch name {
	case "public-report":
		s.Properties["version"] = versionsTo(redact.PublicVersion)
	case "fill-check":
		s.Properties["target"].Properties["version"] = versionsTo(probe.Version)
	}
	if nodes := s.Properties["nodes"]; nodes != nil {
		nodes.Items.Properties["sensitive"] = &jsonschema.Schema{Type: "boolean", Description: "A node with true is dropped when it is read."}
	}

	path, want := "../../docs/schema/"+name+".json", append(bt.Must(json.MarshalIndent(s, "", "  ")), '\n')
	if *update {
		bt.Check(t, os.WriteFile(path, want, 0o600))
	}
	stored := bt.Must(os.ReadFile(path))
	if string(stored) != string(want) {
		t.Errorf("%s is out of date; run this test with -update", path)
	}
	var read jsonschema.Schema
	bt.Check(t, json.Unmarshal(stored, &read))
	return bt.Must(read.Resolve(nil))
}

func validate(t *testing.T, s *jsonschema.Resolved, data []byte) error {
	t.Helper()
	var instance any
	bt.Check(t, json.Unmarshal(data, &instance))
	return s.Validate(instance)
}

func TestRealOutputFitsThePublishedAndTheInferredSchemas(t *testing.T) {
	outputs := map[string][]any{}
	p := bt.Blank(t)
	for _, c := range bt.Cases("../../probe/testdata/cases") {
		p.Go(c.URL)
		for _, target := range []probe.Target{probe.Selector("#target"), probe.Focused()} {
			report := bt.Must(probe.ProbeControls(t.Context(), p.Client, probe.WithTarget(target)))
			outputs["report"] = append(outputs["report"], report)
			outputs["public-report"] = append(outputs["public-report"], bt.Must(report.Public("fill", "other", "f1")))
			outputs["target-check"] = append(outputs["target-check"], bt.Must(probe.CheckTarget(t.Context(), p.Client, target)))
			outputs["fill-check"] = append(outputs["fill-check"], bt.Must(probe.CheckFill(t.Context(), p.Client, target, "draft")))
		}
	}
	for name, values := range outputs {
		// Inference with no options is what the MCP SDK and ADK do with a typed function.
		inferred := bt.Must(bt.Must(jsonschema.ForType(types[name], nil)).Resolve(nil))
		for _, s := range []*jsonschema.Resolved{published(t, name), inferred} {
			for _, value := range values {
				if err := validate(t, s, bt.Must(json.Marshal(value))); err != nil {
					t.Errorf("%s: %v", name, err)
				}
			}
		}
	}
}

func TestThePublicSchemaAgreesWithTheParser(t *testing.T) {
	s := published(t, "public-report")
	for _, input := range []string{
		`{"version":1}`, `{"version":2}`, `{"version":0}`, `{"version":3}`, `{}`, `{"version":1,"note":"x"}`, `{"version":1,"stage":"x"}`, `{"version":1,"nodes":null}`,
		`{"version":1,"nodes":[{"tag":"input","sensitive":true}]}`, `{"version":1,"nodes":[{},{},{},{},{},{},{},{},{}]}`, `{"version":1,"frames":[{}]}`,
	} {
		_, parsed := redact.ParsePublic([]byte(input))
		if validated := validate(t, s, []byte(input)); (parsed == nil) != (validated == nil) {
			t.Errorf("%s: the parser says %v, the schema %v", input, parsed, validated)
		}
	}
}

func TestStoredFilesOfVersion1StillFit(t *testing.T) {
	for name, pattern := range map[string]string{"report": "report-*.json", "fill-check": "fill-*.json", "public-report": "public-*.json"} {
		s, paths := published(t, name), bt.Must(filepath.Glob("../../probe/testdata/v1/"+pattern))
		if len(paths) == 0 {
			t.Errorf("no file matches %s", pattern)
		}
		for _, path := range paths {
			if err := validate(t, s, bt.Must(os.ReadFile(path))); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}

func TestTheChecksAreBounded(t *testing.T) {
	fill := func(more string) string {
		return `{"version":2,"status":"found","focus":"none","landed_elsewhere":false,` + more + `}`
	}
	list := func(word string, n int) string { return "[" + strings.Repeat(`"`+word+`",`, n-1) + `"` + word + `"]` }
	const target = `"status":"found","matches":1,"next":"none"}`
	for _, c := range []struct {
		schema, input string
		fits          bool
	}{
		{"fill-check", fill(`"signs":` + list("invalid", 6)), true},
		{"fill-check", fill(`"signs":` + list("invalid", 7)), false},
		{"fill-check", fill(`"validity":` + list("too_long", 11)), true},
		{"fill-check", fill(`"validity":` + list("too_long", 12)), false},
		{"fill-check", fill(`"verdict":"fine"`), false},
		{"fill-check", fill(`"target":{"version":2,` + target), true},
		{"fill-check", fill(`"target":{"version":3,` + target), false},
		{"target-check", `{"version":2,` + target, true},
		{"target-check", `{"version":3,` + target, false},
		{"target-check", `{"version":2,"text":"x",` + target, false},
	} {
		if err := validate(t, published(t, c.schema), []byte(c.input)); (err == nil) != c.fits {
			t.Errorf("%s %s: got %v", c.schema, c.input, err)
		}
	}
}
