package main

import (
	"io"
	"os"
	"runtime/debug"

	"github.com/algolab/algolab/algos/problem"
)

// withShortLivedHeap tunes the heap for a process that solves one input and exits.
// One case leaves next to no garbage, so the collector waits for a second, and
// then allows for the memory that useHugePages skipped.
func withShortLivedHeap(implementation problem.Implementation[problem.Input], text *os.File) problem.Implementation[problem.Input] {
	const fillsAHugePage = 1 << 20 // on less text, clearing one costs more than it saves
	percent, cases := debug.SetGCPercent(-1), 0
	if info, err := text.Stat(); err == nil && info.Size() >= fillsAHugePage {
		useHugePages()
	}
	countCase := func() {
		cases++
		if cases == 2 {
			debug.SetGCPercent(3 * percent)
		}
	}
	solve, stream := implementation.Solve, implementation.Stream
	implementation.Solve = func(input problem.Input) ([]int, error) {
		countCase()
		return solve(input)
	}
	if stream != nil {
		implementation.Stream = func(text io.Reader, options problem.ReadOptions, each func([]int) error) error {
			return stream(text, options, func(answer []int) error {
				countCase()
				return each(answer)
			})
		}
	}
	return implementation
}
