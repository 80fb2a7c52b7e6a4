// Package capture profiles a benchmark case, with its set-up and checking left out.
package capture

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"sync/atomic"
	"time"

	"github.com/pkg/profile"

	"github.com/algolab/algolab/bench"
	"github.com/algolab/algolab/internal/perf/timing/profiling"
)

// option is how pkg/profile starts a mode.
func option(mode profiling.Mode, effort profiling.Effort) func(*profile.Profile) {
	return map[profiling.Mode]func(*profile.Profile){
		profiling.CPU:    profile.CPUProfile,
		profiling.Memory: profile.MemProfileRate(effort.MemoryRate),
		profiling.Block:  profile.BlockProfile,
		profiling.Mutex:  profile.MutexProfile,
		profiling.Trace:  profile.TraceProfile,
	}[mode]
}

// cumulative names the runtime's profiles that count from the start of the process.
var cumulative = map[profiling.Mode]string{profiling.Memory: "heap", profiling.Block: "block", profiling.Mutex: "mutex"}

// Run profiles whole cycles of c for about the duration, or as [profiling.WithEnoughSamples] finds it must,
// and then checks the answers. If ctx ends first, it returns what was captured along with ctx's error.
func Run(ctx context.Context, c *bench.Case, mode profiling.Mode, duration time.Duration) (*profiling.Capture, error) {
	return profiling.WithEnoughSamples(mode, duration, func(effort profiling.Effort) (*profiling.Capture, error) {
		return runOnce(ctx, c, mode, effort)
	})
}

func runOnce(ctx context.Context, c *bench.Case, mode profiling.Mode, effort profiling.Effort) (*profiling.Capture, error) {
	// pkg/profile ends the process if it cannot write, and overwrites what it finds.
	scratch, err := os.MkdirTemp("", "algolab-profile")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)

	runtime.GC()
	session := profile.Start(option(mode, effort), profile.ProfilePath(scratch), profile.Quiet, profile.NoShutdownHook)
	before, snapshotErr := snapshot(mode)
	run, runErr := await(ctx, c, effort.Duration)
	if mode == profiling.Memory {
		runtime.GC() // allocations reach the profile only when the collector has seen them
	}
	session.Stop()

	if err := cmp.Or(snapshotErr, runErr); err != nil {
		return nil, err
	}
	if ctx.Err() == nil {
		if err := c.Check(); err != nil {
			return nil, fmt.Errorf("%s: wrong answer: %w", c.Name, err)
		}
	}
	contents, err := os.ReadFile(filepath.Join(scratch, mode.File()))
	if err != nil {
		return nil, err
	}
	captured, err := finish(mode, contents, before, run)
	if err != nil {
		return nil, err
	}
	return captured, ctx.Err()
}

func finish(mode profiling.Mode, contents, before []byte, run profiling.Run) (*profiling.Capture, error) {
	if mode == profiling.Trace {
		return profiling.OfTrace(contents, run)
	}
	data, err := workloadOnly(contents, before)
	if err != nil {
		return nil, fmt.Errorf("the profile was not written whole: %w", err)
	}
	return profiling.OfProfile(data, run), nil
}

// snapshot returns what a cumulative profile holds so far, and nil for any other.
func snapshot(mode profiling.Mode) ([]byte, error) {
	name, isCumulative := cumulative[mode]
	if !isCumulative {
		return nil, nil
	}
	var contents bytes.Buffer
	runtime.GC()
	err := pprof.Lookup(name).WriteTo(&contents, 0)
	return contents.Bytes(), err
}

// patience is how long a cycle may go on after Ctrl-C before it is abandoned.
const patience = time.Second

func await(ctx context.Context, c *bench.Case, duration time.Duration) (profiling.Run, error) {
	var stop atomic.Bool
	var cycles atomic.Int64
	done := make(chan error, 1)
	allocatedBefore := allocated()
	start := time.Now()
	timer := time.AfterFunc(duration, func() { stop.Store(true) })
	defer timer.Stop()
	go repeat(c, &stop, &cycles, done)
	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
		stop.Store(true)
		select {
		case err = <-done:
		case <-time.After(patience):
		}
	}
	elapsed := time.Since(start)
	run := profiling.Run{Name: c.Name, Operations: int(cycles.Load()) * c.Operations}
	if run.Operations > 0 {
		operations := float64(run.Operations)
		bytes := float64(allocated() - allocatedBefore)
		run.Reported = map[string]float64{"ns/op": float64(elapsed) / operations, "B/op": math.Floor(bytes / operations)}
	}
	return run, err
}

func allocated() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.TotalAlloc
}

func repeat(c *bench.Case, stop *atomic.Bool, cycles *atomic.Int64, done chan<- error) {
	for {
		err := c.Cycle()
		cycles.Add(1)
		if err != nil || stop.Load() {
			done <- err
			return
		}
	}
}
