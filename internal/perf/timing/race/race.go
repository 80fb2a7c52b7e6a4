// Package race is the lab's one scheduler. It decides who runs when, and when
// there is enough. It knows nothing of what it times: a [Sampler] takes the samples.
package race

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/algolab/algolab/internal/perf/ordered"
)

// A Race is a plan for measuring some groups.
type Race struct {
	Groups []*Group
	// Time is the most that one group may spend measuring, once it has had LeastRounds.
	Time        time.Duration
	LeastRounds int
	// Rounds, if not 0, is how many samples every contender gets, whatever the time or the doubt.
	Rounds int
	// InDoubt says which of a group's contenders need more samples.
	InDoubt func(*Group) []bool
	// LooksChanged, if not nil, reports whether a group's samples show a change, which fresh ones must then confirm.
	LooksChanged func(*Group) bool
	// Ended, if not nil, is called as soon as a group has had its last round.
	Ended func(*Group)
	// Afterwards, if not nil, estimates the work that will follow the race.
	Afterwards func() time.Duration
	Progress   *Progress

	passes map[Suite]int
}

// A Suite is what some groups share, such as a package's binaries. Each of its passes gives them a round each, in their order.
type Suite interface {
	// Begin is told how many passes came before, and whether this one has a change to confirm.
	Begin(pass int, confirms bool)
	End()
}

// Run measures every group, and stores the samples. If ctx ends first, what was measured is kept, and the rest is noted as not measured.
func (r *Race) Run(ctx context.Context) error {
	err := r.runWhile(ctx, (*Group).isRunning)
	for _, group := range r.Groups {
		err = errors.Join(err, group.store(r.LeastRounds))
	}
	return err
}

// RunLeast takes only the rounds that a verdict needs, and stores nothing. Run goes on from there.
func (r *Race) RunLeast(ctx context.Context) error {
	return r.runWhile(ctx, func(g *Group) bool { return g.isRunning() && g.rounds < r.LeastRounds })
}

func (r *Race) runWhile(ctx context.Context, needsMore func(*Group) bool) error {
	defer r.Progress.Clear()
	if r.passes == nil {
		r.passes, r.Progress.roundsBegun = map[Suite]int{}, 0
	}
	for slices.ContainsFunc(r.Groups, needsMore) {
		var bySuite ordered.Map[Suite, []*Group]
		for _, group := range r.admit(ctx, needsMore) {
			ordered.Append(&bySuite, group.Suite, group)
		}
		for _, suite := range bySuite.Keys {
			if err := r.runPass(ctx, suite, bySuite.Get(suite)); err != nil {
				return err
			}
		}
	}
	return nil
}

// usualShare is one over the part of Time that most groups need.
const usualShare = 4

// admit returns the groups of the next pass. Before a deadline, it starts only as many as can still get a verdict, the most suspect first.
func (r *Race) admit(ctx context.Context, needsMore func(*Group) bool) []*Group {
	groups := slices.DeleteFunc(slices.Clone(r.Groups), func(g *Group) bool { return !needsMore(g) })
	deadline, limited := ctx.Deadline()
	if !limited {
		return groups
	}
	room := max(1, int(usualShare*time.Until(deadline)/r.Time))
	for _, group := range groups {
		if group.admitted {
			room--
		}
	}
	for _, group := range slices.SortedStableFunc(slices.Values(groups), func(a, b *Group) int { return cmp.Compare(b.Suspicion, a.Suspicion) }) {
		if !group.admitted && room > 0 {
			group.admitted = true
			room--
		}
	}
	return slices.DeleteFunc(groups, func(g *Group) bool { return !g.admitted })
}

func (r *Race) runPass(ctx context.Context, suite Suite, groups []*Group) error {
	if suite != nil {
		suite.Begin(r.passes[suite], slices.ContainsFunc(groups, (*Group).IsConfirming))
		defer suite.End()
		r.passes[suite]++
	}
	for _, group := range groups {
		if err := r.runTurn(ctx, group, groups); err != nil {
			return err
		}
	}
	return nil
}

// turns is how many parts the time of a group without a suite is cut into. Spreading them over the race
// lets each group meet the machine at several speeds, and leaves every group some samples after Ctrl-C.
const turns = 4

// runTurn gives a group its share of a pass: one round if their number is fixed, or if it has a suite.
func (r *Race) runTurn(ctx context.Context, group *Group, inPass []*Group) error {
	defer group.Sampler.Rest()
	for until := group.spent() + r.Time/turns; group.isRunning(); {
		r.Progress.update(ctx, r, group)
		if err := r.runRound(ctx, group, inPass); err != nil {
			return err
		}
		if r.stopThoseWithEnough(group); !group.isRunning() && r.Ended != nil {
			r.Ended(group)
		}
		if r.Rounds > 0 || group.Suite != nil || group.spent() >= until {
			break
		}
	}
	return nil
}

// rotated changes who goes first in each round, so that no contender always follows the same one.
func rotated[T any](contenders []T, round int) []T {
	first := round % max(len(contenders), 1)
	return slices.Concat(contenders[first:], contenders[:first])
}

func (r *Race) runRound(ctx context.Context, group *Group, inPass []*Group) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	order := rotated(group.running(), group.rounds)
	round, err := group.Sampler.Round(ctx, group.rounds, order)
	if err = cmp.Or(context.Cause(ctx), err); err != nil {
		return err
	}
	if round.Linking > time.Millisecond { // or it found the binaries linked
		for _, other := range inPass {
			other.lastLinking = round.Linking / time.Duration(len(inPass))
			other.linking += other.lastLinking
		}
	}
	return group.record(round, order, r.Progress)
}
