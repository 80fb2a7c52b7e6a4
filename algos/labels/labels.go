// Package labels solves "Chef And Land Labeling" (CodeChef CLANDLBL).
//
// N vertices carry a hidden permutation of 1 to N. Entry (i, j) of a matrix is
// the number of common divisors of the two labels, and the diagonal is 0. The
// task is to find any labelling that gives the matrix.
//
// Every solver checks the whole matrix, returns a [problem.InputError] if no
// labelling gives it, leaves it unchanged, and is safe for concurrent use.
package labels

import (
	"io"

	"github.com/algolab/algolab/algos/internal/input"
	"github.com/algolab/algolab/algos/problem"
)

// A Matrix holds the number of common divisors of each pair of labels.
type Matrix = problem.Square[uint8]

const contestSizeSum = 1000

var sizes = problem.Sizes{
	Min: 1, Max: 32768, Step: 1, Contest: contestSizeSum,
	Smaller: []int{100, 300}, Larger: []int{2000, 5000},
	ContestCases: func(n int) int { return contestSizeSum / n },
}

// packedSize is where a matrix that is read from text is worth packing. At N = 1000 it breaks even.
const packedSize = 1500

var format = input.Format[uint8]{Framing: input.Counted, Sizes: sizes, ZeroDiagonal: true, ContestSizeSum: contestSizeSum}

// Problem describes the problem to the lab.
var Problem = problem.Define(problem.Description[Matrix]{
	Name:    "labels",
	Summary: "recover labels from their counts of common divisors",
	Sizes:   sizes,
	Implementations: []problem.Implementation[Matrix]{
		{Name: "factorization", Complexity: "O(N² log N)", Solve: Factorization, MaxSize: 2000},
		{Name: "sieve", Complexity: "O(N²)", Solve: Sieve},
		{Name: "primerows", Complexity: "O(N²)", Solve: PrimeRows, Stream: format.Stream(packedSize, newFollower, PrimeRows)},
	},
	Shapes:       shapes,
	Extremes:     extremes,
	Read:         format.Read,
	Format:       format.Text,
	Write:        format.Write,
	Check:        Check,
	AnswerLines:  Matrix.Size,
	Shrink:       shrink,
	Explanations: []problem.Explanation[Matrix]{{Name: "text", Write: explainText}},
})

// NewMatrix copies rows of counts into a Matrix.
func NewMatrix(rows [][]int) (Matrix, error) { return problem.NewSquare[uint8](rows) }

// Read returns the cases of a file in the judge's format, or of a bare matrix.
func Read(text io.Reader) ([]Matrix, error) { return format.ReadAll(text) }

// Solve returns the label of each vertex, by the fastest method.
func Solve(m Matrix) ([]int, error) { return PrimeRows(m) }
