package counts

import (
	"context"
	"slices"

	"github.com/algolab/algolab/internal/perf/ordered"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/timing/race"
)

// A Cache builds each package's binary, and counts each benchmark, once.
type Cache struct {
	progress *race.Progress
	binaries map[*gotest.Package]*binary
	counts   map[*gotest.Benchmark]*Count
}

// NewCache returns an empty one, which says what it is doing.
func NewCache(progress *race.Progress) *Cache {
	return &Cache{progress, map[*gotest.Package]*binary{}, map[*gotest.Benchmark]*Count{}}
}

// Of returns a benchmark's count, or nil if that has not been taken.
func (c *Cache) Of(b *gotest.Benchmark) *Count { return c.counts[b] }

// Take counts the benchmarks that it lacks, each package's in one walk. The steps are as [Step] gives them.
// It fails only if ctx ends; a count has its own error.
func (c *Cache) Take(ctx context.Context, steps map[*gotest.Benchmark]int) error {
	type suite struct {
		*gotest.Package
		procs int
	}
	var suites ordered.Map[suite, []*gotest.Benchmark]
	for b := range steps {
		if c.counts[b] == nil {
			ordered.Append(&suites, suite{b.Package, b.Launch.Procs}, b)
		}
	}
	for _, key := range suites.Keys {
		bin := c.binaryOf(ctx, key.Package)
		benchmarks := slices.SortedFunc(slices.Values(suites.Get(key)), func(a, b *gotest.Benchmark) int { return a.Position - b.Position })
		done := c.progress.While("counting statements in %s", key.ImportPath)
		counts := bin.count(ctx, benchmarks, steps)
		if done(); ctx.Err() != nil {
			return context.Cause(ctx)
		}
		for i, b := range benchmarks {
			c.counts[b] = counts[i]
		}
	}
	return nil
}

// Binary returns the path of a package's test binary with counters.
func (c *Cache) Binary(ctx context.Context, p *gotest.Package) (string, error) {
	bin := c.binaryOf(ctx, p)
	return bin.path, bin.err
}

func (c *Cache) binaryOf(ctx context.Context, p *gotest.Package) *binary {
	if c.binaries[p] == nil {
		c.binaries[p] = build(ctx, p, c.progress)
	}
	return c.binaries[p]
}
