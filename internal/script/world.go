package script

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/controlprobe/controlprobe/internal/wire"
)

//go:embed loader.js
var loader string

var (
	putCode  = Standalone(loader, "putCode")
	putData  = Standalone(loader, "putData")
	dispatch = Standalone(loader, "dispatch")
	deferTo  = Standalone(loader, "deferTo")
)

// cheapen swaps the characters that escaping makes long for others, and putCode swaps them back.
var cheapen = strings.NewReplacer("<", "«", ">", "»", "&", "§", "\n", "¶", `\`, "¬", `"`, "¨")

const standIns = "«»§¶¬¨"

// MaxHandles is how many remote objects one call may take.
const MaxHandles = 24

// World is a library in the isolated world of one held document. Modules are
// installed when first needed and stay for the document's life.
type World struct {
	library *Library
	client  *cdp.Client
	held    runtime.RemoteObjectID
	owner   string
	parcels atomic.Int64

	mu      sync.Mutex
	have    []string
	isEager bool
}

// In returns the library in the world of held, which is a Held of loader.js. Every
// call goes through that handle, so none can reach another document. installed
// lists the modules that the world has already. owner is a secret that names the document.
func (l *Library) In(client *cdp.Client, held runtime.RemoteObjectID, owner string, installed []string) *World {
	return &World{library: l, client: client, held: held, owner: owner, have: installed}
}

// DeferNothing has deferred modules sent along with those that import them. That is
// quicker where a round trip costs more than the bytes.
func (w *World) DeferNothing() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.isEager = true
}

// Install sends what the named functions need, unless it is there.
func (w *World) Install(ctx context.Context, functions ...string) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !slices.ContainsFunc(functions, func(name string) bool { return !slices.Contains(w.have, w.library.owners[name]) }) {
		return nil
	}
	var source string
	have := w.have
	for _, name := range functions {
		var more string
		more, have = w.library.missing(have, w.library.owners[name], w.isEager)
		source += more
	}
	pieces, parcel := split(cheapen.Replace(source)), w.parcels.Add(1)
	err := wire.Each(ctx, len(pieces), func(ctx context.Context, i int) error {
		return Value(ctx, w.client, putCode.On(w.held, []any{w.library.key, w.owner, parcel, i, len(pieces), pieces[i]}), nil)
	})
	if err == nil {
		w.have = have
	}
	return err
}

// Call calls one of the library's functions and decodes its result. The function
// gets the state object and then args, of which any remote objects must come last.
// The rest are data, of any size.
func (w *World) Call(ctx context.Context, result any, name string, args ...any) error {
	// The protocol passes one string much faster than a tree of objects.
	var text string
	if err := w.invoke(ctx, name, true, args, func(call *runtime.CallFunctionOnArgs) error { return Value(ctx, w.client, call, &text) }); err != nil {
		return err
	}
	return Decode(text, result)
}

// Items is Call for a function that returns an array of nodes and windows: see [Items].
func (w *World) Items(ctx context.Context, group, name string, args ...any) (items []Item, err error) {
	err = w.invoke(ctx, name, false, args, func(call *runtime.CallFunctionOnArgs) (err error) {
		_, items, err = Items(ctx, w.client, call, group)
		return err
	})
	return items, err
}

// Handle is Call for a function that returns an object: see [Handle].
func (w *World) Handle(ctx context.Context, group, name string, args ...any) (handle runtime.RemoteObjectID, err error) {
	err = w.invoke(ctx, name, false, args, func(call *runtime.CallFunctionOnArgs) (err error) {
		handle, err = Handle(ctx, w.client, call, group)
		return err
	})
	return handle, err
}

// invoke sends a call, and again each time that it stops for want of a deferred module.
func (w *World) invoke(ctx context.Context, name string, asJSON bool, args []any, send func(*runtime.CallFunctionOnArgs) error) error {
	call, err := w.prepare(ctx, name, asJSON, args)
	for range w.library.modules {
		if err != nil {
			return err
		}
		var missing missingError
		if err = send(call); !errors.As(err, &missing) {
			return err
		}
		if w.library.owners[string(missing)] == "" {
			break
		}
		err = w.Install(ctx, string(missing))
	}
	return wire.ErrProtocol
}

func (w *World) prepare(ctx context.Context, name string, asJSON bool, args []any) (*runtime.CallFunctionOnArgs, error) {
	const handleSize = PieceSize / MaxHandles
	if err := w.Install(ctx, name); err != nil {
		return nil, err
	}
	data, handles := []any{}, []any{}
	for _, arg := range args {
		if _, isHandle := arg.(runtime.RemoteObjectID); isHandle {
			handles = append(handles, arg)
		} else {
			data = append(data, arg)
		}
	}
	text, err := Encode(data...)
	if err != nil {
		return nil, err
	}
	pieces, parcel := split(text), w.parcels.Add(1)
	if WireSize(pieces[len(pieces)-1])+len(handles)*handleSize > PieceSize {
		pieces = append(pieces, "")
	}
	last := len(pieces) - 1
	err = wire.Each(ctx, last, func(ctx context.Context, i int) error {
		return Value(ctx, w.client, putData.On(w.held, []any{parcel, i, pieces[i]}), nil)
	})
	// The browser compiles each argument as a script, so the data goes as one.
	return dispatch.On(w.held, append([]any{[]any{w.library.key, name, asJSON, parcel, pieces[last]}}, handles...)...), err
}

// Encode gives the arguments of a function as the text that its caller in the page parses.
func Encode(args ...any) (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(append([]any{}, args...)) != nil {
		return "", wire.ErrProtocol // a number from the page that is not finite
	}
	return text.String(), nil
}
