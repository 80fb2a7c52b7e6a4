// Package explain says why a benchmark changed.
//
// It matches the two sides' lines, and attaches to each how often it runs, what the compiler decided
// there, and what the profiles charge to it. What differs is ranked by how much of the change it can explain.
package explain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/algolab/algolab/internal/perf/causes/counts"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/ordered"
	"github.com/algolab/algolab/internal/perf/pair"
	"github.com/algolab/algolab/internal/perf/render/flame"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/timing/measure"
	"github.com/algolab/algolab/internal/perf/timing/profiling"
	"github.com/algolab/algolab/internal/perf/timing/race"
)

// maxBenchmarks bounds the wait, as each takes some seconds. Many that change together mostly share a cause.
const maxBenchmarks = 10

// Estimate returns about how long [Changes] takes for so many benchmarks: two builds, and then each one's counts and profiles.
func Estimate(benchmarks int) time.Duration {
	const building, each = 5 * time.Second, 3 * ProfileTime
	return time.Duration(min(benchmarks, 1))*building + time.Duration(min(benchmarks, maxBenchmarks))*each
}

// A Job is a comparison whose sides are still open.
type Job struct {
	Options *measure.Options
	Plan    *measure.Plan
	// OldName is what a flame graph calls the old side.
	OldName string
	// Counts has those that the comparison took, which may be none.
	Counts *counts.Cache
	Out    flame.Folder
}

// Changes gives each row its causes, or else advice. It saves both sides' profiles, for [Stored].
func Changes(ctx context.Context, job Job, rows []*verdict.Row) error {
	g, p := newGatherer(job.Options.Progress, job.Counts), newProfiler(job.Options, job.Out)
	builds := map[results.ID]pair.Of[*gotest.Benchmark]{}
	for _, e := range job.Plan.Timed() {
		builds[e.ID()] = e.Builds
	}
	groups := byBenchmark(slices.DeleteFunc(slices.Clone(rows), func(row *verdict.Row) bool { return slices.Contains(builds[row.ID()].Both(), nil) }))
	var chosen []pair.Of[*gotest.Benchmark]
	for _, rows := range groups[:min(len(groups), maxBenchmarks)] {
		chosen = append(chosen, builds[rows[0].ID()])
	}
	for _, row := range slices.Concat(groups[len(chosen):]...) {
		row.Advice = fmt.Sprintf("Causes were sought only for the %d benchmarks that changed most, the worse ones first. Choose this one with -bench to get its own.", maxBenchmarks)
	}
	if err := g.gather(ctx, chosen...); err != nil {
		return err
	}
	for i, rows := range groups[:len(chosen)] {
		old, fresh := chosen[i].Old, chosen[i].New
		programs, missing := g.programs(ctx, old, fresh)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		warnOf(missing, fresh, job.Options.Progress)
		// If the time runs out now, the counts and the decisions still give causes.
		profiles, err := p.savePairs(ctx, old, fresh, job.OldName, rows)
		for _, row := range rows {
			explainRow(row, programs, profiles[questionOf(row).mode], missing)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// byBenchmark groups rows. The worst come first, and then the best.
func byBenchmark(rows []*verdict.Row) (groups [][]*verdict.Row) {
	rows = slices.Clone(rows)
	slices.SortStableFunc(rows, func(a, b *verdict.Row) int {
		return cmp.Or(trueFirst(a.Verdict == verdict.Worse, b.Verdict == verdict.Worse), cmp.Compare(math.Abs(b.Harm()), math.Abs(a.Harm())))
	})
	var grouped ordered.Map[results.ID, []*verdict.Row]
	for _, row := range rows {
		ordered.Append(&grouped, row.ID(), row)
	}
	for _, id := range grouped.Keys {
		groups = append(groups, grouped.Get(id))
	}
	return groups
}

// explainRow takes the old side first. A profile may be nil.
func explainRow(row *verdict.Row, programs [2]*program, profiles [2]*profiling.Capture, missing []error) {
	ch := change{unit: row.Unit, less: min(*row.Old, *row.New), more: max(*row.Old, *row.New)}
	for i, p := range profiles {
		if p != nil && row.Unit != results.Statements {
			ch.profiles[i] = programs[i].readProfile(p.Data, questionOf(row).measure, p.Operations)
		}
	}
	c := comparison{less: programs[0], more: programs[1]}
	if row.Verdict == verdict.Better {
		c.less, c.more = c.more, c.less
		slices.Reverse(ch.profiles[:])
	}
	if ch.more > ch.less {
		row.Causes = c.causes(ch)
	}
	switch {
	case len(row.Causes) > 0:
	case len(missing) > 0:
		row.Advice = fmt.Sprintf("No cause was found, but %.300v.", missing[0])
	default:
		row.Advice = advice(programs[1])
	}
}

func warnOf(missing []error, b *gotest.Benchmark, progress *race.Progress) {
	if len(missing) > 0 {
		progress.Printf("warning: the causes of %q may be incomplete: %.300q", b.ID().Name, missing[0])
	}
}

// Causes returns what differs in the work of one benchmark on two open sides, the weightiest first.
// It goes by counts and the compiler's decisions, whatever the clock says. It fails if there are no counts.
func Causes(ctx context.Context, old, new *gotest.Benchmark, known *counts.Cache, progress *race.Progress) ([]verdict.Cause, error) {
	g := newGatherer(progress, known)
	if err := g.gather(ctx, pair.Of[*gotest.Benchmark]{Old: old, New: new}); err != nil {
		return nil, err
	}
	programs, missing := g.programs(ctx, old, new)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if !programs[1].isCounted {
		return nil, errors.Join(missing...)
	}
	warnOf(missing, new, progress)
	return differences(programs[0], programs[1]), nil
}
