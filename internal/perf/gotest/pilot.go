package gotest

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/algolab/algolab/internal/perf/race"
	"github.com/algolab/algolab/internal/perf/results"
	"github.com/algolab/algolab/internal/perf/verdict"
)

const (
	// usualLength is how long a sample runs: short enough for many rounds, and long beside the start of a process.
	usualLength = 40 * time.Millisecond
	// longLength is go test's own.
	longLength = time.Second
	// mostIterations is go test's too.
	mostIterations = 1_000_000_000
	// trialRounds are taken before the long sample, to know how much samples vary.
	trialRounds = 6
	// longRounds is how many rounds of long samples must fit in a heat's time: those of a verdict, and the pilot.
	longRounds = 6
)

// pilot finds how many iterations make a sample, and how samples can be taken fairly.
func (t *Track) pilot(ctx context.Context) error {
	t.length = cmp.Or(t.SampleTime, min(usualLength, max(t.Time/50, usualLength/4)))
	longest := min(longLength, t.Time/time.Duration(longRounds*len(t.entries)))
	if t.Portable || !canSlice() {
		t.obstacle = notPortable
	} else if len(t.entries) > mostAtOnce {
		t.obstacle = tooMany
	}
	var setUp time.Duration
	for _, e := range t.entries {
		if err := t.rampUp(ctx, e); err != nil {
			return err
		}
		setUp = max(setUp, e.setUp)
	}
	if t.SampleTime > 0 {
		return nil
	}
	// A heavy set-up is repeated for every sample, so it should buy a longer one.
	t.length = max(t.length, min(setUp, longest))
	return t.tryLongSamples(ctx, longest)
}

// rampUp runs a benchmark alone, with more iterations each time, until a run is long enough to learn from.
func (t *Track) rampUp(ctx context.Context, e *entry) error {
	target := 2 * t.length
	var first *run
	for iterations, growth := 1, 100.0; ; growth = 1000 {
		r := t.newRun(e, 0, iterations)
		if err := inTurn(ctx, []*run{r}, t.Timeout, t.obstacle == noObstacle); err != nil {
			return err
		}
		e.preparation += r.cost
		if r.err != nil {
			e.err = r.err
			return nil
		}
		if first == nil {
			first, e.setUp = r, max(r.cost-r.timed(), 0)
		}
		span := spanOf(r, first)
		e.perIteration = span.Seconds() / float64(iterations)
		if span >= target/2 || iterations == mostIterations {
			e.alone = r
			t.obstacle = cmp.Or(t.obstacle, obstacleIn(r, first, t.isExact))
			return nil
		}
		iterations = int(min(target.Seconds()/e.perIteration, growth*float64(iterations), mostIterations))
	}
}

// spanOf returns how long a run's iterations took, with any time for which they stopped the timer.
func spanOf(r, first *run) time.Duration {
	// Half as much again allows for the chance in what a process costs.
	untimed := r.cost - first.cost*3/2
	if r.timed() > r.cost { // a time of the benchmark's own making
		return max(untimed, r.cost/2)
	}
	return max(r.timed(), untimed, 1)
}

// tryLongSamples keeps to short samples only if a long one tells the same story.
// A short one can miss a rare slow operation, a collection of a large heap, or a cost that grows with b.N.
func (t *Track) tryLongSamples(ctx context.Context, longest time.Duration) error {
	var everyone []int
	for i, e := range t.entries {
		if e.err == nil {
			everyone = append(everyone, i)
		}
	}
	// A long sample of a slow operation is no more than a few short ones.
	isSlow := func(i int) bool { return 4*t.entries[i].perIteration > longest.Seconds() }
	if longest < 2*t.length || len(everyone) == 0 || slices.ContainsFunc(everyone, isSlow) {
		return nil
	}
	firstMethod := t.obstacle
	var short [][]race.Outcome
	for round := range trialRounds {
		outcomes, err := t.sample(ctx, round, everyone, t.length)
		if err != nil || t.noteFailures(everyone, outcomes) {
			return err
		}
		short = append(short, outcomes)
	}
	whenShort := t.takeActivity()
	long, err := t.sample(ctx, 0, everyone, longest)
	if err != nil || t.noteFailures(everyone, long) {
		return err
	}
	// Times in slices and in turn differ by more than noise, so only like is compared with like.
	sameMethod := t.obstacle == firstMethod
	switch {
	case t.takeActivity().differsFrom(whenShort) || sameMethod && disagree(short, long):
		t.length, t.long = longest, true
		t.keep(everyone, long)
		t.discard(everyone, short...)
	case sameMethod:
		t.keep(everyone, short...)
		t.discard(everyone, long)
	default:
		t.discard(everyone, append(short, long)...)
		return t.tryLongSamples(ctx, longest)
	}
	return nil
}

// takeActivity returns what all have done in slices since the last call.
func (t *Track) takeActivity() (total activity) {
	for _, e := range t.entries {
		total = total.plus(e.activity)
		e.activity = activity{}
	}
	return total
}

// keep makes trial rounds the first rounds of the race.
func (t *Track) keep(contenders []int, rounds ...[]race.Outcome) {
	for _, outcomes := range rounds {
		for k, i := range contenders {
			t.entries[i].ready = append(t.entries[i].ready, outcomes[k])
		}
	}
}

// discard keeps only the cost of trial rounds.
func (t *Track) discard(contenders []int, rounds ...[]race.Outcome) {
	for _, outcomes := range rounds {
		for k, i := range contenders {
			t.entries[i].preparation += outcomes[k].Cost
		}
	}
}

func (t *Track) noteFailures(contenders []int, outcomes []race.Outcome) (anyFailed bool) {
	for i, outcome := range outcomes {
		t.entries[contenders[i]].err = outcome.Err
		anyFailed = anyFailed || outcome.Err != nil
	}
	return anyFailed
}

// disagree reports whether a round of long samples lies outside what the rounds of short ones lead us to expect.
func disagree(short [][]race.Outcome, long []race.Outcome) bool {
	const (
		// machineMoods is the factor by which a busy machine's speed may change between samples.
		machineMoods = 1.6
		// Ratios within this many deviations, and one more percent, agree.
		deviations, slack = 3.5, 0.01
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
		longTime := value(long[i], results.Time)
		longRatio := longTime / value(long[0], results.Time)
		switch {
		case math.Abs(math.Log(longTime/verdict.Mean(times).Value)) > math.Log(machineMoods),
			math.Abs(math.Log(longRatio/verdict.Mean(ratios).Value)) > deviations*verdict.Spread(ratios)+slack,
			value(long[i], results.Bytes) > 1.05*slices.Max(bytes)+1:
			return true
		}
	}
	return false
}
