package bench_test

import (
	"runtime"
	"slices"
	"time"
)

// A contender runs once, checks its answer, and returns the time that counts.
type contender func() time.Duration

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

// race runs the contenders in turn, round after round, and returns each one's
// median in milliseconds. The first round warms up and does not count.
func race(contenders ...contender) []float64 {
	const most = 61
	times := make([][]time.Duration, len(contenders))
	for round, start := 0, time.Now(); round <= max(*rounds, 1) || round <= most && time.Since(start) < *budget; round++ {
		for i, run := range contenders {
			took := run()
			if round > 0 {
				times[i] = append(times[i], took)
			}
			time.Sleep(took / 10) // lets its garbage collection finish before the next one starts
		}
	}
	medians := make([]float64, len(times))
	for i, all := range times {
		slices.Sort(all)
		medians[i] = all[len(all)/2].Seconds() * 1000
	}
	return medians
}

// allocated returns the kilobytes and the objects that Go allocates during one run.
func allocated(run contender) (kilobytes, objects uint64) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	run()
	runtime.ReadMemStats(&after)
	return (after.TotalAlloc - before.TotalAlloc) >> 10, after.Mallocs - before.Mallocs
}
