package race

import (
	"cmp"
	"slices"
	"time"

	"github.com/algolab/algolab/internal/perf/rank"
	"github.com/algolab/algolab/internal/perf/results"
	"github.com/algolab/algolab/internal/perf/verdict"
)

// stopThoseWithEnough is called after each round.
func (r *Race) stopThoseWithEnough(heat *Heat) {
	switch {
	case r.Rounds > 0:
		if heat.rounds >= r.Rounds {
			heat.stop()
		}
	case heat.rounds >= r.LeastRounds:
		for i, inDoubt := range r.InDoubt(heat) {
			if !inDoubt {
				heat.Contenders[i].stopped = true
			}
		}
		r.stopThoseOutOfTime(heat)
	}
}

// stopThoseOutOfTime stops the slowest first, so that the time that is left goes to the two in front.
// One whose place is unconfirmed goes on for as long as there is time for a whole round.
func (r *Race) stopThoseOutOfTime(heat *Heat) {
	const roundsKeptForLeaders = 5
	for len(heat.running()) > 2 && r.timeLeft(heat) < roundsKeptForLeaders*heat.roundCost() {
		stoppable := heat.running()
		if r.timeLeft(heat) >= heat.roundCost() {
			stoppable = slices.DeleteFunc(stoppable, func(i int) bool { return heat.Contenders[i].unplaced })
		}
		if len(stoppable) == 0 {
			break
		}
		slowest := slices.MaxFunc(stoppable, func(a, b int) int {
			return cmp.Compare(heat.Contenders[a].typicalTime(), heat.Contenders[b].typicalTime())
		})
		heat.Contenders[slowest].stopped = true
	}
	if heat.isRunning() && r.timeLeft(heat) < heat.roundCost() {
		r.reportOverrun(heat)
		heat.stop()
	}
}

// timeLeft does not let a slow contender's least samples use up the time of those still running.
func (r *Race) timeLeft(heat *Heat) time.Duration {
	left, share := r.Time, r.Time/time.Duration(len(heat.Contenders))
	for _, c := range heat.Contenders {
		if c.stopped && len(c.Samples) <= r.LeastRounds {
			left -= min(c.spent, share/2)
		} else {
			left -= c.spent
		}
	}
	return left
}

func (r *Race) reportOverrun(heat *Heat) {
	if heat.rounds == r.LeastRounds && r.timeLeft(heat) < 0 {
		r.Progress.Printf("%s is too slow for -time %v: it got only the %d samples that a verdict needs, in %v",
			heat.Name, r.Time, heat.rounds, heat.spent().Round(100*time.Millisecond))
	}
}

func (h *Heat) stop() {
	for _, c := range h.Contenders {
		c.stopped = true
	}
}

func (h *Heat) roundCost() (cost time.Duration) {
	for _, i := range h.running() {
		cost += h.Contenders[i].lastCost
	}
	return cost
}

func (c *Contender) typicalTime() float64 {
	times := c.Values(results.Time)
	if len(times) == 0 {
		return 0
	}
	return verdict.Mean(times).Value
}

// firstLook is the fewest rounds after which a change may be called settled.
const firstLook = 16

// A RuleFor gives the gate's rule for a heat's benchmark in a unit.
type RuleFor func(heat *Heat, unit string) verdict.Rule

// ByChanceOfError is [Race.Urgency] for heats of an old and a new build.
func ByChanceOfError(ruleFor RuleFor, layouts int) func(*Heat) float64 {
	type estimate struct {
		rounds int
		chance float64
	}
	known := map[*Heat]estimate{}
	return func(heat *Heat) float64 {
		if known[heat].rounds != heat.rounds {
			chance := verdict.ChanceOfError(heat.pairs(results.Time, layouts), ruleFor(heat, results.Time).Threshold)
			// A round adds less, the more there are. So one change at the very threshold cannot take all the time.
			known[heat] = estimate{heat.rounds, chance / float64(heat.rounds)}
		}
		return known[heat].chance
	}
}

func (h *Heat) pairs(unit string, layouts int) verdict.Samples {
	return verdict.Samples{Base: h.Contenders[0].Values(unit), Other: h.Contenders[1].Values(unit), Paired: true, Layouts: layouts}
}

// UntilSettled is [Race.InDoubt] for heats of an old and a new build.
// Both go on until the verdict on every gated unit is settled.
func UntilSettled(ruleFor RuleFor, layouts int) func(*Heat) []bool {
	return func(heat *Heat) []bool {
		if len(heat.running()) < 2 { // there is nothing to compare with
			return make([]bool, len(heat.Contenders))
		}
		inDoubt := heat.rounds < firstLook || slices.ContainsFunc(heat.Contenders[0].Samples[0].Values, func(v results.Value) bool {
			// A stray allocation would keep a count that is almost always 0 in doubt for ever.
			isCount := v.Unit == results.Bytes || v.Unit == results.Allocs
			rule, samples := ruleFor(heat, v.Unit), heat.pairs(v.Unit, layouts)
			watched := v.Unit == results.Time || rule.Gated && !isCount
			return watched && len(samples.Base) > 0 && len(samples.Other) > 0 && !verdict.Settled(samples, rule.Threshold)
		})
		return []bool{inDoubt, inDoubt}
	}
}

// UntilRanked is [Race.InDoubt] for heats of rivals. Each goes on until its place is clear.
func UntilRanked(layouts int) func(*Heat) []bool {
	return func(heat *Heat) []bool {
		var timed []int
		var times [][]float64
		for i, c := range heat.Contenders {
			values := c.Values(results.Time)
			if len(values) >= 2 {
				timed, times = append(timed, i), append(times, values)
			}
		}
		inDoubt := make([]bool, len(heat.Contenders))
		for i, need := range rank.Needs(times, layouts) {
			inDoubt[timed[i]] = need != rank.Enough
			heat.Contenders[timed[i]].unplaced = need == rank.Place
		}
		return inDoubt
	}
}
