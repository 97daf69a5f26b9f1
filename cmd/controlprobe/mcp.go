package main

import (
	"context"
	"errors"
	"flag"
	"io"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/controlprobe/controlprobe/cmd/controlprobe/internal/mcpserver"
)

func serveMCP(flags *flag.FlagSet) func(context.Context, *browser, streams) error {
	config := mcpserver.Config{Version: version(), Fields: map[string]string{}}
	flags.DurationVar(&config.Settle, "settle", 250*time.Millisecond, "how long the fill tool gives the app to validate, format or reset a field")
	flags.Func("field", "a field that the model may fill, as `name=selector`; may be repeated", func(value string) error {
		name, selector, _ := strings.Cut(value, "=")
		switch {
		case name == "" || strings.TrimSpace(selector) == "" || strings.Contains(name, "["):
			return errors.New("want name=selector")
		case config.Fields[name] != "":
			return errors.New("another field has that name")
		}
		config.Fields[name] = selector
		return nil
	})

	return func(ctx context.Context, b *browser, std streams) (err error) {
		if config.Settle < 0 {
			return errors.New("-settle must not be negative")
		}
		config.Timeout = b.timeout
		if config.Tabs, err = b.open(ctx); err != nil {
			return err
		}
		err = mcpserver.New(config).Run(ctx, &mcp.IOTransport{Reader: closable(std.in), Writer: unclosed{std.out}})
		if ctx.Err() != nil {
			return nil //nolint:nilerr // a signal is one of the ways that a host ends its server
		}
		return err
	}
}

// closable returns a reader whose Close ends a Read, which that of os.Stdin does not.
func closable(in io.Reader) io.ReadCloser {
	r, w := io.Pipe()
	go func() {
		_, err := io.Copy(w, in)
		w.CloseWithError(err)
	}()
	return r
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }
