package wire

import (
	"sync"

	"github.com/mafredri/cdp"
)

// Queue bounds how many frames are at work on each client. A renderer answers
// in order, so hundreds of frames at once would leave the calls that matter, and
// the page, waiting behind them. The zero value is ready.
type Queue struct{ slots sync.Map }

// Enter waits for a place, and returns the function that frees it. Holders must
// be bounded by a context, since this wait is not.
func (q *Queue) Enter(c *cdp.Client) (leave func()) {
	const places = 32
	stored, _ := q.slots.LoadOrStore(c, make(chan struct{}, places))
	slots, _ := stored.(chan struct{})
	slots <- struct{}{}
	return func() { <-slots }
}
