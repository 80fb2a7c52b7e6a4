// Package stats estimates times, ratios and growth from benchmark samples.
//
// Noise multiplies a time more than it adds to it, so everything is computed on
// logarithms, and a mean is a geometric mean. Samples must be positive.
package stats

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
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

func estimate(value, standardError, freedom, alpha float64) Estimate {
	if !(freedom >= 1) {
		return Estimate{Value: value}
	}
	margin := standardError * distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(1-alpha/2)
	return Estimate{value, &Interval{value - margin, value + margin}}
}

func (e Estimate) exp() Estimate {
	if e.Interval == nil || e.Interval.High > 100 { // so wide that it says nothing
		return Estimate{Value: math.Exp(e.Value)}
	}
	return Estimate{math.Exp(e.Value), &Interval{math.Exp(e.Interval.Low), math.Exp(e.Interval.High)}}
}

func logs(samples []float64) []float64 {
	result := make([]float64, len(samples))
	for i, sample := range samples {
		result[i] = math.Log(sample)
	}
	return result
}

func meanOfLogs(values []float64, alpha float64) Estimate {
	mean, variance := stat.MeanVariance(values, nil)
	n := float64(len(values))
	return estimate(mean, math.Sqrt(max(variance, 0)/n), n-1, alpha).exp()
}

// Mean returns the geometric mean.
func Mean(samples []float64) Estimate { return meanOfLogs(logs(samples), Alpha) }

// Spread returns the samples' standard deviation as a share of their size, or 0 for one sample.
func Spread(samples []float64) float64 {
	if len(samples) < 2 {
		return 0
	}
	return stat.StdDev(logs(samples), nil)
}

// PairedRatio returns a/b from samples taken in rounds, with a t interval on the
// rounds' log ratios. The interval is widened to hold for that many comparisons at once.
func PairedRatio(a, b []float64, comparisons int) Estimate {
	ratios := make([]float64, min(len(a), len(b)))
	for round := range ratios {
		ratios[round] = math.Log(a[round] / b[round])
	}
	return meanOfLogs(ratios, Alpha/float64(comparisons))
}

// UnpairedRatio is [PairedRatio] for unrelated samples, by Welch's method.
func UnpairedRatio(a, b []float64, comparisons int) Estimate {
	meanA, varianceA := stat.MeanVariance(logs(a), nil)
	meanB, varianceB := stat.MeanVariance(logs(b), nil)
	countA, countB := float64(len(a)), float64(len(b))
	errorA, errorB := max(varianceA, 0)/countA, max(varianceB, 0)/countB
	freedom := min(countA, countB) - 1
	if freedom >= 1 && errorA+errorB > 0 {
		freedom = max(freedom, (errorA+errorB)*(errorA+errorB)/(errorA*errorA/(countA-1)+errorB*errorB/(countB-1)))
	}
	return estimate(meanA-meanB, math.Sqrt(errorA+errorB), freedom, Alpha/float64(comparisons)).exp()
}

// Growth fits time = c·size^k to one time for each of two or more sizes, and
// returns k. The interval comes from how far the points lie from that line.
func Growth(sizes, times []float64) Estimate {
	x, y := logs(sizes), logs(times)
	intercept, slope := stat.LinearRegression(x, y, nil, false)
	squares := 0.0
	for i := range x {
		squares += math.Pow(y[i]-intercept-slope*x[i], 2)
	}
	n := float64(len(x))
	return estimate(slope, math.Sqrt(squares/(n-2)/(stat.Variance(x, nil)*(n-1))), n-2, Alpha)
}

// Holm returns the p-values corrected for all of them being tested at once.
func Holm(p []float64) []float64 {
	order := make([]int, len(p))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(p[a], p[b]) })
	corrected, floor := make([]float64, len(p)), 0.0
	for rank, i := range order {
		floor = max(floor, min(1, p[i]*float64(len(p)-rank)))
		corrected[i] = floor
	}
	return corrected
}
