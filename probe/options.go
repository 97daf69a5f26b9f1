package probe

import (
	"context"
	"errors"
	"time"

	"github.com/controlprobe/controlprobe/epoch"
)

// An Option changes how [ProbeControls] or [CheckFill] works.
type Option func(*settings)

type settings struct {
	target            *Target
	stamp             epoch.Stamp
	check             func(context.Context) error
	timeout           time.Duration
	sensitiveFindings bool
	err               error // a bad argument to an option
}

// WithTarget names the field that the agent tried to fill. It gets the first
// detail, and its frame is always listed. CheckFill takes its target as an
// argument instead.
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
		s.stamp = stamp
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

// WithSensitiveFindings gives a sensitive target its findings. It still gets no
// detail.
func WithSensitiveFindings() Option { return func(s *settings) { s.sensitiveFindings = true } }
