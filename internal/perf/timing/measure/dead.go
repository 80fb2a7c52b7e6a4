package measure

import (
	"context"
	"maps"
	"slices"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/source/benchsource"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/timing/profiling"
)

const (
	// minLoopNs is less than any loop takes for an iteration, even one that handles a vector of them at once.
	minLoopNs = 0.005
	// maxEmptyLoopNs is more than an empty loop takes, even on a slow machine. Only a faster benchmark is looked into.
	maxEmptyLoopNs = 2
)

// warnOfDead finds the benchmarks whose time does not measure their work.
func (s *session) warnOfDead(ctx context.Context) error {
	ignoring := map[*gotest.Package]map[string]bool{}
	for _, g := range s.groups {
		for _, b := range g.benchmarks {
			if ignoring[b.Package] == nil {
				ignoring[b.Package] = benchsource.IgnoreN(b.Package.TestFiles)
			}
			var text string
			switch {
			case len(b.Listed.Metrics) > 0: // its own figures are its purpose
			case b.Listed.NsPerOp() < minLoopNs || ignoring[b.Package][b.Name]:
				text = "it ignores b.N, so its time is divided by iterations that never ran; put its work in a loop: for b.Loop() { … }"
			case hasEmptyLoop(ctx, b):
				text = "the compiler has removed its work, and only an empty loop is timed; use for b.Loop() { … }, or keep the result in a package variable"
			}
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			if text == "" {
				continue
			}
			s.dead[b] = true
			if err := s.warn(b, results.Dead, text); err != nil {
				return err
			}
		}
	}
	return nil
}

// hasEmptyLoop asks a profile which function holds the loop, and the compiler what is left of it. Without either answer, there is no evidence.
func hasEmptyLoop(ctx context.Context, b *gotest.Benchmark) bool {
	if b.Listed.OnCorePerOp() > maxEmptyLoopNs {
		return false
	}
	cpu, err := shortProfile(ctx, b)
	if err != nil {
		return false
	}
	spent := map[string]int64{}
	for _, sample := range cpu.Sample {
		if inlinedInto := profiling.Innermost(sample); len(inlinedInto) > 0 {
			spent[inlinedInto[len(inlinedInto)-1].Function.Name] += sample.Value[0]
		}
	}
	if len(spent) == 0 {
		return false
	}
	hottest := slices.MaxFunc(slices.Sorted(maps.Keys(spent)), func(a, b string) int { return int(spent[a] - spent[b]) })
	isEmpty, err := b.Package.Module.HasEmptyLoop(ctx, b.Package.ImportPath, hottest)
	return err == nil && isEmpty
}
