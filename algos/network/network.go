// Package network solves "Network Mess" (ICPC Asia Tokyo 2005).
//
// A tree has computers as its leaves and switches as its inner nodes. Given the
// number of cables between each pair of computers, the task is to rebuild the
// tree and list the degrees of its switches in ascending order.
//
// Every solver checks the whole matrix, returns a [problem.InputError] if no tree
// gives it, leaves it unchanged, and is safe for concurrent use.
package network

import (
	"fmt"
	"io"

	"github.com/algolab/algolab/algos/internal/input"
	"github.com/algolab/algolab/algos/internal/square"
	"github.com/algolab/algolab/algos/problem"
)

// A Matrix holds the number of cables between each pair of computers.
type Matrix = problem.Square[uint16]

const (
	maxSwitches     = 16_000_000
	contestDistance = 30
)

var sizes = problem.Sizes{
	Min: 2, Max: 16384, Step: 1, Contest: 50,
	Smaller: []int{12, 25}, Larger: []int{200, 1000, 5000},
	ContestCases: func(int) int { return 1<<31 - 1 },
}

var format = input.Format[uint16]{
	Framing: input.Terminated, Sizes: sizes, ZeroDiagonal: true, WhyWhole: "distances count cables",
	ContestEntry: contestDistance, ContestAligned: true,
}

// Problem describes the problem to the lab.
var Problem = problem.Define(problem.Description[Matrix]{
	Name:    "network",
	Summary: "rebuild a tree from the distances between its leaves",
	Sizes:   sizes,
	Implementations: []problem.Implementation[Matrix]{
		{Name: "neighborjoin", Complexity: "O(N³)", Solve: NeighborJoin, MaxSize: 1000},
		{Name: "insertion", Complexity: "O(N²)", Solve: Insertion},
		{Name: "onepass", Complexity: "O(N²)", Solve: OnePass, Stream: format.Stream(0, newFollower, OnePass)},
		{Name: "rowwise", Complexity: "O(N²)", Solve: Rowwise},
		{Name: "adaptive", Complexity: "O(N²)", Solve: adaptive, Stream: format.Stream(streamedSize, newFollower, Rowwise)},
	},
	Shapes:   shapes,
	Extremes: extremes,
	Read:     format.Read,
	Format:   format.Text,
	Write:    format.Write,
	Check:    Check,
	Shrink:   shrink,
	Explanations: []problem.Explanation[Matrix]{
		{Name: "dot", Write: explainDot},
		{Name: "newick", Write: explainNewick},
	},
})

// NewMatrix copies rows of distances into a Matrix.
func NewMatrix(rows [][]int) (Matrix, error) { return problem.NewSquare[uint16](rows) }

// Read returns the cases of a file in the judge's format, or of a bare matrix.
func Read(text io.Reader) ([]Matrix, error) { return format.ReadAll(text) }

// Solve returns the degrees of the switches in ascending order, by the fastest method.
func Solve(m Matrix) ([]int, error) { return adaptive(m) }

// Check returns nil if degrees is the answer for m. It compares them with a tree
// whose every distance has been measured against m; there is only one such tree.
func Check(m Matrix, degrees []int) error {
	want, err := Insertion(m)
	if err != nil {
		return err
	}
	return square.FirstDifference(degrees, want, func(position int) string {
		return fmt.Sprintf("degree %d of %d", position, len(want))
	})
}
