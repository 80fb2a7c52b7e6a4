// Package problem describes a contest problem once: how to read it, solve it,
// check an answer and make workloads. Tests, benchmarks and commands range over
// such descriptions and name no problem.
package problem

import (
	"fmt"
	"io"
	"iter"
	"math/rand/v2"
)

// An Input is one case of a problem. Its answer is a list of integers.
type Input interface {
	// Size is the N of the problem's statement.
	Size() int
}

// A Description is what a problem's package fills in, for its own type of input.
type Description[In Input] struct {
	Name    string
	Summary string
	Sizes   Sizes
	// Implementations has the baseline first and the default last.
	Implementations []Implementation[In]
	// Shapes has the default first.
	Shapes []Shape[In]

	// Read calls each for every case in the text, in order, and stops at the
	// first error. It adds the place in the text to an [InputError] from each.
	Read func(text io.Reader, options ReadOptions, each func(In) error) error
	// Format returns the text of a file in the judge's exact format.
	Format func(cases []In) []byte
	// Write, if not nil, writes the same text as Format for count cases, which it
	// asks for one at a time.
	Write func(w io.Writer, count int, caseAt func(index int) In) error
	// Check returns nil if answer is right for a valid input, and else names the
	// first thing wrong with it.
	Check func(input In, answer []int) error
	// AnswerLines returns how many lines of one number an answer has.
	// It is nil if each answer is one line.
	AnswerLines func(input In) int

	// Shrink yields smaller valid inputs that resemble input. It may be nil.
	Shrink func(input In) iter.Seq[In]
	// Edit returns a slightly changed copy of a valid input, for lab worst. It may be nil.
	Edit func(input In, rng *rand.Rand) In
	// Explanations are the ways to show a solution.
	Explanations []Explanation[In]
	// Extremes are the files at the edges of the contest's limits, the sample first.
	// The smallest and largest size of each shape are extremes too, and are not listed.
	Extremes []Extreme[In]
}

// Sizes are the values of N that matter to a problem.
type Sizes struct {
	// Valid sizes go from Min to Max by Step.
	Min, Max, Step int
	// Contest is the largest size that the contest allows.
	Contest int
	// Smaller and Larger are the benchmark sizes on either side of Contest.
	Smaller, Larger []int
	// ContestCases returns how many cases of size n a contest file may hold.
	// It is nil if a file is always one case.
	ContestCases func(n int) int
}

// An Implementation is one method of solving a problem.
type Implementation[In Input] struct {
	Name string
	// Complexity is the documented growth of its time, as in "O(N²)".
	Complexity string
	// Solve returns the answer, or an [InputError] if the input has none. It leaves
	// the input unchanged and may be called from several goroutines.
	Solve func(In) ([]int, error)
	// SolveWatched, if not nil, is Solve for inputs that may take long. It keeps
	// progress up to date as it goes.
	SolveWatched func(input In, progress *Progress) ([]int, error)
	// Stream, if not nil, stands in for Read and Solve in [Description.Run].
	Stream StreamFunc
	// Steps, if not nil, solves a valid input on one core and counts the search steps.
	Steps func(In) int64
	// MaxSize is the largest size at which it is benchmarked, or 0 for any.
	// MaxSizeOn overrides that for the shapes that it names.
	MaxSize   int
	MaxSizeOn map[string]int
}

// A StreamFunc calls each with the answer to every case in the text, without
// holding large cases whole. Its answers and errors are those of Read and Solve.
type StreamFunc func(text io.Reader, options ReadOptions, each func(answer []int) error) error

// Runs reports whether the implementation is fast enough to benchmark at a shape and size.
func (i Implementation[In]) Runs(shape string, n int) bool {
	limit, overridden := i.MaxSizeOn[shape]
	if !overridden {
		limit = i.MaxSize
	}
	return limit == 0 || n <= limit
}

// A Shape is a family of inputs.
type Shape[In Input] struct {
	Name string
	// Generate returns an input of a valid size n that depends only on n and rng.
	Generate func(n int, rng *rand.Rand) In
}

// An Extreme is a file that every solution must be tried on, such as the one with the most cases.
type Extreme[In Input] struct {
	Name string
	// Generate returns the file's cases, which depend only on its arguments. Their
	// sizes go from smallest to largest, both valid, unless the file is a fixed one.
	Generate func(smallest, largest int, rng *rand.Rand) []In
}

// An Explanation shows the solution of a case to a person.
type Explanation[In Input] struct {
	Name string
	// Argument names the number that Write needs, or is empty.
	Argument string
	// Write returns an [InputError] for bad input, and an error that wraps
	// [ErrArgument] for an argument that does not suit it.
	Write func(w io.Writer, input In, argument int) error
}

// ReadOptions adjust how text is read. The zero value is tolerant and silent.
type ReadOptions struct {
	// Name is the file's name in messages.
	Name string
	// Strict enforces the contest's limits and exact format.
	Strict bool
	// Reuse lets a case's memory be reused once the callback has returned.
	Reuse bool
	// Note receives remarks on text that was accepted, such as a skipped title.
	Note func(remark string)
}

// A Problem is a [Description] with its input type erased, so that problems can
// share a list. Its functions panic if given another problem's input.
type Problem struct {
	Description[Input]
}

// Define erases a description's input type.
func Define[In Input](d Description[In]) *Problem {
	p := &Problem{Description[Input]{
		Name: d.Name, Summary: d.Summary, Sizes: d.Sizes,
		Read: func(text io.Reader, options ReadOptions, each func(Input) error) error {
			return d.Read(text, options, func(input In) error { return each(input) })
		},
		Format: func(cases []Input) []byte {
			return d.Format(convert(cases, func(input Input) In { return input.(In) }))
		},
		Check:           func(input Input, answer []int) error { return d.Check(input.(In), answer) },
		AnswerLines:     accept(d.AnswerLines),
		Implementations: convert(d.Implementations, Implementation[In].erase),
		Shapes:          convert(d.Shapes, Shape[In].erase),
		Explanations:    convert(d.Explanations, Explanation[In].erase),
		Extremes:        convert(d.Extremes, Extreme[In].erase),
	}}
	if d.Write != nil {
		p.Write = func(w io.Writer, count int, caseAt func(int) Input) error {
			return d.Write(w, count, func(index int) In { return caseAt(index).(In) })
		}
	}
	if d.Edit != nil {
		p.Edit = func(input Input, rng *rand.Rand) Input { return d.Edit(input.(In), rng) }
	}
	p.Shrink = func(input Input) iter.Seq[Input] {
		return func(yield func(Input) bool) {
			if d.Shrink != nil {
				d.Shrink(input.(In))(func(smaller In) bool { return yield(smaller) })
			}
		}
	}
	return p
}

func (i Implementation[In]) erase() Implementation[Input] {
	erased := Implementation[Input]{
		Name: i.Name, Complexity: i.Complexity, MaxSize: i.MaxSize, MaxSizeOn: i.MaxSizeOn,
		Solve: func(input Input) ([]int, error) { return i.Solve(input.(In)) },
		Steps: accept(i.Steps), Stream: i.Stream,
	}
	if i.SolveWatched != nil {
		erased.SolveWatched = func(input Input, progress *Progress) ([]int, error) {
			return i.SolveWatched(input.(In), progress)
		}
	}
	return erased
}

func (s Shape[In]) erase() Shape[Input] {
	return Shape[Input]{s.Name, func(n int, rng *rand.Rand) Input { return s.Generate(n, rng) }}
}

func (e Extreme[In]) erase() Extreme[Input] {
	return Extreme[Input]{e.Name, func(smallest, largest int, rng *rand.Rand) []Input {
		return convert(e.Generate(smallest, largest, rng), func(input In) Input { return input })
	}}
}

func (e Explanation[In]) erase() Explanation[Input] {
	return Explanation[Input]{e.Name, e.Argument, func(w io.Writer, input Input, argument int) error {
		return e.Write(w, input.(In), argument)
	}}
}

// accept erases the input type of an optional function.
func accept[In Input, Count int | int64](count func(In) Count) func(Input) Count {
	if count == nil {
		return nil
	}
	return func(input Input) Count { return count(input.(In)) }
}

func convert[From, To any](from []From, one func(From) To) []To {
	to := make([]To, len(from))
	for i := range from {
		to[i] = one(from[i])
	}
	return to
}

// Default returns the fastest implementation.
func (d *Description[In]) Default() Implementation[In] {
	return d.Implementations[len(d.Implementations)-1]
}

// Implementation returns the named implementation, or an [UnknownNameError].
func (d *Description[In]) Implementation(name string) (Implementation[In], error) {
	return Find("implementation", name, d.Implementations, func(i Implementation[In]) string { return i.Name })
}

// Generate returns the input that a shape, a size and a seed stand for. It is
// the same on every platform.
func (d *Description[In]) Generate(shape string, n int, seed uint64) (input In, err error) {
	found, err := Find("shape", shape, d.Shapes, func(s Shape[In]) string { return s.Name })
	if err != nil {
		return input, err
	}
	if sizes := d.Sizes; n < sizes.Min || n > sizes.Max || (n-sizes.Min)%sizes.Step != 0 {
		return input, fmt.Errorf("%w: %s takes sizes %d, %d and so on up to %d, not %d",
			ErrArgument, d.Name, sizes.Min, sizes.Min+sizes.Step, sizes.Max, n)
	}
	return found.Generate(n, rand.New(rand.NewPCG(seed, uint64(n)))), nil
}

// ReadValid returns every case in the text, or the first reason that one has no answer.
func (d *Description[In]) ReadValid(text io.Reader, options ReadOptions) ([]In, error) {
	var cases []In
	options.Reuse = false
	err := d.Read(text, options, func(input In) error {
		cases = append(cases, input)
		_, err := d.Default().Solve(input)
		return err
	})
	return cases, err
}
