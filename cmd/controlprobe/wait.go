package main

import (
	"context"
	"errors"
	"time"

	"github.com/controlprobe/controlprobe/epoch"
)

// lookUntil looks, through navigations, until a result is final or wait has passed. It
// returns the last result.
func lookUntil[R any](ctx context.Context, wait time.Duration, isFinal func(R) bool, look func() (R, error)) (R, error) {
	const interval = 100 * time.Millisecond
	for deadline := time.Now().Add(wait); ; {
		result, err := look()
		mayChange := err == nil && !isFinal(result) || errors.Is(err, epoch.ErrChanged)
		if !mayChange || time.Now().After(deadline) {
			return result, err
		}
		select {
		case <-ctx.Done():
			return result, ctx.Err()
		case <-time.After(interval):
		}
	}
}
