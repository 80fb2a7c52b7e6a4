package network

import (
	"errors"
	"fmt"
	"slices"

	"github.com/algolab/algolab/algos/internal/square"
	"github.com/algolab/algolab/algos/problem"
)

// diagnose explains a matrix that a solver refused, so that all solvers give the
// same reason. For a matrix that fits no tree, the error's cells are the distances
// among three or four computers that contradict each other.
func diagnose(m Matrix) error {
	if err := square.FirstFault(m, 2); err != nil {
		return err
	}
	for i := 2; i < m.N; i++ {
		j := 1
		for k := 2; k < i; k++ {
			if m.At(0, k)-m.At(i, k) > m.At(0, j)-m.At(i, j) {
				j = k
			}
		}
		if err := checkTriple(m, 0, j, i); err != nil {
			return err
		}
		for k := 1; k < i; k++ {
			if err := checkQuartet(m, 0, min(j, k), max(j, k), i); k != j && err != nil {
				return err
			}
		}
	}
	return errors.New("network: internal error: a matrix that fits a tree was refused")
}

// checkTriple requires a switch where the paths among three computers meet.
func checkTriple(m Matrix, a, b, c int) error {
	ab, ac, bc := m.At(a, b), m.At(a, c), m.At(b, c)
	var expected string
	switch sum := ab + ac + bc; {
	case 2*max(ab, ac, bc) >= sum:
		expected = "each to be less than the sum of the other two"
	case sum%2 != 0:
		expected = "an even sum, as a round trip takes each cable twice"
	default:
		return nil
	}
	return &problem.InputError{
		Fault: problem.NoSolution,
		Cells: []problem.Cell{square.Cell(c, b), square.Cell(c, a), square.Cell(b, a)},
		Found: fmt.Sprintf("that computers %d, %d and %d fit no tree, with %s, %s and %s",
			a+1, b+1, c+1, distance(m, a, b), distance(m, a, c), distance(m, b, c)),
		Expected: expected,
	}
}

// checkQuartet applies the four-point condition.
func checkQuartet(m Matrix, a, b, c, d int) error {
	sums := [3]int{m.At(a, b) + m.At(c, d), m.At(a, c) + m.At(b, d), m.At(a, d) + m.At(b, c)}
	if top := slices.Max(sums[:]); sums[0]+sums[1]+sums[2]-slices.Min(sums[:]) == 2*top {
		return nil
	}
	pairing := func(w, x, y, z int) string {
		return fmt.Sprintf("d(%d,%d)+d(%d,%d) = %d", w+1, x+1, y+1, z+1, m.At(w, x)+m.At(y, z))
	}
	return &problem.InputError{
		Fault: problem.NoSolution,
		Cells: []problem.Cell{square.Cell(d, c), square.Cell(d, b), square.Cell(d, a), square.Cell(c, b), square.Cell(c, a), square.Cell(b, a)},
		Found: fmt.Sprintf("that computers %d, %d, %d and %d fit no tree, with %s, %s and %s",
			a+1, b+1, c+1, d+1, pairing(a, b, c, d), pairing(a, c, b, d), pairing(a, d, b, c)),
		Expected: "the two largest sums to be equal",
	}
}

func distance(m Matrix, a, b int) string { return fmt.Sprintf("d(%d,%d) = %d", a+1, b+1, m.At(a, b)) }

func tooManySwitches(switches int) error {
	return &problem.InputError{Fault: problem.OutOfRange,
		Found: fmt.Sprintf("a network of %d switches", switches), Expected: fmt.Sprintf("at most the limit of %d", maxSwitches)}
}
