package sample

import (
	"context"
	"sync"
	"time"

	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/timing/race"
)

// A run is one sample of one contender.
type run struct {
	*gotest.Benchmark
	binary     string
	iterations int
	earlier    gotest.Earlier
	// place is the contender's index in its group.
	place int
	// isolated is true if no other benchmark's sample may share its process.
	isolated bool

	process pooled
	// What it yielded. If err is set, the benchmark failed.
	result *gotest.Result
	err    error
	// timed is the clock's time, or the CPU time if it shared a core.
	timed    time.Duration
	activity activity
	// setUp is how long its function ran outside the timed part.
	setUp time.Duration
	// cost is its share of the round's time.
	cost time.Duration
}

func (r *run) outcome() race.Outcome {
	if r.err != nil {
		return race.Outcome{Cost: r.cost, Err: r.err}
	}
	return race.Outcome{Sample: r.result.Sample(r.timed), Cost: r.cost}
}

// length includes the time for which the iterations stopped the timer.
func (r *run) length() time.Duration { return max(r.timed+r.result.Paused, 1) }

func (r *run) measure(watched bool) {
	if r.err != nil {
		return
	}
	if watched {
		stop := watch(r.process.PID())
		defer func() { r.activity = stop(r.result) }()
	}
	began := time.Now()
	if r.result, r.err = r.process.Run(r.Benchmark, r.iterations); r.err == nil {
		r.timed = r.result.Elapsed
		r.setUp = time.Since(began) - r.length()
	}
}

// together runs all at once, on one core, where the kernel switches between them every few milliseconds.
// They meet the same noise, and each is charged only its own CPU time, whatever else the machine is doing.
func together(runs []*run) {
	var pids []int
	for _, r := range runs {
		if r.err == nil {
			pids = append(pids, r.process.PID())
			r.process.Timeout = r.Launch.Timeout * time.Duration(len(runs))
		}
	}
	release := holdToOneCore(pids)
	defer release()
	forAll(runs, func(r *run) {
		r.measure(true)
		if r.err == nil {
			r.timed = r.result.CPU
		}
	})
}

// inTurn runs each alone, one after the other, as go test does.
func inTurn(watched bool) func([]*run) {
	return func(runs []*run) {
		for _, r := range runs {
			r.measure(watched)
		}
	}
}

// execute sets all the runs up at once, and then measures them.
func (p *Pool) execute(ctx context.Context, runs []*run, measure func([]*run)) error {
	began := time.Now()
	forAll(runs, func(r *run) { r.err = p.reach(ctx, r) })
	measure(runs)
	forAll(runs, p.release)
	for _, r := range runs {
		r.cost = time.Since(began) / time.Duration(len(runs))
	}
	if len(runs) > 1 {
		shareCostByLength(runs)
	}
	return context.Cause(ctx)
}

// shareCostByLength makes a slow rival pay for its own samples.
func shareCostByLength(runs []*run) {
	var cost, length time.Duration
	for _, r := range runs {
		if r.err != nil {
			return
		}
		cost, length = cost+r.cost, length+r.length()
	}
	for _, r := range runs {
		r.cost = time.Duration(float64(cost) * float64(r.length()) / float64(length))
	}
}

// executeApart never has two processes at once.
func (p *Pool) executeApart(ctx context.Context, runs []*run) error {
	p.Close()
	for _, r := range runs {
		r.isolated = true
		if err := p.execute(ctx, []*run{r}, inTurn(false)); err != nil {
			return err
		}
	}
	return nil
}

func forAll(runs []*run, do func(*run)) {
	var all sync.WaitGroup
	for _, r := range runs {
		all.Go(func() { do(r) })
	}
	all.Wait()
}
