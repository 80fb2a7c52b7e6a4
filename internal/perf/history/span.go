package history

import (
	"math"
	"slices"

	"github.com/algolab/algolab/internal/perf/judge/verdict"
)

// A span is what is known of one benchmark between two commits that have it.
type span struct {
	from, to int
	// rows has one for each gated unit. There are none if the two commits run the same thing.
	rows []*verdict.Row
	// inferred is true if the rows were worked out from other spans.
	inferred bool
	// confirmation has the rows of fresh samples, if any were taken.
	confirmation []*verdict.Row
	// parts cover it, if it was looked into.
	parts []*span
	// indivisible is true once no commit inside it was found to have the benchmark.
	indivisible bool
	// retried is true once it was compared a second time for being unsure.
	retried bool
}

// leaves returns the narrowest spans that cover it, in order.
func (s *span) leaves() (leaves []*span) {
	if s.parts == nil {
		return []*span{s}
	}
	for _, part := range s.parts {
		leaves = append(leaves, part.leaves()...)
	}
	return leaves
}

// latest prefers a confirmation to the first rows, for which the span was picked and which so may have been lucky.
func (s *span) latest(unit string) *verdict.Row {
	if row := rowIn(s.confirmation, unit); row != nil {
		return row
	}
	return rowIn(s.rows, unit)
}

// rulesOut reports whether the span is known not to move as a row does.
func (s *span) rulesOut(change *verdict.Row) bool {
	if len(s.rows) == 0 {
		return true
	}
	row := s.latest(change.Unit)
	return row != nil && (row.Verdict == verdict.Same || isChange(row) && !movesLike(row, change))
}

// shows reports whether the span was seen to move as a row does.
func (s *span) shows(change *verdict.Row) bool {
	row := rowIn(s.rows, change.Unit)
	return row != nil && isChange(row) && movesLike(row, change)
}

func (s *span) isSame() bool {
	return !slices.ContainsFunc(s.rows, func(row *verdict.Row) bool { return row.Verdict != verdict.Same })
}

func rowIn(rows []*verdict.Row, unit string) *verdict.Row {
	if i := slices.IndexFunc(rows, func(row *verdict.Row) bool { return row.Unit == unit }); i >= 0 {
		return rows[i]
	}
	return nil
}

// gated keeps a failure too, whose row may have any unit.
func gated(rows []*verdict.Row) []*verdict.Row {
	return slices.DeleteFunc(slices.Clone(rows), func(row *verdict.Row) bool { return !row.Gated && row.Verdict != verdict.Failed })
}

func isChange(row *verdict.Row) bool {
	return row.Verdict == verdict.Worse || row.Verdict == verdict.Better
}

// isUnsure leaves out a row that another comparison would not settle.
func isUnsure(row *verdict.Row) bool {
	return row.Verdict == verdict.Unsure && !row.Unjudged && !row.IsDistrusted()
}

// isSuspect reports whether a row is a change, or is more likely one than not.
func isSuspect(row *verdict.Row) bool {
	return isChange(row) || isUnsure(row) && row.Change != nil && math.Abs(row.Change.Value) > row.Threshold
}

// movesLike reports whether two rows are in one unit, and move the same way.
func movesLike(a, b *verdict.Row) bool {
	return a.Unit == b.Unit && (a.Harm() > 0) == (b.Harm() > 0)
}

func hasFigures(row *verdict.Row) bool {
	return row != nil && row.Old != nil && row.New != nil && !row.Unjudged && row.Verdict != verdict.Failed
}

func hasInterval(row *verdict.Row) bool { return row.Change != nil && row.Change.Interval != nil }

// unsureLike returns a row of the same benchmark and unit that knows nothing yet.
func unsureLike(row *verdict.Row) *verdict.Row {
	return &verdict.Row{
		Package: row.Package, Name: row.Name, Unit: row.Unit, Meaning: row.Meaning, Rule: row.Rule,
		Verdict: verdict.Unsure, Note: "that was worked out from other comparisons, and lab diff can measure it",
	}
}

// remainder returns the change over the rest of a span, given those over the whole and over its first part.
// Its interval holds the truth whenever both of theirs do.
func remainder(whole, first *verdict.Row) *verdict.Row {
	rest := unsureLike(whole)
	if !hasFigures(whole) || !hasFigures(first) {
		return rest
	}
	rest.Old = first.New
	switch {
	case hasInterval(whole) && hasInterval(first) && *first.Old > 0 && *first.New > 0:
		over := func(a, b float64) float64 { return (1+a)/(1+b) - 1 }
		rest.Change = &verdict.Estimate{Value: over(whole.Change.Value, first.Change.Value), Interval: &verdict.Interval{
			Low:  over(whole.Change.Interval.Low, first.Change.Interval.High),
			High: over(whole.Change.Interval.High, first.Change.Interval.Low),
		}}
		rest.New = new(*rest.Old * (1 + rest.Change.Value))
	case isUnsure(whole) || isUnsure(first):
		return rest
	default: // there is no ratio to 0, which in practice is an exact count
		rest.New = whole.New
		change := 0.0
		if *rest.New != *rest.Old {
			change = (*rest.New - *rest.Old) / math.Abs(*rest.Old)
		}
		rest.Change = &verdict.Estimate{Value: change, Interval: &verdict.Interval{Low: change, High: change}}
	}
	excludesZero := rest.Change.Excludes(0)
	switch {
	case rest.LiesWithin(rest.Threshold):
		rest.Verdict = verdict.Same
	case excludesZero && rest.Harm() > rest.Threshold:
		rest.Verdict = verdict.Worse
	case excludesZero && rest.Harm() < -rest.Threshold:
		rest.Verdict = verdict.Better
	}
	return rest
}

// totals returns the change in each unit over a run of spans. Their errors add up, so it is never more than a suspect.
func totals(parts []*span) (rows []*verdict.Row) {
	for _, part := range parts {
		for _, row := range part.rows {
			if !hasFigures(row) || row.Change == nil || *row.Old <= 0 {
				continue
			}
			total := rowIn(rows, row.Unit)
			if total == nil {
				total = unsureLike(row)
				total.Old, total.New = row.Old, row.Old
				rows = append(rows, total)
			}
			total.New = new(*total.New * (1 + row.Change.Value))
			total.Change = &verdict.Estimate{Value: *total.New / *total.Old - 1}
		}
	}
	return rows
}
