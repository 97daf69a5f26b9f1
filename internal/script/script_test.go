package script

import (
	"encoding/json"
	"strings"
	"testing"
	"testing/fstest"
)

func TestPiecesFitOnceEscapedTwice(t *testing.T) {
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
		if len(twice) > pieceSize+len(`"\"\""`) {
			t.Errorf("%q: a piece takes %d bytes", sample, len(twice))
		}
	}
}

func TestOnlyMissingModulesAreSentImportsFirst(t *testing.T) {
	library := NewLibrary(fstest.MapFS{
		"js/a.js": {Data: []byte("// A comment.\r\nexport const A = 1;\r\n")},
		"js/b.js": {Data: []byte("import { A } from './a.js';\n/**\n * A comment.\n */\nexport function b() {\n  return A;\n}\n")},
	}, "js")
	source, have := library.missing(nil, "b")
	if strings.Join(have, " ") != "a b" || strings.Contains(source, "comment") || strings.Contains(source, "import") {
		t.Errorf("got %v from:\n%s", have, source)
	}
	if source, _ = library.missing([]string{"a"}, "b"); strings.Contains(source, "A = 1") || !strings.Contains(source, "function b") {
		t.Errorf("got:\n%s", source)
	}
}
