package sample

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/source/gotest"
)

// A reason is why the processes of a round run in turn, by the clock, and not together on one core, by CPU time.
type reason string

const (
	noReason     reason = ""
	portable     reason = "the portable method"
	tooMany      reason = "too many rivals to run at once"
	ownFigures   reason = "it reports figures of its own"
	waits        reason = results.Waits
	severalCores reason = results.SeveralCores
	allocates    reason = "it allocates, and the garbage collector needs a second core"
	collects     reason = "the garbage collector or a goroutine keeps a second core busy"
	pausesOften  reason = "its timer is often stopped"
	hasDeadline  reason = "it goes by the clock"
	collides     reason = results.Collides
)

// CPU time stands for the clock only while a benchmark keeps exactly one core busy. These are all the thresholds that decide so.
const (
	// maxAtOnce bounds the memory that a round takes.
	maxAtOnce = 8

	// maxWaitShare is how long a benchmark may wait, as a share of its CPU time. Stopping the world for the collector takes up to 1%.
	maxWaitShare = 0.02
	// minIdleProbes keeps a few probes that fell between two threads from counting as a wait.
	minIdleProbes = 5

	// maxCPUOverClock allows for the runtime's own threads, and for a collector that is lightly used.
	maxCPUOverClock = 1.2
	// startCPU is allowed on top: the runtime's idle threads spin for about half of it as the timer starts.
	startCPU = time.Millisecond
	// minCollectedBytes is about the least heap at which the collector starts.
	minCollectedBytes = 3 << 20
	// On a busy machine no program gets two cores, so threads are counted too. A thread is busy if it has
	// minThreadShare of the CPU time, which the runtime's monitor never has, though it often queues for a core.
	minThreadShare = 0.15
	// maxParallelShare is how often two busy threads may be runnable. That happens in a plain loop when it changes threads.
	maxParallelShare = 0.6
	// minProbes is how many it takes to know that share to about a tenth.
	minProbes = 30

	// minTimerRun is the least mean time between two stops of the timer, of which reading the CPU time takes under 1%.
	minTimerRun = 200 * time.Microsecond

	// maxAllocationRate is in bytes a second. Up to it, a collector that shares the core adds under a tenth to the time.
	maxAllocationRate = 64 << 20
	// minCoreShare is what a process gets of a core that it does not have to share. A few rounds tell that from a hiccup.
	minCoreShare, roundsToSeeLoad = 0.75, 2
)

func hasACore(cpu, clock time.Duration) bool { return cpu.Seconds() > minCoreShare*clock.Seconds() }

// learnFromPilot chooses the method. Any other reason overrules that a contender allocates, which a busy machine can.
func (s *Sampler) learnFromPilot(runs []*run) {
	s.hadPilot = true
	for _, r := range runs {
		s.contenders[r.place].pilot = r
		s.reason = cmp.Or(s.reason, r.activity.reason(), reasonInResult(r.result, r.Launch.Procs, s.Units))
	}
	if s.reason == noReason && slices.ContainsFunc(runs, func(r *run) bool { return needsACollector(r.result, r.Launch.Procs) }) {
		s.reason = allocates
	}
}

func needsACollector(r *gotest.Result, procs int) bool {
	return procs > 1 && float64(r.AllocatedBytes) > maxAllocationRate*r.TimeOnCore().Seconds()
}

// checkMethod changes the method if a round shows it to be unfair, or of no use.
func (s *Sampler) checkMethod(ctx context.Context, runs []*run) {
	switch s.reason {
	case allocates:
		// Where other programs have the cores, the collector gets none either way, and the clock is far noisier.
		for _, r := range runs {
			s.inTurn = s.inTurn.plus(activity{clock: r.result.Elapsed, cpu: r.result.CPU})
		}
		if s.taken+1 >= roundsToSeeLoad && !hasACore(s.inTurn.cpu, s.inTurn.clock) {
			s.reason = noReason
		}
	case noReason:
		for _, r := range runs {
			c := s.contenders[r.place]
			c.activity = c.activity.plus(r.activity)
			s.reason = cmp.Or(s.reason, c.activity.reason())
		}
		if s.reason == noReason && slices.ContainsFunc(runs, func(r *run) bool { return s.goesByTheClock(ctx, r) }) {
			s.reason = hasDeadline
		}
		s.sharedRounds++
	}
}

// Waits reports whether the pilot saw a contender spend time off the CPU.
func (s *Sampler) Waits(contender int) bool {
	pilot := s.contenders[contender].pilot
	if pilot == nil {
		return false
	}
	if pilot.activity.probes > 0 {
		return pilot.activity.reason() == waits
	}
	// Without probes, only a wait that no load would explain can be told.
	const minCPUShare = 0.1
	return pilot.result.CPU > 0 && pilot.result.CPU.Seconds() < minCPUShare*pilot.result.Elapsed.Seconds()
}

// reasonInResult looks at a run that had the machine to itself.
func reasonInResult(r *gotest.Result, procs int, units *results.File) reason {
	switch {
	// A time that a benchmark takes for itself would include the other processes'.
	case slices.ContainsFunc(r.Metrics, func(v results.Value) bool { return !results.MeaningOf(v.Unit, units).Exact }):
		return ownFigures
	case r.UsesRunParallel && procs > 1:
		return severalCores
	case r.Pauses > 1 && r.Elapsed/time.Duration(r.Pauses) < minTimerRun:
		return pausesOften
	case (r.CPU - startCPU).Seconds() > maxCPUOverClock*r.Elapsed.Seconds():
		return reasonForSecondCore(r.AllocatedBytes >= minCollectedBytes)
	}
	return noReason
}

// reasonForSecondCore does not blame the benchmark for what may be the collector's work.
func reasonForSecondCore(mayCollect bool) reason {
	if mayCollect {
		return collects
	}
	return severalCores
}

// activity is what probes of a process found while its timer ran.
type activity struct {
	// idleProbes found no thread runnable, and parallelProbes several busy ones.
	probes, idleProbes, parallelProbes int
	// clock and cpu are the time that the probes were spread over.
	clock, cpu time.Duration
	// mayCollect is true if a run allocated enough to start the collector.
	mayCollect bool
}

func (a activity) plus(b activity) activity {
	return activity{a.probes + b.probes, a.idleProbes + b.idleProbes, a.parallelProbes + b.parallelProbes, a.clock + b.clock, a.cpu + b.cpu, a.mayCollect || b.mayCollect}
}

// reason sets the time spent waiting against CPU time, which the machine's load does not stretch.
func (a activity) reason() reason {
	waited := a.clock.Seconds() * float64(a.idleProbes) / float64(max(a.probes, 1))
	switch {
	case a.idleProbes >= minIdleProbes && waited > maxWaitShare*a.cpu.Seconds():
		return waits
	case a.probes >= minProbes && float64(a.parallelProbes) > maxParallelShare*float64(a.probes):
		return reasonForSecondCore(a.mayCollect)
	}
	return noReason
}

// describe says how samples are taken.
func (s *Sampler) describe() string {
	method := "together on one core, " + results.ByCPUTime
	if s.reason != noReason {
		method = "in turn (" + string(s.reason) + ")"
	}
	if s.isDependent {
		method += ", after the benchmarks before it"
	}
	if s.long {
		method += ", in long samples (one of them differed from the short ones)"
	}
	return method
}
