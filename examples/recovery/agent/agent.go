// Package agent fills a field on the library's results alone. It is an example to copy,
// and not part of the library's API.
package agent

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/input"

	"github.com/controlprobe/controlprobe/probe"
	"github.com/controlprobe/controlprobe/redact"
)

// ErrStuck means that the agent stopped, and typed nothing.
var ErrStuck = errors.New("no safe way to the field")

// Agent works on one page.
type Agent struct {
	Client *cdp.Client
	// Dismiss closes a cover. Which button of a dialog to press is the host's decision.
	Dismiss func(ctx context.Context, cover probe.Target) error
	// Log is told what each check said.
	Log func(probe.TargetCheck)
}

// Fill follows next until the field is ready, types into it, and checks the fill.
func (a Agent) Fill(ctx context.Context, target probe.Target, text string) (probe.FillCheck, error) {
	const maxSteps, pause = 50, 100 * time.Millisecond
	for range maxSteps {
		check, err := probe.CheckTarget(ctx, a.Client, target)
		if err != nil {
			return probe.FillCheck{}, err
		}
		switch a.Log(check); check.Next {
		case redact.NextNone:
			if err = a.Click(ctx, target); err == nil && a.hasFocus(ctx, target) {
				if err := a.Client.Input.InsertText(ctx, input.NewInsertTextArgs(text)); err != nil {
					return probe.FillCheck{}, err
				}
				return probe.CheckFill(ctx, a.Client, target, text, probe.WithSettle(pause))
			}
		case redact.NextScroll:
			err = a.Scroll(ctx, target)
		case redact.NextDismiss:
			err = a.Dismiss(ctx, target.Cover())
		case redact.NextOpen:
			err = a.Click(ctx, target.Opener())
		case redact.NextClick:
			err = a.Click(ctx, target)
		case redact.NextRetarget:
			target = target.Field()
			continue
		case redact.NextWait:
		default:
			return probe.FillCheck{}, fmt.Errorf("%w: %s", ErrStuck, check)
		}
		if err != nil {
			return probe.FillCheck{}, err
		}
		time.Sleep(pause) // for the page to react
	}
	return probe.FillCheck{}, fmt.Errorf("%w: still not there after %d steps", ErrStuck, maxSteps)
}
