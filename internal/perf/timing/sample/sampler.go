// Package sample takes the samples of benchmarks in test binaries. It finds out how long
// a sample should be, and how it can be taken so that it gives the figure of go test.
//
// A group's first round is a pilot, in which each contender has the machine to itself. Any later round that shows
// the method to be unfair, or the samples far too short, is a trial too. No trial counts.
package sample

import (
	"context"
	"errors"
	"time"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/timing/race"
)

// Options say how a [Sampler] takes samples.
type Options struct {
	// Time is the most that the group will be given.
	Time time.Duration
	// SampleTime or Iterations, if not 0, fixes the length of a sample.
	SampleTime time.Duration
	Iterations int
	// Portable takes every round in turn, as on systems other than Linux.
	Portable bool
	// SharedCount gives every contender the same number of iterations,
	// so that what two builds of one benchmark spread over them compares.
	SharedCount bool
	// Units has the Unit lines that the benchmarks print.
	Units *results.File
	Suite *Suite
	// Warn receives what is found wrong with a contender.
	Warn func(contender int, warning results.Note) error
}

// A Sampler samples the benchmarks of one group. It implements [race.Sampler].
type Sampler struct {
	Options
	contenders []*contender

	reason                reason
	hadPilot, isDependent bool
	// sharedRounds counts those that were taken on one core.
	sharedRounds int
	// inTurn sums up the rounds that were taken so only because it allocates.
	inTurn activity
	// History has the results of every round of builds that all gave one, trials too.
	History [][]*gotest.Result
	// taken counts the rounds of the present method, and corrections those that were far too short.
	taken, corrections int
	// short are the first of those rounds, for a long one to be set against. long is true if it disagreed.
	short [][]*run
	long  bool
}

// A contender is a benchmark, and what is known of it.
type contender struct {
	*gotest.Benchmark
	// pilot is its run with the machine to itself.
	pilot *run
	// activity sums up what the threads did in the samples so far.
	activity activity
	// knowsEarlier is true once runs have shown how the benchmarks before it must run.
	knowsEarlier bool
	// usualCost is the cost of the last round, leaving aside a long round on trial.
	usualCost time.Duration
}

// NewSampler returns a sampler whose contenders are the benchmarks, in that order.
func NewSampler(benchmarks []*gotest.Benchmark, options Options) *Sampler {
	s := &Sampler{Options: options}
	for _, b := range benchmarks {
		s.contenders = append(s.contenders, &contender{Benchmark: b})
	}
	switch {
	case len(benchmarks) > maxAtOnce:
		s.reason = tooMany
	case s.Portable || !canShareACore():
		s.reason = portable
	}
	s.shareEarlier()
	return s
}

// Rest does nothing, as the suite has all that outlasts a round.
func (s *Sampler) Rest() {}

// Round takes one round within the suite's pass.
func (s *Sampler) Round(ctx context.Context, _ int, places []int) (round race.Round, err error) {
	began := time.Now()
	length, triesLong := s.nextLength()
	runs, err := s.newRuns(ctx, places, length)
	if err != nil {
		return round, err
	}
	round.Linking = time.Since(began)
	s.execute(ctx, runs)
	cost := time.Since(began) - round.Linking

	method := s.describe()
	mustRepeat, err := s.investigate(ctx, runs)
	if err != nil {
		return round, err
	}
	if len(runs) == len(s.contenders) && s.SharedCount && !anyFailed(runs) {
		results := make([]*gotest.Result, len(runs))
		for _, r := range runs {
			results[r.place] = r.result
		}
		s.History = append(s.History, results)
	}
	round.IsTrial = !s.hadPilot || mustRepeat
	switch {
	case mustRepeat || anyFailed(runs):
	case s.correctEstimates(runs, length):
		round.IsTrial = true
	case !s.hadPilot:
		s.learnFromPilot(runs)
	default:
		s.checkMethod(ctx, runs)
	}
	switch {
	case s.describe() != method:
		round.IsTrial, s.taken, s.short = true, 0, nil
	case !round.IsTrial && !anyFailed(runs):
		s.taken++
		s.checkLength(ctx, runs, triesLong)
	}

	round.Method = s.describe()
	round.Outcomes = s.outcomesOf(runs, cost, triesLong, mustRepeat)
	round.Outcomes[0].Preparation += time.Since(began) - round.Linking - cost
	return round, nil
}

func (s *Sampler) newRuns(ctx context.Context, places []int, length time.Duration) (runs []*run, err error) {
	var benchmarks []*gotest.Benchmark
	for _, c := range s.contenders {
		benchmarks = append(benchmarks, c.Benchmark)
	}
	binaries, err := s.Suite.link(ctx, benchmarks)
	for _, i := range places {
		runs = append(runs, &run{Benchmark: benchmarks[i], binary: binaries[i], iterations: s.iterations(i, length), earlier: benchmarks[i].Earlier, place: i})
	}
	return runs, err
}

func (s *Sampler) execute(ctx context.Context, runs []*run) {
	measure := inTurn
	switch {
	case !s.hadPilot && canShareACore():
		measure = watchedInTurn
	case s.reason == noReason:
		measure = together
	}
	if s.reason == collides || s.reason == tooMany {
		s.Suite.executeApart(ctx, runs, measure)
	} else {
		s.Suite.execute(ctx, runs, measure)
	}
}

// investigate looks into runs that failed, or did other work than before. It reports whether it found the lab to blame.
func (s *Sampler) investigate(ctx context.Context, runs []*run) (mustRepeat bool, err error) {
	for _, r := range runs {
		if r.err != nil && !r.isolated {
			again := r.again()
			if s.Suite.executeApart(ctx, []*run{again}, inTurn); again.err == nil {
				s.reason = collides
				return true, nil
			}
		}
		c := s.contenders[r.place]
		if r.err != nil || differ(r.result, c.Listed) && (c.pilot == nil || differ(r.result, c.pilot.result)) {
			err = errors.Join(err, s.findEarlier(ctx, r))
		}
		mustRepeat = mustRepeat || c.Earlier != r.earlier
	}
	return mustRepeat, err
}

// outcomesOf makes a slow rival pay for its own samples.
func (s *Sampler) outcomesOf(runs []*run, cost time.Duration, triedLong, forgive bool) []race.Outcome {
	weights, total := make([]float64, len(runs)), 0.0
	for k, r := range runs {
		if weights[k] = 1; !anyFailed(runs) {
			weights[k] = float64(r.length())
		}
		total += weights[k]
	}
	outcomes := make([]race.Outcome, len(runs))
	for k, r := range runs {
		c, share := s.contenders[r.place], time.Duration(float64(cost)*weights[k]/total)
		if !triedLong || s.long {
			c.usualCost = share
		}
		outcomes[k] = race.Outcome{Cost: c.usualCost, Preparation: share - c.usualCost}
		if r.err == nil {
			outcomes[k].Sample = r.sample()
		} else if !forgive {
			outcomes[k].Err = r.err
		}
	}
	return outcomes
}
