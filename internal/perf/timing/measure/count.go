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
	"github.com/algolab/algolab/internal/perf/ordered"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/timing/profiling"
)

// count follows the pilots, which find the benchmarks that need those before them.
func (s *session) count(ctx context.Context) error {
	type batch struct {
		*gotest.Package
		procs int
	}
	var batches ordered.Map[batch, []*gotest.Benchmark]
	groupOf := map[*gotest.Benchmark]*group{}
	for _, g := range s.groups {
		for _, b := range g.benchmarks {
			groupOf[b] = g
			ordered.Append(&batches, batch{b.Package, b.Launch.Procs}, b)
		}
	}
	for i, key := range batches.Keys {
		benchmarks := slices.SortedFunc(slices.Values(batches.Get(key)), func(a, b *gotest.Benchmark) int { return a.Position - b.Position })
		doing := fmt.Sprintf("counting statements: %d of %d, in %s", i+1, len(batches.Keys), key.ImportPath)
		if i == 0 {
			doing += " (the first time, this compiles the standard library again)"
		}
		done := s.Progress.While("%s", doing)
		err := s.countBatch(ctx, benchmarks, groupOf)
		done()
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *session) countBatch(ctx context.Context, benchmarks []*gotest.Benchmark, groupOf map[*gotest.Benchmark]*group) error {
	binary, err := s.counts.Binary(ctx, benchmarks[0].Package)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err != nil {
		return s.noteNoCount(err, benchmarks...)
	}
	found, err := binary.Count(ctx, benchmarks, func(b *gotest.Benchmark) int {
		if groupOf[b].areBuilds {
			return counts.Step(groupOf[b].benchmarks...)
		}
		return counts.Step(b)
	})
	if err != nil {
		return err
	}
	for i, b := range benchmarks {
		if found[i].Err != nil {
			err = s.noteNoCount(found[i].Err, b)
		} else {
			err = errors.Join(s.writeCount(b, found[i]), s.warnOfUncounted(ctx, binary, b, groupOf[b]))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// noteUncounted records the benchmarks whose count was not reached.
func (s *session) noteUncounted() (err error) {
	for _, g := range s.groups {
		for _, b := range g.benchmarks {
			if !s.counts.Has(b) {
				err = errors.Join(err, s.warn(b, results.Unmeasured, ""))
			}
		}
	}
	return err
}

func (s *session) writeCount(b *gotest.Benchmark, count *counts.Count) (err error) {
	for _, sample := range count.Samples {
		err = errors.Join(err, s.writers[b].Sample(b.ID().Package, b.ID().Name, sample))
	}
	return err
}

func (s *session) noteNoCount(why error, benchmarks ...*gotest.Benchmark) (err error) {
	text := fmt.Sprintf("it has no count: %.300v", why)
	for _, b := range benchmarks {
		err = errors.Join(err, s.writers[b].Failure(b.ID().Package, b.ID().Name, text))
	}
	return err
}

// warnOfUncounted looks at the newest build alone: what matters is whether a new cost could hide from the count.
func (s *session) warnOfUncounted(ctx context.Context, binary *counts.Binary, b *gotest.Benchmark, g *group) error {
	place := slices.Index(g.benchmarks, b)
	hasNoWorkToProfile := s.dead[b] || b.Listed.NsPerOp() < minLoopNs
	if g.areBuilds && place < len(g.benchmarks)-1 || hasNoWorkToProfile {
		return nil
	}
	cpu, err := shortProfile(ctx, b)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err != nil {
		return s.warn(b, results.Uncounted, fmt.Sprintf("it is not known how much of its time the count sees: %v", err))
	}
	if text := binary.Uncounted(b, cpu, g.sampler.Waits(place)); text != "" {
		return s.warn(b, results.Uncounted, text)
	}
	return nil
}

// shortProfile has some 30 samples, which show where most of the time goes.
func shortProfile(ctx context.Context, b *gotest.Benchmark) (*profile.Profile, error) {
	const length = 300 * time.Millisecond
	captured, err := profiling.For(b, length).Capture(ctx, profiling.CPU, length)
	if err != nil {
		return nil, err
	}
	return captured.Data, nil
}
