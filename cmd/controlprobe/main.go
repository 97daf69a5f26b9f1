// Command controlprobe says what is in the way of a page's fields, and whether a fill
// has landed, with none of the page's text. It also serves those answers to a model
// over the Model Context Protocol.
//
//	controlprobe inspect [-target CSS] [-json] URL
//	controlprobe check -target CSS -devtools ADDRESS < wanted.txt
//	controlprobe mcp -devtools ADDRESS
//
// It exits with 0 if all is well, 1 if the page is not as wanted, and 2 on an error.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
)

const usage = `controlprobe says what is in the way of a page's fields, with none of its text.

Usage:
  controlprobe inspect [flags] [URL]   report on the page's fields, or on one -target
  controlprobe check [flags] [URL]     say whether -target holds the text on standard input
  controlprobe mcp [flags] [URL]       serve a model over standard input and output
  controlprobe -version

Each opens URL in a headless browser, or uses a running one that -devtools names.
"controlprobe COMMAND -h" lists a command's flags.

The exit status is 0 if all is well, 1 if the page is not as wanted, and 2 on an error.
`

// errNotAsWanted is returned once a command has printed a result that calls for exit status 1.
var errNotAsWanted = errors.New("the page is not as wanted")

// A command defines its flags, and returns the work to do once they are parsed.
type command func(*flag.FlagSet) func(context.Context, *browser, streams) error

var commands = map[string]command{"inspect": inspect, "check": check, "mcp": serveMCP}

type streams struct {
	in  io.Reader
	out io.Writer
}

func main() {
	// A signal ends the work, so that a browser that the command started is closed.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	status := run(ctx, os.Args[1:], streams{os.Stdin, os.Stdout}, os.Stderr)
	stop()
	os.Exit(status)
}

// run returns the exit status.
func run(ctx context.Context, args []string, std streams, stderr io.Writer) int {
	switch err := dispatch(ctx, args, std); {
	case err == nil, errors.Is(err, flag.ErrHelp):
		return 0
	case errors.Is(err, errNotAsWanted):
		return 1
	default:
		fmt.Fprintln(stderr, "controlprobe:", err)
		return 2
	}
}

func dispatch(ctx context.Context, args []string, std streams) error {
	top := flag.NewFlagSet("controlprobe", flag.ContinueOnError)
	wantsVersion := top.Bool("version", false, "print the version")
	if err := parse(top, args, usage, std.out); err != nil {
		return err
	}
	if *wantsVersion {
		_, err := fmt.Fprintln(std.out, "controlprobe", version())
		return err
	}
	define, known := commands[top.Arg(0)]
	if !known {
		return errors.New(`the first argument must be inspect, check or mcp; see "controlprobe -h"`)
	}

	flags := flag.NewFlagSet("controlprobe "+top.Arg(0), flag.ContinueOnError)
	b, work := browserFlags(flags), define(flags)
	if err := parse(flags, top.Args()[1:], fmt.Sprintf("Usage: %s [flags] [URL]\n", flags.Name()), std.out); err != nil {
		return err
	}
	if err := b.choose(flags.Args()); err != nil {
		return err
	}
	defer b.close()
	return work(ctx, b, std)
}

// parse prints help only if it is asked for, and leaves an error to its caller.
func parse(flags *flag.FlagSet, args []string, help string, out io.Writer) error {
	flags.SetOutput(io.Discard)
	err := flags.Parse(args)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Fprintf(out, "%s\nFlags:\n", help)
		flags.SetOutput(out)
		flags.PrintDefaults()
	}
	if err != nil {
		return fmt.Errorf(`%w; see "%s -h"`, err, flags.Name())
	}
	return nil
}

func isSet(flags *flag.FlagSet, name string) (set bool) {
	flags.Visit(func(f *flag.Flag) { set = set || f.Name == name })
	return set
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// conclude prints a result, and returns the error that gives its exit status.
func conclude(out io.Writer, result fmt.Stringer, asJSON, isAsWanted bool) (err error) {
	if asJSON {
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(result)
	} else {
		_, err = fmt.Fprintln(out, result)
	}
	if err == nil && !isAsWanted {
		return errNotAsWanted
	}
	return err
}
