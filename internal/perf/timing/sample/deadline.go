package sample

import (
	"context"
	"time"
)

// Work that ends by the clock gets less done on a shared core, so its CPU time reads too low.
const (
	// minDeadline is the least CPU time of an operation that is looked into. A shorter one seldom loses its core.
	minDeadline = 500 * time.Microsecond
	// starving divides the share of a core that a suspect gets. Its CPU time falls as much if it goes by the clock, and
	// else stays. A machine's speed changes by less than maxStarvedCPU.
	starving, maxStarvedCPU = 4, 0.5
	// maxSharedCPU is how much of its CPU time such work keeps beside one other process.
	maxSharedCPU = 0.8
	// suspectRounds are looked at, since one stall of the machine can hide the sign.
	suspectRounds = 3
)

// mayGoByTheClock sets a run on a shared core against its pilot. On a busy machine the two are too alike to tell, so the first is always suspected.
func (s *Sampler) mayGoByTheClock(shared *run) bool {
	alone := s.contenders[shared.place].pilot.result
	switch {
	case alone.CPUPerOp() < float64(minDeadline) || s.sharedRounds >= suspectRounds:
		return false
	case !hasACore(alone.CPU, alone.Elapsed):
		return s.sharedRounds == 0
	}
	return shared.result.CPUPerOp() < maxSharedCPU*alone.CPUPerOp()
}

// goesByTheClock repeats a run that shared a core, with far less of it still.
func (s *Sampler) goesByTheClock(ctx context.Context, shared *run) bool {
	if !s.mayGoByTheClock(shared) {
		return false
	}
	starved := shared.again()
	s.Suite.execute(ctx, []*run{starved}, func([]*run) {
		if starved.err == nil {
			// Work that goes by the clock is over long before this limit, and any other need not wait.
			limit := starving * (shared.setUp + shared.result.Elapsed)
			defer starve(starved.process.PID(), shared.result.CPU.Seconds()/shared.result.Elapsed.Seconds()/starving, limit)()
			starved.measure(2 * starving)
		}
	})
	return starved.err == nil && starved.result.CPUPerOp() < maxStarvedCPU*shared.result.CPUPerOp()
}
