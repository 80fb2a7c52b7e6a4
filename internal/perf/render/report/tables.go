package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/rank"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/ordered"
	"github.com/algolab/algolab/internal/perf/render/table"
	"github.com/algolab/algolab/internal/perf/render/units"
)

// maxColumns is how many implementations fit side by side.
const maxColumns = 8

const notRun = "not run"

func (g *group) hasRivals() bool { return g.Rivalry != rank.NoRivals }

func (g *group) fitsColumns() bool {
	return len(g.Implementations) > 1 && len(g.Implementations) <= maxColumns
}

func (g *group) marked(implementation string) table.Cell {
	return table.Cell{Text: implementation, Marker: g.styles[implementation].Marker()}
}

// standing says a result's place in words.
func standing(r *rank.Result) string {
	switch {
	case r.Standing == rank.Slower:
		return units.Ratio(r.Ratio.Value) + " slower"
	case r.Standing == rank.SeemsSlower:
		return units.Ratio(r.Ratio.Value) + " slower?"
	case r.Standing == "" && r.Ratio.Value > 1: // these may be different inputs
		return units.Ratio(r.Ratio.Value) + " as long"
	}
	return string(r.Standing)
}

// ratioInterval returns the interval of a result's time divided by the fastest's.
func ratioInterval(r *rank.Result) string {
	if r.Standing == rank.SeemsSlower && r.Ratio.Interval == nil {
		return tooFewRounds
	}
	return interval(r.Ratio, units.Number)
}

func toneOf(r *rank.Result) table.Tone {
	switch {
	case r.Standing == "":
		return ""
	case r.Standing != rank.Slower && r.Standing != rank.SeemsSlower:
		return table.Best
	case r.Ratio.Value < 2:
		return ""
	case r.Ratio.Value < 10:
		return table.Behind
	}
	return table.Far
}

func valueText(r *rank.Result, unit string) string {
	if e, found := r.Values[unit]; found {
		return units.Value(e.Value, unit)
	}
	return ""
}

// showcase is the largest of the workloads with the most rivals.
func showcase(s *rank.Series) *rank.Workload {
	best := s.Workloads[0]
	for _, w := range s.Workloads {
		if len(w.Results) >= len(best.Results) {
			best = w
		}
	}
	return best
}

// overview is the one table that says the most about a group, or nil if that is its figures.
func (g *group) overview() *table.Table {
	switch {
	case g.Scales:
		return g.scaling()
	case !g.fitsColumns():
		return nil
	case g.Rivalry == rank.SourceRivals:
		return g.grid(g.Workloads(), false)
	}
	var showcases []*rank.Workload
	for _, s := range g.Series {
		showcases = append(showcases, showcase(s))
	}
	return g.grid(showcases, slices.Contains(g.units, results.Time))
}

// grid has a column for each implementation, and a row for each workload in each unit, or in time only.
func (g *group) grid(workloads []*rank.Workload, timeOnly bool) *table.Table {
	t := &table.Table{Head: table.WordColumns("workload", "unit")}
	for _, implementation := range g.Implementations {
		t.Head = append(t.Head, g.marked(implementation))
	}
	for _, w := range workloads {
		for _, unit := range unitsOf([]*rank.Workload{w}) {
			if timeOnly && unit != results.Time {
				continue
			}
			row := []table.Cell{{Text: g.label(w)}, {Text: unitWords(unit)}}
			for _, implementation := range g.Implementations {
				row = append(row, valueCell(w.Result(implementation), unit))
			}
			t.Add(row...)
		}
	}
	if timeOnly || slices.Equal(g.units, []string{results.Time}) {
		t.DropColumn(1)
	}
	return t
}

// valueCell has a value and, if it is a time, its standing.
func valueCell(r *rank.Result, unit string) table.Cell {
	switch {
	case r == nil:
		return table.Cell{Detail: notRun}
	case unit == results.Time:
		return table.Cell{Text: valueText(r, unit), Detail: standing(r), Tone: toneOf(r)}
	}
	return table.Cell{Text: valueText(r, unit)}
}

// maxUnitColumns is how many units beside time have a column each. The rest share one.
const maxUnitColumns = 10

// otherUnits returns the units of some groups that have a column beside time.
func otherUnits(groups []*group) []string {
	var workloads []*rank.Workload
	for _, g := range groups {
		workloads = append(workloads, g.Workloads()...)
	}
	others := slices.DeleteFunc(unitsOf(workloads), func(unit string) bool { return unit == results.Time })
	return others[:min(len(others), maxUnitColumns)]
}

// unitsBeyond gives a result's values in the units that have no column.
func unitsBeyond(r *rank.Result, columns []string) string {
	var values []string
	for _, unit := range r.Source.Units {
		if unit != results.Time && !slices.Contains(columns, unit) {
			values = append(values, valueText(r, unit)+" "+unit)
		}
	}
	return strings.Join(values, ", ")
}

// figures has a row for every result, and a column for every unit.
func figures(groups ...*group) *table.Table {
	others := otherUnits(groups)
	speedup := "speed-up over " + groups[0].Base
	if slices.ContainsFunc(groups, func(g *group) bool { return g.hasRivals() && g.Base != groups[0].Base }) {
		speedup = "speed-up over the base"
	}
	t := &table.Table{Head: slices.Concat(table.WordColumns("benchmark", "workload", "implementation"), table.FigureColumns("time", "against the fastest", speedup, "samples"))}
	for _, unit := range others {
		t.Head = append(t.Head, table.Cell{Text: unitWords(unit)})
	}
	t.Head = append(t.Head, table.WordColumns("other units")...)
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
				row := append(make([]table.Cell, 0, len(t.Head)), table.Cell{Text: benchmark}, table.Cell{Text: workload}, table.Cell{})
				if g.hasRivals() && len(groups) == 1 {
					row[2] = g.marked(r.Implementation)
				} else if g.hasRivals() {
					row[2].Text = r.Implementation
				}
				t.Add(g.appendFigures(row, r, others)...)
			}
		}
	}
	return t.DropEmptyColumns()
}

func (g *group) appendFigures(row []table.Cell, r *rank.Result, others []string) []table.Cell {
	var speedup table.Cell
	if r.Speedup != nil && g.Rivalry != rank.GuessedRivals {
		speedup = table.Cell{Text: units.Ratio(r.Speedup.Value), Detail: interval(*r.Speedup, units.Number)}
	}
	row = append(row,
		table.Cell{Text: valueText(r, results.Time), Detail: interval(r.Values[results.Time], formatOf(results.Time))},
		table.Cell{Text: standing(r), Detail: ratioInterval(r)},
		speedup,
		table.Cell{Text: strconv.Itoa(r.Samples), Keywords: r.Source.FullName(), Folded: sampleList(r.Source.Samples[results.Time], results.Time)},
	)
	for _, unit := range others {
		row = append(row, table.Cell{Text: valueText(r, unit)})
	}
	return append(row, table.Cell{Text: unitsBeyond(r, others)})
}

// scaling has a row for each benchmark and a column for each GOMAXPROCS.
func (g *group) scaling() *table.Table {
	var benchmarks ordered.Map[string, []*rank.Result]
	seen := map[int]bool{}
	for _, w := range g.Workloads() {
		parts := w.Parts[:len(w.Parts)-1] // the last is GOMAXPROCS
		for _, r := range w.Results {
			name := g.glossary.phrase(parts...)
			if g.hasRivals() {
				name = g.glossary.phrase(append([]rank.Part{{Value: r.Implementation}}, parts...)...)
			}
			ordered.Append(&benchmarks, cmp.Or(name, g.Name), r)
			seen[max(r.Source.Procs, 1)] = true
		}
	}
	procs := slices.Sorted(maps.Keys(seen))
	t := &table.Table{Head: table.WordColumns("scaling")}
	for _, count := range procs {
		t.Head = append(t.Head, table.Cell{Text: "GOMAXPROCS " + strconv.Itoa(count)})
	}
	for _, name := range benchmarks.Keys {
		row := append([]table.Cell{{Text: name}}, slices.Repeat([]table.Cell{{Text: notRun}}, len(procs))...)
		for _, r := range benchmarks.Get(name) {
			c := table.Cell{Text: valueText(r, results.Time)}
			if r.Scaling != nil {
				c.Detail = units.Ratio(r.Scaling.Value) + " as fast"
			}
			row[1+slices.Index(procs, max(r.Source.Procs, 1))] = c
		}
		t.Add(row...)
	}
	return t
}

// growth has the exponents of the times and of the counts. It is nil for a series that has no sizes.
func (g *group) growth(s *rank.Series) *table.Table {
	t := &table.Table{Head: slices.Concat(table.WordColumns("growth of"),
		table.FigureColumns("k of time", "at the largest two", "k of "+results.Statements, "at the largest two", "documented"))}
	for _, implementation := range g.Implementations {
		timed, counted := fitOf(s.Growth, implementation), fitOf(s.CountedGrowth, implementation)
		if either := cmp.Or(timed, counted); either != nil {
			t.Add(slices.Concat([]table.Cell{g.marked(implementation)}, exponents(timed), exponents(counted), []table.Cell{{Text: either.Documented}})...)
		}
	}
	if len(t.Rows) == 0 {
		return nil
	}
	return t.DropEmptyColumns()
}

func fitOf(fits []rank.GrowthFit, implementation string) *rank.GrowthFit {
	if i := slices.IndexFunc(fits, func(fit rank.GrowthFit) bool { return fit.Implementation == implementation }); i >= 0 {
		return &fits[i]
	}
	return nil
}

// exponents returns the cells of a fit to all sizes, and to the largest two.
func exponents(fit *rank.GrowthFit) []table.Cell {
	if fit == nil {
		return make([]table.Cell, 2)
	}
	return []table.Cell{{Text: twoPlaces(fit.Exponent.Value), Detail: interval(fit.Exponent, twoPlaces)}, {Text: twoPlaces(fit.LastExponent)}}
}

// twoPlaces never gives -0.00.
func twoPlaces(x float64) string { return fmt.Sprintf("%.2f", math.Round(100*x)/100+0) }
