package gotest

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"time"

	"github.com/algolab/algolab/internal/perf/results"
	"github.com/algolab/algolab/internal/process"
)

// A run is one process, which takes one sample of one benchmark.
// A process has luck of its own, so every sample gets a new one.
type run struct {
	benchmark  Benchmark
	binary     string
	procs      int
	iterations int
	flags      []string // more for the test binary

	// What it yielded. If err is set, the benchmark failed.
	sample results.Sample
	err    error
	// reported is when its figures arrived.
	reported time.Time
	// cost is how long it had the machine.
	cost     time.Duration
	cpu      time.Duration
	activity activity

	cmd     *exec.Cmd
	output  *lineWriter
	started time.Time
	exited  chan struct{}
}

// commandAt sets GOMAXPROCS twice, as b.Loop does its first run before -test.cpu takes effect.
func (p *Package) commandAt(ctx context.Context, binary string, procs int, args ...string) *exec.Cmd {
	cmd := p.Command(ctx, binary, append(args, "-test.cpu="+strconv.Itoa(procs))...)
	cmd.Env = append(cmd.Env, "GOMAXPROCS="+strconv.Itoa(procs))
	return cmd
}

// start closes exited once the process has ended and the run's results are set.
func (r *run) start(ctx context.Context, timeout time.Duration) error {
	limited, cancel := context.WithTimeout(ctx, timeout)
	args := append(r.benchmark.Flags(), "-test.benchmem", fmt.Sprintf("-test.benchtime=%dx", r.iterations))
	args = append(args, r.flags...)
	r.cmd = r.benchmark.Package.commandAt(limited, r.binary, r.procs, args...)
	r.output = &lineWriter{each: r.read}
	r.cmd.Stdout, r.cmd.Stderr = r.output, r.output
	r.started, r.exited = time.Now(), make(chan struct{})
	if err := r.cmd.Start(); err != nil {
		cancel()
		return err
	}
	go func() {
		defer close(r.exited)
		defer cancel()
		exit := wait(r.cmd)
		r.cost = time.Since(r.started)
		process.KillSurvivors(r.cmd)
		if state := r.cmd.ProcessState; state != nil {
			r.cpu = state.UserTime() + state.SystemTime()
		}
		switch {
		case exit != nil && limited.Err() != nil:
			r.err = errors.New(timedOut(timeout))
		case exit != nil:
			r.err = errors.New(r.output.explain(exit))
		case r.sample.Iterations == 0: // as it is, too, if the process outran a panic
			r.err = errors.New("it printed no result")
		}
	}()
	return nil
}

// wait does not hold against a benchmark that a child of its own kept the output open.
func wait(cmd *exec.Cmd) error {
	if err := cmd.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
		return err
	}
	return nil
}

// read keeps the last figures that have -benchmem's, which tells them from a benchmark's own output.
func (r *run) read(line string) {
	figures := results.TrailingFigures(line)
	if figures == "" {
		return
	}
	sample := results.ParseFigures(figures)
	if _, found := sample.Value(results.Allocs); found {
		r.sample, r.reported = sample, time.Now()
	}
}

func (r *run) hasExited() bool {
	select {
	case <-r.exited:
		return true
	default:
		return false
	}
}

// timed returns how long the benchmark's timer ran, or 0 if it reports no time.
func (r *run) timed() time.Duration {
	perOperation, _ := r.sample.Value(results.Time)
	return time.Duration(perOperation * float64(r.sample.Iterations))
}

// inTurn runs each alone, one after the other.
func inTurn(ctx context.Context, runs []*run, timeout time.Duration, watched bool) error {
	for _, r := range runs {
		if err := r.start(ctx, timeout); err != nil {
			return err
		}
		if watched {
			watch(r)
		}
		<-r.exited
	}
	return ctx.Err()
}
