package lineup

import (
	"context"
	"flag"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/algolab/algolab/bench"
	"github.com/algolab/algolab/internal/perf/judge/results"
)

// timeCycles runs whole cycles of a case's inputs.
func timeCycles(b *testing.B, c *bench.Case) (err error) {
	b.ReportAllocs()
	for b.Loop() {
		if err == nil {
			err = c.Cycle()
		}
	}
	// The loop counted cycles, and an operation is one input.
	b.N *= c.Operations
	return err
}

// builtIns times implementations in this process.
type builtIns struct {
	*sampler
	inputs *bench.Inputs
	cases  []*bench.Case
}

func (t *sampler) wakeBuiltIns(ctx context.Context, inputs *bench.Inputs) error {
	timer := builtIns{sampler: t, inputs: inputs}
	for _, rival := range t.Rivals {
		c, err := inputs.Case(rival.Name)
		if err != nil {
			return err
		}
		timer.cases = append(timer.cases, c)
	}
	t.timer = timer
	// testing.Benchmark takes its duration from this flag alone.
	testing.Init()
	if err := flag.Set("test.benchtime", t.lineup.SampleTime.String()); err != nil {
		return err
	}
	if t.known != nil {
		return nil
	}
	t.known = make([]workOf, len(t.Rivals))
	return unlessInterrupted(ctx, timer.countSteps)
}

// workOf is what a rival has to do on a contest's inputs.
type workOf struct {
	// steps is the mean count of search steps. It is exact, and so is counted once.
	steps float64
	// even is true if every input is known to take about as many.
	even bool
	// slow is true if the rival is timed on one input a round.
	slow bool
}

// countSteps uses every core, as nothing is being timed.
func (t builtIns) countSteps() {
	const evenWithin = 1.15
	var counting sync.WaitGroup
	for i, rival := range t.Rivals {
		counting.Go(func() {
			steps := make([]float64, t.inputs.Len())
			for instance := range steps {
				single, _ := t.inputs.Only(instance).Case(rival.Name) // the name has been found before
				steps[instance] = single.Steps()
			}
			t.known[i] = workOf{steps: stat.Mean(steps, nil), even: len(steps) > 1 && slices.Max(steps) < evenWithin*slices.Min(steps)}
		})
	}
	counting.Wait()
}

func (t builtIns) close() {}

// slowOperation is the time for one input from which a rival counts as slow, unless samples are longer still.
const slowOperation = 30 * time.Millisecond

// sample times whole cycles of the inputs. A slow rival would then spend most of the
// race losing. So if any input can stand for all, it takes one of them a round.
func (t builtIns) sample(ctx context.Context, rival, round int) (results.Sample, error) {
	work := &t.known[rival]
	if work.slow || work.even && round == 0 {
		single, _ := t.inputs.Only(round % t.inputs.Len()).Case(t.Rivals[rival].Name)
		s, err := t.loop(ctx, single, rival, true)
		operation, _ := s.Value(results.Time)
		work.slow = work.slow || time.Duration(operation) > max(slowOperation, t.lineup.SampleTime)
		if err != nil || work.slow {
			return s, err
		}
	}
	return t.loop(ctx, t.cases[rival], rival, round == 0)
}

func (t builtIns) loop(ctx context.Context, c *bench.Case, rival int, check bool) (results.Sample, error) {
	var result testing.BenchmarkResult
	var wrong error
	err := unlessInterrupted(ctx, func() {
		result = testing.Benchmark(func(b *testing.B) { wrong = timeCycles(b, c) })
		if wrong == nil && check {
			wrong = c.Check()
		}
	})
	if err != nil {
		return results.Sample{}, err
	}
	if wrong != nil {
		return results.Sample{}, wrongAnswer{fmt.Errorf("wrong answer: %w", wrong)}
	}
	s := timedSample(result.N, result.T, c.Bytes*int64(result.N/c.Operations))
	s.Values = append(s.Values,
		results.Value{Value: float64(result.AllocedBytesPerOp()), Unit: results.Bytes},
		results.Value{Value: float64(result.AllocsPerOp()), Unit: results.Allocs})
	if steps := t.known[rival].steps; steps > 0 {
		s.Values = append(s.Values, results.Value{Value: steps, Unit: "steps/op"})
	}
	return s, nil
}

// unlessInterrupted abandons the work if ctx ends first, so that Ctrl-C need not wait for a long cycle.
func unlessInterrupted(ctx context.Context, work func()) error {
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
