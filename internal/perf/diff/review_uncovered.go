package diff

import (
	"slices"

	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/source/impact"
	"github.com/algolab/algolab/internal/perf/timing/measure"
)

// uncovered returns the changed functions that no benchmark executes, or none if that is unknown.
func (r *review) uncovered(counts measure.Counts) (uncovered []impact.Function) {
	if !r.knowsWhatRuns(counts) {
		return nil
	}
	fresh := r.sides[1]
	for _, f := range r.changedFunctions {
		executes := func(b *gotest.Benchmark) bool { return counts[b].Executes(fresh.Path(f.File), f.Line, f.EndLine) }
		if !slices.ContainsFunc(fresh.Benchmarks, executes) && !slices.Contains(uncovered, f) {
			uncovered = append(uncovered, f)
		}
	}
	return uncovered
}

// knowsWhatRuns reports whether every affected benchmark was counted, and none starts a program that may run more.
func (r *review) knowsWhatRuns(counts measure.Counts) bool {
	fresh := r.sides[1]
	if len(fresh.Failures) > 0 || len(r.excluded) > 0 {
		return false
	}
	for _, p := range r.packages {
		// A filter may leave out sub-benchmarks of a function that was counted.
		if slices.ContainsFunc(p.functions, func(f *function) bool { return f.reason != "" && (f.elsewhere || r.isFiltered()) }) {
			return false
		}
	}
	return !slices.ContainsFunc(fresh.Benchmarks, func(b *gotest.Benchmark) bool { return counts[b] == nil || b.StartsAProgram() })
}
