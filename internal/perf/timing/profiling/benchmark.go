package profiling

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/google/pprof/profile"

	"github.com/algolab/algolab/internal/perf/source/benchsource"
	"github.com/algolab/algolab/internal/process"
)

// A Benchmark is one benchmark of a test binary.
type Benchmark struct {
	Name, Package string
	// Revision is empty unless there is another to tell it from.
	Revision  string
	TestFiles []*benchsource.File
	// MaxIterations, if not 0, ends a capture before its duration is over.
	MaxIterations int
	// Run runs the benchmark once in a new process, for that many operations and with more flags of the
	// test binary. It returns the benchmark's figures by unit, such as "ns/op", and the b.N that they are divided by.
	Run func(ctx context.Context, operations int, flags ...string) (figures map[string]float64, finalN int, err error)
}

// A benchmark that uses b.N sets up once for one operation, and twice for any more.
// So the shortest run that sets up as often as a long one has two operations.
const (
	shortOperations = 2
	leastOperations = 6
	maxOperations   = 1_000_000_000 // as for go test
	// These bound the step from one run's count to the next, with the benchmark's ns/op to go by and without.
	maxGrowth, maxBlindGrowth = 10_000, 50
)

// A trial is one profiled run of a benchmark.
type trial struct {
	operations int
	reported   map[string]float64
	wall       time.Duration // of the whole process
	contents   []byte
	// finalN exceeds operations if the benchmark raises b.N, to report on each item of a batch.
	finalN int
}

// Capture profiles the benchmark for about the duration, or as [WithEnoughSamples] finds it must.
func (b Benchmark) Capture(ctx context.Context, mode Mode, duration time.Duration) (*Capture, error) {
	return WithEnoughSamples(mode, duration, func(effort Effort) (*Capture, error) { return b.capture(ctx, mode, effort) })
}

// capture compares a long run with a very short one, to find the set-up. A trace is of the long run, set-up included.
func (b Benchmark) capture(ctx context.Context, mode Mode, effort Effort) (*Capture, error) {
	short, err := b.try(ctx, mode, effort, shortOperations)
	if err != nil {
		return nil, err
	}
	long, err := lengthen(ctx, short, effort.Duration, cmp.Or(b.MaxIterations, maxOperations), func(ctx context.Context, operations int) (trial, error) {
		return b.try(ctx, mode, effort, operations)
	})
	if err != nil {
		return nil, err
	}
	run := Run{Name: b.Name, Package: b.Package, Revision: b.Revision, Operations: long.finalN, Reported: long.reported}
	if mode == Trace {
		return OfTrace(long.contents, run)
	}
	shortData, shortErr := profile.ParseData(short.contents)
	longData, longErr := profile.ParseData(long.contents)
	if err := errors.Join(shortErr, longErr); err != nil {
		return nil, fmt.Errorf("the profile was not written whole: %w", err)
	}
	keepTimed(longData, shortData, long.operations, testFunctionsIn(b.TestFiles))
	run.Operations -= short.finalN
	captured := OfProfile(longData, run)
	captured.Iterations = long.operations
	return captured, nil
}

func (b Benchmark) try(ctx context.Context, mode Mode, effort Effort, operations int) (trial, error) {
	scratch, remove, err := process.Scratch("profile")
	if err != nil {
		return trial{}, err
	}
	defer remove()
	file := filepath.Join(scratch, mode.File())
	start := time.Now()
	reported, finalN, err := b.Run(ctx, operations, mode.testFlags(file, effort)...)
	if err != nil {
		return trial{}, err
	}
	t := trial{operations: operations, reported: reported, wall: time.Since(start), finalN: finalN}
	if t.contents, err = os.ReadFile(file); err != nil {
		return trial{}, fmt.Errorf("%s wrote no profile: %w", b.Name, err)
	}
	return t, nil
}

func (m Mode) testFlags(file string, effort Effort) []string {
	switch m {
	case Trace:
		return []string{"-test.trace=" + file}
	case Memory:
		return []string{"-test.memprofile=" + file, "-test.memprofilerate=" + strconv.Itoa(effort.MemoryRate)}
	}
	return []string{"-test." + string(m) + "profile=" + file}
}

// lengthen runs ever more operations, until a run lasts most of the duration or reaches the ceiling.
// The search of go test would not do: its trial runs all land in the one profile.
func lengthen(ctx context.Context, short trial, duration time.Duration, ceiling int, try func(context.Context, int) (trial, error)) (trial, error) {
	foreseen := func(t trial) int {
		growth := min(float64(duration)/float64(max(t.length(short), 1)), maxGrowth)
		if t.reported["ns/op"] == 0 {
			growth = min(growth, maxBlindGrowth)
		}
		return int(min(float64(t.operations)*growth, float64(ceiling)))
	}
	for operations := foreseen(short); ; {
		operations = max(operations, leastOperations)
		// Work with the timer stopped, or that grows with b.N, can make a run far longer than foreseen.
		limited, cancel := ctx, func() {}
		if operations > leastOperations {
			limited, cancel = context.WithTimeout(ctx, 4*(short.wall+duration)+time.Second)
		}
		next, err := try(limited, operations)
		overran := err != nil && limited.Err() != nil && ctx.Err() == nil
		cancel()
		switch {
		case overran:
			ceiling = operations / 4
			operations /= 20
		case err != nil:
			return trial{}, err
		case next.length(short) >= duration*2/3 || operations >= ceiling:
			return next, nil
		default:
			operations = foreseen(next)
		}
	}
}

// length is how long a run's operations took: by the benchmark's timer, or by the clock if
// that is clearly more. The short run stands for the set-up, with a margin for noise.
func (t trial) length(short trial) time.Duration {
	timed := time.Duration(t.reported["ns/op"] * float64(t.finalN))
	return max(timed, t.wall-short.wall*3/2)
}
