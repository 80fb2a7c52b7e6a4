package profiling

import (
	"context"
	"fmt"
	"time"

	"github.com/algolab/algolab/internal/perf/source/gotest"
)

// For returns a listed benchmark, ready to capture. Each of its runs may last for that much longer than usual.
func For(b *gotest.Benchmark, longer time.Duration) Benchmark {
	return inBinary(b, longer, func(ctx context.Context) (string, error) { return b.Package.Binary(ctx, gotest.Layout{}) })
}

// ForDisassembly is [For] in a binary with symbols, which costs one more link.
func ForDisassembly(b *gotest.Benchmark) Benchmark {
	return inBinary(b, 0, b.Package.BinaryWithSymbols)
}

func inBinary(b *gotest.Benchmark, longer time.Duration, link func(context.Context) (string, error)) Benchmark {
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
	return Benchmark{Name: b.Name, Package: b.Package.ImportPath, TestFiles: b.Package.TestFiles, Run: run}
}
