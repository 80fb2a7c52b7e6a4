package gotest

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/algolab/algolab/internal/perf/judge/results"
)

// A Benchmark is one that yields a result at some GOMAXPROCS: a function, or a sub-benchmark with none of its own.
type Benchmark struct {
	Package *Package
	// Name has no "Benchmark" and no GOMAXPROCS suffix.
	Name string
	// Launch is as it was listed, but for the binary.
	Launch Launch
	// Position is how many benchmarks its listing has before it.
	Position int
	// Listed is a short run of it, after the benchmarks before it.
	Listed *Result
	// PerIteration starts as [Result.PerIteration] of Listed. Samples correct it, since a busy machine can make that far too long.
	PerIteration float64
	// Reads are its own, its parents' and those at start-up.
	Reads []Read
	// Earlier is how the benchmarks before it must run for it to do what it does under go test.
	Earlier Earlier
	// EarlierCost is how long they took in the listing, parents aside. It is 0 if there are none. Cost is its own, with its set-up.
	EarlierCost, Cost time.Duration

	parents []string
	// lengths has, for each benchmark that passed in the listing, how long it ran there.
	lengths map[string]Length
}

// Earlier says how to run the benchmarks that come before one.
type Earlier int

// The ways, each more like go test than the last.
const (
	SkipEarlier Earlier = iota
	RunEarlierOnce
	RunEarlierAsListed
)

// Key tells the benchmark from the others of its side.
func (b *Benchmark) Key() results.Key {
	return results.Key{Package: b.Package.ImportPath, Name: b.Name, Procs: b.Launch.Procs}
}

// ID has the name as go test prints it, with any GOMAXPROCS suffix.
func (b *Benchmark) ID() results.ID { return b.Key().ID() }

// Function returns the name of the benchmark's function, without "Benchmark".
func (b *Benchmark) Function() string { return FunctionOf(b.Name) }

// FunctionOf returns the first level of a benchmark's name, without any GOMAXPROCS suffix.
func FunctionOf(name string) string {
	if end := strings.IndexAny(name, "/-"); end >= 0 {
		return name[:end]
	}
	return name
}

// StartsAProgram reports whether it did so in the listing, in its set-up or later.
func (b *Benchmark) StartsAProgram() bool {
	return slices.ContainsFunc(b.Reads, func(r Read) bool { return r.Program })
}

// Pattern returns the -bench pattern for a benchmark's name.
func Pattern(name string) string {
	levels := strings.Split(prefix+name, "/")
	for i, level := range levels {
		if strings.Contains(level, hiddenInName) { // what it hides may be several levels
			return strings.Join(levels[:i], "/")
		}
		levels[i] = "^" + regexp.QuoteMeta(level) + "$"
	}
	return strings.Join(levels, "/")
}

const prefix = "Benchmark"

// Start starts a binary of the benchmark's package. The process must be closed.
func (b *Benchmark) Start(ctx context.Context, binary string, flags ...string) (*Process, error) {
	launch := b.Launch
	launch.Binary, launch.Flags = binary, flags
	return b.Package.start(ctx, launch)
}

// ErrNotReached is the error of a process that ended without coming to a benchmark.
var ErrNotReached = errors.New("it was not reached this time; its name may differ from run to run")

// Reach takes a process on until it waits before the benchmark.
func (p *Process) Reach(b *Benchmark, earlier Earlier) error {
	for p.At != prefix+b.Name {
		if p.At != "" {
			p.send(b.lengthOfOther(p.At, earlier))
		}
		e, err := p.next()
		switch {
		case errors.Is(err, errEnded):
			return ErrNotReached
		case err != nil:
			return err
		case e.failed && e.log != "":
			return errors.New(e.log)
		}
	}
	return nil
}

func (b *Benchmark) lengthOfOther(name string, earlier Earlier) Length {
	listed, passed := b.lengths[name]
	switch {
	case slices.Contains(b.parents, name), passed && earlier == RunEarlierOnce:
		return once
	case earlier == RunEarlierAsListed:
		return listed
	}
	return Length{}
}

// Run runs the benchmark that the process has reached.
func (p *Process) Run(b *Benchmark, iterations int) (*Result, error) {
	p.send(Length{Iterations: iterations, nsPerOp: b.PerIteration * 1e9})
	e, err := p.next()
	switch {
	case err != nil:
		return nil, err
	case e.skipped:
		return nil, errors.New("it skipped itself this time: " + e.log)
	case e.result == nil:
		return nil, errors.New(e.failure())
	}
	return e.result, nil
}

func (e event) failure() string {
	if e.log == "" {
		return "FAIL"
	}
	return e.log
}

// RunAlone runs the benchmark in a process of its own, with more flags for the test binary.
func (b *Benchmark) RunAlone(ctx context.Context, binary string, iterations int, flags ...string) (result *Result, err error) {
	p, err := b.Start(ctx, binary, flags...)
	if err != nil {
		return nil, err
	}
	if err = p.Reach(b, b.Earlier); err == nil {
		result, err = p.Run(b, iterations)
	}
	p.Close()
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return result, err
}
