package main

import (
	"context"
	"time"

	"github.com/algolab/algolab/internal/perf/causes/annotate"
	"github.com/algolab/algolab/internal/perf/causes/counts"
	"github.com/algolab/algolab/internal/perf/render/flame"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/timing/profiling"
)

const (
	// shortWait is what counting may always cost. Beyond that, it may double the command's time.
	shortWait = 10 * time.Second
	// stepsInProfile makes all the counted runs together about as long as the profile.
	stepsInProfile = 80
)

var commandStart = time.Now()

// annotate only warns of facts that cannot be had, since the profile stands without them.
func (b *benchmark) annotate(ctx context.Context, p flame.Profile, mode profiling.Mode) flame.Profile {
	// Facts are for whoever edits the code, and an old revision is past that.
	if b.revision != "" {
		return p
	}
	runs, varies := map[annotate.Line]float64{}, false
	if mode != profiling.Count { // where the counts are the figures
		runs, varies = b.runsOfLines(ctx)
	}
	if ctx.Err() != nil {
		return p // it is still saved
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

// runsOfLines says how often each line runs in an operation, and whether operations differ.
func (b *benchmark) runsOfLines(ctx context.Context) (runs map[annotate.Line]float64, varies bool) {
	if b.lineCount == nil {
		if estimate := counts.Estimate(b.Benchmark); estimate > max(shortWait, time.Since(commandStart)) {
			b.progress.Printf("the lines have no counts, which would take about %v; -mode count takes them", estimate.Round(time.Second))
			return nil, false
		}
		// Short runs would count a warm-up that the profile hardly has, as when a cache fills.
		// A copy is counted, since a comparison must not take this count for one of its own step.
		longer := *b.Benchmark
		if b.counts.Take(ctx, map[*gotest.Benchmark]int{&longer: max(b.step, b.profiledIterations/stepsInProfile)}) != nil {
			return nil, false
		}
		b.lineCount = b.counts.Of(&longer)
	}
	if b.lineCount.Err != nil {
		b.progress.Printf("warning: the lines have no counts: %v", b.lineCount.Err)
		return nil, false
	}
	runs = map[annotate.Line]float64{}
	for _, line := range b.lineCount.Lines {
		runs[annotate.Line{File: line.File, Number: line.Number}] = line.Runs
	}
	least, most := rangeOf(b.lineCount)
	return runs, least != most
}
