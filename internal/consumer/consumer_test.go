//go:build consumer

// Package consumer_test installs the last commit in a module of its own, and runs
// the README's program there.
package consumer_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/internal/chromium"
)

const module = "github.com/controlprobe/controlprobe"

func run(t *testing.T, dir string, env []string, command ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", command, err, output)
	}
	return strings.TrimSpace(string(output))
}

func write(t *testing.T, path, content string) {
	t.Helper()
	bt.Check(t, os.MkdirAll(filepath.Dir(path), 0o750))
	bt.Check(t, os.WriteFile(path, []byte(content), 0o600))
}

func TestInstalledElsewhere(t *testing.T) {
	checkout := bt.Must(filepath.Abs("../.."))
	program := regexp.MustCompile("(?s)```go\n(package main\n.*?)```").FindSubmatch(bt.Must(os.ReadFile(filepath.Join(checkout, "README.md"))))[1]
	browser, _, err := chromium.Open(t.Context(), bt.URL("a", `<input id=email readonly>`))
	bt.Check(t, err)
	defer browser.Close()

	// A module zip leaves out nested modules.
	proxy := t.TempDir()
	release := filepath.Join(proxy, module, "@v", "v0.0.1")
	write(t, release+".info", `{"Version": "v0.0.1"}`)
	write(t, release+".mod", run(t, checkout, nil, "git", "show", "HEAD:go.mod")+"\n")
	write(t, filepath.Join(filepath.Dir(release), "list"), "v0.0.1\n")
	run(t, checkout, nil, "git", "archive", "--prefix="+module+"@v0.0.1/", "--output="+release+".zip", "HEAD", ".", ":!integrations")

	upstream := run(t, checkout, nil, "go", "env", "GOPROXY")
	for name, source := range map[string]struct {
		version string
		env     []string
	}{
		"file proxy": {"v0.0.1", []string{"GOPROXY=file://" + proxy + "," + upstream, "GONOSUMDB=" + module}},
		"git URL": {run(t, checkout, nil, "git", "rev-parse", "HEAD"), []string{"GOPRIVATE=" + module, "GIT_ALLOW_PROTOCOL=file",
			"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + checkout + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			// A cache of its own keeps these versions out of the machine's.
			env := append([]string{"GOMODCACHE=" + t.TempDir(), "GOFLAGS=-modcacherw", "GOWORK=off"}, source.env...)
			write(t, filepath.Join(dir, "main.go"), string(program))
			run(t, dir, env, "go", "mod", "init", "example.test/consumer")
			run(t, dir, env, "go", "get", module+"@"+source.version)
			run(t, dir, env, "go", "mod", "tidy")
			if got := run(t, dir, env, "go", "run", ".", "-devtools", browser.Address); !strings.HasPrefix(got, "target found in frame 0: readonly") {
				t.Errorf("the program printed:\n%s", got)
			}

			for line := range strings.Lines(run(t, dir, env, "go", "mod", "graph")) {
				from, to, _ := strings.Cut(line, " ")
				if strings.HasPrefix(from, module) && !regexp.MustCompile(`^(github.com/mafredri/cdp|github.com/gorilla/websocket|golang.org/x/sync|go)@`).MatchString(to) {
					t.Errorf("the library brings in %s", to)
				}
			}
			for _, system := range []string{"darwin", "windows"} {
				run(t, dir, append([]string{"GOOS=" + system}, env...), "go", "build", "-o", t.TempDir(), ".", module+"/...")
			}
		})
	}
}
