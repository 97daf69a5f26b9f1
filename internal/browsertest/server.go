package browsertest

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
)

var (
	routes = http.NewServeMux()
	served atomic.Int64
	mount  sync.Once
	port   = sync.OnceValue(func() string {
		_, port, _ := net.SplitHostPort(httptest.NewServer(routes).Listener.Addr().String())
		return port
	})
)

// Origin returns the origin of a site on the loopback server. Each name is a
// site of its own, so frames from two names run in two processes.
func Origin(site string) string { return "http://" + site + ".localhost:" + port() }

// Handle serves h at a new path and returns its URL on a site.
func Handle(site string, h http.HandlerFunc) string {
	path := fmt.Sprintf("/page/%d", served.Add(1))
	routes.Handle(path, h)
	return Origin(site) + path
}

// Mount serves a directory at the root of every site. A test binary has one.
func Mount(dir string) {
	mount.Do(func() { routes.Handle("/", http.FileServer(http.Dir(dir))) })
}

// URL serves html with headers, given as name and value in turn.
func URL(site, html string, headers ...string) string {
	return Handle(site, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		_, _ = io.WriteString(w, "<!doctype html>"+html)
	})
}

// Frame returns an iframe element that shows html from a site.
func Frame(site, html, attributes string) string {
	return fmt.Sprintf(`<iframe src="%s" %s></iframe>`, URL(site, html), attributes)
}

// Hanging returns a URL that never answers, and a channel that is closed once
// the browser has asked for it.
func Hanging(site string) (url string, asked <-chan struct{}) {
	seen := make(chan struct{})
	mark := sync.OnceFunc(func() { close(seen) })
	return Handle(site, func(_ http.ResponseWriter, r *http.Request) {
		mark()
		<-r.Context().Done()
	}), seen
}
