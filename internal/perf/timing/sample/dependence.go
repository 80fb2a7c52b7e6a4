package sample

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/source/gotest"
)

// Under go test a benchmark runs after those before it, and may use what they left behind.
// Running them all for every sample would take too long, so they are skipped where that is seen to change nothing.
const (
	// maxCheapEarlier is up to what cost they are run in any case, once each. It is that of one sample.
	maxCheapEarlier = UsualLength
	// Two short runs of the same work differ by less than these factors in time, and in any other figure.
	timeTolerance, figureTolerance = 2, 1.25
	// A run shorter than minWarmRun is mostly warm-up, in which cold caches and empty pools exceed those factors by chance.
	minWarmRun = time.Millisecond
)

// findDependence sets the benchmark's Earlier, given its first run without a listing's order. It returns a run made that way.
func (s *Sampler) findDependence(ctx context.Context, first *run) (*run, error) {
	c := s.contenders[first.place]
	if c.EarlierCost == 0 || first.err == nil && !differ(first.result, c.Listed) {
		return first, nil
	}
	// The listing's run was very short, so it is repeated.
	inOrder, err := s.runAfter(ctx, first, gotest.RunEarlierAsListed)
	if err != nil || inOrder.err != nil || first.err == nil && !differ(first.result, inOrder.result) {
		return first, err
	}
	// One run may have been disturbed, so the way that was tried is tried again.
	for earlier := c.Earlier; earlier < gotest.RunEarlierAsListed; earlier++ {
		again, err := s.runAfter(ctx, first, earlier)
		if err != nil || again.err == nil && !differ(again.result, inOrder.result) {
			s.isDependent = s.isDependent || earlier != c.Earlier
			c.Earlier = earlier
			return again, err
		}
	}
	// It may be that no two runs of it agree.
	again, err := s.runAfter(ctx, first, gotest.RunEarlierAsListed)
	if err != nil || again.err != nil || differ(again.result, inOrder.result) {
		return first, err
	}
	c.Earlier, s.isDependent = gotest.RunEarlierAsListed, true
	if first.err == nil && warmUpExplains(first.result, inOrder.result) {
		return again, nil
	}
	return again, s.Warn(first.place, results.Note{Kind: results.Dependent, ID: c.ID(),
		Text: "its figures depend on how long the benchmarks before it ran, which go test chooses anew each time; let it set up its own data"})
}

func (s *Sampler) runAfter(ctx context.Context, like *run, earlier gotest.Earlier) (*run, error) {
	c := s.contenders[like.place]
	// It may be far slower after the others than alone.
	iterations := max(1, min(like.iterations, int(s.pilotLength().Seconds()/c.Listed.PerIteration())))
	r := s.newRun(like.place, like.binary, iterations)
	r.earlier, r.isolated = earlier, earlier != gotest.RunEarlierAsListed
	var err error
	if s.reason == collides {
		err = s.Pool.executeApart(ctx, []*run{r})
	} else {
		err = s.Pool.execute(ctx, []*run{r}, inTurn(canShareACore()))
	}
	s.discard([]*run{r})
	return r, err
}

// differ reports whether two runs of a benchmark did different work.
func differ(a, b *gotest.Result) bool {
	// The clock runs on while the machine is busy, and CPU time does not while the benchmark waits. Either may show that they agree.
	cpuDiffers := a.CPU == 0 || b.CPU == 0 || isOff(a.CPUPerOp(), b.CPUPerOp(), timeTolerance)
	if cpuDiffers && isOff(a.NsPerOp(), b.NsPerOp(), timeTolerance) {
		return true
	}
	other := b.Sample(b.Elapsed)
	return slices.ContainsFunc(a.Sample(a.Elapsed).Values, func(v results.Value) bool {
		value, _ := other.Value(v.Unit)
		return v.Unit != results.Time && v.Unit != results.Throughput && math.Abs(v.Value-value) >= 1 && isOff(v.Value, value, figureTolerance)
	})
}

// warmUpExplains reports whether two runs are too short for a difference in time or memory to mean anything.
func warmUpExplains(a, b *gotest.Result) bool {
	return a.TimeOnCore() < minWarmRun && b.TimeOnCore() < minWarmRun && slices.Equal(a.Metrics, b.Metrics)
}

func isOff(a, b, factor float64) bool { return a > factor*b || b > factor*a }

// shareEarlier runs both builds of a benchmark alike.
func (s *Sampler) shareEarlier() {
	most := gotest.SkipEarlier
	for _, c := range s.contenders {
		most = max(most, c.Earlier)
	}
	for _, c := range s.contenders {
		c.Earlier = most
	}
}
