package verdict

import (
	"math"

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

// marginPrecision is how closely the leader's margin is measured, as a share of it.
const marginPrecision = 0.02

// InDoubt takes the times of rivals that ran in rounds, and says whose place
// needs more of them. The leader's margin over the runner-up is measured
// finely. Any other rival needs only to be clearly behind those two.
func InDoubt(times [][]float64, layouts int) []bool {
	doubt := make([]bool, len(times))
	if len(times) == 1 {
		doubt[0] = !isSharp(Mean(times[0]), marginPrecision)
		return doubt
	}
	ratio := func(base, other int, alpha float64) Estimate {
		return Samples{times[base], times[other], true, layouts}.Ratio(alpha)
	}
	leader, runnerUp := 0, 1
	for i := 1; i < len(times); i++ {
		switch {
		case ratio(leader, i, Alpha).Value < 1:
			leader, runnerUp = i, leader
		case ratio(runnerUp, i, Alpha).Value < 1:
			runnerUp = i
		}
	}
	for i := range times {
		if i == leader {
			continue
		}
		if i == runnerUp || !isFarBehind(ratio(runnerUp, i, Alpha), ratio(leader, i, Alpha/float64(len(times)-1))) {
			doubt[i] = len(times[i]) < plentiful || !isSharp(ratio(leader, i, Alpha), marginPrecision)
		}
		doubt[leader] = doubt[leader] || doubt[i]
	}
	doubt[runnerUp] = doubt[leader]
	return doubt
}

func isSharp(e Estimate, precision float64) bool { return e.width()/2 <= precision*e.Value }

// isFarBehind asks less precision the larger the gap: a fifth of its logarithm.
func isFarBehind(behindRunnerUp, behindLeader Estimate) bool {
	if behindLeader.Interval == nil || !behindRunnerUp.Excludes(1) {
		return false
	}
	return math.Log(behindLeader.Interval.High/behindLeader.Value) <= math.Log(behindLeader.Value)/5
}
