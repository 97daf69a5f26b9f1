package frames_test

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/mafredri/cdp"

	"github.com/controlprobe/controlprobe/frames"
	bt "github.com/controlprobe/controlprobe/internal/browsertest"
)

func TestMain(m *testing.M) { bt.Main(m) }

// paths names each frame by the titles from the top down, read in its own world.
func paths(t *testing.T, client *cdp.Client) []string {
	t.Helper()
	tab := bt.Must(frames.Open(client))
	defer tab.Close(t.Context())
	var all []*frames.Frame
	bt.Check(t, tab.Walk(t.Context(), func(f *frames.Frame) { all = append(all, f) }))
	path := map[*frames.Frame]string{}
	var names []string
	for _, f := range all {
		name := fmt.Sprint(f.Err())
		if f.Err() == nil {
			name = strings.Trim(string(bt.InFrame(t, f.Client(), f.ID, "document.title").Value), `"`)
			if bt.Must(frames.ClientOn(t.Context(), client, f.ID)) != f.Client() {
				t.Errorf("ClientOn gives another client for %s", name)
			}
		}
		path[f] = path[f.Parent] + "/" + name
		names = append(names, path[f])
	}
	slices.Sort(names)
	return names
}

func title(name string) string { return "<title>" + name + "</title>" }

func TestEveryKindOfFrameIsListedUnderItsParent(t *testing.T) {
	bt.Open(t, title("other tab")+bt.Frame("b", title("foreign"), ""))
	p := bt.Open(t, title("top")+
		bt.Frame("a", title("same")+bt.Frame("c", title("cross"), ""), "")+
		bt.Frame("b", title("cross")+bt.Frame("b", title("same")+bt.Frame("a", title("back"), ""), ""), "")+
		bt.Frame("a", title("sandboxed"), "sandbox")+
		`<iframe srcdoc="<title>srcdoc</title>"></iframe><iframe src="data:text/html,`+url.PathEscape(title("data"))+`"></iframe>`+
		`<iframe id=blank></iframe><script>blank.contentDocument.title = 'blank'</script>`)
	want := []string{"/top", "/top/blank", "/top/cross", "/top/cross/same", "/top/cross/same/back",
		"/top/data", "/top/same", "/top/same/cross", "/top/sandboxed", "/top/srcdoc"}
	for _, when := range []string{"first", "again"} {
		if got := paths(t, p.Client); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", when, got, want)
		}
	}
}

func TestFramesWithNoDocumentSayWhy(t *testing.T) {
	p := bt.Open(t, title("top")+`<iframe src="`+bt.URL("b", "", "X-Frame-Options", "DENY")+`"></iframe>`+
		`<div style="height:30000px"></div>`+bt.Frame("a", "", "loading=lazy"))
	want := []string{"/top", "/top/" + frames.ErrLoadFailed.Error(), "/top/" + frames.ErrNotLoaded.Error()}
	if got := paths(t, p.Client); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestClientsThatAreNotOnAPage(t *testing.T) {
	for _, client := range []*cdp.Client{nil, {}} {
		if _, err := frames.Open(client); !errors.Is(err, frames.ErrNilClient) {
			t.Errorf("got %v", err)
		}
	}
	tab := bt.Must(frames.Open(bt.BrowserClient(t)))
	defer tab.Close(t.Context())
	if err := tab.Walk(t.Context(), func(*frames.Frame) { t.Error("visited a frame") }); !errors.Is(err, frames.ErrNotPage) {
		t.Errorf("got %v", err)
	}
}

func TestNoClientOnAFrameThatIsNotThere(t *testing.T) {
	if _, err := frames.ClientOn(t.Context(), bt.Open(t, bt.Frame("b", "", "")).Client, "GONE"); !errors.Is(err, frames.ErrDetached) {
		t.Errorf("got %v", err)
	}
}
