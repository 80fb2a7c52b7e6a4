// Package parallel spreads a loop over the cores that there are.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// worthSharing is the least work, in matrix entries, that repays waking a core.
const worthSharing = 1 << 21

// Shares reports whether [All] uses more than one core for so many entries.
func Shares(entries int) bool { return entries >= worthSharing && runtime.GOMAXPROCS(0) > 1 }

// All reports whether holds(i) is true for every i below n, and stops early if
// not. The calls together touch about entries matrix entries; if that is few,
// they all run on the caller's goroutine.
func All(n, entries int, holds func(i int) bool) bool {
	return AllWithBuffer(n, entries, 0, func(i int, _ []byte) bool { return holds(i) })
}

// AllWithBuffer is [All] for calls that need size bytes to work in. Each core has its own.
func AllWithBuffer(n, entries, size int, holds func(i int, buffer []byte) bool) bool {
	if Shares(entries) {
		return shared(n, size, holds)
	}
	buffer := make([]byte, size)
	for i := range n {
		if !holds(i, buffer) {
			return false
		}
	}
	return true
}

func shared(n, size int, holds func(i int, buffer []byte) bool) bool {
	workers := runtime.GOMAXPROCS(0)
	batch := max(1, n/(32*workers))
	var claimed atomic.Int64
	var failed atomic.Bool
	work := func() {
		buffer := make([]byte, size)
		for !failed.Load() {
			end := int(claimed.Add(int64(batch)))
			if end-batch >= n {
				return
			}
			for i := end - batch; i < min(end, n); i++ {
				if !holds(i, buffer) {
					failed.Store(true)
					return
				}
			}
		}
	}
	var helpers sync.WaitGroup
	for range min(workers, n) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
	return !failed.Load()
}
