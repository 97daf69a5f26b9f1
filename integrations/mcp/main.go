// Command mcp offers a browser tab to a model over standard input and output.
//
//	mcp -devtools 127.0.0.1:9222 -field email=#email -field bio=#bio
//
// The host names the fields. The model picks one by name and gives the text to
// type; it supplies no selector, no script, and no text to compare but its own.
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/controlprobe/controlprobe/bridge"
)

func main() {
	address := flag.String("devtools", "127.0.0.1:9222", "the DevTools `address` of a running browser")
	tab := flag.String("tab", "", "the target `id` of its tab, if it has several")
	fields := map[string]string{}
	flag.Func("field", "a field of the top document that the model may fill, as `name=selector`", func(value string) error {
		name, selector, ok := strings.Cut(value, "=")
		if !ok {
			return errors.New("want name=selector")
		}
		fields[name] = selector
		return nil
	})
	flag.Parse()
	if err := serve(context.Background(), *address, *tab, fields); err != nil {
		log.Fatal(err)
	}
}

func serve(ctx context.Context, address, tab string, fields map[string]string) error {
	conn, err := bridge.Attach(ctx, address, tab)
	if err != nil {
		return err
	}
	defer conn.Close()
	return newServer(conn.Client, fields).Run(ctx, &mcp.StdioTransport{})
}
