// Package contest looks for a small input on which a solution fails.
package contest

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/algolab/algolab/algos/problem"
	"github.com/algolab/algolab/internal/process"
)

// ErrWrong marks a wrong answer. The other failures are the program package's.
var ErrWrong = errors.New("wrong answer")

// A Test is how solvers are judged.
type Test struct {
	Problem *problem.Problem
	Solvers []Solver
	Strict  bool // about the answer's spacing
	Timeout time.Duration
}

// A Failure is an input, and what a solver did with it.
type Failure struct {
	Solver Solver
	Cases  []problem.Input
	Reason error
}

func kindOf(err error) error {
	for _, kind := range []error{ErrWrong, process.ErrCrash, process.ErrTimeout} {
		if errors.Is(err, kind) {
			return kind
		}
	}
	return nil
}

// judge returns a failure, or an error if the solver could not be tried.
func (t Test) judge(ctx context.Context, solver Solver, cases []problem.Input) (*Failure, error) {
	output, err := solver.solve(ctx, t.Problem.Format(cases), t.Timeout)
	if err == nil {
		if err = t.Problem.CheckOutput(cases, output, t.Strict); err != nil {
			err = fmt.Errorf("%w: %w", ErrWrong, err)
		}
	}
	if kindOf(err) != nil {
		return &Failure{solver, cases, err}, nil
	}
	return nil, err
}

// Try runs the solvers on one file. shape is "" for a user's own, which none may skip.
func (t Test) Try(ctx context.Context, shape string, cases []problem.Input) (*Failure, error) {
	for _, solver := range t.Solvers {
		if shape != "" && !solver.runs(shape, cases[0].Size()) {
			continue
		}
		if failure, err := t.judge(ctx, solver, cases); failure != nil || err != nil {
			return failure, err
		}
	}
	return nil, nil
}

// Files yields inputs without end: every shape at growing sizes up to largest,
// and then the same again with other seeds. A file's first case is its largest.
func Files(p *problem.Problem, largest int, seed uint64) iter.Seq2[string, []problem.Input] {
	const mostCases = 4
	sizes := p.Sizes
	valid := func(n int) int { return n - (n-sizes.Min)%sizes.Step }
	return func(yield func(string, []problem.Input) bool) {
		rng := rand.New(rand.NewPCG(seed, 0))
		for n, top := sizes.Min, valid(largest); ; {
			for _, shape := range p.Shapes {
				cases := []problem.Input{shape.Generate(n, rng)}
				if sizes.ContestCases != nil && n <= sizes.Contest {
					for range rng.IntN(min(mostCases, sizes.ContestCases(n))) {
						cases = append(cases, p.Shapes[rng.IntN(len(p.Shapes))].Generate(valid(n-rng.IntN((n-sizes.Min)/2+1)), rng))
					}
				}
				if !yield(shape.Name, cases) {
					return
				}
			}
			if n == top {
				n = sizes.Min
			} else {
				n = min(top, valid(n+sizes.Step+rng.IntN(1+n*n/(n+64)/2)))
			}
		}
	}
}

// Shrink returns the smallest input that it finds before the deadline on which
// the solver fails in the same way.
func (t Test) Shrink(ctx context.Context, failure *Failure, deadline time.Time) *Failure {
	for shrunk := true; shrunk; {
		shrunk = false
		for cases := range t.smaller(failure.Cases) {
			if time.Now().After(deadline) || ctx.Err() != nil {
				return failure
			}
			if next, _ := t.judge(ctx, failure.Solver, cases); next != nil && kindOf(next.Reason) == kindOf(failure.Reason) {
				failure, shrunk = next, true
				break
			}
		}
	}
	return failure
}

// smaller yields the file with blocks of cases dropped, and then with each case shrunk.
func (t Test) smaller(cases []problem.Input) iter.Seq[[]problem.Input] {
	return func(yield func([]problem.Input) bool) {
		for block := len(cases) / 2; block > 0; block /= 2 {
			for first := 0; first < len(cases); first += block {
				if !yield(slices.Concat(cases[:first], cases[min(first+block, len(cases)):])) {
					return
				}
			}
		}
		for i, input := range cases {
			for shrunk := range t.Problem.Shrink(input) {
				if !yield(slices.Concat(cases[:i], []problem.Input{shrunk}, cases[i+1:])) {
					return
				}
			}
		}
	}
}
