package page

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"unicode"
	"unicode/utf16"

	"github.com/mafredri/cdp/protocol/domdebugger"

	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/internal/wire"
)

// Want is what a document is told of the wanted text: the text, or for a sensitive
// field a little about it, or nothing.
type Want struct {
	Text   *string `json:"text,omitempty"`
	Secret *Secret `json:"secret,omitempty"`
}

// Secret stands for a text that must not cross the connection. Its length and one
// byte of checksum are enough to notice it in an ordinary field that took the keys.
type Secret struct {
	Length   int `json:"length"`  // in UTF-16 units, as maxlength counts
	Letters  int `json:"letters"` // the same, of letters and digits only
	Checksum int `json:"checksum"`
	// Judge allows results that depend on what the sensitive field holds.
	Judge bool `json:"judge"`
}

// SecretOf sums up text. holds in js/text/compare.js makes the same checksum.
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
func (d *Document) CompareFill(ctx context.Context, ref seen.Ref, hasFocus bool, want Want) (seen.Fill, error) {
	var fill seen.Fill
	var listeners []domdebugger.EventListener
	err := wire.All(ctx,
		func(ctx context.Context) error { return d.world.Call(ctx, &fill, "compareFill", ref, hasFocus, want) },
		func(ctx context.Context) (err error) {
			if ref != 0 && hasFocus {
				listeners, err = d.listenersAbove(ctx, ref, 0)
			}
			return err
		})
	if err != nil || fill.Field == nil || !fill.Field.CommitsOnLeave || listensFor(listeners, "input") {
		return fill, err
	}
	fill.Field.WaitsForLeave = listensFor(listeners, "change")
	if !fill.Field.WaitsForLeave && listensFor(listeners, "blur", "focusout") {
		// Many fields listen for blur only to validate, and leave their text to an ancestor.
		var delegated bool
		delegated, err = d.isInputDelegated(ctx, ref)
		fill.Field.WaitsForLeave = !delegated
	}
	return fill, err
}

func (d *Document) isInputDelegated(ctx context.Context, ref seen.Ref) (bool, error) {
	indexes := []int{1, 2, 3, 4, 5, 6, 7, 8, -1, -2, -3, -4, -5}
	var heard atomic.Bool
	err := wire.Each(ctx, len(indexes), func(ctx context.Context, i int) error {
		listeners, err := d.listenersAbove(ctx, ref, indexes[i])
		heard.CompareAndSwap(false, listensFor(listeners, "input"))
		return err
	})
	return heard.Load(), err
}

// listenersAbove lists the listeners of nodeAbove in js/text/compare.js.
func (d *Document) listenersAbove(ctx context.Context, ref seen.Ref, index int) ([]domdebugger.EventListener, error) {
	listeners, err := d.listenersOf(ctx, 1, "nodeAbove", ref, index)
	if errors.Is(err, wire.ErrNoNode) {
		return nil, nil
	}
	return listeners, err
}

func listensFor(listeners []domdebugger.EventListener, types ...string) bool {
	return slices.ContainsFunc(listeners, func(l domdebugger.EventListener) bool { return slices.Contains(types, l.Type) })
}
