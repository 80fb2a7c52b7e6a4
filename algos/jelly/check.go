package jelly

import (
	"fmt"
	"slices"

	"github.com/algolab/algolab/algos/internal/square"
)

// provenCells bounds the work of [Check]: the grades that it proves, times N².
const provenCells = 1 << 18

// Check returns nil if best is the answer for g. It compares best with the answer
// of [Solve], and so as not to take that on trust, proves the number of pieces by a
// cut and a vertex cover: at every grade up to N = 22, at 26 grades for N = 100,
// and at no fewer than 3.
func Check(g Grid, best []int) error {
	want, err := Solve(g)
	if err != nil {
		return err
	}
	err = square.FirstDifference(best, want, func(pieces int) string { return fmt.Sprintf("the best grade for %d pieces", pieces) })
	if err != nil {
		return err
	}
	cells := len(g.Entries)
	b, grade, proofs := newBoard(g.N), 0, min(cells, max(3, provenCells/cells))
	for i := 1; i <= proofs; i++ {
		next := (cells*i + proofs) / (proofs + 1)
		b.addUnordered(g, grade, next)
		grade = next
		pieces, _ := slices.BinarySearch(best, grade+1)
		if err := b.proof(g).verify(g, grade, pieces); err != nil {
			return fmt.Errorf("%d pieces of grade %d or less cannot be proved the most: %w", pieces, grade, err)
		}
	}
	return nil
}
