package page

import (
	"context"

	"github.com/controlprobe/controlprobe/internal/seen"
)

// Relatives lists the fields that have to do with a reference.
func (d *Document) Relatives(ctx context.Context, ref seen.Ref) ([]seen.Entry, error) {
	return call[[]seen.Entry](ctx, d, "relatives", ref)
}

// Found says what a reference holds now.
func (d *Document) Found(ctx context.Context, ref seen.Ref) (seen.Found, error) {
	return call[seen.Found](ctx, d, "foundAt", ref)
}

// Nth narrows a reference to one of its elements.
func (d *Document) Nth(ctx context.Context, ref seen.Ref, index int) (seen.Found, error) {
	return call[seen.Found](ctx, d, "nth", ref, index)
}

// Inside is what a scope holds.
type Inside struct {
	Found  seen.Found
	Frames []seen.Ref
}

// Within narrows a reference to what is inside a scope. It returns nil if the scope has gone.
func (d *Document) Within(ctx context.Context, ref, scope seen.Ref) (*Inside, error) {
	return call[*Inside](ctx, d, "within", ref, scope)
}
