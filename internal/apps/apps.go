//go:build apps

// Package apps starts real web apps on loopback for tests. `make apps` installs them.
package apps

import (
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
)

// Django starts Django's admin with a new database, and returns its base URL,
// which has no final slash. The user is admin, with the password admin-password.
// The long form is at /admin/shop/order/add/, and /signed-in/ leads there without a login.
func Django(t testing.TB) string {
	t.Helper()
	// Debian's packages are for Debian's Python, which need not be the one on PATH.
	cmd := exec.Command("/usr/bin/python3", "-B", testdata("django/serve.py"), t.TempDir())
	return start(t, cmd, "/admin/login/", "id_username")
}

// NodeRED starts Node-RED with one flow, and returns its editor's URL, which has
// no final slash. The welcome tour shows until someone has closed it, unless NO_TOUR is set.
func NodeRED(t testing.TB) string {
	t.Helper()
	data := t.TempDir()
	flows := filepath.Join(data, "flows.json")
	bt.Check(t, os.WriteFile(flows, bt.Must(os.ReadFile(testdata("node-red/flows.json"))), 0o600))
	cmd := exec.Command("node", testdata("node-red/node_modules/node-red/red.js"),
		"--settings", testdata("node-red/settings.cjs"), "--userDir", data, flows)
	return start(t, cmd, "/flows", "inject")
}

// testdata finds this package's files from any package's tests.
func testdata(name string) string {
	_, source, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(source), "testdata", name)
}

// Each app takes a free port itself, and prints its address.
var running = regexp.MustCompile(`running at (http://127\.0\.0\.1:\d+)/`)

// start runs an app until the test ends, and waits until its page at path holds text.
func start(t testing.TB, cmd *exec.Cmd, path, text string) (base string) {
	t.Helper()
	log := bt.Must(os.Create(filepath.Join(t.TempDir(), "log")))
	defer log.Close()
	said := func() string { return string(bt.Must(os.ReadFile(log.Name()))) }
	cmd.Stdout, cmd.Stderr = log, log
	// Each app stops when its input ends, so it cannot outlive a test binary that is killed.
	bt.Must(cmd.StdinPipe())
	if err := cmd.Start(); err != nil {
		t.Fatalf("%v (`make apps` installs the apps)", err)
	}

	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // its output says more
		close(ended)
	}()
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		<-ended
		if t.Failed() {
			t.Logf("%s said:\n%s", cmd, said())
		}
	})

	bt.Eventually(t, "the app to answer", func() bool {
		select {
		case <-ended:
			t.Fatal("the app did not start (`make apps` installs the apps)")
		default:
		}
		match := running.FindStringSubmatch(said())
		if match == nil {
			return false
		}
		base = match[1]
		return strings.Contains(get(base+path), text)
	})
	return base
}

// get returns a page's body, or nothing.
func get(url string) string {
	response, err := (&http.Client{Timeout: 10 * time.Second}).Get(url)
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return string(body)
}
