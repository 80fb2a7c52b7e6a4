package gotest

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/algolab/algolab/internal/perf/judge/results"
)

// A Result is one run of a benchmark.
type Result struct {
	Iterations int
	// Elapsed is how long its timer ran, and CPU the process's CPU time meanwhile. That is 0 on Windows.
	Elapsed, CPU time.Duration
	// Pauses is how often it stopped and restarted its timer. Paused is for how long, less the longest pause.
	Pauses int
	Paused time.Duration
	// Began and Ended bound the time in which its timer ran.
	Began, Ended    time.Time
	UsesRunParallel bool
	AllocatedBytes  int64
	// StartUp is its process's CPU time before any benchmark. LiveBytes and Goroutines are how many more there were after it than before.
	StartUp               time.Duration
	LiveBytes, Goroutines int64
	// Checked is true if a listing saw package bench/rivals check its answers.
	Checked bool
	// Metrics holds what the benchmark gave to b.ReportMetric.
	Metrics []results.Value
	// Blocks are those that ran while the timer did, in a [Package.CountedBinary].
	Blocks []Block

	allocations, bytesPerOp int64
}

// A Block is statements that run together.
type Block struct {
	// File is an import path and a file's name.
	File       string
	Start, End Position
	Statements int
	Runs       int64
}

// A Position is a place in a file.
type Position struct{ Line, Column int }

// MaxIterations is go test's own limit.
const MaxIterations = 1_000_000_000

// NsPerOp is by the clock.
func (r *Result) NsPerOp() float64 { return float64(max(r.Elapsed, 1)) / float64(r.Iterations) }

// CPUPerOp is in nanoseconds, and 0 where CPU time is not read.
func (r *Result) CPUPerOp() float64 { return float64(r.CPU) / float64(r.Iterations) }

// TimeOnCore is how long it worked, whatever else the machine did. Where CPU time is not read, it is the clock's time.
func (r *Result) TimeOnCore() time.Duration {
	if r.CPU == 0 {
		return r.Elapsed
	}
	return min(r.Elapsed, r.CPU)
}

// OnCorePerOp is [Result.TimeOnCore] for one iteration, in nanoseconds.
func (r *Result) OnCorePerOp() float64 {
	return float64(max(r.TimeOnCore(), 1)) / float64(r.Iterations)
}

// PerIteration returns the seconds that an iteration takes, with any time for which it stops the timer.
func (r *Result) PerIteration() float64 {
	return max(r.Elapsed+r.Paused, 1).Seconds() / float64(r.Iterations)
}

// Sample returns the figures that go test -benchmem would print, had the timer run for the given time.
func (r *Result) Sample(timed time.Duration) results.Sample {
	n := int64(r.Iterations)
	nanoseconds := float64(max(timed, 1)) / float64(n)
	reported := results.Sample{Values: r.Metrics}
	figure := func(unit string, measured float64) results.Value {
		if own, found := reported.Value(unit); found {
			measured = own
		}
		return results.Value{Value: measured, Unit: unit}
	}
	// go test leaves these two out if they are 0.
	values := slices.DeleteFunc(
		[]results.Value{figure(results.Time, nanoseconds), figure(results.Throughput, 1e3*float64(r.bytesPerOp)/nanoseconds)},
		func(v results.Value) bool { return v.Value == 0 })
	for _, v := range slices.SortedFunc(slices.Values(r.Metrics), func(a, b results.Value) int { return cmp.Compare(a.Unit, b.Unit) }) {
		if !slices.Contains([]string{results.Time, results.Throughput, results.Bytes, results.Allocs}, v.Unit) {
			values = append(values, v)
		}
	}
	values = append(values, figure(results.Bytes, float64(r.AllocatedBytes/n)), figure(results.Allocs, allocationsPerOp(r.allocations, n)))
	return results.Sample{Iterations: r.Iterations, Values: values}
}

// allocationsPerOp keeps the fraction that go test drops, where that is more than the runtime's own allocations would give.
func allocationsPerOp(allocations, iterations int64) float64 {
	// maxStray is what starting the collector's workers or a thread may allocate in one sample.
	const maxStray = 10
	whole, rest := float64(allocations/iterations), allocations%iterations
	fraction := float64(rest) / float64(iterations)
	if rest <= maxStray || fraction < results.AllocsResolution {
		return whole
	}
	return whole + math.Round(100*fraction)/100
}
