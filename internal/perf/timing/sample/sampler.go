// Package sample takes the samples of benchmarks in test binaries. It finds out how long
// a sample should be, and how it can be taken so that it gives the figure of go test.
package sample

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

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
	// UnitLines are those that the benchmarks print.
	UnitLines []string
	Pool      *Pool
	// Warn receives what the pilot finds wrong with a contender.
	Warn func(contender int, warning results.Note) error
}

// A Sampler samples the benchmarks of one group.
type Sampler struct {
	Options
	contenders []*contender

	// What the pilot found. length is 0 before it.
	length      time.Duration
	long        bool
	reason      reason
	isDependent bool
	// checkedDeadline is true once a round taken together has been set against the pilot.
	checkedDeadline bool
}

// A contender is a benchmark, and what is known of it.
type contender struct {
	*gotest.Benchmark
	// perIteration is in seconds, and includes any time for which the timer is stopped.
	perIteration float64
	// pilot is its run with the machine to itself.
	pilot *run
	// activity is that of its samples so far.
	activity activity

	// What the pilot leaves for the first rounds to hand over.
	preparation time.Duration
	ready       []race.Outcome
	err         error
}

// NewSampler returns a sampler whose contenders are the benchmarks, in that order.
func NewSampler(benchmarks []*gotest.Benchmark, options Options) *Sampler {
	s := &Sampler{Options: options}
	for _, b := range benchmarks {
		s.contenders = append(s.contenders, &contender{Benchmark: b, perIteration: b.Listed.PerIteration()})
	}
	return s
}

// Rest implements [race.Sampler]. Only the pool outlasts a round.
func (s *Sampler) Rest() {}

// Round implements [race.Sampler].
func (s *Sampler) Round(ctx context.Context, round int, places []int) ([]race.Outcome, error) {
	if round == 0 {
		if err := s.Pilot(ctx); err != nil {
			return nil, err
		}
		if err := s.chooseLength(ctx); err != nil {
			return nil, err
		}
	}
	needed := slices.DeleteFunc(slices.Clone(places), func(i int) bool { return s.contenders[i].err != nil || len(s.contenders[i].ready) > 0 })
	fresh, err := s.sample(ctx, round, needed, s.length)
	if err != nil {
		return nil, err
	}
	outcomes := make([]race.Outcome, len(places))
	for k, i := range places {
		c := s.contenders[i]
		switch {
		case c.err != nil:
			outcomes[k].Err = c.err
		case len(c.ready) > 0:
			outcomes[k], c.ready = c.ready[0], c.ready[1:]
		default:
			outcomes[k], fresh = fresh[0].outcome(), fresh[1:]
		}
		outcomes[k].Method = s.describe()
		outcomes[k].Preparation, c.preparation = c.preparation, 0
	}
	return outcomes, nil
}

// maxRetakes bounds the corrections of one round, for a benchmark whose time hardly grows with b.N.
const maxRetakes = 4

// sample takes one round. It takes it again if the method proves unfair, or the samples far too short.
func (s *Sampler) sample(ctx context.Context, round int, places []int, length time.Duration) ([]*run, error) {
	for retakes := 0; ; retakes++ {
		runs, err := s.newRuns(ctx, round, places, length)
		if err != nil {
			return nil, err
		}
		before := s.reason
		if err := s.execute(ctx, runs); err != nil {
			return nil, err
		}
		tooShort := s.correctEstimates(runs, length)
		if s.reason == before && (!tooShort || retakes >= maxRetakes) {
			return runs, nil
		}
		s.discard(runs)
	}
}

// execute runs a round by the sampler's method, and changes that if the round shows it to be unfair.
func (s *Sampler) execute(ctx context.Context, runs []*run) (err error) {
	switch s.reason {
	case collides, tooMany:
		return s.Pool.executeApart(ctx, runs)
	case noReason:
		err = s.Pool.execute(ctx, runs, together)
	default:
		err = s.Pool.execute(ctx, runs, inTurn(false))
	}
	if err != nil || anyFailed(runs) {
		return cmp.Or(err, s.checkForCollision(ctx, runs))
	}
	if s.reason != noReason {
		return nil
	}
	for _, r := range runs {
		c := s.contenders[r.place]
		c.activity = c.activity.plus(r.activity)
		s.reason = cmp.Or(s.reason, c.activity.reason())
	}
	return s.checkForDeadline(ctx, runs)
}

func anyFailed(runs []*run) bool {
	return slices.ContainsFunc(runs, func(r *run) bool { return r.err != nil })
}

// checkForCollision runs again, each by itself, those that failed beside others.
func (s *Sampler) checkForCollision(ctx context.Context, runs []*run) error {
	for _, r := range runs {
		if r.err == nil {
			continue
		}
		again := s.newRun(r.place, r.binary, r.iterations)
		if err := s.Pool.executeApart(ctx, []*run{again}); err != nil {
			return err
		}
		s.discard([]*run{again})
		if again.err == nil {
			s.reason = collides
			break
		}
	}
	return nil
}

// correctEstimates lets samples correct a wrong pilot. It reports whether one was far too short to trust.
func (s *Sampler) correctEstimates(runs []*run, length time.Duration) (tooShort bool) {
	// A busy machine's speed varies by less than this factor, and the count should not follow noise.
	const tolerance = 2
	if anyFailed(runs) {
		return false
	}
	for _, r := range runs {
		c, measured := s.contenders[r.place], r.length().Seconds()/float64(r.iterations)
		if measured > tolerance*c.perIteration || measured < c.perIteration/tolerance {
			c.perIteration = measured
		}
	}
	return slices.ContainsFunc(runs, func(r *run) bool {
		return r.length() < length/(2*tolerance) && s.iterations(r.place, length, 0) > tolerance*r.iterations
	})
}

// discard keeps only the cost of some runs.
func (s *Sampler) discard(runs []*run) {
	for _, r := range runs {
		s.contenders[r.place].preparation += r.cost
	}
}

// newRuns links the round's binaries, all at once.
func (s *Sampler) newRuns(ctx context.Context, round int, places []int, length time.Duration) ([]*run, error) {
	var packages []*gotest.Package
	for _, c := range s.contenders {
		if !slices.Contains(packages, c.Package) {
			packages = append(packages, c.Package)
		}
	}
	if len(places) == 0 {
		return nil, nil
	}
	binaries := make([]string, len(packages))
	var links errgroup.Group
	for i, p := range packages {
		links.Go(func() (err error) {
			binaries[i], err = p.Binary(ctx, round%gotest.Layouts, packages...)
			return err
		})
	}
	if err := links.Wait(); err != nil {
		return nil, err
	}
	runs := make([]*run, len(places))
	for k, i := range places {
		runs[k] = s.newRun(i, binaries[slices.Index(packages, s.contenders[i].Package)], s.iterations(i, length, round))
	}
	return runs, nil
}

func (s *Sampler) newRun(place int, binary string, iterations int) *run {
	c := s.contenders[place]
	return &run{Benchmark: c.Benchmark, binary: binary, iterations: iterations, earlier: c.Earlier, place: place}
}

// maxSharedRatio is how much faster than another a build may be and still share its count. Beyond that, its samples would be too short.
const maxSharedRatio = 8

// iterations returns the count for a sample of about the given length. It varies from
// round to round, so that a collection does not always fall just inside or just outside.
func (s *Sampler) iterations(place int, length time.Duration, round int) int {
	if s.Iterations > 0 {
		return s.Iterations
	}
	own := s.contenders[place].perIteration
	perIteration := own
	if s.SharedCount {
		for _, other := range s.contenders {
			perIteration = max(perIteration, min(other.perIteration, maxSharedRatio*own))
		}
	}
	count := length.Seconds() * (0.75 + scatter(round)/2) / perIteration
	return int(min(max(math.Round(count), 1), gotest.MaxIterations))
}

// scatter returns the k-th of a series that starts at a half, and spreads evenly from 0 to 1.
func scatter(k int) float64 {
	_, fraction := math.Modf(0.5 + float64(k)*math.Phi)
	return fraction
}

func (s *Sampler) isExact(unit string) bool {
	return slices.ContainsFunc(s.UnitLines, func(line string) bool {
		fields := strings.Fields(line)
		return len(fields) > 2 && fields[1] == unit && slices.Contains(fields[2:], "assume=exact")
	})
}

// working returns the places of the contenders that have not failed.
func (s *Sampler) working() (places []int) {
	for i, c := range s.contenders {
		if c.err == nil {
			places = append(places, i)
		}
	}
	return places
}
