package sample

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/algolab/algolab/internal/perf/source/gotest"
)

// UsualLength is how long a sample runs: short enough for many rounds, and long beside the start of a process.
const UsualLength = 40 * time.Millisecond

// minPilotLength lets the work of a second core stand out from startCPU, however short the samples are to be.
const minPilotLength = 10 * startCPU

// Pilot runs each contender with the machine to itself, to find how its samples can be taken fairly.
// It sets each benchmark's Earlier. The first round calls it, if nothing has yet.
func (s *Sampler) Pilot(ctx context.Context) error {
	if s.length > 0 {
		return nil
	}
	s.length = cmp.Or(s.SampleTime, min(UsualLength, max(s.Time/50, UsualLength/4)))
	if s.Portable || !canShareACore() {
		s.reason = portable
	}
	if len(s.contenders) > maxAtOnce {
		s.reason = tooMany
	}
	for _, c := range s.contenders {
		if c.EarlierCost > 0 && c.EarlierCost < maxCheapEarlier {
			c.Earlier = gotest.RunEarlierOnce
		}
	}
	runs, err := s.runAlone(ctx, s.working())
	if err != nil {
		return err
	}
	for _, r := range runs {
		if r, err = s.findDependence(ctx, r); err != nil {
			return err
		}
		c := s.contenders[r.place]
		c.pilot, c.err = r, r.err
		if r.err == nil {
			c.perIteration = r.result.PerIteration()
			s.reason = cmp.Or(s.reason, r.activity.reason(), reasonInResult(r.result, c.Launch.Procs, s.isExact))
		}
	}
	if s.SharedCount {
		s.shareEarlier()
	}
	return nil
}

func (s *Sampler) pilotLength() time.Duration { return max(s.length, minPilotLength) }

// runAlone takes a round in turn, in new processes, and watches their threads.
func (s *Sampler) runAlone(ctx context.Context, places []int) ([]*run, error) {
	for retakes := 0; ; retakes++ {
		runs, err := s.newRuns(ctx, 0, places, s.pilotLength())
		if err != nil {
			return nil, err
		}
		for _, r := range runs {
			r.isolated = true
		}
		before := s.reason
		if before == collides || before == tooMany {
			err = s.Pool.executeApart(ctx, runs)
		} else if err = s.Pool.execute(ctx, runs, inTurn(canShareACore())); err == nil {
			err = s.checkForCollision(ctx, runs)
		}
		if err != nil {
			return nil, err
		}
		s.discard(runs)
		if tooShort := s.correctEstimates(runs, s.pilotLength()); s.reason == before && (!tooShort || retakes >= maxRetakes) {
			return runs, nil
		}
	}
}

// checkForDeadline finds work that ends by the clock, and so gets less done on a shared core.
// The machine may merely have been slow during the pilot. But a clock is steady, so a second run alone would agree closely.
func (s *Sampler) checkForDeadline(ctx context.Context, shared []*run) error {
	if s.checkedDeadline || s.reason != noReason {
		return nil
	}
	s.checkedDeadline = true
	for _, r := range shared {
		alone := s.contenders[r.place].pilot.result
		if !doesLess(r.result, alone) {
			continue
		}
		again := s.newRun(r.place, r.binary, r.iterations)
		if err := s.Pool.executeApart(ctx, []*run{again}); err != nil {
			return err
		}
		s.discard([]*run{again})
		if again.err == nil && goesByTheClock(alone, again.result, r.result) {
			s.reason = hasDeadline
			break
		}
	}
	return nil
}

// goesByTheClock takes two runs alone, and one on a shared core. A steady load also makes the clock's times agree, but leaves the work as it is.
func goesByTheClock(alone, again, shared *gotest.Result) bool {
	isSteady := math.Abs(again.NsPerOp()/alone.NsPerOp()-1) < deadlineTolerance && shared.NsPerOp() < maxDeadlineStretch*alone.NsPerOp()
	return isSteady && hadACore(alone) && hadACore(again) && doesLess(shared, alone) && doesLess(shared, again)
}

func hadACore(r *gotest.Result) bool { return r.CPU.Seconds() > minAloneShare*r.Elapsed.Seconds() }

func doesLess(shared, alone *gotest.Result) bool {
	return shared.CPUPerOp() < maxDeadlineCPU*alone.CPUPerOp()
}

// Waits reports whether the pilot saw a contender spend time off the CPU.
func (s *Sampler) Waits(contender int) bool {
	pilot := s.contenders[contender].pilot
	if pilot.err != nil {
		return false
	}
	if pilot.activity.probes > 0 {
		return pilot.activity.reason() == waits
	}
	// Without probes, only a wait that no load would explain can be told.
	const minCPUShare = 0.1
	return pilot.result.CPU > 0 && pilot.result.CPU.Seconds() < minCPUShare*pilot.result.Elapsed.Seconds()
}
