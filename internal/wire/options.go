package wire

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// DefaultTimeout bounds a public call that was given no timeout.
const DefaultTimeout = 3 * time.Second

// Configure applies a public call's options to its settings, and checks what
// all such calls share. timeout points into settings.
func Configure[S any, O ~func(*S)](ctx context.Context, settings *S, options []O, timeout *time.Duration) error {
	if ctx == nil {
		return errors.New("the context is nil")
	}
	for i, option := range options {
		if option == nil {
			return fmt.Errorf("option %d is nil", i+1)
		}
		option(settings)
	}
	if *timeout <= 0 {
		return fmt.Errorf("the timeout must be positive, not %v", *timeout)
	}
	return ctx.Err()
}
