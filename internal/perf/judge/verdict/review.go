package verdict

import (
	"fmt"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/results"
)

// passOldFailures makes warnings of the old side's failures, so that a branch can repair one.
func (c *Comparison) passOldFailures(old, fresh *results.File) {
	c.Failures = fresh.Failures
	for _, f := range old.Failures {
		if !slices.ContainsFunc(fresh.Failures, func(other results.Failure) bool { return other.ID() == f.ID() }) {
			c.Warnings = append(c.Warnings, results.Note{Kind: results.OldFailed, ID: f.ID(), Text: "it had no old result, as it failed there: " + f.Reason})
		}
	}
}

func (c *Comparison) warnOfRemovals() {
	functionOf := func(row *Row) string { return strings.Split(row.Name, "/")[0] }
	addedTo := map[string]string{}
	for _, row := range c.Rows {
		if row.Verdict == Added && row.Unit == results.Time {
			addedTo[functionOf(row)] = row.Package
		}
	}
	warned := map[results.ID]bool{}
	for _, row := range c.Rows {
		if row.Verdict != Removed || row.Unjudged || warned[row.ID()] {
			continue
		}
		warned[row.ID()] = true
		warning := results.Note{Kind: results.Removed, ID: row.ID(), Text: "the branch removes this benchmark"}
		if pkg, added := addedTo[functionOf(row)]; added && pkg != row.Package {
			warning.Kind, warning.Text = results.Moved, "the branch moves it to "+pkg+", and benchmarks of different packages are not compared"
		}
		c.Warnings = append(c.Warnings, warning)
	}
}

// warnOfUnreportedUnits is no error in itself, as the benchmarks that have such a unit may be unaffected.
func (c *Comparison) warnOfUnreportedUnits() {
	for _, unit := range c.Gate.Units {
		if c.comparesAny("") && !c.comparesAny(unit) {
			c.Warnings = append(c.Warnings, results.Note{Kind: results.Unreported, Text: "no benchmark that was compared reports the gated unit " + unit})
		}
	}
}

// decideByCounts gives each time that is unsure the verdict of its benchmark's count of statements.
func (c *Comparison) decideByCounts() {
	counts := map[results.ID]*Row{}
	for _, row := range c.Rows {
		if row.Unit == results.Statements && !row.Unjudged && row.Old != nil && row.New != nil {
			counts[row.ID()] = row
		}
	}
	uncounted := c.Warned(results.Uncounted)
	for _, row := range c.Rows {
		count := counts[row.ID()]
		if row.Unit == results.Time && row.Verdict == Unsure && !row.Unjudged && !row.distrusted && count != nil {
			_, isPartial := uncounted[row.ID()]
			row.decideBy(count, isPartial)
		}
	}
}

// decideBy never lets a count overrule what the clock has shown, since more statements can be faster.
func (r *Row) decideBy(count *Row, isPartial bool) {
	isPast := func(row *Row, sign float64) bool { return sign*row.Harm() > r.Threshold && row.p <= Alpha }
	switch {
	case isPast(count, 1) && !r.rulesOutHarm(r.Threshold):
		r.Verdict = Worse
	case isPartial || !count.rulesOutHarm(r.Threshold) || isPast(r, 1):
		return
	case isPast(count, -1) && r.Harm() < 0:
		r.Verdict = Better
	default:
		r.Verdict = Same
	}
	r.DecidedByCount = true
	r.Note = fmt.Sprintf("the clock was unsure, so %s decided", results.Statements)
}

func (c *Comparison) dropUnusedAcceptances() {
	for _, row := range c.Rows {
		if row.Verdict != Worse && row.Verdict != Skipped && row.Verdict != Unsure {
			row.Accepted = ""
		}
	}
}
