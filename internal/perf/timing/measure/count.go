package measure

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/pprof/profile"

	"github.com/algolab/algolab/internal/perf/causes/counts"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/timing/profiling"
)

// count follows the pilots, which find the benchmarks that need those before them.
func (s *session) count(ctx context.Context) error {
	steps := map[*gotest.Benchmark]int{}
	for _, g := range s.groups {
		for _, b := range g.benchmarks {
			if steps[b] = counts.Step(b); g.areBuilds {
				steps[b] = counts.Step(g.benchmarks...)
			}
		}
	}
	err := s.counts.Take(ctx, steps)
	for _, g := range s.groups {
		for _, b := range g.benchmarks {
			err = errors.Join(err, s.writeCount(ctx, b, g))
		}
	}
	return err
}

func (s *session) writeCount(ctx context.Context, b *gotest.Benchmark, g *group) (err error) {
	count := s.counts.Of(b)
	switch {
	case count == nil:
		return s.warn(b, results.Unmeasured, "")
	case count.Err != nil:
		return s.writers[b].Failure(b.ID().Package, b.ID().Name, fmt.Sprintf("it has no count: %.300v", count.Err))
	}
	for _, sample := range count.Samples {
		err = errors.Join(err, s.writers[b].Sample(b.ID().Package, b.ID().Name, sample))
	}
	return errors.Join(err, s.warnOfUncounted(ctx, b, g))
}

// warnOfUncounted looks at the newest build alone: what matters is whether a new cost could hide from the count.
func (s *session) warnOfUncounted(ctx context.Context, b *gotest.Benchmark, g *group) error {
	place := slices.Index(g.benchmarks, b)
	hasNoWorkToProfile := s.dead[b] || b.Listed.NsPerOp() < minLoopNs
	if g.areBuilds && place < len(g.benchmarks)-1 || hasNoWorkToProfile {
		return nil
	}
	if g.sampler.Waits(place) {
		return s.warn(b, results.Uncounted, counts.UncountedWait(b))
	}
	cpu, err := shortProfile(ctx, b)
	if err != nil {
		return s.warn(b, results.Uncounted, fmt.Sprintf("it is not known how much of its time the count sees: %v", err))
	}
	if text := s.counts.Uncounted(b, cpu); text != "" {
		return s.warn(b, results.Uncounted, text)
	}
	return nil
}

// shortProfile shows where most of the time goes. It usually has some 30 samples, and takes longer where a busy machine leaves it few.
func shortProfile(ctx context.Context, b *gotest.Benchmark) (*profile.Profile, error) {
	const enough = 15
	var cpu *profile.Profile
	for _, length := range []time.Duration{300 * time.Millisecond, time.Second} {
		captured, err := profiling.For(b, length).Capture(ctx, profiling.CPU, length)
		if err != nil {
			return nil, err
		}
		if cpu = captured.Data; profiling.CountSamples(cpu) >= enough {
			break
		}
	}
	if len(cpu.Sample) == 0 {
		return nil, errors.New("its profile has no samples")
	}
	return cpu, nil
}
