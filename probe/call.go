package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/mafredri/cdp"

	"github.com/controlprobe/controlprobe/epoch"
	"github.com/controlprobe/controlprobe/internal/page"
	"github.com/controlprobe/controlprobe/internal/scan"
	"github.com/controlprobe/controlprobe/internal/seen"
	"github.com/controlprobe/controlprobe/probe/internal/plan"
)

const (
	// maxReserve is the most that a scan leaves of the timeout for the stages after it.
	maxReserve = 400 * time.Millisecond
	// overtime lets those stages run into the 200 ms that a call may overrun.
	overtime = 50 * time.Millisecond
	// maxLooks bounds how often one call scans the page.
	maxLooks = 4
)

var errTopChanged = fmt.Errorf("top frame: %w", epoch.ErrChanged)

// call is the rules on time, document identity and clean-up that every public call shares.
type call struct {
	settings
	tab *scan.Tab
	end time.Time
	// alive ends only if the call fails, and its cause is then the call's error.
	alive context.Context
	stop  context.CancelCauseFunc

	checking sync.Mutex
}

// run scans the page and lets conclude make a result. It does both again, while there is
// time, if the result could be bettered: see look.again.
func run[R any](ctx context.Context, client *cdp.Client, s settings, q scan.Query, conclude func(*look) R) (result R, top seen.Stamp, err error) {
	c := &call{settings: s, end: time.Now().Add(s.timeout)}
	if c.tab, err = scan.Open(client); err != nil {
		return result, top, fmt.Errorf("probe: %w", err)
	}
	c.alive, c.stop = context.WithCancelCause(ctx)
	defer c.stop(nil)
	work, cancel := context.WithDeadline(c.alive, c.end.Add(overtime))
	defer cancel()
	scanEnd := c.end.Add(-min(s.timeout/5, maxReserve))

	q.OnFailure = c.askCaller
	var last *look
	for looks := 1; ; looks++ {
		start := time.Now()
		l := c.scan(work, scanEnd, q, last)
		if l == nil {
			break
		}
		result, last = conclude(l), l
		l.explainFaults()
		if q.Hopeful = false; !l.result.IsConfirmed() {
			continue
		}
		if !l.again() || looks >= maxLooks || time.Until(scanEnd) < time.Since(start) {
			break
		}
		q.Needed = append(q.Needed, l.needed...)
	}
	if c.askCaller(); last != nil && c.check != nil {
		last.verifyTop() // time has passed in the caller's check
	}
	c.tab.Close(work)
	if c.alive.Err() != nil {
		var none R
		return none, top, fmt.Errorf("probe: %w", cmp.Or(ctx.Err(), context.Cause(c.alive)))
	}
	return result, last.top, nil
}

// scan is the first stage. It returns nil if the call has ended.
func (c *call) scan(ctx context.Context, deadline time.Time, q scan.Query, last *look) *look {
	result, err := c.tab.Scan(ctx, deadline, q)
	if syntax := (page.SyntaxError{}); errors.As(err, &syntax) {
		err = syntaxError(q.Finders[syntax.Finder])
	} else if errors.Is(err, page.ErrNotNode) {
		err = errBadObject
	}
	if err != nil {
		c.stop(err)
	}
	if c.alive.Err() != nil {
		if err == nil {
			result.IsConfirmed()
		}
		return nil
	}
	l := &look{call: c, ctx: ctx, result: result, finders: q.Finders, faults: plan.Faults{}, top: c.top}
	if last != nil {
		l.faults, l.top = last.faults, last.top
	}
	l.oldFaults, l.tree = len(l.faults), l.join()
	if plan.IsGone(l.tree[0].Failure) || l.top.Refutes(result.Scans[0]) {
		c.stop(errTopChanged)
		result.IsConfirmed()
		return nil
	}
	if l.top.IsZero() && result.Scans[0].Identity.Loader != "" {
		l.top = seen.StampOf(result.Scans[:1])
	}
	return l
}

// askCaller asks whether the result is still wanted.
func (c *call) askCaller() {
	if c.check == nil {
		return
	}
	c.checking.Lock()
	defer c.checking.Unlock()
	if c.alive.Err() != nil {
		return
	}
	// The check gets time of its own, or a stuck frame would make it say stop.
	ctx, cancel := context.WithDeadline(c.alive, c.end.Add(2*overtime))
	defer cancel()
	if err := c.check(ctx); err != nil {
		c.stop(fmt.Errorf("the check said stop: %w", err))
	}
}

// queryFor returns the scan that a call about a target needs. It reads other renderers
// only where the target may be, and does not wait long for one once it has a match.
func queryFor(target Target, forClick bool, jobs ...page.Job) scan.Query {
	q := scan.Query{Finders: target.finders(), Jobs: jobs, Hasty: true, Hopeful: true}
	if target.way != byPoint && target.more == nil && slices.Contains(jobs, page.Examining) {
		q.Examine = &page.Options{Scrolls: true, Leads: true, ForClick: forClick}
	}
	for _, f := range q.Finders {
		q.Everywhere, q.FollowFocus = q.Everywhere || f.Searches(), q.FollowFocus || f.Focus
		if f.Frame != "" {
			q.Needed = append(slices.Clip(q.Needed), f.Frame)
		}
	}
	return q
}
