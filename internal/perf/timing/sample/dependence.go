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
// A pass skips the slow ones that need no sample, for as long as that is seen to change nothing.
const (
	// Two short runs of the same work differ by less than these factors in time, and in any other figure.
	timeTolerance, figureTolerance = 2, 1.25
	// A run shorter than minWarmRun is mostly warm-up, in which cold caches and empty pools exceed those factors by chance.
	minWarmRun = time.Millisecond
	// pairsToConfirm is small, since each pair runs all the earlier benchmarks again.
	pairsToConfirm = 2
)

// FindEarlier sets each benchmark's Earlier, so that it can be run outside a pass.
func (s *Sampler) FindEarlier(ctx context.Context) error {
	defer s.Suite.End()
	for place := range s.contenders {
		runs, err := s.newRuns(ctx, []int{place}, minPilotLength)
		if err == nil {
			err = s.findEarlier(ctx, runs[0])
		}
		if err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

// findEarlier sets a benchmark's Earlier to the least that makes it run as it does in a listing's order.
func (s *Sampler) findEarlier(ctx context.Context, like *run) error {
	c := s.contenders[like.place]
	if c.EarlierCost == 0 || c.knowsEarlier {
		return nil
	}
	c.knowsEarlier = true
	defer s.shareEarlier()
	runAfter := func(earlier gotest.Earlier) *run {
		r := like.again()
		// It may be far slower after the others than alone.
		r.earlier, r.iterations = earlier, max(1, min(like.iterations, int(minPilotLength.Seconds()/c.Listed.PerIteration())))
		s.Suite.executeApart(ctx, []*run{r}, inTurn)
		return r
	}
	inOrder := runAfter(gotest.RunEarlierAsListed)
	if inOrder.err != nil {
		return nil
	}
	agrees := func(r *run) bool { return r.err == nil && !differ(r.result, inOrder.result) }
	var last *run
	for earlier := c.Earlier; earlier < gotest.RunEarlierAsListed; earlier++ {
		// One run may have been disturbed, so each way gets two.
		if last = runAfter(earlier); agrees(last) || agrees(runAfter(earlier)) {
			s.isDependent, c.Earlier = s.isDependent || earlier != c.Earlier, earlier
			return nil
		}
	}
	// It may be that no two runs of it agree.
	if last == nil || !agrees(runAfter(gotest.RunEarlierAsListed)) {
		return nil
	}
	c.Earlier, s.isDependent = gotest.RunEarlierAsListed, true
	if last.err == nil && warmUpExplains(last.result, inOrder.result) {
		return nil
	}
	// A noisy machine can change its speed twofold between those runs, so the difference must also show in runs that follow each other.
	for range pairsToConfirm {
		if lesser, listed := runAfter(last.earlier), runAfter(gotest.RunEarlierAsListed); lesser.err == nil && listed.err == nil && !differ(lesser.result, listed.result) {
			return nil
		}
	}
	return s.Warn(like.place, results.Note{Kind: results.Dependent, ID: c.ID(),
		Text: "its figures depend on how long the benchmarks before it ran, which go test chooses anew each time; let it set up its own data"})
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
	if !s.SharedCount {
		return
	}
	most := gotest.SkipEarlier
	for _, c := range s.contenders {
		most = max(most, c.Earlier)
	}
	for _, c := range s.contenders {
		c.Earlier = most
	}
}
