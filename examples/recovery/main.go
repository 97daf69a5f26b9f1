// Command recovery plays an agent that fills a checkout page on next alone. It meets a
// dialog, a wrapper, a closed section and a cross-site frame below the fold.
package main

import (
	"context"
	"embed"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"

	"github.com/controlprobe/controlprobe/examples/recovery/agent"
	"github.com/controlprobe/controlprobe/internal/chromium"
	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

//go:embed *.html
var pages embed.FS

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer) error {
	server := httptest.NewServer(http.FileServerFS(pages))
	defer server.Close()
	browser, client, err := chromium.Open(ctx, strings.Replace(server.URL, "127.0.0.1", "shop.localhost", 1)+"/shop.html")
	if err != nil {
		return err
	}
	defer browser.Close()

	a := agent.Agent{Client: client, Log: func(check probe.TargetCheck) { _, _ = fmt.Fprintf(out, "%s\n\n", check) }}
	// This host's policy is to press a dialog's first button.
	a.Dismiss = func(ctx context.Context, cover probe.Target) error {
		return a.Click(ctx, probe.Selector("button").Within(cover))
	}
	for _, field := range [][2]string{{"#name", "Ada Example"}, {"#coupon", "SPRING"}, {"#email", "buyer@example.com"}} {
		_, _ = fmt.Fprintf(out, "== Fill %s\n", field[0])
		check, err := a.Fill(ctx, probe.Selector(field[0]), field[1])
		if err != nil {
			return err
		}
		if _, _ = fmt.Fprintf(out, "%s\n\n", check); check.Verdict != redact.VerdictLanded {
			return fmt.Errorf("the fill of %s is %s", field[0], check.Verdict)
		}
	}
	return nil
}
