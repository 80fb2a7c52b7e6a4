// Package rivals checks several implementations of one problem against each other, and benchmarks them.
//
// Describe the problem once, and hand it to go test:
//
//	var lcs = rivals.Problem[pair, int]{
//		Rivals: []rivals.Rival[pair, int]{{Name: "table", Solve: table}, {Name: "bits", Solve: bits}},
//		Shapes: []rivals.Shape[pair]{{Name: "dna", Generate: dna}},
//		Sizes:  []int{8, 64, 512},
//	}
//
//	func TestLCS(t *testing.T)      { lcs.Test(t) }
//	func BenchmarkLCS(b *testing.B) { lcs.Bench(b) }
//	func FuzzLCS(f *testing.F)      { lcs.Fuzz(f) }
//
// A failing input is shrunk by lowering its size and simplifying the numbers that its shape drew, so that needs no code of yours.
//
// The command lab worst searches for a slow input, and saves it as NAME.rivals.json. Such a file in the folder testdata,
// or in the file or folder that the variable RIVALS_INPUT names, is one more input of Test and Bench.
package rivals

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"
)

// A Problem is some implementations of a function from In to Out, and the inputs to try them on.
// It needs Rivals, Shapes and Sizes. The other fields are optional.
type Problem[In, Out any] struct {
	// Rivals has the reference first, which is also the baseline. Make that the one which is most plainly right.
	Rivals []Rival[In, Out]
	Shapes []Shape[In]
	// Sizes are those that Bench times. Test also tries the sizes below and between them.
	Sizes []int

	// Check is for a problem with many right answers, and returns an error for a wrong one.
	// Without it, an answer must deeply equal the reference's. There NaN equals NaN, and a nil slice or map equals an empty one.
	Check func(input In, answer Out) error
	// TimeLimit is how long a rival may take on one input before it is left out of larger sizes.
	// The default is a second for Bench, and for Test and Fuzz whatever keeps them quick.
	TimeLimit time.Duration
	// Seed chooses the inputs.
	Seed uint64
	// InputCount returns how many inputs a benchmark of size n cycles through.
	// By default there are enough that a branch predictor cannot learn them.
	InputCount func(n int) int
	// Edit returns a slightly changed copy of an input, of the same size, which shares no memory with it.
	// It gives lab worst a way to reach inputs that no shape makes.
	Edit func(input In, r *rand.Rand) In
}

// A Rival is one implementation.
type Rival[In, Out any] struct {
	// Name becomes a part of benchmarks' names, so it has no space, / or =. Nor has a shape's.
	Name  string
	Solve func(In) Out
	// ChangesInput gives each call an input of its own, as a sort in place needs. Making those is not timed.
	// Solve still returns the answer, which for a sort is the slice that it was given.
	ChangesInput bool
	// TooSlow, if not nil, leaves the rival out of some inputs whatever the clock says.
	TooSlow func(shape string, n int) bool
	// Metrics, if not nil, is called after a benchmark with the inputs that were timed, and may call b.ReportMetric.
	Metrics func(b *testing.B, inputs []In)
}

// A Shape is a family of inputs.
type Shape[In any] struct {
	Name string
	// Generate returns a new input of size n, which depends only on n and on what it draws from r.
	// It may panic at a size that the problem does not have, such as an odd one, which is then left out.
	Generate func(n int, r *rand.Rand) In
	// Sizes, if not nil, replaces the problem's for this shape.
	Sizes []int
}

// reference is the index of the rival that the others are compared with.
const reference = 0

func (p Problem[In, Out]) sizesOf(shape Shape[In]) []int {
	if shape.Sizes != nil {
		return shape.Sizes
	}
	return p.Sizes
}

func (p Problem[In, Out]) shapeIndex(name string) int {
	return slices.IndexFunc(p.Shapes, func(s Shape[In]) bool { return s.Name == name })
}

func (p Problem[In, Out]) rivalIndex(name string) int {
	return slices.IndexFunc(p.Rivals, func(r Rival[In, Out]) bool { return r.Name == name })
}

func (p Problem[In, Out]) validate() error {
	if len(p.Rivals) == 0 || len(p.Shapes) == 0 {
		return errors.New("a Problem needs Rivals and Shapes")
	}
	for i, rival := range p.Rivals {
		switch {
		case !isPlainName(rival.Name) || p.rivalIndex(rival.Name) != i:
			return fmt.Errorf("rival %q needs a name of its own, without spaces, / or =", rival.Name)
		case rival.Solve == nil:
			return fmt.Errorf("rival %s has no Solve", rival.Name)
		}
	}
	for i, shape := range p.Shapes {
		switch sizes := p.sizesOf(shape); {
		case !isPlainName(shape.Name) || p.shapeIndex(shape.Name) != i:
			return fmt.Errorf("shape %q needs a name of its own, without spaces, / or =", shape.Name)
		case shape.Generate == nil:
			return fmt.Errorf("shape %s has no Generate", shape.Name)
		case len(sizes) == 0 || slices.Min(sizes) < 0:
			return fmt.Errorf("shape %s needs Sizes, none of them negative", shape.Name)
		}
	}
	return nil
}

// isPlainName reports whether a name can be part of a benchmark's name unchanged.
func isPlainName(name string) bool { return name != "" && !strings.ContainsFunc(name, breaksAName) }

func breaksAName(r rune) bool { return r == '/' || r == '=' || r == ' ' || !unicode.IsPrint(r) }
