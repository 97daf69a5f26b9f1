package chromium

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"
)

// Browser is a headless browser with a profile of its own.
type Browser struct {
	// Address is its DevTools address, such as http://127.0.0.1:9222.
	Address string

	cmd     *exec.Cmd
	profile string
}

// quiet holds the flags that keep a browser from work that nobody asked for.
var quiet = []string{
	"--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
	"--disable-component-update", "--disable-sync", "--disable-default-apps",
	// Even headless, each window would load these pages of the browser's own.
	"--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup",
}

var listening = regexp.MustCompile(`DevTools listening on ws://([^/]+)`)

// NeedsNoSandbox is true for root alone, for whom the browser will not start with
// its sandbox on.
func NeedsNoSandbox() bool { return os.Geteuid() == 0 }

// Launch starts the browser that Find returns, with site isolation on.
func Launch(flags ...string) (*Browser, error) {
	path, err := Find()
	if err != nil {
		return nil, err
	}
	profile, err := os.MkdirTemp("", "controlprobe-")
	if err != nil {
		return nil, err
	}
	flags = append(flags, "--headless", "--site-per-process", "--remote-debugging-port=0", "--user-data-dir="+profile, "--use-mock-keychain")
	// A container's /dev/shm is too small, and only Debian's start script allows for that.
	flags = append(flags, "--disable-dev-shm-usage")
	if NeedsNoSandbox() {
		flags = append(flags, "--no-sandbox")
	}
	b := &Browser{cmd: exec.Command(path, append(append(flags, quiet...), "about:blank")...), profile: profile}
	tieToParent(b.cmd)
	stderr, err := b.cmd.StderrPipe()
	if err == nil {
		err = b.cmd.Start()
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(profile))
	}

	defer time.AfterFunc(time.Minute, func() { kill(b.cmd) }).Stop()
	var said strings.Builder
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if match := listening.FindStringSubmatch(lines.Text()); match != nil {
			go func() { _, _ = io.Copy(io.Discard, stderr) }()
			b.Address = "http://" + match[1]
			return b, nil
		}
		said.WriteString(lines.Text() + "\n")
	}
	b.Close()
	return nil, fmt.Errorf("%s did not start:\n%s", path, &said)
}

// Close ends the browser and removes its profile.
func (b *Browser) Close() {
	kill(b.cmd)
	_ = b.cmd.Wait() // it was killed
	_ = os.RemoveAll(b.profile)
}
