// Package capture profiles a benchmark case, with its set-up and checking left out.
package capture

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"sync/atomic"
	"time"

	"github.com/pkg/profile"

	"github.com/algolab/algolab/bench"
	"github.com/algolab/algolab/internal/perf/flame"
)

// A Mode is a kind of profile.
type Mode struct {
	Name string
	// File is what its capture is called, and WhyEmpty why that may have no samples.
	File, WhyEmpty string

	start func(*profile.Profile)
	// cumulative names the runtime's profile, if that counts from the start of the process.
	cumulative string
}

// memoryRate is the bytes allocated for each sample.
const memoryRate = 4096

// The modes that callers single out.
var (
	CPU    = Mode{"cpu", "cpu.pprof", "the run was too short for a sample every 10 ms; raise -time", profile.CPUProfile, ""}
	Memory = Mode{"mem", "mem.pprof", "the implementation allocates next to nothing", profile.MemProfileRate(memoryRate), "heap"}
	Trace  = Mode{"trace", "trace.out", "", profile.TraceProfile, ""}
)

// Modes returns every mode.
func Modes() []Mode {
	return []Mode{
		CPU, Memory,
		{"block", "block.pprof", "the implementation never waited on a channel, a lock or another goroutine", profile.BlockProfile, "block"},
		{"mutex", "mutex.pprof", "no goroutine had to wait for a lock that another held", profile.MutexProfile, "mutex"},
		Trace,
	}
}

// A Result is a capture.
type Result struct {
	Contents   []byte // of the mode's file
	Operations int
	Elapsed    time.Duration
}

// Run profiles whole cycles of c for about the duration, and then checks the
// answers. If ctx ends first, it returns what was captured along with ctx's error.
func Run(ctx context.Context, c *bench.Case, mode Mode, duration time.Duration) (*Result, error) {
	// pkg/profile ends the process if it cannot write, and overwrites what it finds.
	scratch, err := os.MkdirTemp("", "algolab-profile")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)

	runtime.GC()
	session := profile.Start(mode.start, profile.ProfilePath(scratch), profile.Quiet, profile.NoShutdownHook)
	before, snapshotErr := mode.snapshot()
	result, runErr := await(ctx, c, duration)
	if mode.Name == Memory.Name {
		runtime.GC() // allocations reach the profile only when the collector has seen them
	}
	session.Stop()

	switch {
	case snapshotErr != nil:
		return nil, snapshotErr
	case runErr != nil:
		return nil, runErr
	case ctx.Err() == nil:
		if err := c.Check(); err != nil {
			return nil, fmt.Errorf("%s: wrong answer: %w", c.Name, err)
		}
	}
	if result.Contents, err = os.ReadFile(filepath.Join(scratch, mode.File)); err != nil {
		return nil, err
	}
	if mode.Name != Trace.Name {
		p, err := workloadOnly(result.Contents, before)
		if err != nil {
			return nil, fmt.Errorf("the profile was not written whole: %w", err)
		}
		flame.Record(p, c.Name, result.Operations)
		var contents bytes.Buffer
		if err := p.Write(&contents); err != nil {
			return nil, err
		}
		result.Contents = contents.Bytes()
	}
	return result, ctx.Err()
}

// snapshot returns what a cumulative profile holds so far.
func (m Mode) snapshot() ([]byte, error) {
	if m.cumulative == "" {
		return nil, nil
	}
	var contents bytes.Buffer
	runtime.GC()
	err := pprof.Lookup(m.cumulative).WriteTo(&contents, 0)
	return contents.Bytes(), err
}

// patience is how long a cycle may go on after Ctrl-C before it is abandoned.
const patience = time.Second

func await(ctx context.Context, c *bench.Case, duration time.Duration) (*Result, error) {
	var stop atomic.Bool
	var cycles atomic.Int64
	done, start := make(chan error, 1), time.Now()
	defer time.AfterFunc(duration, func() { stop.Store(true) }).Stop()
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
	return &Result{Operations: int(cycles.Load()) * c.Operations, Elapsed: time.Since(start)}, err
}

func repeat(c *bench.Case, stop *atomic.Bool, cycles *atomic.Int64, done chan<- error) {
	err := c.Cycle()
	for cycles.Add(1); err == nil && !stop.Load(); cycles.Add(1) {
		err = c.Cycle()
	}
	done <- err
}
