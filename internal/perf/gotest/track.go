package gotest

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/algolab/algolab/internal/perf/race"
	"github.com/algolab/algolab/internal/perf/results"
)

// Options say how a [Track] takes samples.
type Options struct {
	// Time is the most that the heat will be given.
	Time time.Duration
	// SampleTime, if not 0, fixes the length of a sample.
	SampleTime time.Duration
	// Timeout is how long one process may run.
	Timeout time.Duration
	// Portable forbids slices, which only Linux has.
	Portable bool
	// SharedCount gives every contender the same number of iterations,
	// so that what two builds of one benchmark spread over them compares.
	SharedCount bool
	// UnitLines are those that the benchmarks print.
	UnitLines []string
}

// A Track samples the benchmarks of one heat, at one GOMAXPROCS.
type Track struct {
	Options
	procs   int
	entries []*entry

	// What the pilot found. length is 0 before it.
	length   time.Duration
	long     bool
	obstacle obstacle
	// sliced is true once a round has been taken in slices.
	sliced bool
}

// An entry is a contender, and what is known of it.
type entry struct {
	Benchmark
	// perIteration is in seconds, and includes any time for which the timer is stopped.
	perIteration float64
	setUp        time.Duration
	// alone is the pilot's last run.
	alone *run
	// activity is that of its samples in slices.
	activity activity

	// What the pilot leaves for the first rounds to hand over.
	preparation time.Duration
	ready       []race.Outcome
	err         error
}

// NewTrack returns a track whose contenders are the benchmarks, in that order.
func NewTrack(benchmarks []Benchmark, procs int, options Options) *Track {
	t := &Track{Options: options, procs: procs}
	for _, b := range benchmarks {
		t.entries = append(t.entries, &entry{Benchmark: b})
	}
	return t
}

// Rest implements [race.Track]. Nothing outlasts a round.
func (t *Track) Rest() {}

// Round implements [race.Track].
func (t *Track) Round(ctx context.Context, round int, contenders []int) ([]race.Outcome, error) {
	if t.length == 0 {
		if err := t.pilot(ctx); err != nil {
			return nil, err
		}
	}
	needed := slices.DeleteFunc(slices.Clone(contenders), func(i int) bool { return t.entries[i].err != nil || len(t.entries[i].ready) > 0 })
	fresh, err := t.sample(ctx, round, needed, t.length)
	if err != nil {
		return nil, err
	}
	outcomes := make([]race.Outcome, len(contenders))
	for k, i := range contenders {
		switch e := t.entries[i]; {
		case e.err != nil:
			outcomes[k].Err = e.err
		case len(e.ready) > 0:
			outcomes[k], e.ready = e.ready[0], e.ready[1:]
		default:
			outcomes[k], fresh = fresh[0], fresh[1:]
		}
		outcomes[k].Method = describe(t.obstacle, t.long)
		outcomes[k].Preparation, t.entries[i].preparation = t.entries[i].preparation, 0
	}
	return outcomes, nil
}

// sample takes one round. If slices prove unfair, it takes the round again in turn, as it will all later ones.
func (t *Track) sample(ctx context.Context, round int, contenders []int, length time.Duration) ([]race.Outcome, error) {
	if err := t.link(ctx, round, contenders); err != nil {
		return nil, err
	}
	runs := make([]*run, len(contenders))
	for k, i := range contenders {
		runs[k] = t.newRun(t.entries[i], round, t.iterations(t.entries[i], length, round))
	}
	if t.obstacle != noObstacle || len(runs) == 0 {
		err := inTurn(ctx, runs, t.Timeout, false)
		return outcomesOf(runs), err
	}
	if err := inSlices(ctx, runs, t.Timeout); err != nil {
		return nil, err
	}
	for k, r := range runs {
		e := t.entries[contenders[k]]
		e.activity = e.activity.plus(r.activity)
		t.obstacle = cmp.Or(t.obstacle, obstacleInSlices(e.activity))
		if r.err != nil {
			t.obstacle = collision
		}
	}
	if t.obstacle == noObstacle && !t.sliced {
		t.sliced = true
		if err := t.checkForDeadlines(ctx, contenders, runs); err != nil {
			return nil, err
		}
	}
	if t.obstacle == noObstacle {
		return outcomesOf(runs), nil
	}
	for k, spoiled := range runs {
		t.entries[contenders[k]].preparation += spoiled.cost
	}
	return t.sample(ctx, round, contenders, length)
}

// checkForDeadlines finds work that ends by the clock, and so gets done sooner when it is stopped.
// The machine may merely have been slow during the pilot. But a clock is steady, so a second run alone would agree closely.
func (t *Track) checkForDeadlines(ctx context.Context, contenders []int, sliced []*run) error {
	for k, r := range sliced {
		e := t.entries[contenders[k]]
		if e.alone == nil || !isFarQuicker(r, e.alone) {
			continue
		}
		again := t.newRun(e, 0, r.iterations)
		if err := inTurn(ctx, []*run{again}, t.Timeout, false); err != nil {
			return err
		}
		e.preparation += again.cost
		if agreesClosely(again, e.alone) {
			t.obstacle = deadline
			break
		}
	}
	return nil
}

func isFarQuicker(a, b *run) bool  { return timeRatio(a, b) < 0.7 }
func agreesClosely(a, b *run) bool { return math.Abs(timeRatio(a, b)-1) < 0.04 }

func timeRatio(a, b *run) float64 {
	aTime, _ := a.sample.Value(results.Time)
	bTime, _ := b.sample.Value(results.Time)
	return aTime / bTime
}

func outcomesOf(runs []*run) []race.Outcome {
	outcomes := make([]race.Outcome, len(runs))
	for k, r := range runs {
		outcomes[k] = race.Outcome{Sample: r.sample, Cost: r.cost, Err: r.err}
	}
	return outcomes
}

// link makes the round's binaries, all at once.
func (t *Track) link(ctx context.Context, round int, contenders []int) error {
	var links errgroup.Group
	started := map[*Package]bool{}
	for _, i := range contenders {
		if p := t.entries[i].Package; !started[p] {
			started[p] = true
			links.Go(func() error {
				_, err := p.Binary(ctx, round%Layouts)
				return err
			})
		}
	}
	return links.Wait()
}

// newRun needs the round's binary to be linked. Listing has linked the first round's.
func (t *Track) newRun(e *entry, round, iterations int) *run {
	return &run{benchmark: e.Benchmark, binary: e.Package.binaryPath(round % Layouts), procs: t.procs, iterations: iterations}
}

// iterations returns the count for a sample of about the given length. It varies from
// round to round, so that a collection does not always fall just inside or just outside.
func (t *Track) iterations(e *entry, length time.Duration, round int) int {
	perIteration := e.perIteration
	if t.SharedCount {
		for _, other := range t.entries {
			perIteration = max(perIteration, other.perIteration)
		}
	}
	count := length.Seconds() * (0.75 + scatter(round)/2) / perIteration
	return int(min(max(math.Round(count), 1), mostIterations))
}

// scatter returns the k-th of a series that starts at a half, and spreads evenly from 0 to 1.
func scatter(k int) float64 {
	_, fraction := math.Modf(0.5 + float64(k)*math.Phi)
	return fraction
}

func (t *Track) isExact(unit string) bool {
	return slices.ContainsFunc(t.UnitLines, func(line string) bool {
		fields := strings.Fields(line)
		return len(fields) > 2 && fields[1] == unit && slices.Contains(fields[2:], "assume=exact")
	})
}
