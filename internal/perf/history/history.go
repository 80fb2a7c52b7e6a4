// Package history finds the commits at which benchmarks changed, by comparing
// pairs of commits as lab diff does.
package history

import (
	"context"
	"fmt"
	"slices"

	"github.com/algolab/algolab/internal/perf/checkout"
	"github.com/algolab/algolab/internal/perf/diff"
	"github.com/algolab/algolab/internal/perf/measure"
	"github.com/algolab/algolab/internal/perf/side"
	"github.com/algolab/algolab/internal/perf/verdict"
)

// ComparisonsFolder holds the results of each pair of commits that was compared.
const ComparisonsFolder = "comparisons"

// A Search looks through a run of commits.
type Search struct {
	// Spec is that of every commit, but for its revision.
	Spec side.Spec
	// Commits has the oldest first.
	Commits []checkout.Revision
	// Flags and LastFlags stand before and after the package in a command that repeats a step.
	Flags, LastFlags []string
	// Test first runs the newest commit's tests.
	Test bool
	Plan *measure.Plan
	Gate verdict.Gate
	// All compares every commit with the one before, which also finds changes that cancel.
	All bool
	// Scratch is a folder for the builds.
	Scratch string
	// Out receives each comparison's two results files, in its [ComparisonsFolder].
	Out diff.Folder

	found       verdict.History
	builds      map[int]*build
	comparisons int
	known       map[contest][]*verdict.Row
}

// Run returns what was found, even with an error.
func (s *Search) Run(ctx context.Context) (*verdict.History, error) {
	s.builds, s.known = map[int]*build{}, map[contest][]*verdict.Row{}
	defer func() {
		for commit := range s.builds {
			_ = s.discard(commit) // what is left goes with the scratch folder
		}
	}()
	for _, commit := range s.Commits {
		s.found.Commits = append(s.found.Commits, verdict.Commit{Hash: commit.Hash, Subject: commit.Subject})
	}
	defer fitValuesToSteps(&s.found)
	if s.All {
		return &s.found, s.walk(ctx)
	}
	return &s.found, s.bisect(ctx)
}

// bisect follows each benchmark of the two ends.
func (s *Search) bisect(ctx context.Context) error {
	ends, err := s.ends(ctx)
	if err != nil {
		return err
	}
	for _, what := range s.builds[ends[1]].subjects(s.builds[ends[0]].subjects(nil)) {
		having := ends[1]
		if !s.builds[having].has(what) {
			having = ends[0]
		}
		from, err := s.reach(ctx, what, having, 0)
		if err != nil {
			return err
		}
		to, err := s.reach(ctx, what, having, len(s.Commits)-1)
		if err != nil {
			return err
		}
		s.noteReach(what, from, to)
		steps, err := s.halve(ctx, what, from, to)
		s.addSteps(what, steps)
		if err != nil {
			return err
		}
	}
	return nil
}

// ends returns the oldest and the newest commit that are not wholly broken.
func (s *Search) ends(ctx context.Context) (ends [2]int, err error) {
	ends = [2]int{0, len(s.Commits) - 1}
	for side, inwards := range []int{1, -1} {
		for ; ; ends[side] += inwards {
			b, err := s.build(ctx, ends[side])
			if err != nil {
				return ends, err
			}
			if len(b.benchmarks) > 0 || len(b.survey.Failures) == 0 || ends[0] == ends[1] {
				break
			}
		}
	}
	if ends[0] == ends[1] {
		return ends, s.tooFewCommits()
	}
	return ends, s.Plan.Check(s.builds[ends[0]].survey, s.builds[ends[1]].survey)
}

func (s *Search) tooFewCommits() error {
	err := fmt.Errorf("%w: no benchmark that matches -bench %q runs at two of the commits", side.ErrNothingToMeasure, s.Plan.Bench)
	for _, commit := range s.found.Commits {
		if commit.Skipped != "" {
			return fmt.Errorf("%w; %.12s: %s", err, commit.Hash, commit.Skipped)
		}
	}
	return err
}

// halve returns the steps between two commits that have the benchmark.
func (s *Search) halve(ctx context.Context, what subject, from, to int) ([]*verdict.Step, error) {
	rows, err := s.suspects(ctx, what, from, to)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	middle, err := s.middle(ctx, from, to, func(b *build) bool { return b.has(what) })
	if err == nil && middle < 0 {
		return s.confirm(ctx, what, from, to, rows, s.doubt(from, to))
	}
	var earlier, later []*verdict.Step
	if err == nil {
		earlier, err = s.halve(ctx, what, from, middle)
	}
	if err == nil {
		later, err = s.halve(ctx, what, middle, to)
	}
	return s.addDrifts(ctx, what, from, to, rows, joinDrifts(earlier, later, rows), err)
}

const drift = "a drift: no single commit accounts for it"

// joinDrifts returns the steps of two halves, less the drifts that one drift over the whole will replace.
func joinDrifts(earlier, later []*verdict.Step, whole []*verdict.Row) []*verdict.Step {
	steps := slices.Concat(earlier, later)
	for _, row := range whole {
		ofRow := func(step *verdict.Step) bool { return isSameChange(step.Row, row) }
		hasOther := slices.ContainsFunc(steps, func(step *verdict.Step) bool { return ofRow(step) && step.Note != drift })
		if !hasOther && slices.ContainsFunc(earlier, ofRow) && slices.ContainsFunc(later, ofRow) {
			steps = slices.DeleteFunc(steps, ofRow)
		}
	}
	return steps
}

// addDrifts adds a range for each change between two commits that no step inside explains.
// If the search inside was cut short, the range is all that is known.
func (s *Search) addDrifts(ctx context.Context, what subject, from, to int, rows []*verdict.Row, steps []*verdict.Step, cutShort error) ([]*verdict.Step, error) {
	unexplained := slices.DeleteFunc(slices.Clone(rows), func(row *verdict.Row) bool {
		return slices.ContainsFunc(steps, func(step *verdict.Step) bool { return isSameChange(step.Row, row) })
	})
	if cutShort != nil {
		return append(steps, stepsOf(unexplained, from, to, "not narrowed down or confirmed, as the search ended early")...), cutShort
	}
	drifts, err := s.confirm(ctx, what, from, to, unexplained, drift)
	return append(steps, drifts...), err
}

// walk compares each commit with the last one before it that had the benchmark.
func (s *Search) walk(ctx context.Context) error {
	var subjects []subject
	first, last := map[subject]int{}, map[subject]int{}
	for commit := range s.Commits {
		b, err := s.build(ctx, commit)
		if err != nil {
			return err
		}
		subjects = b.subjects(subjects)
		for _, what := range b.subjects(nil) {
			before, seen := last[what]
			last[what] = commit
			if !seen {
				first[what] = commit
			} else if err := s.step(ctx, what, before, commit); err != nil {
				return err
			}
		}
		for built := range s.builds {
			if !slices.ContainsFunc(subjects, func(what subject) bool { return first[what] == built || last[what] == built }) {
				if err := s.discard(built); err != nil {
					return err
				}
			}
		}
	}
	if !slices.ContainsFunc(subjects, func(what subject) bool { return first[what] < last[what] }) {
		return s.tooFewCommits()
	}
	for _, what := range subjects {
		if err := s.lookForDrift(ctx, what, first[what], last[what]); err != nil {
			return err
		}
	}
	return nil
}

func (s *Search) step(ctx context.Context, what subject, from, to int) error {
	rows, err := s.suspects(ctx, what, from, to)
	if err != nil {
		return err
	}
	steps, err := s.confirm(ctx, what, from, to, rows, s.doubt(from, to))
	s.addSteps(what, steps)
	return err
}

func (s *Search) lookForDrift(ctx context.Context, what subject, from, to int) error {
	s.noteReach(what, from, to)
	rows, err := s.suspects(ctx, what, from, to)
	if err != nil || to-from < 2 {
		return err
	}
	rows = slices.DeleteFunc(rows, func(row *verdict.Row) bool {
		return slices.ContainsFunc(s.track(what, row.Unit).Steps, func(step *verdict.Step) bool { return isSameChange(step.Row, row) })
	})
	drifts, err := s.confirm(ctx, what, from, to, rows, drift)
	s.addSteps(what, drifts)
	return err
}
