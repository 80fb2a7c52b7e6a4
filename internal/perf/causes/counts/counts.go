// Package counts says what a benchmark executes: how often each line runs in one
// operation, while the timer does. It uses Go's coverage counters, in a binary that is never timed.
package counts

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/source/gotest"
)

// A Count is what one benchmark executes.
type Count struct {
	// Samples are in [results.Statements], each over other iterations. They differ if the work does.
	Samples []results.Sample
	// Lines are those that an operation runs, by file and number.
	Lines []Line
	// Err says why there is no count.
	Err error
}

// A benchmark runs 2, 3, … steps of iterations, each time in a new process, and a sample is the difference between two runs.
// So a set-up cancels even if it is timed. A single step will not do: one iteration calls the function only once.
const (
	firstSteps = 2
	// samples is one more than a verdict needs.
	samples = 5
	// stepTime keeps all the runs within about a second, though counters make code several times slower.
	stepTime = 4 * time.Millisecond
	// slowdown is the most that counters are taken to cost.
	slowdown = 10
)

// Step returns the iterations of a step, for builds of one benchmark that are to be compared.
// They all get the same, so that they see the same inputs.
func Step(builds ...*gotest.Benchmark) int {
	const maxStep = gotest.MaxIterations / 1000 // for one that ignores b.N
	slowest := 0.0
	for _, b := range builds {
		slowest = max(slowest, b.Listed.PerIteration())
	}
	return int(min(math.Ceil(stepTime.Seconds()/slowest), maxStep))
}

// count counts some benchmarks of the binary's package, which have one GOMAXPROCS and are in the order of their listing.
func (bin *binary) count(ctx context.Context, benchmarks []*gotest.Benchmark, step map[*gotest.Benchmark]int) []*Count {
	runs := make([][]*gotest.Result, len(benchmarks))
	counts := make([]*Count, len(benchmarks))
	for i := range counts {
		counts[i] = &Count{Err: bin.err}
	}
	for steps := firstSteps; steps <= firstSteps+samples; steps++ {
		w := walk{binary: bin.path}
		for i, b := range benchmarks {
			if counts[i].Err == nil {
				var result *gotest.Result
				result, counts[i].Err = w.run(ctx, b, steps*step[b])
				runs[i] = append(runs[i], result)
			}
		}
		w.close()
	}
	for i, count := range counts {
		if count.Err == nil {
			count.Samples = differences(runs[i])
			count.Lines = bin.lines(runs[i][0], runs[i][samples])
		}
	}
	return counts
}

// A walk takes one process through several benchmarks, as starting one with counters is slow.
type walk struct {
	binary  string
	process *gotest.Process
}

func (w *walk) run(ctx context.Context, b *gotest.Benchmark, iterations int) (result *gotest.Result, err error) {
	// The process may be past a benchmark that this one needs, or the order may differ from run to run.
	if w.process == nil || b.Earlier == gotest.RunEarlierAsListed || w.process.Reach(b, b.Earlier) != nil {
		w.close()
		patient := *b
		patient.Launch.Timeout *= slowdown
		if w.process, err = patient.Start(ctx, w.binary); err != nil {
			return nil, err
		}
		err = w.process.Reach(b, b.Earlier)
	}
	if err == nil {
		result, err = w.process.Run(b, iterations)
	}
	if err != nil {
		w.close()
		return nil, fmt.Errorf("it failed while it was counted: %w", err)
	}
	return result, nil
}

func (w *walk) close() {
	if w.process != nil {
		w.process.Close()
		w.process = nil
	}
}

func differences(runs []*gotest.Result) (samples []results.Sample) {
	for k := 1; k < len(runs); k++ {
		iterations := runs[k].Iterations - runs[k-1].Iterations
		// A timed set-up that varies may outweigh the iterations.
		perOp := float64(max(0, statements(runs[k])-statements(runs[k-1]))) / float64(iterations)
		samples = append(samples, results.Sample{Iterations: iterations, Values: []results.Value{{Value: perOp, Unit: results.Statements}}})
	}
	return samples
}

func statements(r *gotest.Result) (total int64) {
	for _, block := range r.Blocks {
		total += block.Runs * int64(block.Statements)
	}
	return total
}

// Estimate returns about how long it takes to count a benchmark, once its binary is built.
// Counters slow its set-up too, by a factor of about three.
func Estimate(b *gotest.Benchmark) time.Duration {
	return 3 * (samples + 1) * max(b.Cost, samples*stepTime)
}
