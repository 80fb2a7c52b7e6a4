package race

import (
	"slices"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
)

// The fewest rounds that end a comparison early. Fewer would say too little of how much the builds differ.
const (
	roundsToClear   = 6
	roundsToConfirm = 8
)

// A Change has the rules for groups of an old and a new build.
type Change struct {
	// RuleFor gives the gate's rule for a group's benchmark in a unit.
	RuleFor func(group *Group, unit string) verdict.Rule
	// Units has the benchmarks' Unit lines.
	Units *results.File
	// Rows is the most that are judged together, and Layouts how many builds take turns.
	Rows, Layouts int
}

// rowsOf returns a group's rows as they stand, with no figures yet. It has none if a side is missing.
func (c Change) rowsOf(group *Group) (rows []verdict.Row) {
	if !group.HasBothSides() {
		return nil
	}
	old, fresh := group.Contenders[0], group.Contenders[1]
	for _, v := range fresh.Samples[0].Values {
		samples := verdict.Samples{Base: old.Values(v.Unit), Other: fresh.Values(v.Unit), Paired: true, Layouts: c.Layouts}
		if rule := c.RuleFor(group, v.Unit); len(samples.Base) > 0 && (rule.Gated || v.Unit == results.Time) {
			rows = append(rows, verdict.Row{Unit: v.Unit, Meaning: results.MeaningOf(v.Unit, c.Units), Rule: rule, Samples: samples})
		}
	}
	return rows
}

// LooksChanged is [Race.LooksChanged].
func (c Change) LooksChanged(group *Group) bool {
	return slices.ContainsFunc(c.rowsOf(group), verdict.Row.LooksChanged)
}

// InDoubt is [Race.InDoubt]. Both builds go on until the time and every gated unit are settled.
func (c Change) InDoubt(group *Group) []bool {
	inDoubt := slices.ContainsFunc(c.rowsOf(group), func(row verdict.Row) bool {
		isConfirmed := group.IsConfirming() && group.rounds >= roundsToConfirm && row.ClearChange(c.Rows) != nil
		return !isConfirmed && (group.rounds < roundsToClear || !row.IsCleared())
	})
	return slices.Repeat([]bool{inDoubt}, len(group.Contenders))
}

// Found returns the rows that a group which has ended shows to be worse or better, whatever the other groups show.
func (c Change) Found(group *Group) (found []*verdict.Row) {
	for _, row := range c.rowsOf(group) {
		if judged := row.ClearChange(c.Rows); judged != nil {
			found = append(found, judged)
		}
	}
	return found
}
