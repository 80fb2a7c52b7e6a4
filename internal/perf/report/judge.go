package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/algolab/algolab/internal/perf/results"
	"github.com/algolab/algolab/internal/perf/verdict"
)

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func (r *Result) times() (seconds []float64) {
	for _, ns := range r.source.Samples[results.Time] {
		seconds = append(seconds, ns/1e9)
	}
	return seconds
}

// judge ranks the rivals, and compares each with the fastest and with the base.
func (w *Workload) judge(base string) {
	ratio := func(a, b *Result) verdict.Estimate {
		samples := verdict.SamplesOf(b.source, a.source, results.Time)
		w.Paired = samples.Paired
		return samples.Ratio(verdict.Alpha / float64(len(w.Results)-1))
	}
	for _, result := range w.Results {
		result.Samples = len(result.source.Lines)
		result.Seconds, result.Metrics = verdict.Mean(result.times()), map[string]float64{}
		for unit, values := range result.source.Samples {
			if unit != results.Time {
				result.Metrics[unit] = median(values)
			}
		}
	}
	slices.SortStableFunc(w.Results, func(a, b *Result) int { return cmp.Compare(a.Seconds.Value, b.Seconds.Value) })
	w.Results[0].Ratio.Value = 1
	for i, result := range w.Results {
		if i > 0 {
			result.Ratio = ratio(result, w.Results[0])
			result.Tie = !result.Ratio.Excludes(1)
		}
		if against := w.result(base); against != nil && against != result {
			result.Speedup = new(ratio(against, result))
		}
	}
}

func (w *Workload) result(implementation string) *Result {
	if i := slices.IndexFunc(w.Results, func(r *Result) bool { return r.Implementation == implementation }); i >= 0 {
		return w.Results[i]
	}
	return nil
}

// leaders returns the fastest and those that tie with it.
func (w *Workload) leaders() (names []string) {
	for i, result := range w.Results {
		if i == 0 || result.Tie {
			names = append(names, result.Implementation)
		}
	}
	return names
}

// winner returns the implementation that beat all its rivals, or "".
func (w *Workload) winner() string {
	if len(w.Results) > 1 && len(w.leaders()) == 1 {
		return w.Results[0].Implementation
	}
	return ""
}

// points returns an implementation's results at each size, the smallest first.
func (s *Series) points(implementation string) (sizes []float64, times []verdict.Estimate) {
	for _, w := range s.Workloads {
		if result := w.result(implementation); result != nil && w.Size > 0 && !slices.Contains(sizes, w.Size) {
			sizes, times = append(sizes, w.Size), append(times, result.Seconds)
		}
	}
	return sizes, times
}

func (s *Series) fitGrowth(g *Group, options Options) {
	for _, implementation := range g.Implementations {
		sizes, estimates := s.points(implementation)
		if len(sizes) < 2 {
			continue
		}
		times, last := make([]float64, len(sizes)), len(sizes)-1
		for i, estimate := range estimates {
			times[i] = estimate.Value
		}
		growth := Growth{Implementation: implementation, Exponent: verdict.Growth(sizes, times),
			LastExponent: math.Log(times[last]/times[last-1]) / math.Log(sizes[last]/sizes[last-1])}
		if options.Complexity != nil {
			growth.Documented = options.Complexity(g.Package, g.Name, implementation)
		}
		s.Growth = append(s.Growth, growth)
	}
}

// findCrossovers passes over ties, and leads that end only because the leader was not run.
func (s *Series) findCrossovers() {
	var last *Workload
	for _, w := range s.Workloads {
		if w.winner() == "" || w.Size == 0 {
			continue
		}
		if last != nil && last.winner() != w.winner() && w.result(last.winner()) != nil && last.result(w.winner()) != nil {
			s.Crossovers = append(s.Crossovers, Crossover{last.winner(), w.winner(), last.Size, w.Size})
		}
		last = w
	}
}
