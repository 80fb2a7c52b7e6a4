package network

import (
	"math/rand/v2"
	"slices"

	"github.com/algolab/algolab/algos/internal/square"
	"github.com/algolab/algolab/algos/problem"
)

// manyCases stands in for the most cases in a file, on which the statement sets no limit.
const manyCases = 2000

var extremes = []problem.Extreme[Matrix]{
	{Name: "the sample", Generate: sampleFile},
	{Name: "the most cases", Generate: manyCasesFile},
	{Name: "the longest chain of switches", Generate: longestChainFile},
	{Name: "the largest values and answer", Generate: largestTreeFile},
	{Name: "the largest tree, repeated", Generate: repeatedTreeFile},
}

func sampleFile(_, _ int, _ *rand.Rand) []Matrix {
	return []Matrix{
		{N: 4, Entries: []uint16{0, 2, 2, 2, 2, 0, 2, 2, 2, 2, 0, 2, 2, 2, 2, 0}},
		{N: 4, Entries: []uint16{0, 2, 4, 4, 2, 0, 4, 4, 4, 4, 0, 2, 4, 4, 2, 0}},
		{N: 2, Entries: []uint16{0, 12, 12, 0}},
	}
}

// manyCasesFile keeps the file's length down, with small cases or else with
// fewer, so that it tests how a program counts cases and not its speed.
func manyCasesFile(smallest, largest int, rng *rand.Rand) (cases []Matrix) {
	const sizeSpread, mostEntries = 4, 100_000
	for entries := 0; len(cases) < manyCases && entries < mostEntries; {
		n := min(largest, smallest+rng.IntN(sizeSpread))
		cases = append(cases, shapes[rng.IntN(len(shapes))].Generate(n, rng))
		entries += n * n
	}
	return cases
}

// longestChainFile puts one computer as far from all the others as the contest allows.
func longestChainFile(_, n int, _ *rand.Rand) []Matrix {
	legs := slices.Repeat([]int{1}, n)
	legs[n-1] = contestDistance - 1
	return []Matrix{joinedLegs(legs)}
}

// largestTreeFile makes every distance the contest's largest. No tree has more
// switches: with 50 computers there are 701, and so 751 nodes.
func largestTreeFile(_, n int, _ *rand.Rand) []Matrix {
	return []Matrix{joinedLegs(slices.Repeat([]int{contestDistance / 2}, n))}
}

// repeatedTreeFile overflows a program that does not free one case's nodes before the next.
func repeatedTreeFile(smallest, largest int, rng *rand.Rand) []Matrix {
	const repeats = 5
	n := max(smallest, min(largest, sizes.Contest))
	return slices.Repeat(largestTreeFile(n, n, rng), repeats)
}

// joinedLegs returns the distances when computer i is legs[i] cables from one central switch.
func joinedLegs(legs []int) Matrix {
	m := square.New[uint16](len(legs))
	for i := range legs {
		for j := range legs {
			if i != j {
				m.Row(i)[j] = uint16(legs[i] + legs[j])
			}
		}
	}
	return m
}
