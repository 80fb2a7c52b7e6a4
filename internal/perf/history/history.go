// Package history finds the commits at which benchmarks changed, by comparing
// pairs of commits as lab diff does.
package history

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/algolab/algolab/internal/perf/diff"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/ordered"
	"github.com/algolab/algolab/internal/perf/pair"
	"github.com/algolab/algolab/internal/perf/source/checkout"
	"github.com/algolab/algolab/internal/perf/source/side"
	"github.com/algolab/algolab/internal/perf/timing/measure"
)

// ComparisonsFolder holds the results of each pair of commits that was compared.
const ComparisonsFolder = "comparisons"

// A Search looks through a run of commits.
type Search struct {
	// Spec says how to build every commit. Only its revision varies.
	Spec side.Spec
	// Commits has the oldest first.
	Commits []checkout.Revision
	// Flags and LastFlags stand before and after the package in a command that repeats a step.
	Flags, LastFlags []string
	// Test first runs the newest commit's tests.
	Test    bool
	Options *measure.Options
	Gate    verdict.Gate
	// All compares every commit with the one before, which also finds changes that cancel.
	All bool
	// Scratch is a folder for the builds.
	Scratch string
	// Out receives each comparison's two results files, in its [ComparisonsFolder].
	Out diff.Folder

	history verdict.History
	// listings has an entry for each commit, which is nil until that is built.
	listings []*listing
	// opened has the one used longest ago first.
	opened     []*openCommit
	benchmarks ordered.Map[results.ID, searched]
	// stage says how far the search is, at the start of each line of progress.
	stage       string
	comparisons int
}

type searched struct {
	benchmark *benchmark
	bisection *bisection
}

// Run returns what was found, even with an error.
func (s *Search) Run(ctx context.Context) (*verdict.History, error) {
	defer s.closeAll()
	s.listings = make([]*listing, len(s.Commits))
	for _, commit := range s.Commits {
		s.history.Commits = append(s.history.Commits, verdict.Commit{Hash: commit.Hash, Subject: commit.Subject})
	}
	err := s.run(ctx)
	for _, each := range s.benchmarks.Values {
		if err != nil {
			each.bisection.abandon(each.bisection.root)
		}
		for _, series := range each.benchmark.series {
			each.benchmark.shareValues(series.Values)
			s.history.Series = append(s.history.Series, series)
		}
	}
	fitValuesToSteps(&s.history)
	return &s.history, err
}

func (s *Search) run(ctx context.Context) error {
	s.stage = "starting"
	if s.Test {
		if err := s.testNewest(ctx); err != nil {
			return err
		}
	}
	search := s.bisect
	if s.All {
		search = s.scan
	}
	if err := search(ctx); err != nil {
		return err
	}
	if !slices.ContainsFunc(s.benchmarks.Values, func(each *searched) bool { return each.bisection.root != nil }) {
		return s.tooFewCommits()
	}
	for i, each := range s.benchmarks.Values {
		s.stage = fmt.Sprintf("last checks, benchmark %d of %d", i+1, len(s.benchmarks.Values))
		if err := each.bisection.finish(ctx); err != nil {
			return err
		}
		s.noteReach(each)
	}
	return nil
}

func (s *Search) setStage(searched int) {
	s.stage = fmt.Sprintf("%d of %d commits searched", searched, len(s.Commits))
}

func (s *Search) testNewest(ctx context.Context) error {
	newest := len(s.Commits) - 1
	if _, err := s.list(ctx, newest); err != nil {
		return err
	}
	opened, err := s.openListed(ctx, newest)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(opened.Failures, func(f results.Failure) bool { return f.Name == "" }); i >= 0 {
		return fmt.Errorf("the tests of %v cannot run, so nothing was measured: %s", s.Commits[newest], opened.Failures[i].Summary())
	}
	defer s.Options.Progress.While("running the tests of %v", s.Commits[newest])()
	return side.Test(ctx, opened.Benchmarks)
}

func (s *Search) bisectionOf(id results.ID) *bisection {
	return s.benchmarks.At(id, func() searched {
		b := &benchmark{ID: id, search: s, otherCauses: map[pair.Of[int]]otherCauses{}}
		return searched{b, &bisection{judge: b}}
	}).bisection
}

// bisect follows each benchmark of the two ends.
func (s *Search) bisect(ctx context.Context) error {
	ends, err := s.ends(ctx)
	if err != nil {
		return err
	}
	ids := ordered.Distinct(slices.Concat(s.listings[ends.Old].benchmarks, s.listings[ends.New].benchmarks))
	for i, id := range ids {
		s.stage = fmt.Sprintf("the two ends, benchmark %d of %d", i+1, len(ids))
		if err := s.start(ctx, id, ends); err != nil {
			return err
		}
	}
	for b := s.nextBisection(); b != nil; b = s.nextBisection() {
		s.setStage(b.next().from)
		if err := b.advance(ctx); err != nil {
			return err
		}
	}
	return nil
}

// start compares the first commit that has a benchmark with the last.
func (s *Search) start(ctx context.Context, id results.ID, ends pair.Of[int]) error {
	having := ends.New
	if !s.listings[having].has(id) {
		having = ends.Old
	}
	from, err := s.reach(ctx, id, having, ends.Old)
	if err != nil {
		return err
	}
	to, err := s.reach(ctx, id, having, ends.New)
	if err != nil {
		return err
	}
	b := s.bisectionOf(id)
	if from == to {
		return nil
	}
	return b.start(ctx, from, to)
}

// nextBisection has the oldest span pending, and of those the widest. So all benchmarks visit a commit while it is open.
func (s *Search) nextBisection() (first *bisection) {
	for _, each := range s.benchmarks.Values {
		next := each.bisection.next()
		if next != nil && (first == nil || cmp.Or(next.from-first.next().from, first.next().to-next.to) < 0) {
			first = each.bisection
		}
	}
	return first
}

// ends returns the oldest and the newest commit that are not wholly broken.
func (s *Search) ends(ctx context.Context) (ends pair.Of[int], err error) {
	ends.New = len(s.Commits) - 1
	moveInwards := func(end *int, step int) error {
		for ; ends.Old < ends.New; *end += step {
			if l, err := s.list(ctx, *end); err != nil || len(l.benchmarks) > 0 || !l.hasFailures {
				return err
			}
		}
		return s.tooFewCommits()
	}
	if err := moveInwards(&ends.Old, 1); err != nil {
		return ends, err
	}
	if err := moveInwards(&ends.New, -1); err != nil {
		return ends, err
	}
	old, oldErr := s.openListed(ctx, ends.Old)
	fresh, newErr := s.openListed(ctx, ends.New)
	if err := cmp.Or(oldErr, newErr); err != nil {
		return ends, err
	}
	return ends, s.Options.Check(old, fresh)
}

// scan compares each commit with the last one before it that had the benchmark.
func (s *Search) scan(ctx context.Context) error {
	last := map[results.ID]int{}
	for commit := range s.Commits {
		s.setStage(commit)
		l, err := s.list(ctx, commit)
		if err != nil {
			return err
		}
		for _, id := range l.benchmarks {
			b := s.bisectionOf(id)
			if before, seen := last[id]; seen {
				if err := b.scan(ctx, before, commit); err != nil {
					return err
				}
			}
			last[id] = commit
		}
	}
	if len(last) > 0 {
		return nil
	}
	newest, err := s.openListed(ctx, len(s.Commits)-1)
	if err != nil {
		return err
	}
	return s.Options.Check(newest)
}

func (s *Search) tooFewCommits() error {
	err := fmt.Errorf("%w: no benchmark that matches -bench %q runs at two of the commits", side.ErrNothingToMeasure, s.Options.Bench)
	for _, commit := range s.history.Commits {
		if commit.Skipped != "" {
			return fmt.Errorf("%w; %.12s: %s", err, commit.Hash, commit.Skipped)
		}
	}
	return err
}

// noteReach says where a benchmark was not measured.
func (s *Search) noteReach(each *searched) {
	switch b, root := each.benchmark, each.bisection.root; {
	case root == nil:
		s.note("%s runs at only one commit, so it was not compared.", b.Name)
	case root.from > 0 || root.to < len(s.Commits)-1:
		s.note("%s runs only from %v to %v, so a change outside those would not show.", b.Name, s.Commits[root.from], s.Commits[root.to])
	case b.identical(root.from, root.to) && len(b.series) == 0:
		s.note("In %s, benchmarks with the same test binary and input files at both ends were not measured.", b.Package)
	}
}

func (s *Search) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(s.history.Notes, note) {
		s.history.Notes = append(s.history.Notes, note)
	}
}

// warn keeps one warning of a kind for a benchmark, though its figures differ between comparisons. But each edit is of another step.
func (s *Search) warn(warning results.Note) {
	isKnown := slices.ContainsFunc(s.history.Warnings, func(known results.Note) bool {
		if warning.Name != "" && warning.Kind != results.Edited {
			known.Text = warning.Text
		}
		return known == warning
	})
	if !isKnown {
		s.history.Warnings = append(s.history.Warnings, warning)
	}
}
