//go:build consumer

// Package consumer_test installs the last commit as a user would, outside the checkout,
// and has the library, each adapter and the command do its main job.
package consumer_test

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
	"github.com/controlprobe/controlprobe/internal/chromium"
)

// consumer is one user's directory, and a browser with one tab that has a read-only field.
type consumer struct {
	shell
	release
	address, url string
}

func TestInstalledElsewhere(t *testing.T) {
	r, url := newRelease(t), bt.URL("a", `<input id=email readonly value=ann>`)
	for source, env := range r.sources(t) {
		try := func(name string, use func(consumer)) {
			t.Run(source+"/"+name, func(t *testing.T) {
				browser, _, err := chromium.Open(t.Context(), url)
				bt.Check(t, err)
				defer browser.Close()
				use(consumer{shell{t, t.TempDir(), env}, r, browser.Address, url})
			})
		}
		try("library", consumer.useLibrary)
		try("command", consumer.useCommand)
		for _, adapter := range adapters {
			try(adapter, func(c consumer) { c.useAdapter(adapter) })
		}
	}
}

func (c consumer) expect(got, want string) {
	c.t.Helper()
	if !strings.Contains(got, want) {
		c.t.Errorf("want %q in:\n%s", want, got)
	}
}

// newModule makes a module of the files in a directory of testdata, and gets one of ours for it.
func (c consumer) newModule(files string, module string) {
	bt.Check(c.t, os.CopyFS(c.dir, os.DirFS(filepath.Join("testdata", files))))
	c.run("go", "mod", "init", "example.test/consumer")
	c.run("go", "get", module+"@"+c.version)
	c.run("go", "mod", "tidy")
}

// useLibrary runs the README's program, and a test that pins a form.
func (c consumer) useLibrary() {
	program := regexp.MustCompile("(?s)```go\n(package main\n.*?)```").FindSubmatch(c.read("README.md"))[1]
	bt.Check(c.t, os.WriteFile(filepath.Join(c.dir, "main.go"), program, 0o600))
	c.newModule("probetest", library)
	c.expect(c.run("go", "run", ".", "-devtools", c.address), "next: click")
	c.run("go", "test", ".", "-address", c.address)

	for line := range strings.Lines(c.run("go", "mod", "graph")) {
		from, to, _ := strings.Cut(line, " ")
		if strings.HasPrefix(from, library) && !regexp.MustCompile(`^(github.com/mafredri/cdp|github.com/gorilla/websocket|golang.org/x/sync|go)@`).MatchString(to) {
			c.t.Errorf("the library brings in %s", to)
		}
	}
	for _, system := range []string{"darwin", "windows"} {
		c.with("GOOS="+system).run("go", "build", "-o", c.t.TempDir(), ".", library+"/...")
	}
}

func (c consumer) useAdapter(adapter string) {
	browser := c.address
	if adapter == "withchromedp" {
		browser = bt.Must(chromium.Find()) // it starts its own
	}
	c.newModule(adapter, library+"/adapters/"+adapter)
	c.expect(c.run("go", "run", ".", browser, c.url), "next: click")

	graph := c.run("go", "mod", "graph")
	for other, driver := range map[string]string{"withchromedp": "/chromedp@", "withrod": "/rod@", "withplaywright": "/playwright-go@"} {
		if has := strings.Contains(graph, driver); has != (other == adapter) {
			c.t.Errorf("%s is in the module graph: %t", driver, has)
		}
	}
}

func (c consumer) useCommand() {
	c.with("GOBIN="+c.dir).run("go", "install", library+"/"+commandDir+"@"+c.version)
	command := filepath.Join(c.dir, "controlprobe")
	c.expect(c.run(command, "-version"), "controlprobe "+c.version)

	inspect := c.command(command, "inspect", "-target", "#email", c.url)
	output, _ := inspect.CombinedOutput()
	c.expect(fmt.Sprint(string(output), inspect.ProcessState), "next: click")
	c.expect(inspect.ProcessState.String(), "exit status 1")

	check := c.command(command, "check", "-devtools", c.address, "-target", "#email")
	check.Stdin = strings.NewReader("ann\n")
	output, _ = check.CombinedOutput()
	c.expect(string(output), "equal: the field holds the text")

	server := c.command(command, "mcp", "-devtools", c.address)
	requests, replies := bt.Must(server.StdinPipe()), bufio.NewReader(bt.Must(server.StdoutPipe()))
	bt.Check(c.t, server.Start())
	fmt.Fprintln(requests, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`)
	c.expect(bt.Must(replies.ReadString('\n')), c.version)
	fmt.Fprintln(requests, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	fmt.Fprintln(requests, `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"check_target","arguments":{"selector":"#email"}}}`)
	c.expect(bt.Must(replies.ReadString('\n')), `"next":"click"`)
	bt.Check(c.t, requests.Close())
	bt.Check(c.t, server.Wait())
}
