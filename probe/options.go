package probe

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/controlprobe/controlprobe/internal/wire"

	"github.com/controlprobe/controlprobe/epoch"
	"github.com/controlprobe/controlprobe/internal/seen"
)

// An Option changes how a call works.
type Option func(*settings)

type settings struct {
	target            *Target
	stamp             seen.Stamp
	check             func(context.Context) error
	timeout           time.Duration
	sensitiveFindings bool
	forClick          bool
	settle            time.Duration
	err               error // a bad argument to an option

	filling bool       // the call is CheckFill
	top     seen.Stamp // the top document of an earlier look of the same call
}

// WithTarget names the field that the agent tried to fill. It gets the first
// detail, and its frame is always listed. It is for [ProbeControls]: the other
// calls take their target as an argument.
func WithTarget(target Target) Option {
	return func(s *settings) {
		s.target = &target
		s.err = errors.Join(s.err, target.validate())
	}
}

// WithEpoch ties the call to the documents that the agent observed. If the top
// document has changed since the stamp, the call returns epoch.ErrChanged. A
// child frame that has changed is unavailable, and a new one is read.
func WithEpoch(stamp epoch.Stamp) Option {
	return func(s *settings) {
		s.stamp = seen.StampIn(stamp)
		if stamp.IsZero() {
			s.err = errors.Join(s.err, errors.New("the stamp is empty; take one with epoch.Capture"))
		}
	}
}

// WithCheck gives a function that is asked, after a frame fails and before the
// call returns, whether the result is still wanted. If it returns an error, the
// call ends with that error wrapped. It is never run twice at once by one call,
// and must return when its context ends.
func WithCheck(check func(context.Context) error) Option {
	return func(s *settings) {
		s.check = check
		if check == nil {
			s.err = errors.Join(s.err, errors.New("the function given to WithCheck is nil"))
		}
	}
}

// WithTimeout bounds the call. The default is 3 s. Frames that have not answered
// in time are unavailable, and the rest are reported. A deadline on the call's
// context differs: when it passes there is an error and no report.
func WithTimeout(d time.Duration) Option { return func(s *settings) { s.timeout = d } }

// WithSensitiveFindings gives a sensitive target its advisory findings too, and lets
// [CheckFill] say what depends on its text: whether it is valid, and as long as the
// wanted one. It still gets no detail.
func WithSensitiveFindings() Option { return func(s *settings) { s.sensitiveFindings = true } }

// ForClick judges a target that takes a click and no text, such as a button, a checkbox
// or a select. disabled then counts, and the findings about typing, such as not_editable
// and readonly, do not. It is implied for [Target.Cover] and [Target.Opener].
func ForClick() Option { return func(s *settings) { s.forClick = true } }

// MaxSettle is the longest that [WithSettle] waits.
const MaxSettle = time.Minute

// WithSettle makes [CheckFill] keep looking for d, and report the last look. It is for an
// app that validates, formats or resets a field a moment after the fill. Each look has
// the whole timeout.
func WithSettle(d time.Duration) Option {
	return func(s *settings) {
		if s.settle = d; d < 0 || d > MaxSettle {
			s.err = errors.Join(s.err, fmt.Errorf("the time to settle must be from 0 to %v, not %v", MaxSettle, d))
		}
	}
}

// configure applies a call's options.
func configure(ctx context.Context, options []Option) (settings, error) {
	s := settings{timeout: wire.DefaultTimeout}
	err := wire.Configure(ctx, &s, options, &s.timeout)
	if err = errors.Join(s.err, err); err != nil {
		return s, fmt.Errorf("probe: %w", err)
	}
	return s, nil
}

// TargetIn returns the target that options name with [WithTarget], if any. It lets a
// function that takes the options of [ProbeControls] make the quicker calls too.
func TargetIn(options ...Option) (Target, bool) {
	var s settings
	for _, option := range options {
		if option != nil {
			option(&s)
		}
	}
	if s.target == nil {
		return Target{}, false
	}
	return *s.target, true
}
