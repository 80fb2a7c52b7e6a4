package measure

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/algolab/algolab/internal/perf/causes/counts"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/pair"
	"github.com/algolab/algolab/internal/perf/render/escape"
	"github.com/algolab/algolab/internal/perf/render/units"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/timing/race"
)

// Change races each entry's old build against its new one, until the gate's verdict on it is settled.
// An entry's fate is Compared once both have given samples and neither has failed.
// If ctx has a deadline, the time goes first to those that the listing makes likeliest to be worse.
func (o *Options) Change(ctx context.Context, plan *Plan, gate verdict.Gate, known *counts.Cache, out pair.Of[io.Writer]) error {
	timed, entries := plan.Timed(), map[*race.Group]*Entry{}
	plan.noteTimeouts(o.Timeout)
	s := o.newSession(nil, known, plan.Preambles.New.UnitLines)
	rules := race.Change{Units: s.units, Layouts: o.layouts(), RuleFor: func(g *race.Group, unit string) verdict.Rule {
		return gate.RuleFor(results.ID{Package: entries[g].Package, Name: entries[g].Name}, unit)
	}}
	machine := plan.Preambles.New.Machine
	if machine == nil {
		machine = plan.Preambles.Old.Machine
	}
	// Both files get the same header, so that benchstat sets them side by side.
	shared := append(o.header(machine), results.Setting{Key: results.PairingKey, Value: rand.Text()[:12]})
	oldResults, oldErr := s.begin(out.Old, shared, plan.Preambles.Old)
	newResults, newErr := s.begin(out.New, shared, plan.Preambles.New)
	if err := errors.Join(oldErr, newErr); err != nil {
		return err
	}
	for _, e := range timed {
		s.writers[e.Builds.Old], s.writers[e.Builds.New] = oldResults, newResults
		g := s.addGroup(e.Timed(), true)
		entries[g], g.Suspicion = e, e.suspicion()
		rules.Rows += len(e.Timed()[0].Listed.Sample(1).Values)
	}
	s.race.InDoubt, s.race.LooksChanged = rules.InDoubt, rules.LooksChanged
	s.race.Ended = func(g *race.Group) { o.announce(g, rules.Found(g)) }
	s.race.Afterwards = func() time.Duration { return o.timeAfterRace(s) }

	err := cmp.Or(s.run(ctx), s.warnOfCosts())
	for i, g := range s.race.Groups {
		if !g.HasBothSides() {
			continue
		}
		entries[g].Fate = Compared
		// Its causes are sought outside a pass.
		if err == nil && entries[g].Builds.New.Earlier == gotest.SkipEarlier && (g.IsConfirming() || len(rules.Found(g)) > 0) {
			err = s.groups[i].sampler.FindEarlier(ctx)
		}
	}
	return err
}

// announce tells of a change at once, since the other benchmarks may take minutes.
func (o *Options) announce(g *race.Group, found []*verdict.Row) {
	for _, row := range found {
		figures := units.Value(*row.Old, row.Unit) + " → " + units.Labelled(*row.New, row.Unit)
		o.Progress.Printf("%s: %q, %s", row.Verdict, g.Name, escape.Printable(figures))
	}
}

// timeAfterRace estimates the counts and the causes that are yet to come.
func (o *Options) timeAfterRace(s *session) (left time.Duration) {
	suspects := 0
	for i, g := range s.race.Groups {
		if g.IsConfirming() {
			suspects++
		}
		for _, b := range s.groups[i].benchmarks {
			if o.Count && s.counts.Of(b) == nil {
				left += counts.Estimate(b)
			}
		}
	}
	if o.TimeToExplain != nil {
		left += o.TimeToExplain(suspects)
	}
	return left
}

// suspicion is how much slower the new build was in the listing, whose runs are long enough to show a large change.
func (e *Entry) suspicion() float64 {
	if e.Builds.Old == nil || e.Builds.New == nil {
		return 0
	}
	perOp := pair.Map(e.Builds, func(b *gotest.Benchmark) float64 { return b.Listed.OnCorePerOp() })
	return perOp.New / perOp.Old
}

// minTimeoutFactor is more than a busy machine slows a run by.
const minTimeoutFactor = 20

// noteTimeouts turns the new side's failures into regressions where it ran out of a time that the old side was nowhere near.
func (p *Plan) noteTimeouts(timeout time.Duration) {
	fresh := &p.Preambles.New
	for _, e := range p.Entries {
		i := slices.IndexFunc(fresh.Failures, func(f results.Failure) bool {
			return f.Reason == gotest.TimeoutReason(timeout) && f.Package == e.Package && (f.Name == e.Name || f.Name == e.ID().Name)
		})
		if i < 0 || e.Builds.Old == nil || timeout < minTimeoutFactor*e.Builds.Old.Cost {
			continue
		}
		text := fmt.Sprintf("no result within %v, so it is over %d times slower", timeout, timeout/e.Builds.Old.Cost)
		fresh.Failures = slices.Delete(slices.Clone(fresh.Failures), i, i+1)
		fresh.Notes, e.Fate = append(fresh.Notes, results.Note{Kind: results.TimedOut, ID: e.ID(), Text: text}), Compared
	}
}
