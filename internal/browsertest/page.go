package browsertest

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/devtool"
	"github.com/mafredri/cdp/protocol/emulation"
	"github.com/mafredri/cdp/protocol/input"
	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/runtime"
	"github.com/mafredri/cdp/protocol/target"
	"github.com/mafredri/cdp/rpcc"
)

// patience bounds each wait. Only a failing test spends it.
const patience = 60 * time.Second

// Page is a tab of 1280x720 in a window of its own, closed when the test ends.
type Page struct {
	Client *cdp.Client
	Conn   *rpcc.Conn
	Tap    *Tap
	ID     target.ID

	t      testing.TB
	socket string
}

// Open shows html on site "a", and waits until it has loaded.
func Open(t testing.TB, html string) *Page {
	t.Helper()
	p := Blank(t)
	p.Go(URL("a", html))
	return p
}

// Blank opens an empty tab.
func Blank(t testing.TB) *Page {
	t.Helper()
	return newTab(t, BrowserClient(t), target.NewCreateTargetArgs("about:blank"))
}

// Isolated is Blank in a browser context of its own, which shares no process with
// any other tab. It is for tests that hang or crash a renderer.
func Isolated(t testing.TB) *Page {
	t.Helper()
	browser := BrowserClient(t)
	created := Must(browser.Target.CreateBrowserContext(t.Context(), target.NewCreateBrowserContextArgs().SetDisposeOnDetach(true)))
	return newTab(t, browser, target.NewCreateTargetArgs("about:blank").SetBrowserContextID(created.BrowserContextID))
}

func newTab(t testing.TB, browser *cdp.Client, args *target.CreateTargetArgs) *Page {
	t.Helper()
	created := Must(browser.Target.CreateTarget(t.Context(), args.SetNewWindow(true)))
	t.Cleanup(func() {
		_, _ = browser.Target.CloseTarget(context.Background(), target.NewCloseTargetArgs(created.TargetID))
	})
	p := Dial(t, "ws"+strings.TrimPrefix(Address(t), "http")+"/devtools/page/"+string(created.TargetID))
	p.ID = created.TargetID
	Check(t, p.Client.Emulation.SetDeviceMetricsOverride(t.Context(), emulation.NewSetDeviceMetricsOverrideArgs(1280, 720, 1, false)))
	return p
}

// BrowserClient returns a client on the browser itself.
func BrowserClient(t testing.TB) *cdp.Client {
	t.Helper()
	return DialBrowser(t).Client
}

// DialBrowser is BrowserClient, with the connection's tap.
func DialBrowser(t testing.TB) *Page {
	t.Helper()
	return Dial(t, Must(devtool.New(Address(t)).Version(t.Context())).WebSocketDebuggerURL)
}

// Dial connects to a WebSocket address until the test ends.
func Dial(t testing.TB, socket string) *Page {
	t.Helper()
	p := &Page{t: t, Tap: &Tap{}, socket: socket}
	p.Conn = Must(rpcc.DialContext(t.Context(), socket, rpcc.WithCodec(p.Tap.codec)))
	p.Client = cdp.NewClient(p.Conn)
	t.Cleanup(func() { _ = p.Conn.Close() })
	return p
}

// Over returns a page that can only run script and take input, over any client.
func Over(t testing.TB, client *cdp.Client) *Page { return &Page{t: t, Client: client} }

// Socket returns the page's WebSocket address.
func (p *Page) Socket() string { return p.socket }

// For returns the page for use in a subtest.
func (p *Page) For(t testing.TB) *Page {
	sub := *p
	sub.t = t
	return &sub
}

// Go navigates, and waits for the load event.
func (p *Page) Go(url string) {
	p.t.Helper()
	p.Start(url)
	p.WaitFor(`Reflect.get(Document.prototype, 'readyState', document) === 'complete'`)
}

// Start navigates, and waits only until the new document is there.
func (p *Page) Start(url string) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.t.Context(), patience)
	defer cancel()
	_, err := p.Client.Page.Navigate(ctx, page.NewNavigateArgs(url))
	Check(p.t, err)
}

func (p *Page) evaluate(expression string, byValue bool) (runtime.RemoteObject, error) {
	ctx, cancel := context.WithTimeout(p.t.Context(), patience)
	defer cancel()
	reply, err := p.Client.Runtime.Evaluate(ctx, runtime.NewEvaluateArgs(expression).SetReturnByValue(byValue).SetAwaitPromise(true).SetUserGesture(true))
	if err != nil {
		return runtime.RemoteObject{}, err
	}
	if reply.ExceptionDetails != nil {
		return runtime.RemoteObject{}, reply.ExceptionDetails
	}
	return reply.Result, nil
}

// Eval runs script in the top frame's own world, and returns its result as JSON.
func (p *Page) Eval(expression string) string {
	p.t.Helper()
	result, err := p.evaluate(expression, true)
	Check(p.t, err)
	return string(result.Value)
}

// Decode is Eval, decoded into result.
func (p *Page) Decode(expression string, result any) {
	p.t.Helper()
	Check(p.t, json.Unmarshal([]byte(p.Eval(expression)), result))
}

// Object returns a handle on the result of script.
func (p *Page) Object(expression string) runtime.RemoteObjectID {
	p.t.Helper()
	result, err := p.evaluate(expression, false)
	Check(p.t, err)
	return *result.ObjectID
}

// WaitFor waits until script gives a true value, through navigations too.
func (p *Page) WaitFor(expression string) {
	p.t.Helper()
	Eventually(p.t, expression, func() bool {
		result, err := p.evaluate("Boolean("+expression+")", true)
		return err == nil && string(result.Value) == "true"
	})
}

// Painted waits until the page's last change has been drawn.
func (p *Page) Painted() {
	p.t.Helper()
	Painted(p.t, p.Client)
}

// Painted is Page.Painted for any client.
func Painted(t testing.TB, client *cdp.Client) {
	t.Helper()
	Over(t, client).Eval(`new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => done(0))))`)
}

// Click presses and releases the mouse at a point of the viewport.
func (p *Page) Click(x, y float64) {
	p.t.Helper()
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		Check(p.t, p.Client.Input.DispatchMouseEvent(p.t.Context(), input.NewDispatchMouseEventArgs(kind, x, y).SetButton("left").SetClickCount(1)))
	}
}

// ClickOn clicks where the middle of an element is, whatever is there.
func (p *Page) ClickOn(expression string) {
	p.t.Helper()
	var at [2]float64
	p.Decode(`(({x, y, width, height}) => [x + width / 2, y + height / 2])(`+expression+`.getBoundingClientRect())`, &at)
	p.Click(at[0], at[1])
}

// Type presses a key for each character. A line feed is Enter.
func (p *Page) Type(text string) {
	p.t.Helper()
	for _, r := range text {
		if r == '\n' {
			p.Press("Enter", 13, "\r")
		} else {
			p.Press(string(r), 0, string(r))
		}
	}
}

// Press presses and releases one key.
func (p *Page) Press(key string, code int, text string) {
	p.t.Helper()
	for _, kind := range []string{"keyDown", "keyUp"} {
		event := input.NewDispatchKeyEventArgs(kind).SetKey(key).SetWindowsVirtualKeyCode(code).SetText(text)
		Check(p.t, p.Client.Input.DispatchKeyEvent(p.t.Context(), event))
	}
}

// Eventually polls until condition holds, and fails the test if it never does.
func Eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	tick := time.NewTicker(10 * time.Millisecond)
	defer tick.Stop()
	for deadline := time.Now().Add(patience); !condition(); <-tick.C {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for: %s", what)
		}
	}
}

// InFrame runs script in an isolated world of a frame that client is on, and returns
// a handle on its result or, for a primitive, the value.
func InFrame(t testing.TB, client *cdp.Client, frame page.FrameID, expression string) runtime.RemoteObject {
	t.Helper()
	return Must(client.Runtime.Evaluate(t.Context(), runtime.NewEvaluateArgs(expression).SetContextID(World(t, client, frame)))).Result
}

// World returns the tests' own isolated world in a frame that client is on.
func World(t testing.TB, client *cdp.Client, frame page.FrameID) runtime.ExecutionContextID {
	t.Helper()
	return Must(client.Page.CreateIsolatedWorld(t.Context(), page.NewCreateIsolatedWorldArgs(frame).SetWorldName("tests"))).ExecutionContextID
}

// Version returns the major version of the browser under test.
func Version(t testing.TB) (major int) {
	t.Helper()
	_, version, _ := strings.Cut(Must(BrowserClient(t).Browser.GetVersion(t.Context())).Product, "/")
	Must(fmt.Sscanf(version, "%d.", &major))
	return major
}
