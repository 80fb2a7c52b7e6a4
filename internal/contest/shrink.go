package contest

import (
	"context"
	"iter"
	"slices"
	"time"

	"github.com/algolab/algolab/algos/problem"
	"github.com/algolab/algolab/internal/process"
)

const (
	// shrinkTime is how long new attempts may start, once the cases have been halved.
	shrinkTime = 5 * time.Second
	// leastHastyLimit leaves a slow runtime the time to start.
	leastHastyLimit = 200 * time.Millisecond
)

// Shrink returns the smallest input that it finds on which the solver fails in
// the same way. No case gets a size below smallest.
func (t *Test) Shrink(ctx context.Context, failure *Failure, smallest int) *Failure {
	if failure.Unsolved {
		return failure
	}
	if hasty, quicker := t.hasty(failure); quicker {
		small := hasty.shrink(ctx, failure, smallest)
		if small == failure {
			return failure
		}
		if confirmed := t.retry(ctx, failure, small.Cases); confirmed != nil {
			return confirmed
		}
	}
	return t.shrink(ctx, failure, smallest)
}

// hasty returns a test that shows the failure at less cost, if there is one. What
// is shrunk under it must be confirmed.
func (t *Test) hasty(failure *Failure) (hasty Test, quicker bool) {
	hasty = *t
	// Each attempt that times out costs the whole limit, and a program that hangs also fails under a tenth of it.
	if kindOf(failure.Result.Failure) == process.ErrTimeout {
		hasty.Limits.Time, hasty.Limits.CPU = max(t.Limits.Time/10, leastHastyLimit), min(t.Limits.CPU, max(t.Limits.CPU/10, leastHastyLimit))
		return hasty, hasty.Limits.Time < t.Limits.Time
	}
	// Finding a stack trace's lines takes ten times as long as a run on a small input.
	hasty.withoutLineNumbers = true
	return hasty, failure.sanitizersReport() != nil
}

func (t *Test) shrink(ctx context.Context, failure *Failure, smallest int) *Failure {
	// Halving has no deadline, so that a failure of one case is always reported as one case.
	failure = t.descend(ctx, ctx, failure, halves)
	untilDeadline, cancel := context.WithTimeout(ctx, shrinkTime)
	defer cancel()
	if len(failure.Cases) == 1 && failure.FoundIn.resized != nil {
		failure = t.bisectSize(ctx, untilDeadline, failure, smallest)
	}
	return t.descend(ctx, untilDeadline, failure, func(cases []problem.Input) iter.Seq[[]problem.Input] {
		return t.smaller(cases, smallest)
	})
}

// bisectSize generates the failing file again at smaller sizes. A fault that needs
// only size, such as a short array or a deep recursion, is cornered in a few attempts.
func (t *Test) bisectSize(ctx, attempts context.Context, failure *Failure, smallest int) *Failure {
	step := t.Problem.Sizes.Step
	for attempts.Err() == nil {
		failing := LargestSize(failure.Cases)
		untried := (failing - max(smallest, t.Problem.Sizes.Min)) / step
		if untried <= 0 {
			break
		}
		n := failing - (untried+1)/2*step
		var next *Failure
		if loaded, _ := await(attempts, failure.FoundIn.resized(n).load); len(loaded.cases) == 1 {
			next = t.retry(ctx, failure, loaded.cases)
		}
		if next != nil {
			failure = next
		} else {
			smallest = n + step
		}
	}
	return failure
}

// descend moves to the first candidate that still fails, until none does. It
// starts no attempt once attempts has ended, and abandons one when ctx ends.
func (t *Test) descend(ctx, attempts context.Context, failure *Failure, candidates func([]problem.Input) iter.Seq[[]problem.Input]) *Failure {
	for cases := range awaitEach(attempts, candidates(failure.Cases)) {
		if next := t.retry(ctx, failure, cases); next != nil {
			return t.descend(ctx, attempts, next, candidates)
		}
	}
	return failure
}

// retry returns the solver's failure on other cases if it is of the same kind, or else nil.
func (t *Test) retry(ctx context.Context, failure *Failure, cases []problem.Input) *Failure {
	kind := kindOf(failure.Result.Failure)
	text, err := t.format(ctx, cases)
	if err != nil {
		return nil
	}
	result, err := t.runProgram(failure.Solver, text)
	if err == nil && kind == ErrWrong {
		result, err = t.checked(ctx, cases, result)
	}
	if err != nil || kindOf(result.Failure) != kind {
		return nil
	}
	return &Failure{Solver: failure.Solver, Cases: cases, Text: text, Result: result, FoundIn: failure.FoundIn}
}

func halves(cases []problem.Input) iter.Seq[[]problem.Input] {
	var both [][]problem.Input
	if middle := len(cases) / 2; middle > 0 {
		both = append(both, cases[:middle], cases[middle:])
	}
	return slices.Values(both)
}

// smaller yields the file with blocks of cases dropped, and then with each case shrunk.
func (t *Test) smaller(cases []problem.Input, smallest int) iter.Seq[[]problem.Input] {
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
				if shrunk.Size() >= smallest && !yield(slices.Concat(cases[:i], []problem.Input{shrunk}, cases[i+1:])) {
					return
				}
			}
		}
	}
}
