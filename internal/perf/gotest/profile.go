package gotest

import (
	"context"
	"fmt"
	"time"

	"github.com/algolab/algolab/internal/perf/profiling"
	"github.com/algolab/algolab/internal/perf/results"
)

// ForProfiling returns the benchmark at a GOMAXPROCS, ready to capture. Each of its runs may last for the timeout.
func (b Benchmark) ForProfiling(procs int, timeout time.Duration) profiling.Benchmark {
	runOnce := func(ctx context.Context, operations int, flags ...string) (map[string]float64, error) {
		binary, err := b.Package.Binary(ctx, 0)
		if err != nil {
			return nil, err
		}
		r := &run{benchmark: b, binary: binary, procs: procs, iterations: operations, flags: flags}
		if err := r.start(ctx, timeout); err != nil {
			return nil, err
		}
		<-r.exited
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if r.err != nil {
			return nil, fmt.Errorf("%s failed: %w", b.Name, r.err)
		}
		reported := map[string]float64{}
		for _, unit := range []string{results.Time, results.Bytes, results.Allocs} {
			if value, found := r.sample.Value(unit); found {
				reported[unit] = value
			}
		}
		return reported, nil
	}
	return profiling.Benchmark{Name: b.Name, Package: b.Package.ImportPath, Dir: b.Package.Dir, Run: runOnce}
}
