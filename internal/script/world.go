package script

import (
	"context"
	_ "embed"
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

// Prepare returns a call to an installed function, which gets the held document
// and then args.
func (w *World) Prepare(name string, args ...any) *runtime.CallFunctionOnArgs {
	return dispatch.On(w.Held, append([]any{w.Library.key, name}, args...)...)
}

// Call calls an installed function and decodes its result.
func (w *World) Call(ctx context.Context, result any, name string, args ...any) error {
	return Value(ctx, w.Client, w.Prepare(name, args...), result)
}

// CallWithText is Call with text of any length, as data. The function gets the
// last piece before args, and finds the earlier ones in held.text.
func (w *World) CallWithText(ctx context.Context, result any, name, text string, args ...any) error {
	pieces := split(text)
	last := len(pieces) - 1
	if err := wire.Each(ctx, last, func(ctx context.Context, i int) error {
		return Value(ctx, w.Client, putText.On(w.Held, i, pieces[i]), nil)
	}); err != nil {
		return err
	}
	return w.Call(ctx, result, name, append([]any{pieces[last]}, args...)...)
}
