package gotest

import (
	"context"
	"fmt"
	"time"

	"github.com/algolab/algolab/internal/perf/profiling"
)

// ForProfiling returns the benchmark, ready to capture. Each of its runs may last for that much longer than usual.
func (b *Benchmark) ForProfiling(longer time.Duration) profiling.Benchmark {
	return b.forProfiling(longer, func(ctx context.Context) (string, error) { return b.Package.Binary(ctx, 0) })
}

// ForDisassembly is [Benchmark.ForProfiling] in the package's [Package.BinaryWithSymbols], which costs one more link.
func (b *Benchmark) ForDisassembly() profiling.Benchmark {
	return b.forProfiling(0, b.Package.BinaryWithSymbols)
}

func (b *Benchmark) forProfiling(longer time.Duration, link func(context.Context) (string, error)) profiling.Benchmark {
	patient := *b
	patient.Launch.Timeout += longer
	run := func(ctx context.Context, operations int, flags ...string) (map[string]float64, int, error) {
		binary, err := link(ctx)
		if err != nil {
			return nil, 0, err
		}
		result, err := patient.RunAlone(ctx, binary, operations, flags...)
		if err != nil {
			return nil, 0, fmt.Errorf("%s failed: %w", b.Name, err)
		}
		reported := map[string]float64{}
		for _, v := range result.Sample(result.Elapsed).Values {
			reported[v.Unit] = v.Value
		}
		return reported, result.Iterations, nil
	}
	return profiling.Benchmark{Name: b.Name, Package: b.Package.ImportPath, Dir: b.Package.Dir, Run: run}
}
