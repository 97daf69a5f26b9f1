package script

import (
	"encoding/json"
	"strings"
	"testing"
	"testing/fstest"
)

func TestPiecesFitOnceEscapedThreeTimes(t *testing.T) {
	samples := []string{"한", "😀", "\u2028", "\ufffd"}
	for r := range rune(128) {
		samples = append(samples, string(r))
	}
	for _, sample := range samples {
		text := strings.Repeat(sample, 7000)
		pieces := split(text)
		if strings.Join(pieces, "") != text {
			t.Fatalf("%q: the pieces do not join up", sample)
		}
		once, _ := json.Marshal(pieces[0])
		twice, _ := json.Marshal(string(once))
		thrice, _ := json.Marshal(string(twice))
		if len(thrice) > PieceSize+len(`"\"\\\"\\\"\""`) {
			t.Errorf("%q: a piece takes %d bytes", sample, len(thrice))
		}
	}
}

func load(sources ...string) (*Library, error) {
	files := fstest.MapFS{}
	for i, name := range []string{"a.js", "sub/b.js"}[:len(sources)] {
		files[name] = &fstest.MapFile{Data: []byte(sources[i])}
	}
	return Load(files)
}

func TestOnlyMissingModulesAreSentImportsFirst(t *testing.T) {
	library, err := load("// A comment.\r\nexport const A = ['x', 'y'];\r\n",
		"import { A } from '../a.js';\n/**\n * A comment.\n */\nexport function b() {\n  return A.length\n    * 2;\n}\n")
	if err != nil {
		t.Fatal(err)
	}
	source, have := library.missing(nil, "sub/b", false)
	if strings.Join(have, " ") != "a sub/b" || strings.Contains(source, "comment") || strings.Contains(source, "import") || !strings.Contains(source, "\n* 2;") {
		t.Errorf("got %v from:\n%s", have, source)
	}
	if source, _ = library.missing([]string{"a"}, "sub/b", false); strings.Contains(source, "A = [") || !strings.Contains(source, "function b") {
		t.Errorf("got:\n%s", source)
	}
	if got := strings.Join(library.List("A"), " "); got != "x y" {
		t.Errorf("the list: got %q", got)
	}
}

func TestADeferredModuleIsSentOnlyIfAskedFor(t *testing.T) {
	library, err := load("export const a = 1;", "import * as rare from '../a.js';\nexport const b = () => rare.a;")
	if err != nil {
		t.Fatal(err)
	}
	if _, have := library.missing(nil, "sub/b", false); strings.Join(have, " ") != "sub/b" {
		t.Errorf("got %v", have)
	}
	if source, have := library.missing([]string{"sub/b"}, "sub/b", true); strings.Join(have, " ") != "sub/b a" || strings.Contains(source, "rare") {
		t.Errorf("got %v from:\n%s", have, source)
	}
}

func TestLoadRefusesWhatItCannotHandle(t *testing.T) {
	for want, sources := range map[string][]string{
		"import cycle":                  {"import { b } from './sub/b.js';\nexport const a = 1;", "import { a } from '../a.js';\nexport const b = 1;"},
		"which sub/b.js does not":       {"import { c } from './sub/b.js';", "export const b = 1;"},
		"which gone.js does not":        {"import { c } from './gone.js';"},
		"a.js exports a too":            {"export const a = 1;", "export function a() {}"},
		"not supported: export class":   {"export class A {}"},
		"gone.js, which does not exist": {"import * as b from './gone.js';"},
		"not supported: import {":       {"import {\n  b } from './sub/b.js';"},
		"line 2: a string spans lines":  {"\nconst a = `x\n// y`;"},
		"code follows a comment":        {"/* a */ const a = 1;"},
		"a comment starts after code":   {"const a = 1; /* b\n// */"},
		"as an escape":                  {"const a = '§';"},
		"a comment never ends":          {"/* a"},
	} {
		if _, err := load(sources...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
