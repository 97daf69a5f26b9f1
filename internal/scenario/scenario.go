// Package scenario plays the recovery and fill cases in its testdata, on a tab that any
// driver may be behind.
package scenario

import (
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"sync"
	"testing"

	"github.com/mafredri/cdp"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
)

// Tab is a tab with a viewport of 1280x720.
type Tab struct {
	Client *cdp.Client
	// Go navigates, and waits for the load event.
	Go func(url string)
}

//go:embed testdata
var testdata embed.FS

// folder is a set of cases, each in a folder of its own with a case.json.
type folder struct {
	name   string
	origin func() string
}

func newFolder(name string) folder {
	return folder{name, sync.OnceValue(func() string {
		server := httptest.NewServer(http.FileServerFS(bt.Must(fs.Sub(testdata, "testdata/"+name))))
		return strings.Replace(server.URL, "127.0.0.1", "a.localhost", 1)
	})}
}

// each runs a subtest for each case, with its description and its address.
func each[C any](t *testing.T, f folder, test func(t *testing.T, c C, url string)) {
	t.Helper()
	files := bt.Must(fs.Glob(testdata, "testdata/"+f.name+"/*/case.json"))
	if len(files) == 0 {
		t.Fatal("no cases")
	}
	for _, file := range files {
		name := path.Base(path.Dir(file))
		t.Run(name, func(t *testing.T) {
			var c C
			var needs struct{ Since int }
			data := bt.Must(testdata.ReadFile(file))
			bt.Check(t, errors.Join(json.Unmarshal(data, &c), json.Unmarshal(data, &needs)))
			if needs.Since > 0 && bt.Version(t) < needs.Since {
				t.Skipf("it needs Chromium %d: see docs/limits.md", needs.Since)
			}
			test(t, c, f.origin()+"/"+name+"/")
		})
	}
}

func (tab Tab) show(t *testing.T, url string) *bt.Page {
	t.Helper()
	tab.Go(url)
	p := bt.Over(t, tab.Client)
	p.Painted()
	return p
}
