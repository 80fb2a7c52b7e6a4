package race

import (
	"cmp"
	"slices"
	"time"

	"github.com/algolab/algolab/internal/perf/judge/rank"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
)

// stopThoseWithEnough is called after each round.
func (r *Race) stopThoseWithEnough(group *Group) {
	switch {
	case r.Rounds > 0:
		if group.rounds >= r.Rounds {
			group.stop()
		}
	case group.rounds < r.LeastRounds:
	case !group.IsConfirming() && r.LooksChanged != nil && r.LooksChanged(group):
		r.beginConfirming(group)
	default:
		for i, inDoubt := range r.InDoubt(group) {
			if !inDoubt {
				group.Contenders[i].stopped = true
			}
		}
		r.stopThoseOutOfTime(group)
	}
}

// beginConfirming sets the samples aside, as those that raise a suspicion tend to overstate it.
// However late that is, half of the Time is left for fresh ones.
func (r *Race) beginConfirming(group *Group) {
	for _, c := range group.Contenders {
		group.setAside = append(group.setAside, c.Samples)
	}
	group.restart()
	group.extension = max(0, r.Time/2-r.timeLeft(group))
}

// stopThoseOutOfTime stops the slowest first, so that the time that is left goes to the two in front.
// One whose place is unconfirmed goes on for as long as there is time for a whole round.
func (r *Race) stopThoseOutOfTime(group *Group) {
	const roundsKeptForLeaders = 5
	for len(group.running()) > 2 && r.timeLeft(group) < roundsKeptForLeaders*group.roundCost() {
		stoppable := group.running()
		if r.timeLeft(group) >= group.roundCost() {
			stoppable = slices.DeleteFunc(stoppable, func(i int) bool { return group.Contenders[i].unplaced })
		}
		if len(stoppable) == 0 {
			break
		}
		slowest := slices.MaxFunc(stoppable, func(a, b int) int {
			return cmp.Compare(group.Contenders[a].typicalTime(), group.Contenders[b].typicalTime())
		})
		group.Contenders[slowest].stopped = true
	}
	if group.isRunning() && r.timeLeft(group) < group.roundCost() {
		r.reportOverrun(group)
		group.stop()
	}
}

// roundsDespiteLinks are not cut short by the time of linking, or a large program would get too few for a verdict.
const roundsDespiteLinks = 16

// timeLeft does not let a slow contender's least samples use up the time of those still running.
func (r *Race) timeLeft(group *Group) time.Duration {
	left, share := r.Time+group.extension, r.Time/time.Duration(len(group.Contenders))
	if group.rounds >= roundsDespiteLinks {
		left -= group.linking
	}
	for _, c := range group.Contenders {
		if c.stopped && len(c.Samples) <= r.LeastRounds {
			left -= min(c.spent, share/2)
		} else {
			left -= c.spent
		}
	}
	return left
}

func (r *Race) reportOverrun(group *Group) {
	if group.rounds == r.LeastRounds && r.timeLeft(group) < 0 {
		r.Progress.Printf("-time %v is too short for %s: it got only the %d samples that a verdict needs, in %v",
			r.Time, group.Name, group.rounds, group.spent().Round(100*time.Millisecond))
	}
}

func (c *Contender) typicalTime() float64 {
	times := c.Values(results.Time)
	if len(times) == 0 {
		return 0
	}
	return verdict.Mean(times).Value
}

// UntilRanked is [Race.InDoubt] for groups of rivals. Each goes on until its place is clear.
func UntilRanked(layouts int) func(*Group) []bool {
	return func(group *Group) []bool {
		var timed []int
		var times [][]float64
		for i, c := range group.Contenders {
			values := c.Values(results.Time)
			if len(values) >= 2 {
				timed, times = append(timed, i), append(times, values)
			}
		}
		inDoubt := make([]bool, len(group.Contenders))
		for i, need := range rank.Needs(times, layouts) {
			inDoubt[timed[i]] = need != rank.Enough
			group.Contenders[timed[i]].unplaced = need == rank.Place
		}
		return inDoubt
	}
}
