package verdict

import (
	"github.com/algolab/algolab/internal/perf/results"
)

// earlyAlpha is the chance of error that an interval must meet to end a race early.
// A race is looked at many times, and each look is a new chance to be lucky. So
// a look is held to a far stricter standard than the verdict that follows it.
const earlyAlpha = Alpha / 50

// Settled reports whether more samples would hardly change the verdict on a unit:
// a strict interval lies wholly within the threshold, or wholly past it.
func Settled(s Samples, threshold float64) bool {
	row := Row{Samples: s, Unit: results.Time}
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
	row.decide(false, threshold)
	return row.Verdict == Same
}
