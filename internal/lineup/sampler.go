package lineup

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/algolab/algolab/bench"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/timing/race"
	"github.com/algolab/algolab/internal/process"
)

// A sampler samples one contest.
type sampler struct {
	*Contest
	lineup *Lineup
	// known has an entry for each built-in rival, once the sampler has woken.
	known []workOf

	// timer is nil while the sampler rests.
	timer timer
}

// A timer holds what is needed to time a contest's rivals.
type timer interface {
	// sample returns a [wrongAnswer], or process.ErrTimeout, if the rival is to blame.
	sample(ctx context.Context, rival, round int) (results.Sample, error)
	close()
}

// A wrongAnswer is a rival's fault, and no fault of the run.
type wrongAnswer struct{ error }

func (t *sampler) Rest() {
	if t.timer != nil {
		t.timer.close()
		t.timer = nil
	}
}

func (t *sampler) wake(ctx context.Context) error {
	inputs, err := t.Load()
	if err != nil {
		return err
	}
	if t.Phase == bench.Process {
		return t.wakePrograms(ctx, inputs)
	}
	return t.wakeBuiltIns(ctx, inputs)
}

func (t *sampler) Round(ctx context.Context, round int, rivals []int) (race.Round, error) {
	if t.timer == nil {
		if err := t.wake(ctx); err != nil {
			return race.Round{}, err
		}
	}
	outcomes := make([]race.Outcome, len(rivals))
	for k, i := range rivals {
		name := t.Rivals[i].Name
		if t.lineup.isWrong(t.Problem, name) {
			outcomes[k].Err = race.ErrSkipped
			continue
		}
		start := time.Now()
		sample, err := t.timer.sample(ctx, i, round)
		outcomes[k] = race.Outcome{Sample: sample, Cost: time.Since(start)}
		wrong, isWrong := errors.AsType[wrongAnswer](err)
		switch {
		case ctx.Err() != nil:
			return race.Round{}, ctx.Err()
		case errors.Is(err, process.ErrTimeout):
			outcomes[k].Err = fmt.Errorf("%w %s: %v", race.ErrSkipped, t.Name(name), err)
		case isWrong:
			t.lineup.Wrong = append(t.lineup.Wrong, Disqualification{t.Workload, name, wrong.error})
			outcomes[k].Err = race.ErrSkipped
		case err != nil:
			return race.Round{}, err
		}
	}
	return race.Round{Outcomes: outcomes}, nil
}

// timedSample returns the figures that built-in rivals and programs share.
func timedSample(operations int, elapsed time.Duration, textBytes int64) results.Sample {
	s := results.Sample{Iterations: operations}
	s.Values = append(s.Values, results.Value{Value: float64(elapsed) / float64(operations), Unit: results.Time})
	if textBytes > 0 {
		s.Values = append(s.Values, results.Value{Value: float64(textBytes) / 1e6 / elapsed.Seconds(), Unit: results.Throughput})
	}
	return s
}
