package gotest

import (
	"slices"
	"time"

	"github.com/algolab/algolab/internal/perf/results"
)

// An obstacle is why the processes of a round must run in turn, and not in slices of one core.
type obstacle string

const (
	noObstacle   obstacle = ""
	notPortable  obstacle = "the portable method"
	tooMany      obstacle = "too many rivals to run at once"
	ownFigures   obstacle = "it reports figures of its own"
	waiting      obstacle = "it sleeps or waits"
	severalCores obstacle = "it uses several cores"
	stoppedTimer obstacle = "its timer is often stopped"
	deadline     obstacle = "it goes by the clock"
	collision    obstacle = "two copies cannot run at once"
)

// mostAtOnce bounds the memory that a round in slices takes.
const mostAtOnce = 8

// obstacleIn looks at a watched run that had the machine to itself. first is a run
// of one iteration, whose cost is what every process pays.
func obstacleIn(r, first *run, isExact func(unit string) bool) obstacle {
	// A time that a benchmark takes for itself would include the slices in which it was stopped.
	hasOwnFigures := slices.ContainsFunc(r.sample.Values, func(v results.Value) bool {
		standard := []string{results.Time, results.Throughput, results.Bytes, results.Allocs}
		return !slices.Contains(standard, v.Unit) && !isExact(v.Unit)
	})
	const startUp = 2 * time.Millisecond // of work on other cores
	timed := r.timed().Seconds()
	switch {
	case hasOwnFigures || timed == 0 || timed > r.cost.Seconds():
		return ownFigures
	case r.activity.waits():
		return waiting
	// The runtime's own threads account for a tenth of either measure.
	case r.cpu > r.cost*6/5+startUp || r.activity.parallelShare() > 0.35:
		return severalCores
	case timed < 0.6*(r.cost-first.cost).Seconds():
		return stoppedTimer
	}
	return noObstacle
}

// obstacleInSlices looks at what a benchmark has done in slices. Threads queue
// for the one core there, so it takes more of them to mean several cores.
func obstacleInSlices(a activity) obstacle {
	const enoughGlances = 200
	switch {
	case a.glances >= enoughGlances && a.parallelShare() > 0.6:
		return severalCores
	case a.waits() && a.parallelShare() > 0.4: // its threads wait for each other, as the collector's do
		return severalCores
	case a.waits():
		return waiting
	}
	return noObstacle
}

// describe says how samples are taken.
func describe(o obstacle, long bool) string {
	method := "together, in 1 ms slices of one core"
	if o != noObstacle {
		method = "in turn (" + string(o) + ")"
	}
	if long {
		method += ", in long samples (short ones miss some of its cost)"
	}
	return method
}
