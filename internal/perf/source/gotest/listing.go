package gotest

import (
	"slices"

	"github.com/algolab/algolab/internal/perf/judge/results"
)

// A Listing is what a short run of some benchmarks showed.
type Listing struct {
	// Visits has every benchmark that the run came to, parents too, in the order in which they ended.
	Visits []Visit
	// Benchmarks are those that gave a result.
	Benchmarks []*Benchmark
	// Failures have a Name, unless the package failed as a whole, and a Reason.
	Failures []results.Failure
	// Reads has what each package's process has read, by import path. A crash loses the last reads.
	Reads   map[string][]Read
	Crashed bool
	// Machine has the goos, goarch and cpu lines.
	Machine []results.Setting
	// UnitLines are those that the benchmarks printed.
	UnitLines []string
}

// A Visit is how one benchmark ended in a listing.
type Visit struct {
	results.Key
	Status Status
	// Benchmark is set if it Passed, and Message if it Failed or Skipped.
	Benchmark *Benchmark
	Message   string
	// IsRival is true for one of package bench/rivals.
	IsRival bool
}

// A Status is a way to end.
type Status int

// The statuses.
const (
	NotReached Status = iota
	Passed
	// Parent ended well and has no result, as it only runs sub-benchmarks.
	Parent
	Failed
	Skipped
	// Omitted was not run, as the caller asked.
	Omitted
)

// Add appends another listing.
func (l *Listing) Add(other Listing) {
	l.Visits = append(l.Visits, other.Visits...)
	l.Benchmarks = append(l.Benchmarks, other.Benchmarks...)
	l.Failures = append(l.Failures, other.Failures...)
	if l.Reads == nil {
		l.Reads = map[string][]Read{}
	}
	for pkg, reads := range other.Reads {
		l.Reads[pkg] = append(l.Reads[pkg], reads...)
	}
	l.Crashed = l.Crashed || other.Crashed
	if l.Machine == nil {
		l.Machine = other.Machine
	}
	for _, line := range other.UnitLines {
		if !slices.Contains(l.UnitLines, line) {
			l.UnitLines = append(l.UnitLines, line)
		}
	}
}

// Skips returns a note for each benchmark that skipped itself.
func (l *Listing) Skips() (notes []results.Note) {
	for _, v := range l.Visits {
		if v.Status == Skipped {
			notes = append(notes, results.Note{Kind: results.Skipped, ID: v.ID(), Text: v.Message})
		}
	}
	return notes
}

// Benchmark returns the one with a key, or nil.
func (l *Listing) Benchmark(key results.Key) *Benchmark {
	if i := slices.IndexFunc(l.Benchmarks, func(b *Benchmark) bool { return b.Key() == key }); i >= 0 {
		return l.Benchmarks[i]
	}
	return nil
}
