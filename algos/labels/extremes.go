package labels

import (
	"math/rand/v2"

	"github.com/algolab/algolab/algos/problem"
)

var extremes = []problem.Extreme[Matrix]{
	{Name: "the sample", Generate: sampleFile},
	{Name: "the most cases", Generate: mostCasesFile},
	{Name: "cases of mixed sizes", Generate: mixedSizesFile},
	{Name: "the largest values and answer", Generate: largestCaseFile},
}

func sampleFile(_, _ int, _ *rand.Rand) []Matrix {
	return []Matrix{{N: 4, Entries: []uint8{
		0, 1, 1, 1,
		1, 0, 1, 1,
		1, 1, 0, 2,
		1, 1, 2, 0,
	}}}
}

func mostCasesFile(smallest, _ int, rng *rand.Rand) []Matrix {
	return mixedSizesFile(smallest, smallest, rng)
}

// mixedSizesFile adds cases until the contest's sum of sizes has no room for another.
// Each takes at most a third of the room that is left, so sizes both fall and rise.
func mixedSizesFile(smallest, largest int, rng *rand.Rand) (cases []Matrix) {
	for room := max(contestSizeSum, smallest); room >= smallest; {
		most := max(smallest, min(largest, room/3))
		n := smallest + rng.IntN(most-smallest+1)
		cases = append(cases, shapes[0].Generate(n, rng))
		room -= n
	}
	return cases
}

// largestCaseFile may have any order of labels, as the entries and the answer grow with N alone.
func largestCaseFile(_, largest int, rng *rand.Rand) []Matrix {
	return []Matrix{shapes[0].Generate(largest, rng)}
}
