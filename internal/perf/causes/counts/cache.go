package counts

import (
	"context"

	"github.com/algolab/algolab/internal/perf/source/gotest"
)

// A Cache builds each package's binary, and counts each benchmark, once. The zero Cache is empty.
type Cache struct {
	binaries map[*gotest.Package]*Binary
	counts   map[*gotest.Benchmark]*Count
}

// Binary returns a package's test binary with counters.
func (c *Cache) Binary(ctx context.Context, p *gotest.Package) (*Binary, error) {
	if c.binaries == nil {
		c.binaries, c.counts = map[*gotest.Package]*Binary{}, map[*gotest.Benchmark]*Count{}
	}
	if c.binaries[p] == nil {
		binary, err := build(ctx, p)
		if err != nil {
			return nil, err
		}
		binary.counts, c.binaries[p] = c.counts, binary
	}
	return c.binaries[p], nil
}

// Has reports whether a benchmark has been counted, or has failed to be.
func (c *Cache) Has(b *gotest.Benchmark) bool { return c.counts[b] != nil }

// Of returns what a benchmark executes. The iterations are as [Step] gives them.
func (c *Cache) Of(ctx context.Context, b *gotest.Benchmark, iterations int) (*Count, error) {
	binary, err := c.Binary(ctx, b.Package)
	if err == nil && !c.Has(b) {
		_, err = binary.Count(ctx, []*gotest.Benchmark{b}, func(*gotest.Benchmark) int { return iterations })
	}
	if err != nil {
		return nil, err
	}
	if err := c.counts[b].Err; err != nil {
		return nil, err
	}
	return c.counts[b], nil
}
