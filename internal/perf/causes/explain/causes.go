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
	"strings"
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

// Estimate returns about how long [Changes] takes for so many benchmarks: two builds, and then each benchmark's counts and profiles.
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

// Changes gives each row its causes, or else advice, and saves both sides' profiles for [Stored]. It adds a cause to the first warning of each cost.
func Changes(ctx context.Context, job Job, rows []*verdict.Row, warnings []results.Note) error {
	g := newGatherer(job.Options.Progress, job.Counts)
	err := g.explainRows(ctx, job, rows)
	for i, w := range warnings {
		if err == nil && w.Kind.IsCost() && !slices.ContainsFunc(warnings[:i], func(earlier results.Note) bool { return earlier.Kind == w.Kind }) {
			var cause string
			cause, err = g.explainCost(ctx, job, w)
			warnings[i].Text += cause
		}
	}
	return err
}

func (g *gatherer) explainRows(ctx context.Context, job Job, rows []*verdict.Row) error {
	p := newProfiler(job.Options, job.Out)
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
		profiles := map[profiling.Mode]pair.Of[*profiling.Capture]{}
		var err error
		for _, q := range questions(rows) {
			if _, taken := profiles[q.mode]; !taken && err == nil { // one profile has several measures
				profiles[q.mode], err = p.savePair(ctx, chosen[i], job.OldName, q.row.Method, q.mode)
			}
		}
		// What is spread over the operations differs with their number, so the rows give the totals and the profiles only the shares.
		for _, row := range rows {
			if memory := profiles[profiling.Memory]; memory.Old != nil && memory.New != nil {
				memory.Old.Reported[row.Unit], memory.New.Reported[row.Unit] = *row.Old, *row.New
			}
		}
		// If the time has run out, the counts and the decisions still give causes.
		for _, row := range rows {
			explainRow(row, programs, profiles, missing)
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

func explainRow(row *verdict.Row, programs pair.Of[*program], profiles map[profiling.Mode]pair.Of[*profiling.Capture], missing []error) {
	c := comparison{less: programs.Old, more: programs.New}
	if row.Verdict == verdict.Better {
		c.less, c.more = c.more, c.less
	}
	var ch change
	if row.Unit != results.Statements {
		ch = c.changeOf(profiles[profiling.CPU], profiles[profiling.Memory])
	}
	ch.unit, ch.less, ch.more = row.Unit, min(*row.Old, *row.New), max(*row.Old, *row.New)
	ch.waits = strings.Contains(row.Method, results.Waits)
	explainLittle := false
	if ch.more > ch.less {
		row.Causes, explainLittle = c.causes(ch)
	}
	switch {
	case len(row.Causes) > 0 && explainLittle:
		row.Advice = "That explains little of the change. " + advice(programs.New)
	case len(row.Causes) > 0:
	case len(missing) > 0:
		row.Advice = fmt.Sprintf("No cause was found, but %.300v.", missing[0])
	default:
		row.Advice = "Nothing that was counted, compiled or profiled explains this change. " + advice(programs.New)
	}
}

func warnOf(missing []error, b *gotest.Benchmark, progress *race.Progress) {
	if len(missing) > 0 {
		progress.Printf("warning: the causes of %q may be incomplete: %.300q", b.ID().Name, missing[0])
	}
}

// Causes returns what differs in the work of one benchmark on two open sides, the weightiest first.
// It goes by counts, allocations and the compiler's decisions, whatever the clock says. It fails if there are no counts.
func Causes(ctx context.Context, old, new *gotest.Benchmark, known *counts.Cache, progress *race.Progress) ([]verdict.Cause, error) {
	g := newGatherer(progress, known)
	if err := g.gather(ctx, pair.Of[*gotest.Benchmark]{Old: old, New: new}); err != nil {
		return nil, err
	}
	programs, missing := g.programs(ctx, old, new)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if !programs.New.isCounted {
		return nil, errors.Join(missing...)
	}
	warnOf(missing, new, progress)
	memory := memoryOfEqualRuns(ctx, pair.Of[*gotest.Benchmark]{Old: old, New: new})
	return differences(programs.Old, programs.New, memory), context.Cause(ctx)
}
