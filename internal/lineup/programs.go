package lineup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/algolab/algolab/bench"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/process"
)

const (
	// programTimeout is how long a program may take on one input before it is skipped there.
	programTimeout = 30 * time.Second
	// maxFiles is enough instances for a process, whose start forgets what the last one learnt.
	maxFiles = 3
)

// programs times whole processes, and checks every answer.
type programs struct {
	*sampler
	inputs    *bench.Inputs
	files     []string
	stopwatch *process.Stopwatch
}

func (t *sampler) wakePrograms(ctx context.Context, inputs *bench.Inputs) (err error) {
	timer := programs{sampler: t, inputs: inputs}
	for i := range min(inputs.Len(), maxFiles) {
		file := filepath.Join(t.lineup.Scratch, fmt.Sprint("input", i))
		if err := os.WriteFile(file, inputs.Text(i), 0o666); err != nil {
			return err
		}
		timer.files = append(timer.files, file)
	}
	timer.stopwatch, err = process.StartStopwatch(ctx)
	if err == nil {
		t.timer = timer
	}
	return err
}

func (t programs) close() { t.stopwatch.Close() }

// sample runs the program on every file, again and again until the sample is long enough.
func (t programs) sample(_ context.Context, rival, _ int) (results.Sample, error) {
	var runs int
	var elapsed time.Duration
	var textBytes, peak int64
	for runs%len(t.files) != 0 || elapsed < t.lineup.SampleTime {
		instance := runs % len(t.files)
		usage, err := t.run(t.Rivals[rival].Program, instance)
		if err != nil {
			return results.Sample{}, err
		}
		runs++
		elapsed += usage.Elapsed
		textBytes += int64(len(t.inputs.Text(instance)))
		peak = max(peak, usage.PeakBytes)
	}
	s := timedSample(runs, elapsed, textBytes)
	if peak > 0 {
		s.Values = append(s.Values, results.Value{Value: float64(peak), Unit: "peak-B"})
	}
	return s, nil
}

func (t programs) run(p process.Program, instance int) (process.Usage, error) {
	limits := process.Limits{Time: programTimeout, Stack: process.DefaultStack()}
	result, err := t.stopwatch.Run(process.Job{Program: p, InputPath: t.files[instance], Limits: limits})
	switch {
	case err != nil:
		return process.Usage{}, err
	case errors.Is(result.Failure, process.ErrTimeout):
		return process.Usage{}, result.Failure
	case result.Failure != nil && len(result.Errors) > 0:
		said := strings.Join(process.Excerpt(result.Errors, 1, 2), "\n")
		return process.Usage{}, wrongAnswer{fmt.Errorf("%w, after saying %q", result.Failure, said)}
	case result.Failure != nil:
		return process.Usage{}, wrongAnswer{result.Failure}
	}
	if err := t.inputs.CheckOutput(instance, result.Output); err != nil {
		return process.Usage{}, wrongAnswer{fmt.Errorf("wrong answer: %w", err)}
	}
	return result.Usage, nil
}
