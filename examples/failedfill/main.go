// Command failedfill plays an agent whose fill fails without an error. It checks
// the fill, probes the page, clears the obstacle and fills again.
package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/input"

	"github.com/controlprobe/controlprobe/internal/chromium"
	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

//go:embed *.html
var pages embed.FS

const text = "buyer@example.com"

// The agent knows these points from a screenshot.
type point struct{ x, y float64 }

var emailField, acceptButton = point{160, 138}, point{600, 320}

var email = probe.Selector("#email")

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
	step := func(title string, result fmt.Stringer) { _, _ = fmt.Fprintf(out, "\n== %s\n%s\n", title, result) }

	check, err := fill(ctx, client)
	if err != nil {
		return err
	}
	step("1. Click the email field and type. The browser reports no error, but CheckFill says:", check)

	report, err := probe.ProbeControls(ctx, client, probe.WithTarget(email))
	if err != nil {
		return err
	}
	step("2. ProbeControls says why, and holds none of the page's text:", report)

	if err := click(ctx, client, acceptButton); err != nil {
		return err
	}
	// Clicks go by what was last drawn, so the first may still meet the banner.
	for range 50 {
		if check, err = fill(ctx, client); err != nil {
			return err
		}
		if check.Relation == redact.MatchEqual {
			step("3. Accept the consent banner, and fill again:", check)
			return nil
		}
	}
	return errors.New("the second fill did not land: " + check.String())
}

func fill(ctx context.Context, client *cdp.Client) (probe.FillCheck, error) {
	if err := errors.Join(click(ctx, client, emailField), client.Input.InsertText(ctx, input.NewInsertTextArgs(text))); err != nil {
		return probe.FillCheck{}, err
	}
	return probe.CheckFill(ctx, client, email, text)
}

// click clicks three times, which also selects any text that is there.
func click(ctx context.Context, client *cdp.Client, at point) error {
	button := func(action string) error {
		return client.Input.DispatchMouseEvent(ctx, input.NewDispatchMouseEventArgs(action, at.x, at.y).SetButton("left").SetClickCount(3))
	}
	return errors.Join(button("mousePressed"), button("mouseReleased"))
}
