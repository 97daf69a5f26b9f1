package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
)

func TestMain(m *testing.M) { bt.Main(m) }

// The SDK checks each result against the schema that it inferred, so a mismatch
// between our types and their JSON would fail these calls.
func TestToolsThroughTheSDKsClient(t *testing.T) {
	p := bt.Open(t, `<input id=name value=CANARY><input id=code maxlength=2><input id=locked value=CANARY readonly>
		<input id=off disabled><input id=secret type=password>`+bt.Frame("b", "<input>", ""))
	fields := map[string]string{}
	for _, id := range []string{"name", "code", "locked", "off", "secret", "absent"} {
		fields[id] = "#" + id
	}
	serverSide, clientSide := mcp.NewInMemoryTransports()
	defer bt.Must(newServer(p.Client, fields).Connect(t.Context(), serverSide, nil)).Close()
	session := bt.Must(mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), clientSide, nil))
	defer session.Close()

	type args = map[string]any
	for _, c := range []struct {
		tool       string
		args       args
		failed     bool
		want, deny string
	}{
		{"probe", args{}, false, "target not_found", ""},
		{"fill", args{"field": "name", "text": strings.Repeat(`<"한`, 900)}, false, `"relation":"equal"`, "diagnosis"},
		{"fill", args{"field": "code", "text": "abc"}, true, `"relation":"cut_short"`, ""},
		{"fill", args{"field": "locked", "text": "CANARY"}, true, "readonly: Check", `"check"`},
		{"fill", args{"field": "off", "text": "a"}, true, `"kind":"disabled"`, `"check"`},
		{"probe", args{}, false, "target found in frame 0: disabled", ""},
		{"fill", args{"field": "secret", "text": "a"}, false, `"status":"sensitive"`, "relation"},
		{"fill", args{"field": "absent", "text": "a"}, true, "not_found", ""},
		{"fill", args{"field": "input[value^=C]", "text": "a"}, true, "no field of that name", ""},
		{"probe", args{"selector": "input"}, true, "additional properties", "frames"},
	} {
		result := bt.Must(session.CallTool(t.Context(), &mcp.CallToolParams{Name: c.tool, Arguments: c.args}))
		got := string(bt.Must(json.Marshal(result)))
		if result.IsError != c.failed || !strings.Contains(got, c.want) || strings.Contains(got, bt.Marker) || c.deny != "" && strings.Contains(got, c.deny) {
			t.Errorf("%s %.60v: got %s", c.tool, c.args, got)
		}
	}
}
