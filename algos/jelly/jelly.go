// Package jelly solves "Chestnut Jelly" (UCPC 2024 finals, problem L).
//
// An N×N grid, N even, holds each grade from 1 to N² once. A piece is two cells
// that share a side, and its grade is the larger of the two. For each i from 1 to
// N²/2, the task is to find the least possible highest grade among i pieces that
// do not overlap.
//
// Coloured like a chessboard, the cells form a bipartite graph and the pieces a
// matching. The solvers add cells in grade order and note each grade at which the
// maximum matching grows. Each returns a [problem.InputError] for a bad grid,
// leaves the grid unchanged, and is safe for concurrent use.
package jelly

import (
	"io"

	"github.com/algolab/algolab/algos/internal/input"
	"github.com/algolab/algolab/algos/problem"
)

// A Grid holds the grade of each cell.
type Grid = problem.Square[uint32]

var sizes = problem.Sizes{Min: 2, Max: 4096, Step: 2, Contest: 100, Smaller: []int{10, 30}, Larger: []int{300, 1000}}

var format = input.Format[uint32]{Framing: input.Single, Sizes: sizes}

// Problem describes the problem to the lab.
var Problem = problem.Define(problem.Description[Grid]{
	Name:    "jelly",
	Summary: "cut a graded grid into dominoes",
	Sizes:   sizes,
	Implementations: []problem.Implementation[Grid]{
		{Name: "augment", Complexity: "O(N⁴)", Solve: Augment,
			SolveWatched: method(augment).solveWatched, Steps: method(augment).steps,
			MaxSize: 100, MaxSizeOn: map[string]int{"checker": 1000}},
		{Name: "hopcroftkarp", Complexity: "O(N⁴)", Solve: HopcroftKarp,
			SolveWatched: method(hopcroftKarp).solveWatched, Steps: method(hopcroftKarp).steps,
			MaxSize: 100, MaxSizeOn: map[string]int{"checker": 300, "random": 300, "rows": 300, "tide": 300}},
		{Name: "cover", Complexity: "O(N⁴)", Solve: Cover,
			SolveWatched: method(cover).solveWatched, Steps: method(cover).steps,
			MaxSize: 100, MaxSizeOn: map[string]int{"checker": 300, "random": 300, "rows": 300, "tide": 300}},
		{Name: "bitboard", Complexity: "O(N⁴)", Solve: Bitboard,
			SolveWatched: method(bitboard).solveWatched, Steps: method(bitboard).steps,
			MaxSizeOn: map[string]int{"snake": 100, "tunnel": 100, "diamond": 300,
				"wide": 300, "split": 300, "block": 300, "rooms": 300, "dumbbell": 300, "fan": 300, "corners": 300}},
		{Name: "frontier", Complexity: "O(N⁴)", Solve: Frontier,
			SolveWatched: method(frontier).solveWatched, Steps: method(frontierOnOneCore).steps,
			MaxSizeOn: map[string]int{"rooms": 300, "dumbbell": 300, "fan": 300, "corners": 300}},
	},
	Shapes:      shapes,
	Extremes:    extremes,
	Read:        format.Read,
	Format:      format.Text,
	Check:       Check,
	AnswerLines: func(g Grid) int { return g.N * g.N / 2 },
	Shrink:      shrink,
	Edit:        edit,
	Explanations: []problem.Explanation[Grid]{
		{Name: "text", Argument: "K", Write: explainText},
		{Name: "svg", Argument: "K", Write: explainSVG},
	},
})

// NewGrid copies rows of grades into a Grid.
func NewGrid(rows [][]int) (Grid, error) { return problem.NewSquare[uint32](rows) }

// Read returns the grid of a file in the judge's format, or of a bare matrix.
func Read(text io.Reader) (Grid, error) {
	grids, err := format.ReadAll(text)
	if err != nil {
		return Grid{}, err
	}
	return grids[0], nil
}

// Solve returns the best grade for 1, 2 and so on up to N²/2 pieces, by the fastest method.
func Solve(g Grid) ([]int, error) { return Frontier(g) }
