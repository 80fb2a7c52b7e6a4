package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/algolab/algolab/internal/perf/results"
	"github.com/algolab/algolab/internal/perf/stats"
)

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func (r *Result) times() []float64 { return r.source.Samples[results.Time][:r.Samples] }

// wholeRounds returns how many rounds every rival finished, if the samples show
// that they were taken in rounds: each rival's k-th in the same file as all the
// other k-th, and before any (k+1)-th. Otherwise it returns 0.
func (w *Workload) wholeRounds() int {
	byPlace := func(a, b results.Place) int { return cmp.Or(a.File-b.File, a.Line-b.Line) }
	var previous results.Place
	for round := 0; ; round++ {
		var places []results.Place
		for _, result := range w.Results {
			switch taken := result.source.Places; {
			case len(taken) > round:
				places = append(places, taken[round])
			case len(taken) < round:
				return 0
			}
		}
		if len(places) < len(w.Results) {
			if slices.ContainsFunc(w.Results, func(r *Result) bool { return len(r.source.Places) > round+1 }) {
				return 0
			}
			return round
		}
		first, last := slices.MinFunc(places, byPlace), slices.MaxFunc(places, byPlace)
		if first.File != last.File || byPlace(first, previous) < 0 {
			return 0
		}
		previous = last
	}
}

// judge ranks the rivals, and compares each with the fastest and with the base.
func (w *Workload) judge(base string) {
	rounds, ratio := w.wholeRounds(), stats.UnpairedRatio
	if w.Paired = rounds > 1 && len(w.Results) > 1; w.Paired {
		ratio = stats.PairedRatio
	}
	for _, result := range w.Results {
		if result.Samples = len(result.source.Places); w.Paired {
			result.Samples = rounds
		}
		result.Seconds, result.Metrics = stats.Mean(result.times()), map[string]float64{}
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
			result.Ratio = ratio(result.times(), w.Results[0].times(), len(w.Results)-1)
			result.Tie = !result.Ratio.Excludes(1)
		}
		if against := w.result(base); against != nil && against != result {
			result.Speedup = new(ratio(against.times(), result.times(), len(w.Results)-1))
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
func (s *Series) points(implementation string) (sizes []float64, times []stats.Estimate) {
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
		growth := Growth{Implementation: implementation, Exponent: stats.Growth(sizes, times),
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
