package jelly

import (
	"sync/atomic"

	"github.com/algolab/algolab/algos/problem"
)

// unclaimed counts the grades of a stretch that neither of its ends has taken. Each
// end knows where it stands, so the count is all that they share.
type unclaimed struct{ atomic.Int64 }

func newUnclaimed(count int) *unclaimed {
	var u unclaimed
	u.Store(int64(count))
	return &u
}

// claim takes up to count grades, and returns how many it got.
func (u *unclaimed) claim(count int) int {
	before := u.Add(-int64(count)) + int64(count)
	return int(max(0, min(int64(count), before)))
}

// A batcher claims grades for one end: few at a time where they are costly or
// nearly gone, so that both ends finish together.
type batcher struct {
	grades   *unclaimed
	progress *problem.Progress
	size     int
	steps    int64 // of its board, at the last claim
}

const largestBatch = 256

// next claims a batch, given the steps that its end has taken so far.
func (b *batcher) next(steps int64) int {
	const smallestBatch, costly = 2, 200
	const finalBatch = 32 // smaller batches near the end would slow a small grid by a tenth
	if steps-b.steps < costly {
		b.size *= 2
	} else {
		b.size /= 2
	}
	b.size = max(smallestBatch, min(b.size, largestBatch, max(finalBatch, int(b.grades.Load()/16))))
	b.steps = steps
	return b.take(b.size)
}

// take claims up to count grades that are about to be settled.
func (b *batcher) take(count int) int {
	count = b.grades.claim(count)
	b.progress.Advance(count)
	return count
}
