package jelly

import (
	"math/rand/v2"

	"github.com/algolab/algolab/algos/internal/square"
	"github.com/algolab/algolab/algos/problem"
)

// A file is always one case, so there is no file with the most cases.
var extremes = []problem.Extreme[Grid]{
	{Name: "the sample", Generate: sampleFile},
	{Name: "the largest values and answer", Generate: largestAnswerFile},
}

func sampleFile(_, _ int, _ *rand.Rand) []Grid {
	return []Grid{{N: 4, Entries: []uint32{
		6, 2, 3, 7,
		16, 9, 10, 12,
		1, 15, 11, 14,
		4, 5, 8, 13,
	}}}
}

// largestAnswerFile gives the lower half of the grades to one colour of the
// chessboard. Then i pieces need the grade N²/2 + i, and no grid needs more.
func largestAnswerFile(_, n int, _ *rand.Rand) []Grid {
	g := square.New[uint32](n)
	for at := range g.Entries {
		colour := (at/n + at%n) % 2
		g.Entries[at] = uint32(colour*n*n/2 + at/2 + 1)
	}
	return []Grid{g}
}
