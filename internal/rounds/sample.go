package rounds

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"github.com/algolab/algolab/bench"
	"github.com/algolab/algolab/internal/process"
)

// programTimeout is how long a program may take on one input before it is skipped there.
const programTimeout = 30 * time.Second

// A sample is a number of operations, their time, and other figures for one operation.
type sample struct {
	operations int
	elapsed    time.Duration
	bytes      int64 // of text, in all
	metrics    string
}

func (s *sample) add(value float64, unit string) {
	s.metrics += fmt.Sprintf("\t%s %s", strconv.FormatFloat(math.Round(value*100)/100, 'f', -1, 64), unit)
}

func (s sample) line(name string) string {
	if cores := runtime.GOMAXPROCS(0); cores > 1 {
		name += fmt.Sprint("-", cores)
	}
	line := fmt.Sprintf("Benchmark%s\t%d\t%.1f ns/op", name, s.operations, float64(s.elapsed)/float64(s.operations))
	if s.bytes > 0 {
		line += fmt.Sprintf("\t%.2f MB/s", float64(s.bytes)/1e6/s.elapsed.Seconds())
	}
	return line + s.metrics + "\n"
}

// timeBuiltIn works on another goroutine, so that Ctrl-C need not wait for a long cycle.
func (r *Race) timeBuiltIn(ctx context.Context, implementation string, inputs *bench.Inputs, round int) (sample, error) {
	c, err := inputs.Case(implementation)
	if err != nil {
		return sample{}, err
	}
	var s sample
	done, steps := make(chan error, 1), r.steps[c.Name]
	go func() {
		var err error
		if round > 0 {
			s, err = timeCycles(c, r.Benchtime)
		} else if err = c.Cycle(); err == nil {
			err, steps = c.Check(), c.Steps()
		}
		done <- err
	}()
	select {
	case <-ctx.Done():
		return sample{}, ctx.Err()
	case err := <-done:
		if err != nil {
			return sample{}, failure{fmt.Errorf("wrong answer: %w", err)}
		}
	}
	if steps > 0 {
		if r.steps == nil {
			r.steps = map[string]float64{}
		}
		r.steps[c.Name] = steps
		s.add(steps, "steps/op")
	}
	return s, nil
}

// timeCycles runs whole cycles for at least the duration. A first cycle that is
// short beside that only warms the caches.
func timeCycles(c *bench.Case, duration time.Duration) (s sample, err error) {
	var before, after runtime.MemStats
	runtime.GC()
	cycles := 0
	for batch, warm := 1, false; s.elapsed < duration || cycles == 0; warm = true {
		if cycles == 0 {
			runtime.ReadMemStats(&before)
		}
		start := time.Now()
		for range batch {
			if err := c.Cycle(); err != nil {
				return s, err
			}
		}
		if elapsed := time.Since(start); warm || elapsed > duration/2 {
			s.elapsed, cycles = s.elapsed+elapsed, cycles+batch
			batch = max(1, min(2*cycles, int(float64(duration-s.elapsed)/float64(s.elapsed+1)*float64(cycles))))
		}
	}
	runtime.ReadMemStats(&after)
	s.operations, s.bytes = cycles*c.Operations, int64(cycles)*c.Bytes
	s.add(math.Round(float64(after.TotalAlloc-before.TotalAlloc)/float64(s.operations)), "B/op")
	s.add(math.Round(float64(after.Mallocs-before.Mallocs)/float64(s.operations)), "allocs/op")
	return s, nil
}

// mostFiles is enough instances for a process, whose start forgets what the last one learnt.
const mostFiles = 3

// writeFiles saves the instances that programs will read.
func (r *Race) writeFiles(inputs *bench.Inputs) (files []string, err error) {
	for i := 0; inputs.Phase == bench.Process && i < min(inputs.Len(), mostFiles) && err == nil; i++ {
		files = append(files, filepath.Join(r.Scratch, fmt.Sprint("input", i)))
		err = os.WriteFile(files[i], inputs.Text(i), 0o666)
	}
	return files, err
}

// timeProgram runs whole cycles for about the duration, and checks every answer.
func timeProgram(ctx context.Context, p process.Program, inputs *bench.Inputs, files []string, duration time.Duration) (s sample, err error) {
	var peak int64
	for start := time.Now(); s.operations == 0 || time.Since(start) < duration; {
		for i, file := range files {
			output, usage, err := p.Measure(ctx, file, programTimeout)
			if errors.Is(err, process.ErrCrash) {
				return s, failure{err}
			} else if err != nil {
				return s, err
			}
			if err := inputs.CheckOutput(i, output); err != nil {
				return s, failure{fmt.Errorf("wrong answer: %w", err)}
			}
			s.operations, s.elapsed, s.bytes = s.operations+1, s.elapsed+usage.Elapsed, s.bytes+int64(len(inputs.Text(i)))
			peak = max(peak, usage.PeakBytes)
		}
	}
	if peak > 0 {
		s.add(float64(peak), "peak-B")
	}
	return s, nil
}
