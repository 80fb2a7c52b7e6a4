package verdict

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/results"
)

// An Outcome is the verdict on a whole comparison.
type Outcome string

// The outcomes.
const (
	Passed Outcome = "ok"
	// Inconclusive passes too, though a gated row could hide a regression.
	Inconclusive Outcome = "inconclusive"
	Regressed    Outcome = "regression"
	NotJudged    Outcome = "not judged"
)

// A tally sorts a comparison's gated rows.
type tally struct {
	// verdicts leaves out the rows that are unjudged or accepted.
	verdicts                     map[Verdict][]*Row
	unjudged, accepted, doubtful []*Row
	// ungatedWorse counts the other rows that are worse.
	ungatedWorse int
	gated        int
	units        []string
}

func (c *Comparison) tally() tally {
	t := tally{verdicts: map[Verdict][]*Row{}}
	for _, row := range c.Rows {
		switch {
		case !row.Gated && row.Verdict == Worse && row.Accepted == "":
			t.ungatedWorse++
		case !row.Gated:
		case row.Unjudged:
			t.unjudged = append(t.unjudged, row)
		case row.Accepted != "":
			t.accepted = append(t.accepted, row)
		default:
			t.verdicts[row.Verdict] = append(t.verdicts[row.Verdict], row)
		}
		if row.Gated {
			t.gated++
		}
		if row.Gated && !slices.Contains(t.units, row.Unit) {
			t.units = append(t.units, row.Unit)
		}
		if row.mayHideARegression() {
			t.doubtful = append(t.doubtful, row)
		}
	}
	return t
}

// Outcome returns the verdict on the whole, and a sentence that says what it rests on. The sides must have something in common.
func (c *Comparison) Outcome() (outcome Outcome, reason string) {
	outcome, reason = c.OutcomeOfRows()
	if outcome == Regressed || outcome == NotJudged {
		return outcome, reason
	}
	if lack := c.whatTheSidesLack(); lack != "" {
		return NotJudged, lack
	}
	return outcome, reason
}

// OutcomeOfRows is the verdict on what was measured, for a caller that itself accounts for what was not.
func (c *Comparison) OutcomeOfRows() (outcome Outcome, reason string) {
	outcome, reason = c.outcomeOfRows()
	var kinds []string
	for _, w := range c.Warnings {
		if !w.Kind.IsCost() {
			continue
		}
		name, _ := results.CutProcs(w.Name)
		rule := c.Gate.RuleFor(results.ID{Package: w.Package, Name: name}, string(w.Kind))
		if rule.Gated && rule.Accepted == "" && outcome != Regressed {
			return Regressed, fmt.Sprintf("%s is worse in %s, which is gated", cmp.Or(w.Name, w.Package), w.Kind)
		}
		if !slices.Contains(kinds, string(w.Kind)) {
			kinds = append(kinds, string(w.Kind))
		}
	}
	if len(kinds) > 0 {
		reason += "; see the warnings of a rise in " + strings.Join(kinds, " and ")
	}
	return outcome, reason
}

func (c *Comparison) outcomeOfRows() (outcome Outcome, reason string) {
	t := c.tally()
	if worse := t.verdicts[Worse]; len(worse) > 0 {
		reason = fmt.Sprintf("%d of %s worse by more than %s", len(worse), gatedRows(t.gated), thresholdOf(worse))
		if len(c.Failures) > 0 {
			reason += ", and a run failed"
		}
		if len(c.Unmeasured) > 0 {
			reason += ", and " + c.describeUnmeasured()
		}
		return Regressed, reason
	}
	if reason := c.whyNotJudged(t); reason != "" {
		return NotJudged, reason
	}
	switch {
	case len(t.doubtful) > 0:
		return Inconclusive, fmt.Sprintf("%s could hide a regression of more than %s, such as %s in %s (%s)",
			gatedRows(len(t.doubtful)), thresholdOf(t.doubtful), t.doubtful[0].Name, t.doubtful[0].Unit, t.details())
	case len(c.Rows) == 0:
		return Passed, "there is no benchmark to compare"
	case c.allRowsAre(Added):
		return Passed, "nothing was compared, as every benchmark is new"
	case !c.ComparesAny(""):
		return Passed, fmt.Sprintf("nothing was compared (%s)", t.details())
	case len(t.units) == 0:
		return Passed, "no row is gated"
	}
	subject := "nothing"
	if len(t.accepted) > 0 {
		subject = "nothing but what was accepted"
	}
	return Passed, fmt.Sprintf("%s is significantly worse by more than %s in %s (%s)", subject, thresholdOf(c.Rows), strings.Join(t.units, ", "), t.details())
}

func (c *Comparison) whyNotJudged(t tally) string {
	switch {
	case len(c.Failures) > 0:
		return "a run failed: " + c.Failures[0].Summary()
	case len(c.Unmeasured) > 0:
		return c.describeUnmeasured()
	case len(t.unjudged) > 0:
		first := t.unjudged[0]
		return fmt.Sprintf("%s without a verdict, such as %s: %s", gatedRows(len(t.unjudged)), first.Name, first.Note)
	}
	return ""
}

func (c *Comparison) whatTheSidesLack() string {
	switch {
	case c.allRowsAre(Added) && c.Gate.PassesFirstBenchmarks:
		return ""
	case c.allRowsAre(Added):
		return "the old side has no benchmark results"
	case c.allRowsAre(Removed), c.allRowsAre(Skipped):
		return "the new side has no benchmark results"
	case !c.ComparesAny(""):
		return "no benchmarks in common; the package, the name and the GOMAXPROCS suffix must all match"
	}
	for _, unit := range c.Gate.Units {
		if !c.ComparesAny(unit) && !results.NoteKind(unit).IsCost() {
			return fmt.Sprintf("no benchmark reports %s on both sides; -units chooses what is gated", unit)
		}
	}
	return ""
}

func (c *Comparison) describeUnmeasured() string {
	switch first := c.Unmeasured[0]; {
	case first.Name == "":
		return first.Text
	case len(c.Unmeasured) == 1:
		return "the run ended before " + first.Name + " was measured"
	}
	return fmt.Sprintf("the run ended before %d benchmarks were measured", len(c.Unmeasured))
}

// thresholdOf names the threshold that some rows share.
func thresholdOf(rows []*Row) string {
	if slices.ContainsFunc(rows, func(r *Row) bool { return r.Threshold != rows[0].Threshold }) {
		return "its threshold"
	}
	return fmt.Sprintf("%.4g%%", 100*rows[0].Threshold)
}

func (c *Comparison) allRowsAre(v Verdict) bool {
	return len(c.Rows) > 0 && !slices.ContainsFunc(c.Rows, func(r *Row) bool { return r.Verdict != v })
}

// ComparesAny reports whether some row in a unit, or in any if that is empty, has both sides.
func (c *Comparison) ComparesAny(unit string) bool {
	return slices.ContainsFunc(c.Rows, func(r *Row) bool { return (unit == "" || r.Unit == unit) && r.Old != nil && r.New != nil })
}

func (t tally) details() string {
	var counts []string
	for _, v := range []Verdict{Same, NotWorse, Better, Unsure, Added, Removed, Skipped} {
		if len(t.verdicts[v]) > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", len(t.verdicts[v]), v))
		}
	}
	if len(t.accepted) > 0 {
		counts = append(counts, fmt.Sprintf("%d accepted", len(t.accepted)))
	}
	details := strings.Join(counts, ", ")
	if t.ungatedWorse > 0 {
		details += fmt.Sprintf("; %d worse but not gated", t.ungatedWorse)
	}
	return details
}

func gatedRows(count int) string {
	if count == 1 {
		return "1 gated row"
	}
	return fmt.Sprintf("%d gated rows", count)
}
