package main

import (
	"runtime/debug"

	"github.com/algolab/algolab/algos/problem"
)

// withShortLivedHeap tunes the heap for a process that solves one input and exits.
// One case leaves next to no garbage, so the collector waits for a second, and
// then allows for the memory that useHugePages skipped.
func withShortLivedHeap(implementation problem.Implementation[problem.Input]) problem.Implementation[problem.Input] {
	percent, cases, solve := debug.SetGCPercent(-1), 0, implementation.Solve
	useHugePages()
	implementation.Solve = func(input problem.Input) ([]int, error) {
		if cases++; cases == 2 {
			debug.SetGCPercent(3 * percent)
		}
		return solve(input)
	}
	return implementation
}
