// Command browser prints the path of Chrome or Chromium, after installing one if
// there is none.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/controlprobe/controlprobe/internal/chromium"
)

func main() {
	path, err := chromium.Ensure(context.Background(), os.Stderr)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Println("Browser:", path)
}
