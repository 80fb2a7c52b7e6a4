package main

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/pprof/profile"

	"github.com/algolab/algolab/internal/perf/causes/counts"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/render/flame"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/timing/profiling"
	"github.com/algolab/algolab/internal/perf/timing/race"
)

// A benchmark is a package's benchmark, ready to be profiled in any mode.
type benchmark struct {
	*gotest.Benchmark
	// revision is empty for the user's own files.
	revision string
	// step is as for [counts.Cache.Take].
	step     int
	progress *race.Progress
	counts   *counts.Cache

	profiledIterations int
	// lineCount is nil until a profile's lines have been counted.
	lineCount *counts.Count
}

func (b *benchmark) label() string {
	if b.revision == "" {
		return b.Name
	}
	return b.Name + " at " + b.revision
}

func (b *benchmark) workload() workload {
	return workload{name: b.label(), capture: b.capture, dir: b.Package.Dir, annotate: b.annotate, binary: b.Package.BinaryWithSymbols}
}

func (b *benchmark) capture(ctx context.Context, mode profiling.Mode, duration time.Duration) (*profiling.Capture, error) {
	if mode == profiling.Count {
		return b.captureCount(ctx)
	}
	ready := profiling.ForDisassembly(b.Benchmark)
	ready.Revision = b.revision
	captured, err := ready.Capture(ctx, mode, duration)
	if err == nil {
		b.profiledIterations = captured.Iterations
	}
	return captured, err
}

func (b *benchmark) captureCount(ctx context.Context) (*profiling.Capture, error) {
	if err := b.counts.Take(ctx, map[*gotest.Benchmark]int{b.Benchmark: b.step}); err != nil {
		return nil, err
	}
	count := b.counts.Of(b.Benchmark)
	if count.Err != nil {
		return nil, fmt.Errorf("%s has no count: %w", b.label(), count.Err)
	}
	run := profiling.Run{Name: b.Name, Package: b.Package.ImportPath, Revision: b.revision}
	run.Least, run.Most = rangeOf(count)
	for _, sample := range count.Samples {
		run.Operations += sample.Iterations
	}
	return profiling.OfProfile(profileOf(count.Lines, run.Operations), run), nil
}

// rangeOf bounds the statements of an operation over the count's samples.
func rangeOf(count *counts.Count) (least, most float64) {
	var statements []float64
	for _, sample := range count.Samples {
		value, _ := sample.Value(results.Statements)
		statements = append(statements, value)
	}
	return slices.Min(statements), slices.Max(statements)
}

// profileOf gives each line a stack of its own, since counters do not know their callers.
func profileOf(lines []counts.Line, operations int) *profile.Profile {
	data := &profile.Profile{SampleType: []*profile.ValueType{{Type: flame.Statements, Unit: flame.Statements}}}
	for i, line := range lines {
		id := uint64(i + 1)
		function := &profile.Function{ID: id, Name: line.Function, Filename: filepath.ToSlash(line.File), StartLine: int64(line.FunctionLine)}
		location := &profile.Location{ID: id, Line: []profile.Line{{Function: function, Line: int64(line.Number)}}}
		total := int64(math.Round(line.Statements * float64(operations)))
		data.Function = append(data.Function, function)
		data.Location = append(data.Location, location)
		data.Sample = append(data.Sample, &profile.Sample{Location: []*profile.Location{location}, Value: []int64{total}})
	}
	return data
}
