package flame

import "math"

// A change counts if it is this many standard deviations of the sampling noise,
// and this share of the larger figure.
const (
	leastDeviations = 2.5
	leastChange     = 0.05
)

// changed reports whether a difference is more than sampling would make by chance.
//
// A figure is a count of samples times the worth of one. If nothing changed, the samples
// divide between the sides in inverse proportion to their worth. The G-test says how far
// the counts are from that, and unlike a normal approximation it holds for a few samples.
func (g Graph) changed(c cost) bool {
	change := math.Abs(c.change())
	if change == 0 || change < leastChange*c.larger() {
		return false
	}
	newWorth, oldWorth := g.sides[newSide].sampleWorth(), g.sides[oldSide].sampleWorth()
	if newWorth == 0 || oldWorth == 0 {
		return true
	}
	newCount, oldCount := math.Abs(c[newSide])/newWorth, math.Abs(c[oldSide])/oldWorth
	all, newShare := newCount+oldCount, oldWorth/(newWorth+oldWorth)
	statistic := 2 * (surprise(newCount, all*newShare) + surprise(oldCount, all*(1-newShare)))
	return statistic >= leastDeviations*leastDeviations
}

// surprise is one term of the G-test.
func surprise(count, expected float64) float64 {
	if count == 0 {
		return 0
	}
	return count * math.Log(count/expected)
}

// sampleWorth returns what one sample adds to a figure, or 0 if the profile does not say.
func (s side) sampleWorth() float64 {
	period := s.data.PeriodType
	if period == nil || s.data.Period <= 0 {
		return 0
	}
	if s.kind().Type == "samples" {
		return s.scale
	}
	periodUnit, sampleUnit := unitOf(period.Unit), unitOf(s.kind().Unit)
	isExact := s.data.Period == 1
	if isExact || periodUnit.base != sampleUnit.base {
		return 0
	}
	return float64(s.data.Period) * periodUnit.size / sampleUnit.size * s.scale
}
