package contest

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/algolab/algolab/algos/problem"
	"github.com/algolab/algolab/internal/process"
)

// A Solver is something under test.
type Solver struct {
	Name string
	// runs says whether an input is small enough to try.
	runs  func(shape string, n int) bool
	solve func(ctx context.Context, text []byte, timeout time.Duration) (output []byte, err error)
}

// External returns a solver that runs a program, with its input in the file at scratch.
func External(name string, p process.Program, scratch string) Solver {
	return Solver{name, func(string, int) bool { return true }, func(ctx context.Context, text []byte, timeout time.Duration) ([]byte, error) {
		if err := os.WriteFile(scratch, text, 0o666); err != nil {
			return nil, err
		}
		return p.Run(ctx, scratch, timeout)
	}}
}

// BuiltIn returns a solver for each of a problem's implementations.
func BuiltIn(p *problem.Problem) (solvers []Solver) {
	for _, implementation := range p.Implementations {
		solvers = append(solvers, Solver{implementation.Name, implementation.Runs, func(ctx context.Context, text []byte, timeout time.Duration) ([]byte, error) {
			var output bytes.Buffer
			done := make(chan error, 1)
			go func() {
				defer func() {
					if reason := recover(); reason != nil {
						done <- fmt.Errorf("panic: %v", reason)
					}
				}()
				done <- p.Run(&output, bytes.NewReader(text), implementation, problem.ReadOptions{})
			}()
			select {
			case err := <-done:
				if err != nil {
					return nil, fmt.Errorf("%w: %w", process.ErrCrash, err)
				}
				return output.Bytes(), nil
			case <-time.After(timeout):
				return nil, fmt.Errorf("%w: no answer within %v", process.ErrTimeout, timeout)
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		}})
	}
	return solvers
}
