package page

import (
	"context"
	"slices"
	"unicode"
	"unicode/utf16"

	"github.com/mafredri/cdp/protocol/dom"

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
	fill, err := call[seen.Fill](ctx, d, "compareFill", ref, hasFocus, want)
	if err == nil && fill.Field != nil && fill.Field.CommitsOnLeave {
		fill.Field.WaitsForLeave, err = d.waitsForLeave(ctx, ref)
	}
	return fill, err
}

// waitsForLeave reports whether the page listens for change or blur on a field, and not for input.
func (d *Document) waitsForLeave(ctx context.Context, field seen.Ref) (bool, error) {
	events, err := d.eventsHeard(ctx, []seen.Ref{field})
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
	err = wire.Each(ctx, len(nodes), func(ctx context.Context, i int) (err error) {
		events[i], err = d.lease.eventsHeard(ctx, nodes[i])
		return err
	})
	return slices.Concat(events...), err
}
