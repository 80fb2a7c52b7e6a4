package flame

import (
	"math"
	"strconv"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/algolab/algolab/internal/perf/timing/profiling"
)

// A sampled figure has changed if it moved by this share of the larger side, and by enough standard deviations.
const (
	leastChange = 0.05
	// Chance takes a total this far in one diff of 80.
	totalDeviations = 2.5
	// A diff tests dozens of parts, so each may pass by chance only once in 1,000.
	partDeviations = 3.3
)

// changed reports whether a difference is more than chance would make.
//
// A figure is a count of samples times the worth of one. If nothing changed, the samples
// divide between the sides in inverse proportion to their worth. The G-test says how far
// the counts are from that, and unlike a normal approximation it holds for a few samples.
func (g Graph) changed(c cost, deviations float64) bool {
	change := math.Abs(c.change())
	if g.isCount() {
		// All that varies in a count may lie in one line.
		const roundOff = 1e-9
		return change > spread(g.sides[newSide].Run)+spread(g.sides[oldSide].Run)+roundOff*c.larger()
	}
	if change == 0 || change < leastChange*c.larger() {
		return false
	}
	newWorth, oldWorth := g.worth(c, newSide), g.worth(c, oldSide)
	if newWorth == 0 && oldWorth == 0 {
		return true
	}
	if newWorth == 0 || oldWorth == 0 {
		return change >= deviations*c.errorOfChange()
	}
	newCount, oldCount := math.Abs(c.value[newSide])/newWorth, math.Abs(c.value[oldSide])/oldWorth
	all, newShare := newCount+oldCount, oldWorth/(newWorth+oldWorth)
	statistic := 2 * (surprise(newCount, all*newShare) + surprise(oldCount, all*(1-newShare)))
	return statistic >= deviations*deviations
}

// surprise is one term of the G-test.
func surprise(count, expected float64) float64 {
	if count == 0 {
		return 0
	}
	return count * math.Log(count/expected)
}

func spread(r profiling.Run) float64 { return r.Most - r.Least }

// worth returns what one sample adds to a side's figure, or 0 if chance has no part in it.
// A side without samples would have had some like the other's.
func (g Graph) worth(c cost, i int) float64 {
	if c.value[i] != 0 {
		return c.variance[i] / math.Abs(c.value[i])
	}
	if other := 1 - i; c.value[other] != 0 {
		return g.worth(c, other) * g.sides[i].perSample() / g.sides[other].perSample()
	}
	return 0
}

// perSample is in proportion to the worth of a sample, on either side of a diff.
func (s side) perSample() float64 {
	size := 1.0
	if s.data.PeriodType != nil {
		size = unitOf(s.data.PeriodType.Unit).size
	}
	return float64(max(s.data.Period, 1)) * size * s.scale / unitOf(s.kind().Unit).size
}

// sampling returns how many samples stand behind an entry of the profile, and the variance
// of its value. Both are 0 if every event was recorded, or the profile does not say.
func (p Profile) sampling(entry *profile.Sample) (samples, variance float64) {
	if p.data.PeriodType == nil || p.data.Period <= 1 {
		return 0, 0
	}
	value, period := math.Abs(float64(entry.Value[p.measure])), float64(p.data.Period)
	periodUnit, valueUnit := unitOf(p.data.PeriodType.Unit), unitOf(p.kind().Unit)
	if sizes := entry.NumLabel["bytes"]; periodUnit.base == byteUnit && len(sizes) == 1 && sizes[0] > 0 {
		size, chance := float64(sizes[0]), profiling.ChanceOfSampling(sizes[0], p.data.Period)
		worth := 1 / chance
		if valueUnit.base == byteUnit {
			worth *= size
		}
		return value / worth, value * worth * (1 - chance)
	}
	if p.kind().Type == "samples" {
		return value, value
	}
	if periodUnit.base != valueUnit.base {
		return 0, 0
	}
	worth := period * periodUnit.size / valueUnit.size
	return value / worth, value * worth
}

// Samples returns how many samples the profile rests on. That is 0 if it is empty, or was not taken by sampling.
func (p Profile) Samples() int {
	total := 0.0
	for _, entry := range p.samples() {
		samples, _ := p.sampling(entry)
		total += samples
	}
	return int(math.Ceil(math.Round(10*total) / 10)) // taking the set-up out leaves parts of samples
}

// supported rounds the number that starts a text, such as "1.23 ms", to the first digit that
// chance could change. The error is the number's standard error, as a share of it.
func supported(text string, relativeError float64) string {
	suffix := strings.TrimLeft(text, "-0123456789.")
	number := strings.TrimSuffix(text, suffix)
	value, err := strconv.ParseFloat(number, 64)
	if err != nil || value == 0 || !(relativeError > 0) {
		return text
	}
	place := int(math.Floor(math.Log10(math.Abs(value) * min(relativeError, 1))))
	if _, decimals, _ := strings.Cut(number, "."); place <= -len(decimals) {
		return text
	}
	step := math.Pow10(place)
	return strconv.FormatFloat(math.Round(value/step)*step, 'f', max(0, -place), 64) + suffix
}
