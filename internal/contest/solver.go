package contest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/algolab/algolab/algos/problem"
	"github.com/algolab/algolab/internal/process"
)

// A Solver is something under test.
type Solver struct {
	Name    string
	Program process.Program
	// BuiltIn, if not nil, is the implementation that Program runs.
	BuiltIn *problem.Implementation[problem.Input]

	source source // that Program was built from, or the zero value
}

// takes reports whether a file is small enough for the solver. None may skip a user's own.
func (s Solver) takes(file File, n int) bool {
	return s.BuiltIn == nil || file.kind == usersFile || s.BuiltIn.Runs(file.shape, n)
}

// runProgram gives a solver's program the text, under the test's limits.
func (t *Test) runProgram(solver Solver, text []byte) (process.Result, error) {
	path := filepath.Join(t.Scratch, "input")
	if err := os.WriteFile(path, text, 0o666); err != nil {
		return process.Result{}, err
	}
	job := process.Job{Program: solver.Program, InputPath: path, Limits: t.Limits}
	if solver.source.sanitize {
		job.Limits, job.Env = sanitizedLimits(t.Limits), sanitizerEnv(!t.withoutLineNumbers)
	}
	result, err := t.Stopwatch.Run(job)
	if solver.source.sanitize && result.Failure != nil {
		return withSanitizersVerdict(result)
	}
	if t.Limits.Memory > 0 && errors.Is(result.Failure, process.ErrCrash) && bytes.Contains(result.Errors, []byte(javaHeapFull)) {
		result.Failure = fmt.Errorf("%w: Java's heap is full", process.ErrMemory)
	}
	return result, err
}

// run is runProgram, except that it calls a built-in implementation directly for
// a small random file. Starting a process would cost far more than solving those.
func (t *Test) run(ctx context.Context, solver Solver, file File, text []byte) (process.Result, error) {
	const smallFile = 16 << 10
	if solver.BuiltIn == nil || file.kind != randomFile || len(text) > smallFile {
		return t.runProgram(solver, text)
	}
	start := time.Now()
	output, err := awaitFor(ctx, t.Limits.Time, func() ([]byte, error) { return solve(t.Problem, *solver.BuiltIn, text) })
	result := process.Result{Output: output, Usage: process.Usage{Elapsed: time.Since(start)}}
	if errors.Is(err, context.DeadlineExceeded) {
		result.Failure = fmt.Errorf("%w: no answer within %v", process.ErrTimeout, t.Limits.Time)
	} else if err != nil {
		result.Failure = fmt.Errorf("%w: %w", process.ErrCrash, err)
	}
	return result, ctx.Err()
}

func solve(p *problem.Problem, implementation problem.Implementation[problem.Input], text []byte) (output []byte, err error) {
	defer func() {
		if reason := recover(); reason != nil {
			err = fmt.Errorf("panic: %v", reason)
		}
	}()
	var answers bytes.Buffer
	err = p.Run(&answers, bytes.NewReader(text), implementation, problem.ReadOptions{})
	return answers.Bytes(), err
}
