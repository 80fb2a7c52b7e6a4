package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/algolab/algolab/internal/perf/results"
	"github.com/algolab/algolab/internal/perf/units"
	"github.com/algolab/algolab/internal/perf/verdict"
)

// mostColumns is how many implementations fit side by side.
const mostColumns = 8

const notRun = "not run"

func (g *group) hasRivals() bool { return g.Rivalry != verdict.NoRivals }

func (g *group) fitsColumns() bool {
	return len(g.Implementations) > 1 && len(g.Implementations) <= mostColumns
}

func (g *group) marked(implementation string) cell {
	return cell{text: implementation, marker: g.styles[implementation]}
}

// standing says a result's place in words.
func standing(r *verdict.Result) string {
	switch {
	case r.Standing == verdict.Slower:
		return units.Ratio(r.Ratio.Value) + " slower"
	case r.Standing == verdict.SeemsSlower:
		return units.Ratio(r.Ratio.Value) + " slower?"
	case r.Standing == "" && r.Ratio.Value > 1: // these may be different inputs
		return units.Ratio(r.Ratio.Value) + " as long"
	}
	return string(r.Standing)
}

// ratioInterval is that of a result's time over the fastest's.
func ratioInterval(r *verdict.Result) string {
	if r.Standing == verdict.SeemsSlower {
		return tooFewRounds
	}
	return interval(r.Ratio, units.Number)
}

func toneOf(r *verdict.Result) tone {
	switch {
	case r.Standing == "":
		return ""
	case r.Standing != verdict.Slower && r.Standing != verdict.SeemsSlower:
		return toneBest
	case r.Ratio.Value < 2:
		return ""
	case r.Ratio.Value < 10:
		return toneBehind
	}
	return toneFar
}

func valueText(r *verdict.Result, unit string) string {
	if e, found := r.Values[unit]; found {
		return units.Value(e.Value, unit)
	}
	return ""
}

// showcase is the largest of the workloads with the most rivals.
func showcase(s *verdict.Series) *verdict.Workload {
	best := s.Workloads[0]
	for _, w := range s.Workloads {
		if len(w.Results) >= len(best.Results) {
			best = w
		}
	}
	return best
}

// overview is the one table that says the most about a group, or nil if that is its figures.
func (g *group) overview() *table {
	switch {
	case g.Scales:
		return g.scaling()
	case !g.fitsColumns():
		return nil
	case g.Rivalry == verdict.SourceRivals:
		return g.grid(g.Workloads(), false)
	}
	var showcases []*verdict.Workload
	for _, s := range g.Series {
		showcases = append(showcases, showcase(s))
	}
	return g.grid(showcases, slices.Contains(g.units, results.Time))
}

// grid has a column for each implementation, and a row for each workload in each unit, or in time only.
func (g *group) grid(workloads []*verdict.Workload, timeOnly bool) *table {
	t := &table{head: wordColumns("workload", "unit")}
	for _, implementation := range g.Implementations {
		t.head = append(t.head, g.marked(implementation))
	}
	for _, w := range workloads {
		for _, unit := range unitsOf([]*verdict.Workload{w}) {
			if timeOnly && unit != results.Time {
				continue
			}
			row := []cell{{text: g.label(w)}, {text: unitWords(unit)}}
			for _, implementation := range g.Implementations {
				row = append(row, valueCell(w.Result(implementation), unit))
			}
			t.add(row...)
		}
	}
	if timeOnly || slices.Equal(g.units, []string{results.Time}) {
		t.dropColumn(1)
	}
	return t
}

// valueCell has a value and, if it is a time, its standing.
func valueCell(r *verdict.Result, unit string) cell {
	switch {
	case r == nil:
		return cell{detail: notRun}
	case unit == results.Time:
		return cell{text: valueText(r, unit), detail: standing(r), tone: toneOf(r)}
	}
	return cell{text: valueText(r, unit)}
}

// mostUnitColumns is how many units beside time have a column each. The rest share one.
const mostUnitColumns = 10

// otherUnits returns the units of some groups that have a column beside time.
func otherUnits(groups []*group) []string {
	var workloads []*verdict.Workload
	for _, g := range groups {
		workloads = append(workloads, g.Workloads()...)
	}
	others := slices.DeleteFunc(unitsOf(workloads), func(unit string) bool { return unit == results.Time })
	return others[:min(len(others), mostUnitColumns)]
}

// unitsBeyond gives a result's values in the units that have no column.
func unitsBeyond(r *verdict.Result, columns []string) string {
	var values []string
	for _, unit := range r.Source.Units {
		if unit != results.Time && !slices.Contains(columns, unit) {
			values = append(values, valueText(r, unit)+" "+unit)
		}
	}
	return strings.Join(values, ", ")
}

// figures has a row for every result, and a column for every unit.
func figures(groups ...*group) *table {
	others := otherUnits(groups)
	speedup := "speed-up over " + groups[0].Base
	if slices.ContainsFunc(groups, func(g *group) bool { return g.hasRivals() && g.Base != groups[0].Base }) {
		speedup = "speed-up over the base"
	}
	t := &table{head: slices.Concat(wordColumns("benchmark", "workload", "implementation"), figureColumns("time", "against the fastest", speedup, "samples"))}
	for _, unit := range others {
		t.head = append(t.head, cell{text: unitWords(unit)})
	}
	t.head = append(t.head, wordColumns("other units")...)
	for _, g := range groups {
		for _, w := range g.Workloads() {
			benchmark, workload := "", g.label(w)
			if len(groups) > 1 {
				benchmark = g.title
			}
			if len(groups) > 1 && len(w.Parts) == 0 {
				workload = ""
			}
			for _, r := range w.Results {
				row := append(make([]cell, 0, len(t.head)), cell{text: benchmark}, cell{text: workload}, cell{})
				if g.hasRivals() && len(groups) == 1 {
					row[2] = g.marked(r.Implementation)
				} else if g.hasRivals() {
					row[2].text = r.Implementation
				}
				t.add(g.appendFigures(row, r, others)...)
			}
		}
	}
	return t.dropEmptyColumns()
}

func (g *group) appendFigures(row []cell, r *verdict.Result, others []string) []cell {
	var speedup cell
	if r.Speedup != nil && g.Rivalry != verdict.GuessedRivals {
		speedup = cell{text: units.Ratio(r.Speedup.Value), detail: interval(*r.Speedup, units.Number)}
	}
	row = append(row,
		cell{text: valueText(r, results.Time), detail: interval(r.Values[results.Time], formatOf(results.Time))},
		cell{text: standing(r), detail: ratioInterval(r)},
		speedup,
		cell{text: strconv.Itoa(r.Samples), folded: sampleList(r.Source.Samples[results.Time], results.Time)},
	)
	for _, unit := range others {
		row = append(row, cell{text: valueText(r, unit)})
	}
	return append(row, cell{text: unitsBeyond(r, others)})
}

// scaling has a row for each benchmark and a column for each GOMAXPROCS.
func (g *group) scaling() *table {
	var benchmarks lists[*verdict.Result]
	seen := map[int]bool{}
	for _, w := range g.Workloads() {
		parts := w.Parts[:len(w.Parts)-1] // the last is GOMAXPROCS
		for _, r := range w.Results {
			name := g.glossary.phrase(parts...)
			if g.hasRivals() {
				name = g.glossary.phrase(append([]verdict.Part{{Value: r.Implementation}}, parts...)...)
			}
			benchmarks.add(cmp.Or(name, g.Name), r)
			seen[max(r.Source.Procs, 1)] = true
		}
	}
	procs := slices.Sorted(maps.Keys(seen))
	t := &table{head: wordColumns("scaling")}
	for _, count := range procs {
		t.head = append(t.head, cell{text: "GOMAXPROCS " + strconv.Itoa(count)})
	}
	for _, name := range benchmarks.keys {
		row := append([]cell{{text: name}}, slices.Repeat([]cell{{text: notRun}}, len(procs))...)
		for _, r := range benchmarks.byKey[name] {
			c := cell{text: valueText(r, results.Time)}
			if r.Scaling != nil {
				c.detail = units.Ratio(r.Scaling.Value) + " as fast"
			}
			row[1+slices.Index(procs, max(r.Source.Procs, 1))] = c
		}
		t.add(row...)
	}
	return t
}

// growth is nil for a series that has no sizes.
func (g *group) growth(s *verdict.Series) *table {
	if len(s.Growth) == 0 {
		return nil
	}
	twoPlaces := func(x float64) string { return fmt.Sprintf("%.2f", x) }
	t := &table{head: slices.Concat(wordColumns("growth of"), figureColumns("k over all sizes", "k at the largest two", "documented"))}
	for _, fit := range s.Growth {
		t.add(g.marked(fit.Implementation), cell{text: twoPlaces(fit.Exponent.Value), detail: interval(fit.Exponent, twoPlaces)},
			cell{text: twoPlaces(fit.LastExponent)}, cell{text: fit.Documented})
	}
	return t.dropEmptyColumns()
}
