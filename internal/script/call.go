// Package script runs the project's fixed functions in a page, over a
// connection that one request of more than 4 KB would break for good.
package script

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/dom"
	"github.com/mafredri/cdp/protocol/network"
	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/controlprobe/controlprobe/internal/wire"
)

// Function is the source of one fixed function that fits in a request.
type Function struct{ source string }

// Standalone takes the exported function called name from an embedded file. The
// function must not refer to anything else in the file.
func Standalone(file, name string) Function {
	_, rest, found := strings.Cut(file, "\nexport function "+name+"(")
	body, _, ended := strings.Cut(strings.ReplaceAll(rest, "\r", ""), "\n}\n")
	lines, err := codeLines("function(" + body + "\n}")
	if !found || !ended || err != nil {
		panic(fmt.Sprintf("script: no usable function %s: %v", name, err))
	}
	return Function{strings.Join(lines, "\n")}
}

// On prepares a call with object as this. An argument that is a
// runtime.RemoteObjectID is passed as that object, and any other as JSON.
func (f Function) On(object runtime.RemoteObjectID, args ...any) *runtime.CallFunctionOnArgs {
	return f.prepare(args).SetObjectID(object)
}

// In prepares a call in an execution context. The id may have gone stale and
// name a world of the page's own, so the function must only read.
func (f Function) In(world runtime.ExecutionContextID, args ...any) *runtime.CallFunctionOnArgs {
	return f.prepare(args).SetExecutionContextID(world)
}

func (f Function) prepare(args []any) *runtime.CallFunctionOnArgs {
	// Without silent, a caller's pause-on-exceptions would stop the page in our code.
	call := runtime.NewCallFunctionOnArgs(f.source).SetSilent(true)
	for _, arg := range args {
		if object, ok := arg.(runtime.RemoteObjectID); ok {
			call.Arguments = append(call.Arguments, runtime.CallArgument{ObjectID: &object})
			continue
		}
		value, err := json.Marshal(arg)
		if err != nil {
			panic("script: an argument is not data")
		}
		call.Arguments = append(call.Arguments, runtime.CallArgument{Value: value})
	}
	return call
}

// Value makes a call and decodes its result into result, which may be nil.
func Value(ctx context.Context, c *cdp.Client, call *runtime.CallFunctionOnArgs, result any) error {
	object, err := send(ctx, c, call.SetReturnByValue(true))
	if err != nil {
		return err
	}
	return Decode(string(object.Value), result)
}

// Decode reads JSON from the page into result, which may be nil.
func Decode(data string, result any) error {
	if result != nil && json.Unmarshal([]byte(data), result) != nil {
		return wire.ErrProtocol // the decoder's own error would quote the value
	}
	return nil
}

// Handle makes a call that returns an object, and gives a handle on it, in a group
// or in none. For an element, the browser's reply has its tag, id and classes.
func Handle(ctx context.Context, c *cdp.Client, call *runtime.CallFunctionOnArgs, group string) (runtime.RemoteObjectID, error) {
	object, err := send(ctx, c, call.SetObjectGroup(group))
	switch {
	case err != nil:
		return "", err
	case object.ObjectID == nil:
		return "", wire.ErrNoNode
	}
	return *object.ObjectID, nil
}

// Peek runs f in the page's own world of the client's outermost frame, with side effects
// forbidden, and gives its result in no group.
func Peek(ctx context.Context, c *cdp.Client, f Function) (runtime.RemoteObject, error) {
	reply, err := wire.Call(ctx, c.Runtime.Evaluate, runtime.NewEvaluateArgs("("+f.source+")()").SetSilent(true).SetThrowOnSideEffect(true))
	if err != nil {
		return runtime.RemoteObject{}, err
	}
	return reply.Result, nil // an exception is an object too, and must be released
}

// Item is one element of an array that a function returned.
type Item struct {
	Node   Node
	String string
	Frame  page.FrameID // of a window
}

// Node is how the browser identifies a DOM node. It is zero for any other item.
type Node struct {
	ID     dom.BackendNodeID `json:"backendNodeId"`
	Loader network.LoaderID  `json:"loaderId"`
	// ShadowRoot is set for a closed root too.
	ShadowRoot *struct{ Value Node } `json:"shadowRoot"`
}

// Items makes a call that returns an array, and gives a handle on the array
// and the identity of its nodes and windows. An element's attributes come over the
// wire with it, so the array may hold only one that isPlain in js/dom.js allows.
func Items(ctx context.Context, c *cdp.Client, call *runtime.CallFunctionOnArgs, group string) (runtime.RemoteObjectID, []Item, error) {
	object, err := send(ctx, c, call.SetObjectGroup(group).SetSerializationOptions(runtime.SerializationOptions{
		Serialization: "deep", AdditionalParameters: json.RawMessage(`{"maxNodeDepth":0}`),
	}))
	if err != nil {
		return "", nil, err
	}
	var raw []runtime.DeepSerializedValue
	if object.ObjectID == nil || object.DeepSerializedValue == nil || json.Unmarshal(object.DeepSerializedValue.Value, &raw) != nil {
		return "", nil, wire.ErrProtocol
	}
	items := make([]Item, len(raw))
	values := map[int]json.RawMessage{}
	for i, r := range raw {
		// An object that comes twice has its value only the first time.
		if ref := r.WeakLocalObjectReference; ref != nil && r.Value == nil {
			r.Value = values[*ref]
		} else if ref != nil {
			values[*ref] = r.Value
		}
		switch r.Type {
		case "node":
			err = json.Unmarshal(r.Value, &items[i].Node)
		case "window":
			err = json.Unmarshal(r.Value, &struct{ Context *page.FrameID }{&items[i].Frame})
		case "string":
			err = json.Unmarshal(r.Value, &items[i].String)
		}
		if err != nil {
			return "", nil, wire.ErrProtocol
		}
	}
	return *object.ObjectID, items, nil
}

// thrown maps what the fixed functions throw on purpose to errors.
var thrown = map[string]error{`"changed"`: wire.ErrChanged, `"too_large"`: wire.ErrTooLarge}

// missingError is the name that a function took from a deferred module, which has not been sent.
type missingError string

func (e missingError) Error() string { return "script: a module is missing" }

// OnException is told of each exception that a function did not throw on purpose.
// Only the project's tests set it: the text can quote the page.
var OnException = func(string) {}

func send(ctx context.Context, c *cdp.Client, call *runtime.CallFunctionOnArgs) (runtime.RemoteObject, error) {
	reply, err := wire.Call(ctx, c.Runtime.CallFunctionOn, call)
	switch {
	case err != nil:
		return runtime.RemoteObject{}, err
	case reply.ExceptionDetails == nil:
		return reply.Result, nil
	case thrown[string(reply.Result.Value)] != nil:
		return runtime.RemoteObject{}, thrown[string(reply.Result.Value)]
	}
	if name, isMissing := strings.CutPrefix(string(reply.Result.Value), `"missing `); isMissing && call.FunctionDeclaration == dispatch.source {
		return runtime.RemoteObject{}, missingError(strings.TrimSuffix(name, `"`))
	}
	if call.ThrowOnSideEffect == nil {
		OnException(reply.ExceptionDetails.Error())
	}
	return runtime.RemoteObject{}, wire.ErrProtocol
}
