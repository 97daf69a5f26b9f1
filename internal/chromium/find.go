// Package chromium finds, installs and launches a browser for the examples, the
// tests and the benchmark. The library itself never starts one.
package chromium

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Setting is the environment variable that names the browser to use.
const Setting = "CONTROLPROBE_CHROME"

// ErrMissing says what to install.
var ErrMissing = errors.New("no Chrome or Chromium found: install one (`make browser` tries to), or set " + Setting + " to its path")

// Find returns the browser from Setting, PATH or the usual macOS places.
func Find() (string, error) {
	if chosen := os.Getenv(Setting); chosen != "" {
		path, err := exec.LookPath(chosen)
		if err != nil {
			return "", fmt.Errorf("%s does not name a program: %w", Setting, err)
		}
		return path, nil
	}
	names := []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"}
	home, _ := os.UserHomeDir()
	for _, dir := range []string{"/Applications", filepath.Join(home, "Applications")} {
		for _, app := range []string{"Google Chrome", "Chromium"} {
			names = append(names, filepath.Join(dir, app+".app", "Contents", "MacOS", app))
		}
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", ErrMissing
}

// installers holds the commands of each package manager.
var installers = [][]string{
	{"apt-get update", "env DEBIAN_FRONTEND=noninteractive apt-get install -y chromium"},
	{"dnf install -y chromium"},
	{"zypper --non-interactive install chromium"},
	{"pacman -S --noconfirm chromium"},
	{"apk add chromium"},
	{"brew install --cask google-chrome"},
}

// Ensure is Find, but installs a missing browser with the system's package
// manager, and says so on log.
func Ensure(ctx context.Context, log io.Writer) (string, error) {
	if path, err := Find(); !errors.Is(err, ErrMissing) {
		return path, err
	}
	for _, commands := range installers {
		manager := strings.Fields(commands[0])[0]
		if _, err := exec.LookPath(manager); err != nil {
			continue
		}
		for _, command := range commands {
			if os.Geteuid() != 0 && manager != "brew" {
				command = "sudo " + command
			}
			_, _ = fmt.Fprintf(log, "No browser found. Installing one: %s\n", command)
			words := strings.Fields(command)
			if output, err := exec.CommandContext(ctx, words[0], words[1:]...).CombinedOutput(); err != nil {
				return "", fmt.Errorf("%s%s: %w\n%w", output, command, err, ErrMissing)
			}
		}
		break
	}
	return Find()
}
