package rank

import (
	"math"

	"github.com/algolab/algolab/internal/perf/verdict"
)

// marginPrecision is how closely the leader's margin is measured, as a share of it.
const marginPrecision = 0.02

// InDoubt takes the times of rivals that ran in rounds, and says whose place
// needs more of them. The leader's margin over the runner-up is measured
// finely. Any other rival needs only to be clearly behind those two.
func InDoubt(times [][]float64, layouts int) []bool {
	doubt := make([]bool, len(times))
	if len(times) == 1 {
		doubt[0] = !isSharp(verdict.Mean(times[0]), marginPrecision)
		return doubt
	}
	ratio := func(base, other int, alpha float64) verdict.Estimate {
		return verdict.Samples{Base: times[base], Other: times[other], Paired: true, Layouts: layouts}.Ratio(alpha)
	}
	leader, runnerUp := 0, 1
	for i := 1; i < len(times); i++ {
		switch {
		case ratio(leader, i, verdict.Alpha).Value < 1:
			leader, runnerUp = i, leader
		case ratio(runnerUp, i, verdict.Alpha).Value < 1:
			runnerUp = i
		}
	}
	for i := range times {
		if i == leader {
			continue
		}
		if i == runnerUp || !isFarBehind(ratio(runnerUp, i, verdict.Alpha), ratio(leader, i, verdict.Alpha/float64(len(times)-1))) {
			doubt[i] = len(times[i]) < verdict.Plentiful || !isSharp(ratio(leader, i, verdict.Alpha), marginPrecision)
		}
		doubt[leader] = doubt[leader] || doubt[i]
	}
	doubt[runnerUp] = doubt[leader]
	return doubt
}

func isSharp(e verdict.Estimate, precision float64) bool { return e.Width()/2 <= precision*e.Value }

// isFarBehind asks less precision the larger the gap: a fifth of its logarithm.
func isFarBehind(behindRunnerUp, behindLeader verdict.Estimate) bool {
	if behindLeader.Interval == nil || !behindRunnerUp.Excludes(1) {
		return false
	}
	return math.Log(behindLeader.Interval.High/behindLeader.Value) <= math.Log(behindLeader.Value)/5
}
