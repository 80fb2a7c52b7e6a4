package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/timing/measure"
)

// Planned is the outcome of a dry run.
const Planned verdict.Outcome = "plan"

// outcome passes only if every entry has a fate.
func (r *review) outcome(c *verdict.Comparison) (verdict.Outcome, string) {
	if r.DryRun && len(c.Unmeasured) == 0 {
		return Planned, r.describePlan(c)
	}
	outcome, reason := c.OutcomeOfRows()
	open, unlike := r.where(func(e entry) bool { return e.Fate == "" }), r.where(func(e entry) bool { return e.isUnlike })
	isGated := slices.ContainsFunc(c.Rows, func(row *verdict.Row) bool { return row.Gated })
	switch {
	case outcome == verdict.Regressed || len(c.Failures)+len(c.Unmeasured) > 0:
		return outcome, reason
	case len(open) > 0:
		return verdict.NotJudged, describeOpen(open)
	case outcome == verdict.NotJudged:
		return outcome, reason
	case !isGated && len(c.Warned(results.Unreported)) > 0:
		return verdict.NotJudged, "no row is gated, as no benchmark that was compared reports " + strings.Join(c.Gate.Units, " or ")
	case outcome == verdict.Passed && len(unlike) > 0:
		return verdict.Inconclusive, fmt.Sprintf("each side ran its own version of %s, which could hide a regression; as measured, %s", unlike[0].Name, reason)
	case r.count(measure.Compared) > 0:
		return outcome, reason
	}
	return r.outcomeWithoutComparisons()
}

func (r *review) where(matches func(entry) bool) []entry {
	return slices.DeleteFunc(slices.Clone(r.entries), func(e entry) bool { return !matches(e) })
}

func (r *review) count(fate measure.Fate) int {
	return len(r.where(func(e entry) bool { return e.Fate == fate }))
}

func describeOpen(open []entry) string {
	name := open[0].Name
	if len(open) > 1 {
		name = fmt.Sprintf("%d were not compared, such as %s", len(open), name)
	}
	return name + ": " + cmp.Or(open[0].Detail, "it has no result on both sides")
}

func (r *review) outcomeWithoutComparisons() (verdict.Outcome, string) {
	var others []string
	for _, fate := range []measure.Fate{measure.Added, measure.Removed, measure.Accepted} {
		if count := r.count(fate); count > 0 {
			others = append(others, fmt.Sprintf("%d %s", count, fate))
		}
	}
	switch {
	case r.count(measure.OldFailed) > 0:
		return verdict.Inconclusive, "nothing was compared, as the old side failed"
	case len(r.where(func(e entry) bool { return e.Fate == measure.Excluded && e.choice.Reason != "" })) > 0:
		return verdict.Inconclusive, "nothing was compared, as every benchmark that the change can affect was excluded"
	case len(others) > 0:
		return verdict.Passed, fmt.Sprintf("nothing was compared (%s)", strings.Join(others, ", "))
	case r.Shards > 1:
		return verdict.Passed, "no benchmark of this shard is affected by the change"
	case r.count(measure.Unaffected) > 0:
		return verdict.Passed, "no benchmark is affected by the change"
	}
	return verdict.Passed, "there is no benchmark to compare"
}

// unreportedUnits is no error in itself, as the benchmarks that have such a unit may be unaffected.
func unreportedUnits(c *verdict.Comparison) (warnings []results.Note) {
	for _, unit := range c.Gate.Units {
		if c.ComparesAny("") && !c.ComparesAny(unit) && !results.NoteKind(unit).IsCost() {
			warnings = append(warnings, results.Note{Kind: results.Unreported, Text: "no benchmark that was compared reports the gated unit " + unit})
		}
	}
	return warnings
}

func (r *review) describePlan(c *verdict.Comparison) string {
	timed := r.where(func(e entry) bool { return e.Builds.New != nil })
	var length time.Duration
	for _, e := range timed {
		length += r.Options.Estimate(e.Timed())
	}
	if r.Budget > 0 {
		length = min(length, r.Budget)
	}
	plan := fmt.Sprintf("time %d benchmarks, for up to about %v", len(timed), length.Round(time.Second))
	switch len(timed) {
	case 0:
		plan = "time nothing"
	case 1:
		plan = strings.Replace(plan, "benchmarks", "benchmark", 1)
	}
	if len(c.Failures) > 0 || len(c.Warned(results.NotCompared)) > 0 {
		plan += "; the review cannot pass, for the reasons that it gives"
	}
	return plan
}
