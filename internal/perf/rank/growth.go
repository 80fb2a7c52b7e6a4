package rank

import (
	"math"
	"slices"

	"github.com/algolab/algolab/internal/perf/ordered"
	"github.com/algolab/algolab/internal/perf/verdict"
)

// A GrowthFit is the k in time = c·size^k.
type GrowthFit struct {
	Implementation string           `json:"implementation"`
	Exponent       verdict.Estimate `json:"exponent"`
	// LastExponent is from the two largest sizes alone, where overheads matter least.
	LastExponent float64 `json:"lastExponent"`
	Documented   string  `json:"documented,omitempty"`
}

// A Crossover is where the lead changes hands.
type Crossover struct {
	From      string  `json:"from"`
	To        string  `json:"to"`
	AfterSize float64 `json:"afterSize"`
	BySize    float64 `json:"bySize"`
	// After is the last workload that From wins, and By the first that To does.
	After *Workload `json:"-"`
	By    *Workload `json:"-"`
}

// fitGrowth fits each implementation that has times at two sizes or more, and lists them in the order given.
func (s *Series) fitGrowth(order map[string]int) {
	type curve struct {
		implementation string
		sizes, times   []float64
	}
	var curves ordered.Map[string, curve]
	for _, w := range s.Workloads {
		for _, r := range w.Timed() {
			c := curves.At(r.Implementation, func() curve { return curve{implementation: r.Implementation} })
			repeated := len(c.sizes) > 0 && c.sizes[len(c.sizes)-1] == w.Size // as 1K and 1024 are
			if w.Size > 0 && !repeated {
				c.sizes = append(c.sizes, w.Size)
				c.times = append(c.times, r.Seconds.Value)
			}
		}
	}
	slices.SortFunc(curves.Values, func(a, b *curve) int { return order[a.implementation] - order[b.implementation] })
	for _, c := range curves.Values {
		if last := len(c.sizes) - 1; last >= 1 {
			s.Growth = append(s.Growth, GrowthFit{
				Implementation: c.implementation,
				Exponent:       verdict.Growth(c.sizes, c.times),
				LastExponent:   math.Log(c.times[last]/c.times[last-1]) / math.Log(c.sizes[last]/c.sizes[last-1]),
			})
		}
	}
}

// findCrossovers passes over ties, and leads that end only because the leader was not run.
func (s *Series) findCrossovers() {
	var last *Workload
	for _, w := range s.Workloads {
		if w.Winner == "" || w.Size == 0 {
			continue
		}
		if last != nil && last.Winner != w.Winner && w.Result(last.Winner) != nil && last.Result(w.Winner) != nil {
			s.Crossovers = append(s.Crossovers, Crossover{From: last.Winner, To: w.Winner, AfterSize: last.Size, BySize: w.Size, After: last, By: w})
		}
		last = w
	}
}
