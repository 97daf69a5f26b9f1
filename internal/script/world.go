package script

import (
	"context"
	_ "embed"
	"slices"
	"sync"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/controlprobe/controlprobe/internal/wire"
)

//go:embed loader.js
var loader string

var (
	installed = Standalone(loader, "installed")
	putCode   = Standalone(loader, "putCode")
	putText   = Standalone(loader, "putText")
	dispatch  = Standalone(loader, "dispatch")
)

// World is a library in the isolated world of one held document. Modules are
// installed when first needed and stay for the document's life.
type World struct {
	Library *Library
	Client  *cdp.Client
	// Held is the handle from epoch.Hold. Every call goes through it, so none can
	// reach another document.
	Held runtime.RemoteObjectID

	mu   sync.Mutex
	have []string
}

// Look learns which modules earlier calls installed. It does not need Held, and
// so can share a round trip with getting it.
func (w *World) Look(ctx context.Context, id runtime.ExecutionContextID) error {
	return Value(ctx, w.Client, installed.In(id, w.Library.key), &w.have)
}

// Installed returns the modules that the world is known to have.
func (w *World) Installed() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.have
}

// Assume is Look, for a world that an earlier call has seen.
func (w *World) Assume(installed []string) { w.have = installed }

// Install sends the named modules and their imports, unless they are there.
func (w *World) Install(ctx context.Context, modules ...string) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	var source string
	have := w.have
	for _, name := range modules {
		var more string
		more, have = w.Library.missing(have, name)
		source += more
	}
	if source == "" {
		return nil
	}
	pieces := split(source)
	err := wire.Each(ctx, len(pieces), func(ctx context.Context, i int) error {
		return Value(ctx, w.Client, putCode.On(w.Held, w.Library.key, i, len(pieces), pieces[i]), nil)
	})
	if err == nil {
		w.have = have
	}
	return err
}

// Prepare returns a call to an installed function, for Items. The function gets
// the held document and then args, of which any remote objects must come last.
func (w *World) Prepare(name string, args ...any) *runtime.CallFunctionOnArgs {
	return w.prepare(name, false, args)
}

func (w *World) prepare(name string, asJSON bool, args []any) *runtime.CallFunctionOnArgs {
	// The browser compiles each argument as a script, so the data goes as one.
	data := []any{w.Library.key, name, asJSON}
	first := slices.IndexFunc(args, func(arg any) bool { _, ok := arg.(runtime.RemoteObjectID); return ok })
	if first < 0 {
		first = len(args)
	}
	return dispatch.On(w.Held, append([]any{append(data, args[:first]...)}, args[first:]...)...)
}

// Call calls an installed function and decodes its result.
func (w *World) Call(ctx context.Context, result any, name string, args ...any) error {
	// The protocol passes one string much faster than a tree of objects.
	var text string
	if err := Value(ctx, w.Client, w.prepare(name, true, args), &text); err != nil {
		return err
	}
	return Decode([]byte(text), result)
}

// SendText sends text of any length ahead of a call, as data. It returns the last
// piece, for the call to take as an argument. The earlier ones are in held.text.
func (w *World) SendText(ctx context.Context, text string) (last string, err error) {
	pieces := split(text)
	return pieces[len(pieces)-1], wire.Each(ctx, len(pieces)-1, func(ctx context.Context, i int) error {
		return Value(ctx, w.Client, putText.On(w.Held, i, pieces[i]), nil)
	})
}
