package main

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/pprof/profile"

	"github.com/algolab/algolab/internal/perf/causes/annotate"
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
		b.countPastWarmUp(captured.Run)
	}
	return captured, err
}

// countPastWarmUp lengthens the counted runs if a profile ran far faster than the short listing did,
// as it does once a cache is full. Short runs would then count work that the profile hardly has.
func (b *benchmark) countPastWarmUp(profiled profiling.Run) {
	const (
		// minSpeedUp is more than cold memory and a change in the machine's speed explain.
		minSpeedUp = 3
		// stepsInProfile makes all the counted runs together about as long as the profile.
		stepsInProfile = 80
	)
	listed := float64(b.Listed.TimeOnCore()) / float64(b.Listed.Iterations)
	if nanoseconds := profiled.Reported[results.Time]; nanoseconds > 0 && listed > minSpeedUp*nanoseconds {
		b.step = max(b.step, profiled.Operations/stepsInProfile)
	}
}

func (b *benchmark) count(ctx context.Context) (*counts.Count, error) {
	if err := b.counts.Take(ctx, map[*gotest.Benchmark]int{b.Benchmark: b.step}); err != nil {
		return nil, err
	}
	return b.counts.Of(b.Benchmark), b.counts.Of(b.Benchmark).Err
}

func (b *benchmark) captureCount(ctx context.Context) (*profiling.Capture, error) {
	count, err := b.count(ctx)
	if err != nil {
		return nil, fmt.Errorf("%s has no count: %w", b.label(), err)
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

// maxCountingTime is what the counts beside a profile's lines may cost. They repeat a benchmark's set-up a dozen times.
const maxCountingTime = 10 * time.Second

// annotate only warns of facts that cannot be had, since the profile stands without them.
func (b *benchmark) annotate(ctx context.Context, p flame.Profile, mode profiling.Mode) flame.Profile {
	// Facts are for whoever edits the code, and an old revision is past that.
	if b.revision != "" {
		return p
	}
	runs, varies := map[annotate.Line]float64{}, false
	if estimate := counts.Estimate(b.Benchmark); mode != profiling.Count && estimate > maxCountingTime {
		b.progress.Printf("the lines have no counts, which would take about %v; -mode count takes them", estimate.Round(time.Second))
	} else if count, err := b.count(ctx); ctx.Err() != nil {
		return p // it is still saved
	} else if err != nil {
		b.progress.Printf("warning: the lines have no counts: %v", err)
	} else if mode != profiling.Count { // where they are the figures
		least, most := rangeOf(count)
		varies = least != most
		for _, line := range count.Lines {
			runs[annotate.Line{File: line.File, Number: line.Number}] = line.Runs
		}
	}
	done := b.progress.While("reading the compiler's decisions")
	decisions, err := annotate.Decisions(ctx, b.Package, p.SourceFiles())
	done()
	if err != nil && ctx.Err() == nil {
		b.progress.Printf("warning: the lines lack the compiler's decisions: %v", err)
	}
	return p.WithFacts(func(path string, number int) flame.Facts {
		line := annotate.Line{File: path, Number: number}
		return flame.Facts{Runs: runs[line], Varies: varies, Decisions: decisions[line]}
	})
}
