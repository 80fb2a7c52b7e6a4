package sample

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/source/gotest"
)

const (
	// UsualLength is how long a sample runs: short enough for many rounds, and long beside a time slice and a collection.
	// The first few are half as long, which settles most rows.
	UsualLength = 40 * time.Millisecond
	// minPilotLength lets the work of a second core stand out from startCPU, however short the samples are to be.
	minPilotLength = 10 * startCPU
	// longLength is go test's own.
	longLength = time.Second
	// shortRounds come before the long one, to know how much samples vary. With it, they are the fewest that a race takes.
	shortRounds = 4
	// longRounds is how many rounds of long samples must fit in a group's time: one more than a verdict needs.
	longRounds = 6
)

// nextLength returns how long the next round's samples are, and whether it is the long round that checks the short ones.
// A short one can miss a rare slow operation, a collection of a large heap or a cost that grows with b.N, and it overstates a set-up that is timed.
func (s *Sampler) nextLength() (length time.Duration, triesLong bool) {
	if length = s.SampleTime; length == 0 {
		length = min(UsualLength, max(s.Time/50, UsualLength/2))
		if s.taken < shortRounds {
			length /= 2
		}
	}
	if !s.hadPilot {
		return max(length, minPilotLength), false
	}
	if s.SampleTime > 0 || s.Iterations > 0 {
		return length, false
	}
	longest := min(longLength, s.Time/time.Duration(longRounds*len(s.contenders)))
	var setUp, slowest time.Duration
	for _, c := range s.contenders {
		if c.pilot != nil {
			setUp, slowest = max(setUp, c.pilot.setUp), max(slowest, c.pilot.length()/time.Duration(c.pilot.iterations))
		}
	}
	// A heavy set-up is repeated for every sample, so it should buy a longer one.
	length = max(length, min(setUp/4, longest))
	// A long sample of a slow operation is no more than a few short ones.
	triesLong = s.taken == shortRounds && !s.long && 4*slowest <= longest && 2*length <= longest
	if triesLong || s.long {
		// On a busy machine, CPU time passes more slowly than the group's time does.
		return max(length, time.Duration(float64(longest)*s.shareOfCore())), triesLong
	}
	return length, false
}

// shareOfCore returns how much of their core the short rounds had, if they went by CPU time.
func (s *Sampler) shareOfCore() float64 {
	if s.reason != noReason || len(s.short) == 0 {
		return 1
	}
	var cpu, clock time.Duration
	for _, runs := range s.short {
		var longest time.Duration
		for _, r := range runs {
			cpu, longest = cpu+r.result.CPU, max(longest, r.result.Elapsed)
		}
		clock += longest
	}
	return min(1, cpu.Seconds()/clock.Seconds())
}

// checkLength keeps to short samples only if the long one tells the same story.
func (s *Sampler) checkLength(ctx context.Context, runs []*run, isLong bool) {
	runs = slices.SortedFunc(slices.Values(runs), func(a, b *run) int { return a.place - b.place })
	switch {
	case isLong:
		// A rival may have failed since.
		comparable := slices.DeleteFunc(slices.Clone(s.short), func(short []*run) bool { return len(short) != len(runs) })
		long := samplesOf(runs)[0]
		// The short rounds were seconds ago, when the machine may have had another speed. So fresh ones must disagree too.
		s.long = len(comparable) > 0 && disagree(samplesOf(comparable...), long) && s.stillDisagree(ctx, comparable, long)
	case len(s.short) < shortRounds:
		s.short = append(s.short, runs)
	}
}

func (s *Sampler) stillDisagree(ctx context.Context, short [][]*run, long []results.Sample) bool {
	var repeated [][]*run
	for _, round := range short {
		var runs []*run
		for _, r := range round {
			runs = append(runs, r.again())
		}
		if s.execute(ctx, runs); anyFailed(runs) {
			return true
		}
		repeated = append(repeated, runs)
	}
	return disagree(samplesOf(repeated...), long)
}

func samplesOf(rounds ...[]*run) (samples [][]results.Sample) {
	for _, runs := range rounds {
		round := make([]results.Sample, len(runs))
		for k, r := range runs {
			round[k] = r.sample()
		}
		samples = append(samples, round)
	}
	return samples
}

// disagree reports whether a round of long samples lies outside what the rounds of short ones lead us to expect.
func disagree(short [][]results.Sample, long []results.Sample) bool {
	const (
		// Times agree within this many deviations of the short ones, and a slack. With so few of them, a deviation is known only roughly.
		deviations = 3.5
		// A machine's speed drifts, which a ratio does not feel. It may change by maxDrift between samples.
		timeSlack, ratioSlack, maxDrift = 0.15, 0.04, 1.6
		// Bytes agree within this factor, and one more byte.
		bytesTolerance = 1.05
	)
	value := func(s results.Sample, unit string) float64 {
		v, _ := s.Value(unit)
		return v
	}
	distance := func(long float64, short []float64) float64 {
		return math.Abs(math.Log(long / verdict.Mean(short).Value))
	}
	for i := range long {
		var times, ratios, bytes []float64
		for _, round := range short {
			times = append(times, value(round[i], results.Time))
			ratios = append(ratios, value(round[i], results.Time)/value(round[0], results.Time))
			bytes = append(bytes, value(round[i], results.Bytes))
		}
		longTime, longBytes := value(long[i], results.Time), value(long[i], results.Bytes)
		least, most := slices.Min(bytes), slices.Max(bytes)
		switch {
		case distance(longTime, times) > min(deviations*verdict.Spread(times)+timeSlack, math.Log(maxDrift)),
			distance(longTime/value(long[0], results.Time), ratios) > deviations*verdict.Spread(ratios)+ratioSlack,
			longBytes > bytesTolerance*most+1+(most-least),
			bytesTolerance*longBytes+1+(most-least) < least:
			return true
		}
	}
	return false
}

// maxCorrections bounds the trials, for a benchmark whose time hardly grows with b.N.
const maxCorrections = 4

// correctEstimates lets samples correct a wrong listing. It reports whether one was far too short to trust.
func (s *Sampler) correctEstimates(runs []*run, length time.Duration) (tooShort bool) {
	// A busy machine's speed varies by less than this factor, and the count should not follow noise.
	const tolerance = 2
	for _, r := range runs {
		c, measured := s.contenders[r.place], r.length().Seconds()/float64(r.iterations)
		if !s.hadPilot || isOff(measured, c.PerIteration, tolerance) {
			c.PerIteration = measured
		}
	}
	if s.corrections == maxCorrections || !slices.ContainsFunc(runs, func(r *run) bool {
		return r.length() < length/(2*tolerance) && s.iterations(r.place, length) > tolerance*r.iterations
	}) {
		return false
	}
	s.corrections++
	return true
}

// maxSharedRatio is how much faster than another a build may be and still share its count. Beyond that, its samples would be too short.
const maxSharedRatio = 8

// iterations returns the count for a sample of about the given length. It varies from
// round to round, so that a collection does not always fall just inside or just outside.
func (s *Sampler) iterations(place int, length time.Duration) int {
	if s.Iterations > 0 {
		return s.Iterations
	}
	own := s.contenders[place].PerIteration
	perIteration := own
	if s.SharedCount {
		for _, other := range s.contenders {
			perIteration = max(perIteration, min(other.PerIteration, maxSharedRatio*own))
		}
	}
	count := length.Seconds() * (0.75 + scatter(s.taken)/2) / perIteration
	return int(min(max(math.Round(count), 1), gotest.MaxIterations))
}

// scatter returns the k-th of a series that starts at a half, and spreads evenly from 0 to 1.
func scatter(k int) float64 {
	_, fraction := math.Modf(0.5 + float64(k)*math.Phi)
	return fraction
}
