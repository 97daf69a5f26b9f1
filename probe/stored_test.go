package probe_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

// opensWhole checks that each stored file decodes, prints, and encodes to what it was.
func opensWhole[T any](t *testing.T, pattern string) {
	t.Helper()
	paths := bt.Must(filepath.Glob("testdata/v1/" + pattern))
	equal(t, "files like "+pattern, len(paths) > 0, true)
	for _, path := range paths {
		var value T
		var stored, again any
		data := bt.Must(os.ReadFile(path))
		bt.Check(t, json.Unmarshal(data, &value))
		bt.Check(t, json.Unmarshal(data, &stored))
		bt.Check(t, json.Unmarshal([]byte(asJSON(value)), &again))
		if !reflect.DeepEqual(again, stored) || findLeak(value, "%!") != "" {
			t.Errorf("%s became %s, and prints as %v", path, asJSON(value), value)
		}
	}
}

func TestVersion1FilesOpenWhole(t *testing.T) {
	opensWhole[probe.ControlProbe](t, "report-*.json")
	opensWhole[probe.ControlProbe](t, "golden-*.json")
	opensWhole[probe.FillCheck](t, "fill-*.json")
	opensWhole[redact.Public](t, "public-*.json")
}
