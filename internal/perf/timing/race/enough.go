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
	case group.rounds >= r.LeastRounds:
		for i, inDoubt := range r.InDoubt(group) {
			if !inDoubt {
				group.Contenders[i].stopped = true
			}
		}
		r.stopThoseOutOfTime(group)
	}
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

// timeLeft does not let a slow contender's least samples use up the time of those still running.
func (r *Race) timeLeft(group *Group) time.Duration {
	left, share := r.Time, r.Time/time.Duration(len(group.Contenders))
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
		r.Progress.Printf("%s is too slow for -time %v: it got only the %d samples that a verdict needs, in %v",
			group.Name, r.Time, group.rounds, group.spent().Round(100*time.Millisecond))
	}
}

func (g *Group) stop() {
	for _, c := range g.Contenders {
		c.stopped = true
	}
}

func (g *Group) roundCost() (cost time.Duration) {
	for _, i := range g.running() {
		cost += g.Contenders[i].lastCost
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

// A RuleFor gives the gate's rule for a group's benchmark in a unit.
type RuleFor func(group *Group, unit string) verdict.Rule

// ByChanceOfError is [Race.Urgency] for groups of an old and a new build.
func ByChanceOfError(ruleFor RuleFor, layouts int) func(*Group) float64 {
	type estimate struct {
		rounds int
		chance float64
	}
	known := map[*Group]estimate{}
	return func(group *Group) float64 {
		if known[group].rounds != group.rounds {
			chance := verdict.ChanceOfError(group.pairs(results.Time, layouts), ruleFor(group, results.Time).Threshold)
			// A round adds less, the more there are. So one change at the very threshold cannot take all the time.
			known[group] = estimate{group.rounds, chance / float64(group.rounds)}
		}
		return known[group].chance
	}
}

func (g *Group) pairs(unit string, layouts int) verdict.Samples {
	return verdict.Samples{Base: g.Contenders[0].Values(unit), Other: g.Contenders[1].Values(unit), Paired: true, Layouts: layouts}
}

// UntilSettled is [Race.InDoubt] for groups of an old and a new build.
// Both go on until the verdict on every gated unit is settled.
func UntilSettled(ruleFor RuleFor, layouts int) func(*Group) []bool {
	return func(group *Group) []bool {
		if len(group.running()) < 2 { // there is nothing to compare with
			return make([]bool, len(group.Contenders))
		}
		inDoubt := group.rounds < firstLook || slices.ContainsFunc(group.Contenders[0].Samples[0].Values, func(v results.Value) bool {
			// A stray allocation would keep a count that is almost always 0 in doubt for ever.
			isCount := v.Unit == results.Bytes || v.Unit == results.Allocs
			rule, samples := ruleFor(group, v.Unit), group.pairs(v.Unit, layouts)
			watched := v.Unit == results.Time || rule.Gated && !isCount
			return watched && len(samples.Base) > 0 && len(samples.Other) > 0 && !verdict.Settled(samples, rule.Threshold)
		})
		return []bool{inDoubt, inDoubt}
	}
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
