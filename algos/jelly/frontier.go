package jelly

// Frontier adds two things to [Bitboard].
//
// It works from both ends. One board adds cells from grade 1 up, while on a second
// core another takes them away from the full grid down. They claim grades in small
// batches until they meet, so each grade is settled exactly once, the load is
// balanced on any input, and the answer does not depend on where they met.
//
// And when searches grow long, it asks whether the grades ahead form a narrow
// corridor. If so, a sweep settles them with no paths at all.

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Frontier is [Bitboard] run from both ends on two cores, with a sweep that takes
// O(1) a cell in narrow corridors. It is O(N⁴) at worst.
func Frontier(g Grid) ([]int, error) {
	if g.N < twoCoreSize || runtime.GOMAXPROCS(0) == 1 {
		return method(frontierOnOneCore).solve(g)
	}
	return method(frontierOnTwoCores).solve(g)
}

const (
	// tileSize is the least N that repays setting up the tiles.
	tileSize = 10
	// twoCoreSize is the least N that repays waking a core and filling a second board.
	twoCoreSize = 64
	// costlySteps is the average of steps a cell above which a sweep is considered.
	costlySteps = 2
)

// unclaimed counts the grades that neither end has taken.
type unclaimed struct{ atomic.Int64 }

// claim takes up to count grades, and returns how many it got.
func (u *unclaimed) claim(count int) int {
	return int(max(0, min(int64(count), u.Add(-int64(count))+int64(count))))
}

// A batcher claims grades for one end: few at a time where they are costly or
// nearly gone, so that both ends finish together.
type batcher struct {
	grades *unclaimed
	size   int
	steps  int64 // of its board, at the last claim
}

func (b *batcher) next(steps int64) int {
	const fewest, most, costly = 2, 256, 200
	if steps-b.steps < costly {
		b.size *= 4
	}
	b.size, b.steps = max(fewest, min(b.size/2, most, int(b.grades.Load()/16))), steps
	return b.grades.claim(b.size)
}

func frontierOnOneCore(a arrivals, best []int) int64 {
	if a.N < tileSize {
		return cover(a, best)
	}
	var grades unclaimed
	grades.Store(int64(len(a.order)))
	return ascend(a, best, &grades)
}

func frontierOnTwoCores(a arrivals, best []int) int64 {
	var grades unclaimed
	grades.Store(int64(len(a.order)))
	var descent sync.WaitGroup
	var stepsDown int64
	descent.Go(func() { stepsDown = descend(a, best, &grades) })
	stepsUp := ascend(a, best, &grades)
	descent.Wait()
	return stepsUp + stepsDown
}

func descend(a arrivals, best []int, grades *unclaimed) int64 {
	b, grade, pieces := fullBoard(a.N), len(a.order), len(best)
	batches := batcher{grades: grades}
	for count := batches.next(0); count > 0; count = batches.next(b.steps) {
		for end := grade - count; grade > end; grade-- {
			if b.remove(a.order[grade-1]) {
				pieces--
				best[pieces] = grade
			}
		}
	}
	return b.steps
}

func ascend(a arrivals, best []int, grades *unclaimed) int64 {
	b, grade, pieces := newBoard(a.N), 0, 0
	maySweep, stepsAtLastPlan := true, int64(0)
	batches := batcher{grades: grades}
	for count := batches.next(0); count > 0; count = batches.next(b.steps) {
		for _, c := range a.order[grade : grade+count] {
			if grade++; b.add(c) {
				best[pieces] = grade
				pieces++
			}
		}
		if !maySweep || b.steps < max(costlySteps*int64(grade), 2*stepsAtLastPlan) {
			continue
		}
		stepsAtLastPlan = b.steps
		end, narrowUpTo := planSweep(a, grade, b.steps)
		if maySweep = narrowUpTo > grade; end > grade {
			end = grade + grades.claim(end-grade)
			pieces = sweep(a, end, best)
			b.steps += int64(end)
			if grades.Load() > 0 {
				b.addUnordered(a.Grid, grade, end)
			}
			grade, maySweep = end, false
		}
	}
	return b.steps
}

// addUnordered adds the cells above one grade and up to another in reading order,
// which keeps the paths short.
func (b *board) addUnordered(g Grid, above, upTo int) {
	for row := range g.N {
		for column, grade := range g.Row(row) {
			if above < int(grade) && int(grade) <= upTo {
				b.add(cell{uint16(row), uint16(column)})
			}
		}
	}
}
