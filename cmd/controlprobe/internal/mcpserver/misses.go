package mcpserver

import (
	"fmt"
	"maps"
	"time"
)

// A page may build an id or a class from a field's text, so a selector that names nothing
// can be a wrong guess. docs/command.md states these limits.
const (
	maxMisses    = 20
	missLifetime = 5 * time.Minute
)

// search is the parts of a target that a model wrote.
type search struct{ selector, within string }

// misses has the latest result of each search.
type misses map[search]result

type result struct {
	wasFound bool // now or before: such a search is no guess
	at       time.Time
}

var errTooManyMisses = fmt.Errorf("%d different selectors have named nothing in the last %.0f minutes, so a new one must wait; "+
	"those already used still work, and so does the focused element", maxMisses, missLifetime.Minutes())

// admit refuses a new search while too many have missed.
func (m misses) admit(s search, now time.Time) error {
	maps.DeleteFunc(m, func(_ search, r result) bool { return !r.wasFound && now.Sub(r.at) >= missLifetime })
	if _, isKnown := m[s]; isKnown || s == (search{}) {
		return nil
	}
	count := 0
	for _, r := range m {
		if !r.wasFound {
			count++
		}
	}
	if count >= maxMisses {
		return errTooManyMisses
	}
	return nil
}

func (m misses) record(s search, isFound bool, now time.Time) {
	if s != (search{}) {
		m[s] = result{isFound || m[s].wasFound, now}
	}
}
