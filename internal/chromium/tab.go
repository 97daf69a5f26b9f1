package chromium

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/page"

	"github.com/controlprobe/controlprobe/bridge"
)

// Open launches a browser and shows url in its one tab. It waits for the load
// event, for up to 15 s. Closing the browser ends the client.
func Open(ctx context.Context, url string) (b *Browser, client *cdp.Client, err error) {
	if b, err = Launch("--window-size=1280,860"); err != nil {
		return nil, nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	conn, err := bridge.Attach(ctx, b.Address, "")
	for errors.Is(err, bridge.ErrNoTab) && ctx.Err() == nil { // the port opens before the tab
		<-time.After(10 * time.Millisecond)
		conn, err = bridge.Attach(ctx, b.Address, "")
	}
	if err == nil {
		err = load(ctx, conn.Client, url)
	}
	if err != nil {
		b.Close()
		return nil, nil, err
	}
	return b, conn.Client, nil
}

func load(ctx context.Context, client *cdp.Client, url string) error {
	loaded, err := client.Page.LoadEventFired(ctx)
	if err != nil {
		return err
	}
	defer loaded.Close()
	if err := client.Page.Enable(ctx); err != nil {
		return err
	}
	reply, err := client.Page.Navigate(ctx, page.NewNavigateArgs(url))
	if err != nil {
		return fmt.Errorf("opening the page (its URL needs a scheme, such as https://): %w", err)
	}
	if reply.ErrorText != nil && *reply.ErrorText != "" {
		return fmt.Errorf("the page did not load: %s", *reply.ErrorText)
	}
	_, _ = loaded.Recv() // a page with a stuck frame never fires it, and is still worth a probe
	return nil
}
