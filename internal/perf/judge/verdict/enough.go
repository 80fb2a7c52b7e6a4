package verdict

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/algolab/algolab/internal/perf/judge/results"
)

// earlyAlpha is the chance of error that an interval must meet to end a race early.
// A race is looked at many times, and each look is a new chance to be lucky. So
// a look is held to a far stricter standard than the verdict that follows it.
const earlyAlpha = Alpha / 50

// Settled reports whether more samples would hardly change the verdict on a unit:
// a strict interval lies wholly within the threshold, or wholly past it.
func Settled(s Samples, threshold float64) bool {
	row := Row{Samples: s, Unit: results.Time, Rule: Rule{Threshold: threshold}}
	row.measure(earlyAlpha)
	switch {
	case row.Unjudged:
		return false
	case !row.noisy:
		return true
	case row.Change == nil || row.Change.Interval == nil:
		return row.p < earlyAlpha
	case row.Change.Interval.Low > threshold || row.Change.Interval.High < -threshold:
		return true
	}
	row.decide(false)
	return row.Verdict == Same
}

// ChanceOfError returns about how likely the samples are to lie on the wrong side of the threshold, up to a half.
func ChanceOfError(s Samples, threshold float64) float64 {
	if len(s.Base) == 0 || len(s.Other) == 0 {
		return 0
	}
	ratio := s.Ratio(Alpha)
	if ratio.Interval == nil {
		return 0.5
	}
	const deviationsInInterval = 4
	deviation := math.Log(ratio.Interval.High/ratio.Interval.Low) / deviationsInInterval
	if deviation == 0 {
		return 0
	}
	return distuv.UnitNormal.Survival(math.Abs(math.Log(ratio.Value/(1+threshold))) / deviation)
}
