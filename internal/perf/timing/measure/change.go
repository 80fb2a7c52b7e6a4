package measure

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"time"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/ordered"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/source/side"
	"github.com/algolab/algolab/internal/perf/timing/race"
)

// Change races each benchmark's old build against its new one, until the gate's verdict on it is settled.
// If ctx has a deadline, the time goes to the verdicts that are least certain.
func (p *Plan) Change(ctx context.Context, sides [2]*side.Side, out [2]io.Writer, gate verdict.Gate) (Counts, error) {
	names := map[*race.Group]results.ID{}
	ruleFor := func(g *race.Group, unit string) verdict.Rule { return gate.RuleFor(names[g], unit) }
	s := p.newSession(race.UntilSettled(ruleFor, gotest.Layouts))
	pairs := pairUp(sides[0].Benchmarks, sides[1].Benchmarks)
	if deadline, limited := ctx.Deadline(); limited {
		s.groupTime = min(p.Time, time.Until(deadline)/time.Duration(max(len(pairs), 1)))
		s.race.Urgency = race.ByChanceOfError(ruleFor, gotest.Layouts)
	}
	// Both files get the same header, so that benchstat sets them side by side.
	shared := append(header(sides[1], sides[0]), results.Setting{Key: results.PairingKey, Value: rand.Text()[:12]})
	if err := errors.Join(s.addSide(sides[0], out[0], shared), s.addSide(sides[1], out[1], shared)); err != nil {
		return nil, err
	}
	for _, builds := range pairs {
		g := s.addGroup(*builds, true, sides[1].UnitLines)
		first := (*builds)[0]
		names[g] = results.ID{Package: first.Package.ImportPath, Name: first.Name}
	}
	return s.run(ctx)
}

// pairUp returns each benchmark's builds: on the old side, the new, or both.
func pairUp(sides ...[]*gotest.Benchmark) []*[]*gotest.Benchmark {
	var builds ordered.Map[results.ID, []*gotest.Benchmark]
	for _, benchmarks := range sides {
		for _, b := range benchmarks {
			ordered.Append(&builds, b.ID(), b)
		}
	}
	return builds.Values
}
