package measure

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"time"

	"github.com/algolab/algolab/internal/perf/causes/counts"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/pair"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/timing/race"
)

// Change races each entry's old build against its new one, until the gate's verdict on it is settled.
// An entry's fate is Compared once both have given samples and neither has failed.
// If ctx has a deadline, the time goes to the verdicts that are least certain.
func (o *Options) Change(ctx context.Context, plan *Plan, gate verdict.Gate, known *counts.Cache, out pair.Of[io.Writer]) error {
	entries := map[*race.Group]*Entry{}
	ruleFor := func(g *race.Group, unit string) verdict.Rule {
		return gate.RuleFor(results.ID{Package: entries[g].Package, Name: entries[g].Name}, unit)
	}
	s := o.newSession(race.UntilSettled(ruleFor, gotest.Layouts), known)
	timed := plan.Timed()
	if deadline, limited := ctx.Deadline(); limited {
		s.groupTime = min(o.Time, time.Until(deadline)/time.Duration(max(len(timed), 1)))
		s.race.Urgency = race.ByChanceOfError(ruleFor, gotest.Layouts)
	}
	machine := plan.Preambles.New.Machine
	if machine == nil {
		machine = plan.Preambles.Old.Machine
	}
	// Both files get the same header, so that benchstat sets them side by side.
	shared := append(header(machine), results.Setting{Key: results.PairingKey, Value: rand.Text()[:12]})
	oldResults, oldErr := s.begin(out.Old, shared, plan.Preambles.Old)
	newResults, newErr := s.begin(out.New, shared, plan.Preambles.New)
	if err := errors.Join(oldErr, newErr); err != nil {
		return err
	}
	for _, e := range timed {
		s.writers[e.Builds.Old], s.writers[e.Builds.New] = oldResults, newResults
		entries[s.addGroup(e.Timed(), true, plan.Preambles.New.UnitLines)] = e
	}
	err := s.run(ctx)
	for g, e := range entries {
		if len(g.Contenders) == 2 && g.Contenders[0].Succeeded() && g.Contenders[1].Succeeded() {
			e.Fate = Compared
		}
	}
	return err
}
