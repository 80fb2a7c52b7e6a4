package history

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/algolab/algolab/internal/perf/causes/counts"
	"github.com/algolab/algolab/internal/perf/diff"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/pair"
	"github.com/algolab/algolab/internal/perf/render/escape"
	"github.com/algolab/algolab/internal/perf/render/units"
	"github.com/algolab/algolab/internal/perf/source/gotest"
)

// A benchmark is the [judge] that really builds and measures.
type benchmark struct {
	results.ID
	search *Search
	series []*verdict.Series
	// otherCauses has, for two commits that were compared, what else than the code may explain a step between them.
	otherCauses map[pair.Of[int]]otherCauses
}

type otherCauses struct {
	// edited is a declaration of the benchmark's that differs.
	edited string
	built  pair.Of[string]
}

func (b *benchmark) has(ctx context.Context, commit int) (bool, error) {
	l, err := b.search.list(ctx, commit)
	return err == nil && l.has(b.ID), err
}

func (b *benchmark) identical(from, to int) bool {
	return b.search.listings[from].fingerprints[b.ID] == b.search.listings[to].fingerprints[b.ID]
}

func (b *benchmark) compare(ctx context.Context, from, to int) ([]*verdict.Row, error) {
	return b.measure(ctx, "comparing", from, to)
}

func (b *benchmark) confirm(ctx context.Context, from, to int) ([]*verdict.Row, error) {
	return b.measure(ctx, "confirming", from, to)
}

func (b *benchmark) measure(ctx context.Context, doing string, from, to int) (rows []*verdict.Row, err error) {
	s := b.search
	s.comparisons++
	s.Options.Progress.Printf("[%s] %s %v..%v, %d apart, on %q", s.stage, doing, s.Commits[from], s.Commits[to], to-from, b.Name)
	plan, sides, err := s.planFor(ctx, b.ID, from, to)
	if err != nil {
		return nil, err
	}
	prefix := fmt.Sprintf("%s/%03d-%v-%v.", ComparisonsFolder, s.comparisons, s.Commits[from], s.Commits[to])
	comparison, err := diff.Config{Options: s.Options, Gate: s.Gate, Out: s.Out}.Measure(ctx, plan, counts.NewCache(s.Options.Progress), prefix)
	if err != nil {
		return nil, err
	}
	b.otherCauses[pair.Of[int]{Old: from, New: to}] = otherCauses{diff.EditedIn(sides, b.Package)[gotest.FunctionOf(b.Name)], comparison.Built}
	for _, warning := range comparison.Warnings {
		if warning.Name != "" {
			warning.ID = b.ID
		}
		s.warn(warning)
	}
	if len(gated(comparison.Rows)) == 0 {
		s.note("%s reports none of -units %s, so it was not searched.", b.Name, strings.Join(s.Gate.Units, ","))
	}
	for _, row := range comparison.Rows {
		b.addValues(row, from, to)
	}
	return comparison.Rows, nil
}

func (b *benchmark) found(step *verdict.Step) {
	s := b.search
	old, fresh := s.Commits[step.From].String(), s.Commits[step.To].String()
	words := []string{"lab", "diff", "-profile", "-old", old, "-new", fresh, "-bench", gotest.Pattern(b.Name)}
	step.Command = shellquote.Join(slices.Concat(words, s.Flags, []string{b.Package}, s.LastFlags)...)
	series := b.seriesIn(step.Unit)
	series.Steps = append(series.Steps, step)

	place := "at " + fresh
	if step.To > step.From+1 {
		place = "in " + old + ".." + fresh
	}
	figures := units.Value(*step.Old, step.Unit) + " → " + units.Labelled(*step.New, step.Unit)
	s.Options.Progress.Printf("found: %q is %s %s: %s", b.Name, step.Verdict, place, escape.Printable(figures))

	causes := b.otherCauses[pair.Of[int]{Old: step.From, New: step.To}]
	if causes.edited != "" {
		s.warn(results.Note{Kind: results.Edited, ID: b.ID,
			Text: fmt.Sprintf("the benchmark was edited %s (%s differs), so that step may be the benchmark's and not the code's", place, causes.edited)})
	}
	if causes.built.Old != causes.built.New {
		s.note("%s was built with %s, and %s with %s.", old, causes.built.Old, fresh, causes.built.New)
	}
	b.markSkipped(step)
}

// markSkipped gives a reason to the commits inside a step that were passed over.
func (b *benchmark) markSkipped(step *verdict.Step) {
	for i := step.From + 1; i < step.To; i++ {
		if l := b.search.listings[i]; l != nil && !l.has(b.ID) {
			commit := &b.search.history.Commits[i]
			commit.Skipped = cmp.Or(commit.Skipped, "it lacks a benchmark")
		}
	}
}

func (b *benchmark) unsettled(row *verdict.Row, from, to int) {
	s := b.search
	if row.IsDistrusted() {
		s.note("%s may have steps that were not found: %s.", b.Name, row.Note)
		return
	}
	reason := cmp.Or(row.Note, "two measurements disagree")
	s.note("%s in %s is %s between %v and %v: %s.", b.Name, row.Unit, row.Verdict, s.Commits[from], s.Commits[to], reason)
}

func (b *benchmark) seriesIn(unit string) *verdict.Series {
	if i := slices.IndexFunc(b.series, func(series *verdict.Series) bool { return series.Unit == unit }); i >= 0 {
		return b.series[i]
	}
	series := &verdict.Series{Package: b.Package, Name: b.Name, Unit: unit, Values: make([]*verdict.Estimate, len(b.search.Commits))}
	b.series = append(b.series, series)
	return series
}
