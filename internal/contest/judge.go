// Package contest does a contest judge's work: it builds a solution, tries it on
// inputs under limits, and makes a failure small enough to debug.
package contest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/algolab/algolab/algos/problem"
	"github.com/algolab/algolab/internal/process"
)

// ErrWrong marks a wrong answer. The other failures are [ErrSanitizer] and the process package's.
var ErrWrong = errors.New("wrong answer")

// A Test is how solvers are judged.
type Test struct {
	Problem *problem.Problem
	Solvers []Solver
	// Strict requires the judge's exact spacing in an answer.
	Strict bool
	// Limits must have both times.
	Limits    process.Limits
	Stopwatch *process.Stopwatch
	// Scratch is a folder for the programs' input.
	Scratch string
	// Note receives remarks that are no failure.
	Note func(remark string)

	notedSpacing bool
	// withoutLineNumbers spares the sanitizers from looking up the lines of a stack trace.
	withoutLineNumbers bool
}

// A Failure is an input, and what a solver did with it.
type Failure struct {
	Solver Solver
	Cases  []problem.Input
	// Text is the cases as the solver got them.
	Text []byte
	// Result has the reason as its Failure, which may also wrap [ErrWrong].
	Result process.Result
	// FoundIn is the file that first failed.
	FoundIn File
	// Unsolved is set if the lab itself ran out of time on the input.
	Unsolved bool
}

// kindOf returns which kind of failure err is, or nil.
func kindOf(err error) error {
	for _, kind := range []error{ErrWrong, ErrSanitizer, process.ErrCrash, process.ErrTimeout, process.ErrMemory} {
		if errors.Is(err, kind) {
			return kind
		}
	}
	return nil
}

// Run tries the solvers on each file until one fails. It returns that failure, or
// else what was covered. An error means that there is no verdict.
func (t *Test) Run(ctx context.Context, files iter.Seq[File]) (*Failure, *Coverage, error) {
	covered := newCoverage(t)
	for file := range files {
		failure, err := t.try(ctx, file, covered)
		if failure != nil || err != nil {
			return failure, nil, err
		}
	}
	return nil, covered, nil
}

func (t *Test) try(ctx context.Context, file File, covered *Coverage) (*Failure, error) {
	loaded, err := await(ctx, file.load)
	if err != nil {
		return nil, err
	}
	if len(loaded.cases) == 0 {
		covered.leftOut = append(covered.leftOut, file.name)
		return nil, nil
	}
	text, err := t.format(ctx, loaded.cases)
	if err != nil {
		return nil, err
	}
	for _, solver := range t.Solvers {
		if !solver.takes(file, LargestSize(loaded.cases)) {
			covered.tooLarge[solver.Name]++
			continue
		}
		result, err := t.run(ctx, solver, file, text)
		if err != nil {
			return nil, err
		}
		// A user's file is proved valid only now. That means solving it, which may
		// take long, and a solver's time-out must not wait for it.
		unsolved := false
		if loaded.validate != nil {
			_, err = awaitFor(ctx, t.patience(result), loaded.validate)
			unsolved = errors.Is(err, context.DeadlineExceeded)
			if err != nil && !unsolved {
				return nil, err
			}
			loaded.validate = nil
		}
		result, err = t.checked(ctx, loaded.cases, result)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.name, err)
		}
		if result.Failure != nil {
			return &Failure{solver, loaded.cases, text, result, file, unsolved}, nil
		}
		covered.addRun(run{solver.Name, file.describe(loaded.cases), text, result.Usage})
	}
	covered.addFile(file, loaded.cases)
	return nil, nil
}

func (t *Test) format(ctx context.Context, cases []problem.Input) ([]byte, error) {
	return await(ctx, func() ([]byte, error) { return t.Problem.Format(cases), nil })
}

// patience is how long the lab itself may work on an input. Checking an answer
// costs more than finding it, so a solver that finished earns the lab more time.
func (t *Test) patience(result process.Result) time.Duration {
	patience := max(t.Limits.CPU, time.Second)
	if result.Failure == nil {
		return max(patience, 10*result.Usage.Elapsed)
	}
	return patience
}

// checked returns the result of a run, with a wrong answer as its Failure.
func (t *Test) checked(ctx context.Context, cases []problem.Input, result process.Result) (process.Result, error) {
	if result.Failure != nil {
		return result, nil
	}
	output, watchSpacing := result.Output, !t.notedSpacing
	found, err := awaitFor(ctx, t.patience(result), func() (faults, error) { return t.check(cases, output, watchSpacing), nil })
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return result, fmt.Errorf("no verdict, as lab itself could not check the answer within %v; raise -timeout", t.patience(result).Round(time.Millisecond))
	case found.answer != nil:
		result.Failure = fmt.Errorf("%w: %w", ErrWrong, found.answer)
	case found.spacing != nil:
		t.notedSpacing = true
		t.Note(fmt.Sprintf("the spacing is not the statement's (%v); a judge may reject that, as -strict does", found.spacing))
	}
	return result, err
}

// faults has what is wrong with an output. A fault of spacing alone is forgiven.
type faults struct{ answer, spacing error }

func (t *Test) check(cases []problem.Input, output []byte, watchSpacing bool) faults {
	if t.Strict || !watchSpacing {
		return faults{answer: t.Problem.CheckOutput(cases, output, t.Strict)}
	}
	spacing := t.Problem.CheckOutput(cases, withPlainLineEnds(output), true)
	if spacing == nil {
		return faults{}
	}
	return faults{t.Problem.CheckOutput(cases, output, false), spacing}
}

// withPlainLineEnds removes the differences on which the statements are silent:
// which bytes end a line, and how many line ends follow the last.
func withPlainLineEnds(output []byte) []byte {
	plain := bytes.ReplaceAll(output, []byte("\r\n"), []byte("\n"))
	return append(bytes.TrimRight(plain, "\n"), '\n')
}

// LargestSize returns the largest N in a file.
func LargestSize(cases []problem.Input) int { return slices.Max(sizesOf(cases)) }

func sizesOf(cases []problem.Input) []int {
	sizes := make([]int, len(cases))
	for i, input := range cases {
		sizes[i] = input.Size()
	}
	return sizes
}
