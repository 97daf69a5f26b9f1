// Package browsertest gives the project's tests real pages in a real browser,
// with site isolation on and a connection dialled with the default limits.
package browsertest

import (
	"fmt"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/controlprobe/controlprobe/internal/chromium"
	"github.com/controlprobe/controlprobe/internal/script"
)

var shared struct {
	once    sync.Once
	browser *chromium.Browser
	err     error
}

// Main runs a package's tests, and then ends the browser that they shared. An exception
// in one of the library's scripts is printed, and fails the run.
func Main(m *testing.M) {
	var threw atomic.Bool
	script.OnException = func(text string) {
		threw.Store(true)
		fmt.Fprintln(os.Stderr, "FAIL: a script threw:", text)
	}
	code := m.Run()
	if threw.Load() {
		code = 1
	}
	if shared.browser != nil {
		shared.browser.Close()
	}
	os.Exit(code)
}

// Address returns the DevTools address of the shared browser. A missing browser
// fails the test.
func Address(t testing.TB) string {
	t.Helper()
	shared.once.Do(func() { shared.browser, shared.err = chromium.Launch() })
	Check(t, shared.err)
	return shared.browser.Address
}

// Check ends the test if err is not nil.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Rounds returns quick, or long under `make soak`.
func Rounds(quick, long int) int {
	if os.Getenv("CONTROLPROBE_SOAK") != "" {
		return long
	}
	return quick
}

// Seeds yields Rounds(quick, long) seeds, each with a name for its subtest.
func Seeds(quick, long int) func(yield func(string, uint64) bool) {
	return func(yield func(string, uint64) bool) {
		for seed := range uint64(Rounds(quick, long)) {
			if !yield("seed="+strconv.FormatUint(seed, 10), seed) {
				return
			}
		}
	}
}

// Must returns value, and panics on err. It is for calls that set a test up.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Sprintf("test set-up: %v", err))
	}
	return value
}
