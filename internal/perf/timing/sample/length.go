package sample

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/timing/race"
)

const (
	// longLength is go test's own.
	longLength = time.Second
	// trialRounds are taken before the long sample, to know how much samples vary.
	trialRounds = 6
	// longRounds is how many rounds of long samples must fit in a group's time: those of a verdict, and the trial.
	longRounds = 6
)

// chooseLength keeps to short samples only if a long one tells the same story. A short one can miss a rare slow operation,
// a collection of a large heap or a cost that grows with b.N, and it overstates a set-up that is timed.
func (s *Sampler) chooseLength(ctx context.Context) error {
	places := s.working()
	if s.SampleTime > 0 || s.Iterations > 0 || len(places) == 0 {
		return nil
	}
	longest := min(longLength, s.Time/time.Duration(longRounds*len(s.contenders)))
	var setUp, slowest time.Duration
	for _, i := range places {
		pilot := s.contenders[i].pilot
		setUp = max(setUp, pilot.process.reach+pilot.setUp)
		slowest = max(slowest, pilot.length()/time.Duration(pilot.iterations))
	}
	// A heavy set-up is repeated for every sample, so it should buy a longer one. It may leave no time for trials.
	s.length = max(s.length, min(setUp/4, longest))
	// A long sample of a slow operation is no more than a few short ones.
	if trialRounds*setUp > s.Time/4 || longest < 2*s.length || 4*slowest > longest {
		return nil
	}
	return s.tryLongSample(ctx, places, longest)
}

func (s *Sampler) tryLongSample(ctx context.Context, places []int, longest time.Duration) error {
	method := s.reason
	var short [][]*run
	for round := range trialRounds {
		runs, err := s.sample(ctx, round, places, s.length)
		if err != nil || s.noteFailures(runs) {
			return err
		}
		short = append(short, runs)
	}
	if s.reason == noReason {
		// On a busy machine, CPU time passes more slowly than the group's time does.
		longest = max(2*s.length, time.Duration(float64(longest)*shareOfCore(short)))
	}
	long, err := s.sample(ctx, 0, places, longest)
	if err != nil || s.noteFailures(long) {
		return err
	}
	switch {
	case s.reason != method: // CPU time and the clock's differ by more than noise, so only like is compared with like
		s.discard(slices.Concat(append(short, long)...))
		return s.tryLongSample(ctx, places, longest)
	case disagree(outcomesOf(short...), outcomesOf(long)[0]):
		s.length, s.long = longest, true
		s.keep(long)
		s.discard(slices.Concat(short...))
	default:
		s.keep(slices.Concat(short...))
		s.discard(long)
	}
	return nil
}

// shareOfCore returns how much of their core some rounds had.
func shareOfCore(rounds [][]*run) float64 {
	var cpu, clock time.Duration
	for _, runs := range rounds {
		var longest time.Duration
		for _, r := range runs {
			cpu, longest = cpu+r.result.CPU, max(longest, r.result.Elapsed)
		}
		clock += longest
	}
	return min(1, cpu.Seconds()/clock.Seconds())
}

// keep makes trial runs the first samples of the race.
func (s *Sampler) keep(runs []*run) {
	for _, r := range runs {
		c := s.contenders[r.place]
		c.ready = append(c.ready, r.outcome())
	}
}

func (s *Sampler) noteFailures(runs []*run) bool {
	for _, r := range runs {
		s.contenders[r.place].err = r.err
	}
	return anyFailed(runs)
}

func outcomesOf(rounds ...[]*run) (outcomes [][]race.Outcome) {
	for _, runs := range rounds {
		round := make([]race.Outcome, len(runs))
		for k, r := range runs {
			round[k] = r.outcome()
		}
		outcomes = append(outcomes, round)
	}
	return outcomes
}

// disagree reports whether a round of long samples lies outside what the rounds of short ones lead us to expect.
func disagree(short [][]race.Outcome, long []race.Outcome) bool {
	const (
		// speedTolerance is the factor by which a busy machine's speed may change between samples.
		speedTolerance = 1.6
		// Ratios within this many deviations, and one more percent, agree.
		deviations, slack = 3.5, 0.01
		// Bytes agree within this factor, and one more byte.
		bytesTolerance = 1.05
	)
	value := func(o race.Outcome, unit string) float64 {
		v, _ := o.Sample.Value(unit)
		return v
	}
	for i := range long {
		var times, ratios, bytes []float64
		for _, round := range short {
			times = append(times, value(round[i], results.Time))
			ratios = append(ratios, value(round[i], results.Time)/value(round[0], results.Time))
			bytes = append(bytes, value(round[i], results.Bytes))
		}
		longTime, longBytes := value(long[i], results.Time), value(long[i], results.Bytes)
		longRatio := longTime / value(long[0], results.Time)
		switch {
		case isOff(longTime, verdict.Mean(times).Value, speedTolerance),
			math.Abs(math.Log(longRatio/verdict.Mean(ratios).Value)) > deviations*verdict.Spread(ratios)+slack,
			longBytes > bytesTolerance*slices.Max(bytes)+1,
			bytesTolerance*longBytes+1 < slices.Min(bytes):
			return true
		}
	}
	return false
}
