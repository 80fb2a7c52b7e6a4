package rank

import (
	"math"
	"slices"

	"github.com/algolab/algolab/internal/perf/judge/verdict"
)

// A GrowthFit is the k in cost = c·size^k.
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
}

// fitGrowth fits each implementation that has values in a unit at two sizes or more.
func (g *Group) fitGrowth(s *Series, unit string, options Options) (fits []GrowthFit) {
	type curve struct{ sizes, values []float64 }
	curves := map[string]curve{}
	for _, w := range s.Workloads {
		for _, r := range w.Results {
			c, value := curves[r.Implementation], r.Values[unit].Value
			repeated := slices.Contains(c.sizes, w.Size) // as 1K and 1024 are
			if w.Size > 0 && value > 0 && !repeated {
				curves[r.Implementation] = curve{append(c.sizes, w.Size), append(c.values, value)}
			}
		}
	}
	for _, implementation := range g.Implementations {
		c := curves[implementation]
		last := len(c.sizes) - 1
		if last < 1 {
			continue
		}
		fit := GrowthFit{
			Implementation: implementation,
			Exponent:       verdict.Growth(c.sizes, c.values),
			LastExponent:   math.Log(c.values[last]/c.values[last-1]) / math.Log(c.sizes[last]/c.sizes[last-1]),
		}
		if options.Complexity != nil {
			fit.Documented = options.Complexity(g.Package, g.Name, implementation)
		}
		fits = append(fits, fit)
	}
	return fits
}

// findCrossovers passes over ties, and leads that end only because the leader was not run.
func (s *Series) findCrossovers() {
	var last *Workload
	for _, w := range s.Workloads {
		if w.Winner == "" || w.Position == NoSize || w.Along.Key == ProcsKey {
			continue
		}
		if last != nil && last.Winner != w.Winner && w.Result(last.Winner) != nil && last.Result(w.Winner) != nil {
			s.Crossovers = append(s.Crossovers, Crossover{From: last.Winner, To: w.Winner, AfterSize: last.Size, BySize: w.Size})
		}
		last = w
	}
}
