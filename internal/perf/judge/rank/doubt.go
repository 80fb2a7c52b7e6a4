package rank

import (
	"math"
	"slices"

	"github.com/algolab/algolab/internal/perf/judge/verdict"
)

// marginPrecision is how closely the leader's margin is measured, as a share of it.
const marginPrecision = 0.02

// A Need is what more samples of a rival would be good for.
type Need int

// The needs, the least first.
const (
	Enough    Need = iota
	Precision      // it is known to tie or to be slower, but not by how much
	Place          // it is the fastest, or its place is unconfirmed
)

// Needs takes the times of rivals that ran in rounds, and says who needs more of them. The leader's
// margin over the runner-up is measured finely. Any other rival needs only to be clearly behind those two.
func Needs(times [][]float64, layouts int) []Need {
	needs := make([]Need, len(times))
	if len(times) == 1 && !isSharp(verdict.Mean(times[0]), marginPrecision) {
		needs[0] = Precision
	}
	if len(times) < 2 {
		return needs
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
		behindLeader := ratio(leader, i, verdict.Alpha/float64(len(times)-1))
		switch {
		case standingOf(behindLeader, len(times[i])) == SeemsSlower:
			needs[i] = Place
		case i != runnerUp && isFarBehind(ratio(runnerUp, i, verdict.Alpha), behindLeader):
		case len(times[i]) < verdict.Plentiful || !isSharp(ratio(leader, i, verdict.Alpha), marginPrecision):
			needs[i] = Precision
		}
	}
	if slices.Max(needs) > Enough {
		needs[leader], needs[runnerUp] = Place, max(needs[runnerUp], Precision)
	}
	return needs
}

func isSharp(e verdict.Estimate, precision float64) bool { return e.Width()/2 <= precision*e.Value }

// isFarBehind asks less precision the larger the gap: a fifth of its logarithm.
func isFarBehind(behindRunnerUp, behindLeader verdict.Estimate) bool {
	if behindLeader.Interval == nil || !behindRunnerUp.Excludes(1) {
		return false
	}
	return math.Log(behindLeader.Interval.High/behindLeader.Value) <= math.Log(behindLeader.Value)/5
}
