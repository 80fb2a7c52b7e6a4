// Package review says whether a branch may be merged. It fails closed: every benchmark of either side is an entry
// of a plan, and the review passes only if each entry ends with a fate.
//
//   - base.go and decisions.go find the old side, its policy, and the branch's trailers.
//   - sides.go and gather.go open the sides, and find the [Facts].
//   - [Select] makes a choice for each function from those alone.
//   - run.go lists the chosen functions, and entries.go makes the plan's entries from what that shows.
//   - Package diff measures the plan, and outcome.go judges it.
package review

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/algolab/algolab/internal/perf/diff"
	"github.com/algolab/algolab/internal/perf/judge/policy"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/source/impact"
	"github.com/algolab/algolab/internal/perf/source/side"
	"github.com/algolab/algolab/internal/perf/timing/measure"
)

// A Review is a comparison, with how a branch is judged by it.
type Review struct {
	diff.Config
	Rules
	// WholeRepository is true if the user has named no package.
	WholeRepository bool

	// remarks are on the policy and the trailers.
	remarks []results.Note
}

// A Result is what a review found.
type Result struct {
	*verdict.Comparison
	Outcome verdict.Outcome
	// Reason says what the outcome rests on.
	Reason string
	// Uncovered are the changed functions that no benchmark can run.
	Uncovered []impact.Function
}

// review is a Review in progress.
type review struct {
	*Review
	facts     Facts
	entries   []entry
	uncovered []impact.Function
}

// Run reviews the branch. If ctx ends once measuring has begun, it returns what was measured with the error.
func (given *Review) Run(ctx context.Context) (*Result, error) {
	r := &review{Review: given}
	config := r.Config
	config.Gate.Adjust = r.adjust
	comparison, stopped := config.Run(ctx, r.plan)
	if comparison == nil {
		return nil, stopped
	}
	comparison.Warnings = slices.Concat(comparison.Warnings, unreportedUnits(comparison), r.unusedRules(comparison))
	result := &Result{Comparison: comparison, Uncovered: r.uncovered}
	result.Outcome, result.Reason = r.outcome(comparison)
	return result, stopped
}

// plan is the review's [diff.Planner].
func (r *review) plan(ctx context.Context, w *diff.Workspace) (*measure.Plan, error) {
	s, err := r.openSides(ctx, w)
	if err != nil {
		return nil, err
	}
	if !r.WholeRepository {
		if err := side.CheckPatterns(s.own, s.new); err != nil {
			return nil, err
		}
	}
	var uncovered []impact.Function
	if r.facts, uncovered, err = s.gather(ctx, r.BuiltAlike()); err != nil {
		return nil, err
	}
	if err := cmp.Or(r.checkFilter(s), s.checkPointers(r.facts)); err != nil {
		return nil, err
	}
	if err := r.trace(ctx, s, Select(r.facts, r.Rules)); err != nil {
		return nil, err
	}
	choices := Select(r.facts, r.Rules)
	listings, err := r.list(ctx, s, choices)
	if err != nil {
		return nil, err
	}
	if r.entries, err = r.unbuiltChanges(ctx, s); err != nil {
		return nil, err
	}
	for _, choice := range choices {
		r.entries = append(r.entries, entriesOf(choice, listings, r.Rules)...)
	}
	plan := new(measure.Plan)
	for i := range r.entries {
		r.entries[i].accept(r.Acceptances)
		plan.Entries = append(plan.Entries, r.entries[i].Entry)
	}
	plan.Preambles = r.preambles(s, listings)
	// A program that a benchmark starts may run any function, and so may a benchmark that cannot be built.
	reads := slices.Concat(slices.Collect(maps.Values(listings.New.Reads))...)
	if s.new.Trace(reads).Program == "" && len(plan.Preambles.New.Failures) == 0 {
		r.uncovered = uncovered
	}
	return plan, nil
}

// checkFilter keeps a mistyped -bench from passing every branch.
func (r *review) checkFilter(s *sides) error {
	isSelected := func(f Function) bool { return policy.Selects(r.Bench, policy.Row{Name: f.Name, AnyBelow: true}) }
	hasSelected := func(p *Package) bool { return slices.ContainsFunc(p.Functions, isSelected) }
	isBroken := len(s.new.Broken) > 0 || slices.ContainsFunc(s.new.Packages, func(p *gotest.Package) bool { return p.IsBroken })
	if r.Bench == "." || isBroken || slices.ContainsFunc(r.facts.Packages, hasSelected) {
		return nil
	}
	return fmt.Errorf("%w: no benchmark matches -bench %q", side.ErrNothingToMeasure, r.Bench)
}
