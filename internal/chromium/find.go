// Package chromium finds and launches a browser for the command, the examples
// and the tests. The library itself never starts one.
package chromium

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// Setting is the environment variable that names the browser to use.
const Setting = "CONTROLPROBE_CHROME"

// ErrMissing says what to install.
var ErrMissing = errors.New("no Chrome or Chromium found: install one (`make browser` tries to), or set " + Setting + " to its path")

// Find returns the browser from Setting, PATH or the usual macOS places.
// scripts/install looks in the same places.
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
