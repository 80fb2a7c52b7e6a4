// Package process starts, limits and measures other programs, and makes sure that they end.
package process

import (
	"errors"
	"time"
)

// The ways in which a run fails, apart from a wrong answer.
var (
	ErrCrash   = errors.New("crash")
	ErrTimeout = errors.New("time-out")
	ErrMemory  = errors.New("memory limit")
)

// A Program is a command line that needs no shell. Its first word is the path of an executable.
type Program []string

// Limits bound one run of a program. Zero sets no limit.
type Limits struct {
	// Time is by the wall clock, and CPU bounds [Usage.CPU].
	Time, CPU time.Duration
	// Memory is in bytes, and bounds [Usage.PeakBytes].
	Memory int64
	// Stack is in bytes, at most [LargestStack]. Zero leaves the stack as it is.
	Stack int64
}

// DefaultStack returns 1 GiB, which no sound recursion outgrows, or else the most that the system allows.
func DefaultStack() int64 { return min(1<<30, LargestStack()) }

// Usage is what one run of a program cost, from start to exit.
type Usage struct {
	Elapsed time.Duration
	// CPU is the time that all its threads and processes had a core, which other programs do not stretch.
	CPU time.Duration
	// PeakBytes is the highest resident memory of any one of the program's
	// processes, or 0 if the system does not say.
	PeakBytes int64
}

// A Result is what came of one run.
type Result struct {
	Output []byte
	// Errors is the standard error. A very long one lacks its middle.
	Errors []byte
	Usage  Usage
	// Failure is nil, or wraps [ErrCrash], [ErrTimeout] or [ErrMemory].
	Failure error
}
