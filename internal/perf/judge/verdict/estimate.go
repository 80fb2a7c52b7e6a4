// Package verdict is the lab's one judge. It turns samples into estimates with
// intervals, and those into verdicts on a change.
//
// Noise multiplies a time more than it adds to it, so positive samples are
// judged by their logarithms, and their mean is a geometric mean.
package verdict

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/algolab/algolab/internal/perf/judge/results"
)

// Alpha is the chance of a false claim that intervals and tests allow.
const Alpha = 0.05

// An Estimate is a value, with an interval if there were samples enough for one.
type Estimate struct {
	Value    float64   `json:"value"`
	Interval *Interval `json:"interval,omitempty"`
}

// An Interval is a confidence interval.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Excludes reports whether the samples rule out x.
func (e Estimate) Excludes(x float64) bool {
	return e.Interval != nil && (x < e.Interval.Low || x > e.Interval.High)
}

// Apply maps an estimate through a rising function.
func (e Estimate) Apply(f func(float64) float64) Estimate {
	if e.Interval == nil {
		return Estimate{Value: f(e.Value)}
	}
	return Estimate{f(e.Value), &Interval{f(e.Interval.Low), f(e.Interval.High)}}
}

// Scaled multiplies an estimate, with its interval, by a positive factor.
func (e Estimate) Scaled(factor float64) Estimate {
	return e.Apply(func(x float64) float64 { return factor * x })
}

// widestFactor is how far an interval's ends may be apart before it says only that there were too few samples.
const widestFactor = 100

// exp undoes logarithms.
func (e Estimate) exp() Estimate {
	if e.Interval != nil && e.Interval.High-e.Interval.Low > math.Log(widestFactor) {
		e.Interval = nil
	}
	return e.Apply(math.Exp)
}

// Mean returns the typical value of at least one sample.
func Mean(samples []float64) Estimate {
	switch {
	case len(samples) == 1:
		return Estimate{Value: samples[0]}
	case isConstant(samples):
		return Estimate{samples[0], &Interval{samples[0], samples[0]}}
	case arePositive(samples):
		return locate(logs(samples), 0).estimate(Alpha).exp()
	}
	return locate(samples, 0).estimate(Alpha)
}

// Spread returns the standard deviation of positive samples as a share of their size, or else 0.
func Spread(samples []float64) float64 {
	if len(samples) < 2 || !arePositive(samples) {
		return 0
	}
	return stat.StdDev(logs(samples), nil)
}

// Growth fits time = c·size^k to one time for each of two or more sizes, and
// returns k. The interval comes from how far the points lie from that line.
func Growth(sizes, times []float64) Estimate {
	x, y := logs(sizes), logs(times)
	intercept, slope := stat.LinearRegression(x, y, nil, false)
	squares := 0.0
	for i := range x {
		residual := y[i] - intercept - slope*x[i]
		squares += residual * residual
	}
	n := float64(len(x))
	variance := squares / (n - 2) / (stat.Variance(x, nil) * (n - 1))
	return fit{slope, variance, n - 2}.estimate(Alpha)
}

// Samples are two contenders' values in one unit, with how they were taken.
type Samples struct {
	Base, Other []float64
	// Paired is true if the k-th of each were taken together. Those without a partner are left out.
	Paired bool
	// Layouts is the number of builds that took turns, or 0 if all samples are of one.
	Layouts int
}

// SamplesOf returns two benchmarks' samples in a unit. They are paired if they
// take turns in one file, or if their two files say that they were taken together.
func SamplesOf(base, other *results.Benchmark, unit string) Samples {
	s := Samples{Base: base.Samples[unit], Other: other.Samples[unit]}
	s.Layouts = max(base.Config.Layouts(), other.Config.Layouts())
	if base.File == other.File {
		s.Paired = takeTurns(base.LinesOf(unit), other.LinesOf(unit))
	} else {
		pairing := base.Config.Get(results.PairingKey)
		s.Paired = pairing != "" && pairing == other.Config.Get(results.PairingKey)
	}
	everyLineHasIt := len(s.Base) == len(base.LinesOf(unit)) && len(s.Other) == len(other.LinesOf(unit))
	s.Paired = s.Paired && everyLineHasIt
	return s
}

// takeTurns reports whether, in two or more shared rounds, both samples of a round come before either of the next.
func takeTurns(a, b []int) bool {
	rounds := min(len(a), len(b))
	for k := 1; k < rounds; k++ {
		if max(a[k-1], b[k-1]) > min(a[k], b[k]) {
			return false
		}
	}
	return rounds > 1
}

// usable drops the samples that lack a partner.
func (s Samples) usable() Samples {
	if s.Paired {
		rounds := min(len(s.Base), len(s.Other))
		s.Base, s.Other = s.Base[:rounds], s.Other[:rounds]
	}
	return s
}

// Ratio returns Other/Base, with an interval that misses the truth with chance alpha.
// It has no interval if the samples are too few, or not all positive.
func (s Samples) Ratio(alpha float64) Estimate {
	s = s.usable()
	if !arePositive(s.Base) || !arePositive(s.Other) {
		return Estimate{Value: Mean(s.Other).Value / Mean(s.Base).Value}
	}
	return s.logs().difference().estimate(alpha).exp()
}

func (s Samples) logs() Samples {
	s.Base, s.Other = logs(s.Base), logs(s.Other)
	return s
}

// difference fits Other − Base.
func (s Samples) difference() fits {
	if !s.Paired {
		return locate(s.Other, s.Layouts).minus(locate(s.Base, s.Layouts))
	}
	differences := make([]float64, len(s.Base))
	for round := range differences {
		differences[round] = s.Other[round] - s.Base[round]
	}
	return locate(differences, s.Layouts)
}

func logs(samples []float64) []float64 {
	result := make([]float64, len(samples))
	for i, sample := range samples {
		result[i] = math.Log(sample)
	}
	return result
}

func arePositive(samples []float64) bool {
	return !slices.ContainsFunc(samples, func(x float64) bool { return x <= 0 })
}

func isConstant(samples []float64) bool {
	return !slices.ContainsFunc(samples, func(x float64) bool { return x != samples[0] })
}
