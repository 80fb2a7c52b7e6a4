package jelly

// Frontier adds two things to [Bitboard].
//
// It shares the grades among cores. One board adds cells from grade 1 up, while on a
// second core another takes them away from the full grid down. They claim grades in
// small batches until they meet, so each grade is settled exactly once, the load is
// balanced on any input, and the answer does not depend on where they met. If much work
// is left and a further core is idle, it takes the upper half of an ascent's grades.
//
// And when searches grow long, it changes its method. A corridor is settled with no
// paths at all: by a sweep if it is narrow, and else by elimination. Regions that meet
// at a bottleneck are settled by an ensemble.

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Frontier is [Bitboard] shared among the cores, with methods for corridors whose
// cost for each cell depends only on the width. It is O(N⁴) at worst.
//
// In wide corridors it draws random numbers, fresh for each call. The chance of a wrong
// answer is then under 10⁻⁹, at every size.
func Frontier(g Grid) ([]int, error) { return method(frontier).solve(g) }

// TestCalibrate measures these sizes.
const (
	// tileSize is the least N that repays setting up the tiles.
	tileSize = 14
	// twoCoreSize is the least N at which every shape repays waking a core and filling a second board.
	twoCoreSize = 64
)

func frontier(a arrivals, best []int) int64 {
	if a.N < twoCoreSize {
		return frontierOnOneCore(a, best)
	}
	return frontierOn(runtime.GOMAXPROCS(0), a, best)
}

func frontierOnOneCore(a arrivals, best []int) int64 {
	if a.N < tileSize {
		return cover(a, best)
	}
	return frontierOn(1, a, best)
}

func frontierOn(cores int, a arrivals, best []int) int64 {
	c := &crew{arrivals: a, best: best, weights: freshWeights}
	return c.run(cores)
}

// A crew is the goroutines that work on one grid. Each fills in its own part of best.
type crew struct {
	arrivals
	best      []int
	weights   func() weighting
	idleCores atomic.Int32
	// changePays is set once an ascent has found a method that beats searching.
	changePays atomic.Bool
	helpers    sync.WaitGroup
	steps      atomic.Int64
}

func (c *crew) run(cores int) (steps int64) {
	grades := newUnclaimed(len(c.order))
	c.idleCores.Store(int32(cores - 1))
	if c.reserveCore() {
		c.start(func() int64 { return c.descend(grades) })
	}
	c.finish(c.ascend(0, grades, maxRisk))
	c.helpers.Wait()
	return c.steps.Load()
}

func (c *crew) reserveCore() bool {
	idle := c.idleCores.Load()
	return idle > 0 && c.idleCores.CompareAndSwap(idle, idle-1)
}

// start runs a job on a core that has been reserved.
func (c *crew) start(job func() (steps int64)) {
	c.helpers.Go(func() { c.finish(job()) })
}

func (c *crew) finish(steps int64) {
	c.steps.Add(steps)
	c.idleCores.Add(1)
}

// descend settles grades from the highest down, while it can claim any. It can only
// search, so where that is slow and another method pays, it stops and leaves its core to an ascent.
func (c *crew) descend(grades *unclaimed) (steps int64) {
	b, grade, pieces := fullBoard(c.N), len(c.order), len(c.best)
	batches := batcher{grades: grades, progress: c.progress}
	searches := meter{}
	for count := batches.next(0); count > 0; count = batches.next(b.steps()) {
		for end := grade - count; grade > end; grade-- {
			if b.remove(c.order[grade-1]) {
				pieces--
				c.best[pieces] = grade
			}
		}
		if rate, ok := searches.read(len(c.order)-grade, b.steps(), 2*int64(len(c.order))); ok && b.isSlow(rate) && c.changePays.Load() {
			break
		}
	}
	return b.steps()
}
