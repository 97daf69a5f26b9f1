package bridge

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/gorilla/websocket"
)

// tlsConfig is nil but in tests, which trust their own proxy.
var tlsConfig *tls.Config

// endpoint is where to find a browser. Any part of it may be a secret, and the errors of
// net/url, net/http and the server all quote it. So none of them is ever passed on.
type endpoint struct {
	url    url.URL // its scheme is http or https
	header http.Header
}

// refusal is an HTTP answer other than the one that was wanted.
type refusal struct {
	status int
	body   []byte
}

func (r refusal) Error() string {
	return fmt.Sprintf("the server answered %d %s", r.status, http.StatusText(r.status))
}

func refusalOf(response *http.Response) refusal {
	body, _ := io.ReadAll(io.LimitReader(response.Body, 1024)) // the status is enough
	return refusal{response.StatusCode, body}
}

var errNotDevTools = errors.New("the server is not a DevTools endpoint")

// dial connects to any address that Attach takes.
func dial(ctx context.Context, address string) (*socket, error) {
	e, isSocket, err := parseAddress(address)
	if err != nil {
		return nil, err
	}
	var conn *websocket.Conn
	if isSocket {
		conn, err = e.upgrade(ctx)
	}
	// A debugging port has no WebSocket at its root, though a provider may.
	if !isSocket || errors.As(err, new(refusal)) && strings.Trim(e.url.Path, "/") == "" {
		var found endpoint
		if found, err = e.discover(ctx); err == nil {
			conn, err = found.upgrade(ctx)
		}
	}
	if err != nil {
		return nil, explain(ctx, err)
	}
	return newSocket(conn), nil
}

func parseAddress(address string) (e endpoint, isSocket bool, err error) {
	if address = strings.TrimSpace(address); !strings.Contains(address, "://") {
		address = "http://" + address
	}
	schemes := map[string]string{"http": "http", "ws": "http", "https": "https", "wss": "https"}
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || schemes[u.Scheme] == "" {
		return e, false, errors.New("bridge: the DevTools address must look like 127.0.0.1:9222, or be an http, https, ws or wss URL")
	}
	e = endpoint{url: *u, header: http.Header{}}
	e.url.Scheme, e.url.User, e.url.Fragment = schemes[u.Scheme], nil, ""
	if u.User != nil {
		password, _ := u.User.Password()
		e.header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(u.User.Username()+":"+password)))
	}
	return e, u.Scheme != e.url.Scheme || strings.Contains(u.Path, "/devtools/page/"), nil
}

// discover asks a server for its browser's WebSocket.
func (e endpoint) discover(ctx context.Context) (endpoint, error) {
	base, _, _ := strings.Cut(strings.TrimSuffix(e.url.Path, "/")+"/", "/json/")
	base = strings.TrimSuffix(base, "/")
	e.url.Path, e.url.RawPath = base+"/json/version", ""
	var version struct{ WebSocketDebuggerURL string }
	if err := e.request(func() error { return e.get(ctx, &version) }); err != nil {
		return e, err
	}
	named, isSocket, err := parseAddress(version.WebSocketDebuggerURL)
	if err != nil || !isSocket {
		return e, errNotDevTools
	}
	host := named.url.Hostname()
	if ip := net.ParseIP(host); host != e.url.Hostname() && host != "localhost" && !ip.IsLoopback() && !ip.IsUnspecified() {
		return named, nil // another server, which does not get this one's token
	}
	// Behind a proxy, a browser knows neither the host, the path nor the token that lead to it.
	if e.url.Path = named.url.Path; !strings.HasPrefix(e.url.Path, base+"/") {
		e.url.Path = base + e.url.Path
	}
	if named.url.RawQuery != "" {
		query := e.url.Query()
		for key, values := range named.url.Query() {
			query[key] = values
		}
		e.url.RawQuery = query.Encode()
	}
	return e, nil
}

func (e endpoint) get(ctx context.Context, result any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, e.url.String(), nil)
	if err != nil {
		return err
	}
	request.Header, request.Host = e.header, e.header.Get("Host")
	// A transport follows no redirect, which would carry the token elsewhere.
	response, err := (&http.Transport{Proxy: proxyFor, TLSClientConfig: tlsConfig, DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return refusalOf(response)
	}
	if json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(result) != nil {
		return errNotDevTools
	}
	return nil
}

func (e endpoint) upgrade(ctx context.Context) (conn *websocket.Conn, err error) {
	// The dialer heeds only ctx's deadline once it is waiting for the server's answer.
	keep := func() bool { return true }
	dialer := websocket.Dialer{Proxy: proxyFor, TLSClientConfig: tlsConfig, WriteBufferSize: maxRequest,
		NetDialContext: func(_ context.Context, network, address string) (net.Conn, error) {
			raw, err := new(net.Dialer).DialContext(ctx, network, address)
			if err == nil {
				keep = context.AfterFunc(ctx, func() { _ = raw.Close() })
			}
			return raw, err
		}}
	err = e.request(func() (err error) {
		var response *http.Response
		conn, response, err = dialer.Dial("ws"+strings.TrimPrefix(e.url.String(), "http"), e.header)
		switch {
		case !keep():
			return ctx.Err()
		case err != nil && response != nil:
			return refusalOf(response)
		}
		return err
	})
	return conn, err
}

// request makes a request. A debugging port refuses any host name but localhost, so when
// it is reached by another, as in a container, the request is made again under that one.
func (e endpoint) request(attempt func() error) error {
	err := attempt()
	if r := (refusal{}); errors.As(err, &r) && bytes.Contains(r.body, []byte("Host header")) {
		e.header.Set("Host", "localhost")
		return attempt()
	}
	return err
}

// proxyFor uses HTTPS_PROXY. A debugging port without TLS is taken to be near by.
func proxyFor(request *http.Request) (*url.URL, error) {
	if request.URL.Scheme != "https" {
		return nil, nil
	}
	return http.ProxyFromEnvironment(request)
}

// explain says why a dial failed, in words of our own.
func explain(ctx context.Context, err error) error {
	const prefix = "bridge: no browser answers at the DevTools address: "
	var refused refusal
	switch isRefusal := errors.As(err, &refused); {
	case ctx.Err() != nil:
		return fmt.Errorf(prefix+"%w", ctx.Err())
	case isRefusal && bytes.Contains(refused.body, []byte("No such target id")):
		return errTabClosed
	case refused.status == http.StatusUnauthorized, refused.status == http.StatusForbidden:
		return errors.New(prefix + refused.Error() + "; check the token")
	case isRefusal, errors.Is(err, errNotDevTools):
		return errors.New(prefix + err.Error())
	case errors.As(err, new(*net.DNSError)):
		return errors.New(prefix + "its host name was not found")
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return errors.New(prefix + "its TLS certificate is not trusted")
	case errors.As(err, new(tls.RecordHeaderError)):
		return errors.New(prefix + "it does not speak TLS")
	}
	return errors.New(prefix + "the connection failed; was it started with --remote-debugging-port?")
}
