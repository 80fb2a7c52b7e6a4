package jelly

import (
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/algolab/algolab/algos/internal/square"
	"github.com/algolab/algolab/algos/problem"
)

var shapes = []problem.Shape[Grid]{
	{Name: "random", Generate: ranked(func(_, _, _ int, _ *rand.Rand) int { return 0 })},
	{Name: "rows", Generate: ranked(func(n, row, column int, _ *rand.Rand) int { return row*n + column })},
	{Name: "checker", Generate: ranked(func(_, row, column int, _ *rand.Rand) int { return (row + column) % 2 })},
	{Name: "diamond", Generate: ranked(func(n, row, column int, _ *rand.Rand) int { return abs(2*row-n+1) + abs(2*column-n+1) })},
	{Name: "halves", Generate: ranked(halves)},
	{Name: "snake", Generate: ranked(corridor(1))},
	{Name: "tunnel", Generate: ranked(corridor(3))},
	{Name: "wide", Generate: ranked(corridor(11))},
	{Name: "split", Generate: ranked(split(16))},
	{Name: "block", Generate: ranked(block(3))},
	{Name: "tide", Generate: tide},
	{Name: "rooms", Generate: rooms},
	{Name: "dumbbell", Generate: dumbbell},
	{Name: "fan", Generate: ranked(fan)},
	{Name: "corners", Generate: ranked(corners)},
}

// A stage says how late a cell comes. It is not negative.
type stage func(n, row, column int, rng *rand.Rand) int

// wall is the stage of cells that come after all others.
const wall = math.MaxInt32

// ranked grades the cells by stage, and at random within one.
func ranked(stageOf stage) func(int, *rand.Rand) Grid {
	return func(n int, rng *rand.Rand) Grid {
		shuffled, keys := rng.Perm(n*n), make([]uint64, n*n)
		for turn, at := range shuffled {
			keys[turn] = uint64(stageOf(n, at/n, at%n, rng))<<32 | uint64(turn)
		}
		slices.Sort(keys)
		g := square.New[uint32](n)
		for index, key := range keys {
			g.Entries[shuffled[uint32(key)]] = uint32(index + 1)
		}
		return g
	}
}

func abs(x int) int { return max(x, -x) }

// halves holds back some black cells on the left and white ones on the right, so
// that their paths must cross the grid.
func halves(n, row, column int, rng *rand.Rand) int {
	heldBack := column < n/4
	if (row+column)%2 == 1 {
		heldBack = column >= n-n/4
	}
	if heldBack && rng.IntN(8) == 0 {
		return 1
	}
	return 0
}

// fan opens round the centre, from the right to the left. Its two edges are mirror images
// in opposite colours, so paths run from one to the other, and later round the tip.
func fan(n, row, column int, _ *rand.Rand) int {
	// This ratio rises with the angle, and unlike an arc tangent is the same on every machine.
	across, along := int64(abs(2*row-n+1)), int64(2*column-n+1)
	const scale = 1 << 28 // enough to tell all directions apart
	return int(scale - scale*along/(across+max(along, -along)))
}

// corners is a fan in which two corners of opposite colours come first, and their neighbours last.
// A cell of each colour is then always free, so a solution cannot skip a search for want of one.
func corners(n, row, column int, rng *rand.Rand) int {
	switch row + min(column, n-1-column) {
	case 0:
		return 0
	case 1:
		return wall
	}
	return 1 + fan(n, row, column, rng)
}

// edit gives one cell another grade, and shifts those in between, or lets two cells trade theirs.
func edit(g Grid, rng *rand.Rand) Grid {
	g.Entries = slices.Clone(g.Entries)
	cell, other := rng.IntN(len(g.Entries)), rng.IntN(len(g.Entries))
	from, to := g.Entries[cell], g.Entries[other]
	switch rng.IntN(6) {
	case 0, 1:
		g.Entries[cell], g.Entries[other] = to, from
		return g
	case 2:
		to = 1
	case 3:
		to = uint32(len(g.Entries))
	}
	for at, grade := range g.Entries {
		if from < grade && grade <= to {
			g.Entries[at]--
		} else if to <= grade && grade < from {
			g.Entries[at]++
		}
	}
	g.Entries[cell] = to
	return g
}

// shrink crops the grid to smaller squares, keeping the order of the grades.
func shrink(g Grid) iter.Seq[Grid] {
	return func(yield func(Grid) bool) {
		for n := sizes.Min; n < g.N; n = max(n+2, min(2*n, g.N-2)) {
			stride := max(1, (g.N-n)/4)
			for top := 0; top+n <= g.N; top += stride {
				for left := 0; left+n <= g.N; left += stride {
					crop := ranked(func(_, row, column int, _ *rand.Rand) int { return g.At(top+row, left+column) })
					if !yield(crop(n, rand.New(rand.NewPCG(0, 0)))) {
						return
					}
				}
			}
		}
	}
}
