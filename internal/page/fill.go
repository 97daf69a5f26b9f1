package page

import (
	"context"
	"errors"
	"slices"
	"unicode"
	"unicode/utf16"

	"github.com/mafredri/cdp/protocol/dom"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/internal/wire"
)

// Want is what a document is told of the wanted text: the text, or a little about one
// that may be a secret, or nothing.
type Want struct {
	Text   *string `json:"text,omitempty"`
	Secret *Secret `json:"secret,omitempty"`
}

// Secret stands for a text that must not cross the connection. Its length and one
// byte of checksum are enough to notice it in an ordinary field that took the keys.
type Secret struct {
	Length   int `json:"length"`  // in UTF-16 units, as maxlength counts
	Letters  int `json:"letters"` // the same, of letters and digits only
	Checksum int `json:"checksum,omitempty"`
	// Judge allows results that depend on what the sensitive field holds.
	Judge bool `json:"judge"`
}

// SecretOf sums up text. fits in js/text/secret.js makes the same checksum.
func SecretOf(text string) (s Secret) {
	for _, r := range text {
		for _, unit := range utf16.AppendRune(nil, r) {
			s.Length, s.Checksum = s.Length+1, (s.Checksum*31+int(unit))%251
			if unicode.In(r, unicode.L, unicode.N, unicode.M) {
				s.Letters++
			}
		}
	}
	return s
}

// CompareFill compares a field, and any other that has the focus, with want. ref is
// zero if the field is not in this document.
//
// mayPeek is true if an element has the focus, and the document is its renderer's outermost.
func (d *Document) CompareFill(ctx context.Context, ref seen.Ref, hasFocus, mayPeek bool, want Want) (seen.Fill, error) {
	var fill struct {
		seen.Fill
		InOpen bool // the field is in no closed root
	}
	var focused runtime.RemoteObjectID
	err := wire.All(ctx,
		func(ctx context.Context) error { return d.world.Call(ctx, &fill, "compareFill", ref, hasFocus, want) },
		func(ctx context.Context) error {
			if ref != 0 && hasFocus && mayPeek {
				focused = d.lease.focusedControl(ctx)
			}
			return nil
		})
	if !fill.InOpen {
		focused = ""
	}
	if err == nil && fill.Field != nil && fill.Field.CommitsOnLeave {
		fill.Field.WaitsForLeave, err = d.waitsForLeave(ctx, ref, focused)
	}
	return fill.Fill, err
}

// waitsForLeave reports whether the page listens for change or blur on a field, and not for
// input. A handle on the field in the page's world, if there is one, saves three round trips.
func (d *Document) waitsForLeave(ctx context.Context, field seen.Ref, handle runtime.RemoteObjectID) (waits bool, err error) {
	var events []string
	if handle != "" {
		events, err = d.lease.eventsHeard(ctx, handle)
	} else {
		events, err = d.eventsHeard(ctx, []seen.Ref{field})
	}
	has := func(event string) bool { return slices.Contains(events, event) }
	if err != nil || has("input") || has("change") || !has("blur") && !has("focusout") {
		return has("change") && !has("input"), err
	}
	// Many fields listen for blur only to validate, and leave their text to an ancestor.
	above, err := call[[]seen.Ref](ctx, d, "likelyListeners", field)
	if err == nil {
		events, err = d.eventsHeard(ctx, above, dom.BackendNodeID(d.Node))
	}
	return !has("input"), err
}

// eventsHeard lists the events that the page listens for on any of some elements and nodes.
func (d *Document) eventsHeard(ctx context.Context, refs []seen.Ref, more ...dom.BackendNodeID) ([]string, error) {
	nodes, err := d.NodeIDs(ctx, refs...)
	if err != nil {
		return nil, err
	}
	nodes = slices.DeleteFunc(append(nodes, more...), func(node dom.BackendNodeID) bool { return node == 0 })
	events := make([][]string, len(nodes))
	err = wire.Each(ctx, len(nodes), func(ctx context.Context, i int) error {
		handle, err := d.lease.ungrouped(ctx, func(ctx context.Context) (runtime.RemoteObject, error) {
			return d.lease.resolve(ctx, dom.NewResolveNodeArgs().SetBackendNodeID(nodes[i]))
		})
		if err == nil {
			events[i], err = d.lease.eventsHeard(ctx, handleOf(handle))
		} else if errors.Is(err, wire.ErrNoNode) {
			return nil
		}
		return err
	})
	return slices.Concat(events...), err
}
