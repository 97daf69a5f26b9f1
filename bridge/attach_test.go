package bridge_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/mafredri/cdp/devtool"
	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/runtime"
	"github.com/mafredri/cdp/protocol/target"

	"github.com/controlprobe/controlprobe/bridge"
	"github.com/controlprobe/controlprobe/frames"
	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/internal/chromium"
	"github.com/controlprobe/controlprobe/probe"
)

const token = bt.Marker

func browserSocket(t *testing.T, address string) string {
	return bt.Must(devtool.New(address).Version(t.Context())).WebSocketDebuggerURL
}

// serve starts a loopback server. Dials trust its certificate.
func serve(t *testing.T, withTLS bool, h http.HandlerFunc) (host string) {
	server := httptest.NewUnstartedServer(h)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	t.Cleanup(server.Close)
	if withTLS {
		server.StartTLS()
		bridge.Trust(t, server.Client().Transport.(*http.Transport).TLSClientConfig)
	} else {
		server.Start()
	}
	return server.Listener.Addr().String()
}

// forward passes a request on to a URL of the browser's.
func forward(w http.ResponseWriter, r *http.Request, to string) {
	(&httputil.ReverseProxy{Rewrite: func(p *httputil.ProxyRequest) {
		p.Out.URL, p.Out.Host = bt.Must(url.Parse(strings.Replace(to, "ws://", "http://", 1))), ""
	}}).ServeHTTP(w, r)
}

// provider is a hosted browser. It wants the token on every request, repeats what it
// refuses, and has /json only below /full.
func provider(t *testing.T, withTLS bool, p *bt.Page) (host string) {
	socket := browserSocket(t, bt.Address(t))
	return serve(t, withTLS, func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		rest, isFull := strings.CutPrefix(r.URL.Path, "/full/")
		switch {
		case r.URL.Query().Get("token") != token && password != token && r.URL.Path != "/"+token:
			http.Error(w, "refused: "+r.URL.String(), http.StatusUnauthorized)
		case isFull:
			forward(w, r, bt.Address(t)+"/"+rest)
		case strings.Contains(r.URL.Path, "/json"):
			http.Error(w, "no such page: "+r.URL.String(), http.StatusNotFound)
		case r.URL.Path == "/tab":
			forward(w, r, p.Socket())
		default:
			forward(w, r, socket)
		}
	})
}

// expectTab checks that an address leads to open's page, cross-site frames and all.
func expectTab(t *testing.T, address, id string, p *bt.Page) {
	t.Helper()
	conn, err := bridge.Attach(t.Context(), address, id)
	if err != nil {
		t.Errorf("%s: %v", address, err)
		return
	}
	defer conn.Close()
	if report := bt.Must(probe.ProbeControls(t.Context(), conn.Client, options...)); !report.Complete || !report.Target.Blocked() {
		t.Errorf("%s: got %s", address, report)
	}
	if own := bt.Must(conn.Client.Target.GetTargetInfo(t.Context(), nil)).TargetInfo; own.TargetID != p.ID {
		t.Errorf("%s: got the tab at %s", address, own.URL)
	}
}

func TestEveryKindOfBrowserAddress(t *testing.T) {
	p := open(t)
	port := strings.TrimPrefix(bt.Address(t), "http://")
	plain, secure := provider(t, false, p), provider(t, true, p)
	want := bridge.Tab{ID: string(p.ID), URL: strings.Trim(p.Eval("location.href"), `"`)}
	for _, address := range []string{
		port, "http://" + port, "http://" + port + "/", "http://" + port + "/json/version", "ws://" + port, browserSocket(t, bt.Address(t)),
		"ws://" + plain + "/v1/connect?token=" + token,
		"wss://" + secure + "/v1/connect?region=a%20b&token=" + token,
		"wss://" + secure + "?token=" + token,
		"wss://" + secure + "/" + token,
		"wss://user:" + token + "@" + secure,
		"https://" + secure + "/full?token=" + token,
	} {
		expectTab(t, address, want.ID, p)
		if tabs, err := bridge.Tabs(t.Context(), address); !slices.Contains(tabs, want) || len(tabs) != 2 { // and the browser's first
			t.Errorf("%s: got %v, %v", address, tabs, err)
		}
	}
}

func TestATabsOwnAddress(t *testing.T) {
	p, other := open(t), open(t)
	for _, address := range []string{p.Socket(), "wss://" + provider(t, true, p) + "/tab?token=" + token} {
		expectTab(t, address, "", p)
		expectTab(t, address, string(p.ID), p)
		expectTab(t, address, string(other.ID), other)
		if tabs := bt.Must(bridge.Tabs(t.Context(), address)); len(tabs) != 1 || tabs[0].ID != string(p.ID) {
			t.Errorf("%s: got %v", address, tabs)
		}
	}
}

func TestAnIPv6Address(t *testing.T) {
	listener, err := net.Listen("tcp", "[::1]:0")
	if err != nil {
		t.Skip("there is no IPv6 loopback")
	}
	defer listener.Close()
	p := open(t)
	go http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { //nolint:errcheck // it ends with the listener
		forward(w, r, bt.Address(t)+r.URL.Path)
	}))
	expectTab(t, listener.Addr().String(), string(p.ID), p)
}

// The browser refuses a Host such as a container's name, and this proxy gives it one.
func TestAHostNameThatTheBrowserRefuses(t *testing.T) {
	p := open(t)
	host := serve(t, false, (&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(bt.Must(url.Parse(bt.Address(t))))
		r.Out.Host = strings.Replace(r.In.Host, "127.0.0.1", "browser", 1)
	}}).ServeHTTP)
	expectTab(t, host, string(p.ID), p)
	expectTab(t, "ws://"+host+"/devtools/page/"+string(p.ID), "", p)
}

func TestAClosedTabIsNeverAnotherOne(t *testing.T) {
	p := open(t)
	conns := []*bridge.Conn{bt.Must(bridge.Attach(t.Context(), p.Socket(), "")), bt.Must(bridge.Attach(t.Context(), bt.Address(t), string(p.ID)))}
	bt.Must(bt.BrowserClient(t).Target.CloseTarget(t.Context(), target.NewCloseTargetArgs(p.ID)))
	bt.Eventually(t, "one tab to be left", func() bool { return len(bt.Must(bridge.Tabs(t.Context(), bt.Address(t)))) == 1 })

	for _, conn := range conns {
		if _, err := probe.ProbeControls(t.Context(), conn.Client); !errors.Is(err, frames.ErrClosed) {
			t.Errorf("a call: got %v", err)
		}
	}
	for address, id := range map[string]string{p.Socket(): "", "wss://" + provider(t, true, p) + "/tab?token=" + token: "", bt.Address(t): string(p.ID)} {
		if _, err := bridge.Attach(t.Context(), address, id); !errors.Is(err, bridge.ErrNoTab) {
			t.Errorf("%s: got %v", address, err)
		}
	}
}

func TestTheOnlyTabAndADeadBrowser(t *testing.T) {
	browser, client, err := chromium.Open(t.Context(), bt.URL("a", "<input>"))
	bt.Check(t, err)
	browser.Close()
	if _, err := probe.ProbeControls(t.Context(), client); !errors.Is(err, frames.ErrClosed) {
		t.Errorf("got %v", err)
	}
}

func TestNoErrorRepeatsTheAddress(t *testing.T) {
	p := open(t)
	untrusted := httptest.NewUnstartedServer(nil)
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	gone := httptest.NewServer(nil)
	gone.Close()
	plain := provider(t, false, p)
	website := serve(t, false, func(w http.ResponseWriter, r *http.Request) { _, _ = fmt.Fprint(w, r.URL) })
	redirect := serve(t, false, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/"+token, http.StatusFound) })

	for _, c := range []struct{ address, id, want string }{
		{"", "", "must look like"},
		{"ftp://" + plain + "/" + token, "", "must look like"},
		{"ws://" + plain + "/%x" + token, "", "must look like"},
		{"ws://user:" + token, "", "must look like"},
		{"ws://" + plain + "/v1?token=wrong" + token, "", "check the token"},
		{"ws://user:wrong" + token + "@" + plain, "", "check the token"},
		{"http://" + plain + "?token=" + token, "", "404"},
		{"wss://" + plain + "?token=" + token, "", "does not speak TLS"},
		{"wss://" + untrusted.Listener.Addr().String() + "?token=" + token, "", "not trusted"},
		{untrusted.URL + "?token=" + token, "", "not trusted"},
		{gone.URL + "/" + token, "", "connection failed"},
		{website + "/" + token, "", "not a DevTools endpoint"},
		{redirect, "", "302"},
		{"ws://" + plain + "?token=" + token, "", "2 tabs match"},
		{"ws://" + plain + "?token=" + token, token, "0 tabs match"},
	} {
		if _, err := bridge.Attach(t.Context(), c.address, c.id); err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(fmt.Sprintf("%#v %[1]v", err), token) {
			t.Errorf("%q: got %v", c, err)
		}
	}
}

func TestCancellingEndsADialThatGetsNoAnswer(t *testing.T) {
	for _, scheme := range []string{"ws://", "http://"} {
		ctx, cancel := context.WithCancel(t.Context())
		host := serve(t, false, func(_ http.ResponseWriter, r *http.Request) { cancel(); <-r.Context().Done() })
		if _, err := bridge.Attach(ctx, scheme+host+"/"+token, ""); !errors.Is(err, context.Canceled) || strings.Contains(err.Error(), token) {
			t.Errorf("%s: got %v", scheme, err)
		}
	}
}

func TestAnAttachedClientIsAWholeClient(t *testing.T) {
	p := open(t)
	ctx, cancel := context.WithCancel(t.Context())
	conn := bt.Must(bridge.Attach(ctx, bt.Address(t), string(p.ID)))
	defer conn.Close()
	cancel() // it bounds only the dial

	relayed := bt.Must(conn.Client.Target.ReceivedMessageFromTarget(t.Context()))
	bt.Must(probe.ProbeControls(t.Context(), conn.Client, options...))
	select {
	case <-relayed.Ready():
		t.Error("a session on a frame is not flat")
	default:
	}

	evaluate := func(size int) error {
		_, err := conn.Client.Runtime.Evaluate(t.Context(), runtime.NewEvaluateArgs(strings.Repeat(" ", size)))
		return err
	}
	if err := evaluate(2 << 20); err == nil || !strings.Contains(err.Error(), "1 MiB") {
		t.Errorf("too large a request: got %v", err)
	}
	bt.Check(t, evaluate(1<<20-200))

	loaded := bt.Must(conn.Client.Page.LoadEventFired(t.Context()))
	bt.Check(t, conn.Client.Page.Enable(t.Context()))
	bt.Must(conn.Client.Page.Navigate(t.Context(), page.NewNavigateArgs(bt.URL("b", ""))))
	bt.Must(loaded.Recv())
}
