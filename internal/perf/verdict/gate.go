package verdict

import (
	"fmt"
	"slices"
	"strings"
)

// A Gate says which changes count as a regression.
type Gate struct {
	// Threshold is a fraction, such as 0.05.
	Threshold float64
	// Units are those that can fail the gate. Nil means all.
	Units []string
	// PassesFirstBenchmarks passes a change that adds benchmarks where there were none.
	// It suits only results that were just measured, since an empty file may be a lost one.
	PassesFirstBenchmarks bool
}

// Covers reports whether a unit can fail the gate.
func (g Gate) Covers(unit string) bool { return g.Units == nil || slices.Contains(g.Units, unit) }

// An Outcome is the verdict on a whole comparison.
type Outcome string

// The outcomes.
const (
	Passed    Outcome = "ok"
	Regressed Outcome = "regression"
	NotJudged Outcome = "not judged"
)

// A tally counts a comparison's gated rows.
type tally struct {
	verdicts map[Verdict]int
	judged   int
	unjudged []*Row
	// ungatedWorse counts the other rows that are worse.
	ungatedWorse int
	units        []string
}

func (c *Comparison) tally() tally {
	t := tally{verdicts: map[Verdict]int{}}
	for _, row := range c.Rows {
		switch {
		case !row.Gated && row.Verdict == Worse:
			t.ungatedWorse++
		case !row.Gated:
		case row.Unjudged:
			t.unjudged = append(t.unjudged, row)
		default:
			t.verdicts[row.Verdict]++
			if !slices.Contains(t.units, row.Unit) {
				t.units = append(t.units, row.Unit)
			}
		}
	}
	t.judged = t.verdicts[Worse] + t.verdicts[Better] + t.verdicts[Same] + t.verdicts[Unsure]
	return t
}

// Outcome returns the verdict on the whole, and a sentence that says what it rests on.
func (c *Comparison) Outcome() (outcome Outcome, reason string) {
	t := c.tally()
	threshold := fmt.Sprintf("%.4g%%", 100*c.Gate.Threshold)
	switch missing := c.missingUnit(); {
	case t.verdicts[Worse] > 0:
		reason = fmt.Sprintf("%d of %s worse by more than %s", t.verdicts[Worse], gatedRows(t.judged), threshold)
		if len(c.Failures) > 0 {
			reason += ", and a run failed"
		}
		return Regressed, reason
	case len(c.Failures) > 0:
		return NotJudged, "a run failed: " + c.Failures[0].Summary()
	case len(t.unjudged) > 0:
		first := t.unjudged[0]
		return NotJudged, fmt.Sprintf("%s without a verdict, such as %s: %s", gatedRows(len(t.unjudged)), first.Name, first.Note)
	case c.allRowsAre(Added) && c.Gate.PassesFirstBenchmarks:
		return Passed, "nothing was compared, as every benchmark is new"
	case c.allRowsAre(Added):
		return NotJudged, "the old side has no benchmark results"
	case c.allRowsAre(Removed):
		return NotJudged, "the new side has no benchmark results"
	case !slices.ContainsFunc(c.Rows, func(r *Row) bool { return r.Old != nil && r.New != nil }):
		return NotJudged, "no benchmarks in common; the package, the name and the GOMAXPROCS suffix must all match"
	case missing != "":
		return NotJudged, fmt.Sprintf("no benchmark reports %s on both sides; -units chooses what is gated", missing)
	}
	return Passed, fmt.Sprintf("nothing is significantly worse by more than %s in %s (%s)", threshold, strings.Join(t.units, ", "), t.details())
}

func (c *Comparison) allRowsAre(v Verdict) bool {
	return len(c.Rows) > 0 && !slices.ContainsFunc(c.Rows, func(r *Row) bool { return r.Verdict != v })
}

// missingUnit returns a unit that the gate names and no row compares, or "".
func (c *Comparison) missingUnit() string {
	for _, unit := range c.Gate.Units {
		if !slices.ContainsFunc(c.Rows, func(r *Row) bool { return r.Unit == unit && r.Old != nil && r.New != nil }) {
			return unit
		}
	}
	return ""
}

func (t tally) details() string {
	var counts []string
	for _, v := range []Verdict{Same, Better, Unsure, Added, Removed} {
		if t.verdicts[v] > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", t.verdicts[v], v))
		}
	}
	details := strings.Join(counts, ", ")
	if t.ungatedWorse > 0 {
		details += fmt.Sprintf("; %d worse in units that are not gated", t.ungatedWorse)
	}
	return details
}

func gatedRows(count int) string {
	if count == 1 {
		return "1 gated row"
	}
	return fmt.Sprintf("%d gated rows", count)
}
