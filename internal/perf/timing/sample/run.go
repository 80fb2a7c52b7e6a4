package sample

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/source/gotest"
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

	process *process
	// What it yielded. If err is set, the benchmark failed.
	result *gotest.Result
	err    error
	// timed is the clock's time, or the CPU time if it shared a core.
	timed    time.Duration
	activity activity
	// setUp is how long it took to reach its function, and to run that outside the timed part.
	setUp time.Duration
}

// again returns the same run, yet to be made, in a process of its own.
func (r *run) again() *run {
	return &run{Benchmark: r.Benchmark, binary: r.binary, iterations: r.iterations, earlier: r.earlier, place: r.place, isolated: true}
}

func (r *run) sample() results.Sample { return r.result.Sample(r.timed) }

// length includes the time for which the iterations stopped the timer.
func (r *run) length() time.Duration { return max(r.timed+r.result.Paused, 1) }

func anyFailed(runs []*run) bool {
	return slices.ContainsFunc(runs, func(r *run) bool { return r.err != nil })
}

// measure runs the benchmark that the process has reached, and waits for as many timeouts as its patience.
func (r *run) measure(patience int) {
	if r.err != nil {
		return
	}
	r.process.Timeout = r.Launch.Timeout * time.Duration(patience)
	began := time.Now()
	if r.result, r.err = r.process.Run(r.Benchmark, r.iterations); r.err == nil {
		r.timed = r.result.Elapsed
		r.setUp += time.Since(began) - r.length()
	}
}

func (r *run) measureAndWatch(patience int) {
	if r.err == nil {
		stop := watch(r.process.PID())
		r.measure(patience)
		r.activity = stop(r.result)
	}
}

// together runs all at once, on one core, where the kernel switches between them every few milliseconds.
// They meet the same noise, and each is charged only its own CPU time, whatever else the machine is doing.
func together(runs []*run) {
	var pids []int
	for _, r := range runs {
		if r.err == nil {
			pids = append(pids, r.process.PID())
		}
	}
	release := holdToOneCore(pids)
	defer release()
	forAll(runs, func(r *run) {
		if r.measureAndWatch(len(runs)); r.err == nil {
			r.timed = r.result.CPU
		}
	})
}

// inTurn runs each alone, one after the other, as go test does.
func inTurn(runs []*run) {
	for _, r := range runs {
		r.measure(1)
	}
}

// watchedInTurn is for pilots, as the watching takes a little from a benchmark that uses every core.
func watchedInTurn(runs []*run) {
	for _, r := range runs {
		r.measureAndWatch(1)
	}
}

// execute sets all the runs up at once, and then measures them.
func (s *Suite) execute(ctx context.Context, runs []*run, measure func([]*run)) {
	forAll(runs, func(r *run) {
		began := time.Now()
		r.err = s.reach(ctx, r)
		r.setUp = time.Since(began)
	})
	measure(runs)
	forAll(runs, s.release)
}

// executeApart never has two processes at once.
func (s *Suite) executeApart(ctx context.Context, runs []*run, measure func([]*run)) {
	s.End()
	for _, r := range runs {
		r.isolated = true
		s.execute(ctx, []*run{r}, measure)
	}
}

func forAll(runs []*run, do func(*run)) {
	var all sync.WaitGroup
	for _, r := range runs {
		all.Go(func() { do(r) })
	}
	all.Wait()
}
