package mcpserver

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/mafredri/cdp/protocol/target"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/controlprobe/controlprobe/cmd/controlprobe/internal/tabs"
	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/probe"
)

func TestMain(m *testing.M) { bt.Main(m) }

type args = map[string]any

// model is a client of a server of its own.
type model struct {
	t       *testing.T
	session *mcp.ClientSession
	private []string // what no result may hold
}

// connect serves one tab, or for nil all. Each field is named for its id.
func connect(t *testing.T, p *bt.Page, fields ...string) model {
	t.Helper()
	m := model{t: t, private: []string{bt.Marker, "/page/"}}
	choice := ""
	if p != nil {
		choice = string(p.ID)
		m.private = append(m.private, choice)
	}
	config := Config{Tabs: bt.Must(tabs.Open(t.Context(), bt.Address(t), choice)), Fields: map[string]string{}, Timeout: 10 * time.Second, Settle: 50 * time.Millisecond}
	t.Cleanup(config.Tabs.Close)
	for _, id := range fields {
		config.Fields[id] = "#" + id
	}
	serverSide, clientSide := mcp.NewInMemoryTransports()
	bt.Must(New(config).Connect(t.Context(), serverSide, nil))
	m.session = bt.Must(mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), clientSide, nil))
	t.Cleanup(func() { _ = m.session.Close() })
	return m
}

// call returns the whole result as JSON.
func (m model) call(tool string, a args) string {
	m.t.Helper()
	got := string(bt.Must(json.Marshal(bt.Must(m.session.CallTool(m.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: a})))))
	for _, private := range m.private {
		if strings.Contains(got, private) {
			m.t.Errorf("%s %.80v: the result holds %s: %s", tool, a, private, got)
		}
	}
	return got
}

const isError = `"isError":true`

// expect checks that the result holds each of want, and is an error only if isError is among them.
func (m model) expect(tool string, a args, want ...string) {
	m.t.Helper()
	got := m.call(tool, a)
	isAsWanted := strings.Contains(got, isError) == (want[0] == isError)
	for _, part := range want {
		isAsWanted = isAsWanted && strings.Contains(got, part)
	}
	if !isAsWanted {
		m.t.Errorf("%s %.80v: got %s, want %s", tool, a, got, want)
	}
}

func TestAnAgentWithItsOwnDriver(t *testing.T) {
	p := bt.Open(t, `<title>CANARY</title><input name=email value=CANARY><details><summary>CANARY</summary>`+
		bt.Frame("b", `<label class=row>CANARY <input name=email></label>`, "id=pay")+`</details><button disabled>CANARY</button>`)
	m := connect(t, p)
	click := func(a args) {
		var result struct{ StructuredContent probe.Place }
		bt.Check(t, json.Unmarshal([]byte(m.call("locate", a)), &result))
		p.Click(result.StructuredContent.X, result.StructuredContent.Y)
	}
	await := func(tool string, a args, want string) {
		bt.Eventually(t, want, func() bool { return strings.Contains(m.call(tool, a), want) })
	}
	field := args{"selector": "label.row > input[name='email']", "within": "#pay"}
	m.expect("check_target", field, `"next":"open"`)
	click(args{"selector": "[name=email]", "nth": 1, "step": "opener"})
	await("check_target", field, `"next":"none"`)
	bt.Eventually(t, "the focus", func() bool {
		click(field)
		return strings.Contains(m.call("check_fill", args{"selector": ".row", "text": ""}), `"focus":"target"`)
	})
	p.Type("ann")
	await("check_fill", args{"selector": ".row", "text": "ann"}, `"verdict":"landed"`)
	m.expect("check_fill", args{"text": "ann"}, `"verdict":"landed"`)
	m.expect("check_fill", args{"selector": "input", "text": bt.Marker}, `"verdict":"doubtful"`, "several_matches")
	m.expect("check_target", args{"selector": "button", "for_click": true}, `"next":"earlier_step"`)
	m.expect("probe", args{}, bt.Origin("b"))
	m.expect("probe", field, `"relation":"target"`)

	m.expect("locate", args{"selector": "input", "step": "parent"}, isError, "step must be")
	m.expect("locate", args{"selector": "input", "nth": -1}, isError, "negative")
	m.expect("locate", args{"selector": "input", "field": "a"}, isError, "not both")
	m.expect("locate", args{"field": "a"}, isError, "no such field")
	m.expect("check_fill", args{"text": strings.Repeat("a", maxTextBytes+1)}, isError, "longer than")
	if _, err := m.session.CallTool(t.Context(), &mcp.CallToolParams{Name: "fill"}); err == nil {
		t.Error("fill is offered though the host named no field")
	}
}

func TestFill(t *testing.T) {
	p := bt.Open(t, `<input id=name value=CANARY><input id=code maxlength=2><input id=locked value=CANARY readonly><input id=mail type=email>
		<input id=secret type=password value=CANARY><input id=wiped type=password oninput="setTimeout(() => this.value = '')">
		<input id=shy onfocus="mail.focus()"><div id=notes contenteditable>CANARY</div>`+bt.Frame("b", "<input id=card value=CANARY>", ""))
	m := connect(t, p, "name", "code", "locked", "mail", "secret", "wiped", "shy", "notes", "card", "absent")
	fill := func(field, text string, want ...string) {
		t.Helper()
		m.expect("fill", args{"field": field, "text": text}, want...)
	}
	fill("name", strings.Repeat(`<"한`, 900), `"verdict":"landed"`)
	fill("name", "", `"verdict":"landed"`)
	fill("notes", "ann", `"verdict":"landed"`)
	fill("card", "ann", `"verdict":"landed"`)
	fill("secret", "ann", `"verdict":"unverified"`)
	fill("wiped", "ann", isError, `"verdict":"failed"`, `"relation":"empty"`)
	fill("code", "ann", isError, `"next":"change_text"`)
	fill("mail", "ann", isError, `"verdict":"doubtful"`, "type_mismatch")
	fill("shy", "bob", isError, "Nothing was typed")
	fill("locked", bt.Marker, isError, "Nothing was typed", `"kind":"readonly"`)
	fill("absent", "ann", isError, "not_found")
	fill("#name", "ann", isError, "no such field")
	m.expect("check_target", args{"field": "locked"}, `"next":"click"`)
	if got := p.Eval(`[mail.value, secret.value]`); got != `["ann","ann"]` {
		t.Errorf("the page holds %s", got)
	}
}

func TestFollowsTabs(t *testing.T) {
	first := bt.Open(t, `<title>CANARY</title><input id=a>`)
	m, pinned := connect(t, nil, "a"), connect(t, first)
	second := bt.Blank(t)
	second.Go(bt.URL("b", `<input id=a disabled>`) + "?CANARY")
	m.private = append(m.private, string(first.ID), string(second.ID))
	number := func(site string) int {
		var result struct{ StructuredContent tabsResult }
		bt.Check(t, json.Unmarshal([]byte(m.call("tabs", args{})), &result))
		for _, tab := range result.StructuredContent.Tabs {
			if tab.Origin.String() == bt.Origin(site) {
				return tab.Number
			}
		}
		return 0
	}
	a, b := number("a"), number("b")
	m.expect("check_target", args{"selector": "#a"}, isError, "several tabs are open", fmt.Sprintf("tab %d: %s", b, bt.Origin("b")))
	m.expect("check_target", args{"selector": "#a", "tab": b}, `"next":"earlier_step"`)
	m.expect("fill", args{"field": "a", "text": "ann", "tab": a}, `"verdict":"landed"`)
	pinned.expect("check_target", args{"selector": "#a"}, `"next":"none"`)
	pinned.expect("probe", args{"tab": 2}, isError, "tab 2 is not open")

	second.Go(bt.URL("c", `<input id=a readonly>`))
	m.expect("check_target", args{"selector": "#a", "tab": b}, `"next":"click"`)
	bt.Must(bt.BrowserClient(t).Target.CloseTarget(t.Context(), target.NewCloseTargetArgs(first.ID)))
	bt.Eventually(t, "the tab to go", func() bool { return number("a") == 0 })
	m.expect("probe", args{"tab": a}, isError, "is not open")
	pinned.expect("probe", args{}, isError, "no tab is open")
	if number("c") != b {
		t.Error("a tab's number changed")
	}
}
