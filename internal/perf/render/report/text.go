package report

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/rank"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/render/table"
	"github.com/algolab/algolab/internal/perf/render/units"
)

// peakMemory is the unit in which whole programs report the most memory that they held.
const peakMemory = "peak-B"

// Text returns a table for each group, for a terminal.
func (r *Report) Text() []byte {
	var out bytes.Buffer
	if r.Trend != nil {
		out.Write(History{History: r.Trend}.Text())
		out.WriteString("\n")
	}
	var plain []*group
	hasGrid := false
	for _, g := range r.groups {
		if !g.hasRivals() && !g.Scales {
			plain = append(plain, g)
			continue
		}
		writeWrapped(&out, g.heading())
		if t := g.compactGrid(); t != nil {
			t.WriteText(&out)
			hasGrid = true
		} else {
			g.writeInFull(&out)
		}
		out.WriteString("\n")
		g.writeGrowth(&out)
	}
	if len(plain) > 0 {
		writeListing(&out, plain...)
		out.WriteString("\n")
	}
	r.writeCountedGrowth(&out)
	if hasGrid {
		writeWrapped(&out, "A time marks the fastest, and 70× means 70 times slower than that. A tie is with the fastest, and ? is unconfirmed. The lead is the runner-up's ratio, as a 95% interval.")
	}
	return out.Bytes()
}

// writeGrowth says how each rival's time grows with the size, and where the lead changes hands.
func (g *group) writeGrowth(out *bytes.Buffer) {
	written := out.Len()
	for _, s := range g.Series {
		var powers []string
		for _, fit := range s.Growth {
			powers = append(powers, fmt.Sprintf("%s as %s^%.1f", fit.Implementation, keyWords(s.Workloads[len(s.Workloads)-1].Along.Key), fit.LastExponent))
		}
		if len(powers) > 0 && g.Rivalry == rank.NamedRivals {
			writeWrapped(out, fmt.Sprintf("- Growth on %s, at the largest sizes: %s.", g.seriesLabel(s), strings.Join(powers, ", ")))
		}
		for _, c := range s.Crossovers {
			writeWrapped(out, fmt.Sprintf("- Crossover on %s: %s leads at %.0f, and %s at %.0f.", g.seriesLabel(s), c.From, c.AfterSize, c.To, c.BySize))
		}
	}
	if out.Len() > written {
		out.WriteString("\n")
	}
}

func (r *Report) writeCountedGrowth(out *bytes.Buffer) {
	t := &table.Table{Hanging: true, Head: slices.Concat(table.WordColumns("benchmark", ""), table.FigureColumns("k", "at the largest two", "documented"))}
	for _, g := range r.groups {
		for _, s := range g.Series {
			name := g.seriesName(s)
			for _, fit := range s.CountedGrowth {
				row := []table.Cell{{Text: name}, {}, {Text: twoPlaces(fit.Exponent.Value)}, {Text: twoPlaces(fit.LastExponent)}, {Text: fit.Documented}}
				if g.hasRivals() {
					row[1].Text = fit.Implementation
				}
				t.Add(row...)
				name = ""
			}
		}
	}
	if len(t.Rows) > 0 {
		writeWrapped(out, "Growth, from the counts: the k in "+results.Statements+" = c·size^k")
		t.DropEmptyColumns().WriteText(out)
		out.WriteString("\n")
	}
}

// leadingUnits matter enough to be shown in the terminal before any other but time.
var leadingUnits = []string{peakMemory, results.Statements}

func isLeading(unit string) bool { return slices.Contains(leadingUnits, unit) }

func (g *group) heading() string {
	if headline := g.headline(); headline != "" {
		return g.title + ": " + headline
	}
	return g.title
}

func (g *group) writeInFull(out *bytes.Buffer) {
	if g.Scales || g.Rivalry == rank.SourceRivals {
		if t := g.overview(); t != nil && (g.Scales || t.FitsTerminal()) {
			t.WriteText(out)
			return
		}
	}
	writeListing(out, g)
}

// maxListedResults is how many lines a group may take before it is shown as a grid, which has only times.
const maxListedResults = 12

// compactGrid has a line for each workload and a column for each implementation. It is nil
// if it does not fit, if it would name a winner among inputs, or if it would hide a leading unit.
func (g *group) compactGrid() *table.Table {
	isShort := g.contests*len(g.Implementations) <= maxListedResults
	if isShort || g.Rivalry != rank.NamedRivals || g.Scales || !g.fitsColumns() || slices.ContainsFunc(g.units, isLeading) {
		return nil
	}
	t := &table.Table{Head: slices.Concat(table.WordColumns("workload"), table.FigureColumns(g.Implementations...), table.WordColumns("lead"))}
	for _, w := range g.Workloads() {
		row := []table.Cell{{Text: g.label(w)}}
		for _, implementation := range g.Implementations {
			row = append(row, table.Cell{Text: gridText(w, w.Result(implementation))})
		}
		var lead table.Cell
		if timed := w.Timed(); len(timed) > 1 {
			lead.Text = ratioInterval(timed[1])
		}
		t.Add(append(row, lead)...)
	}
	if !t.FitsTerminal() {
		return nil
	}
	return t
}

func gridText(w *rank.Workload, r *rank.Result) string {
	switch {
	case r == nil || r.Seconds.Value <= 0:
		return "-"
	case r == w.Results[0]:
		return valueText(r, results.Time)
	case r.Standing == rank.Tied:
		return "tie"
	case r.Standing == rank.SeemsSlower:
		return units.Ratio(r.Ratio.Value) + "?"
	}
	return units.Ratio(r.Ratio.Value)
}

// writeListing writes a line for each result, with as many units as fit.
func writeListing(out *bytes.Buffer, groups ...*group) {
	others := otherUnits(groups)
	for _, unit := range leadingUnits {
		others = movedToFront(others, unit)
	}
	t := &table.Table{Hanging: true, Head: slices.Concat(table.WordColumns("benchmark", ""), table.FigureColumns("time"), table.WordColumns("", "95% interval"))}
	if groups[0].hasRivals() {
		t.Head[0].Text = "workload"
	}
	for _, unit := range others {
		t.Head = append(t.Head, table.Cell{Text: unitWords(unit)})
	}
	for _, g := range groups {
		for _, w := range g.Workloads() {
			for _, r := range w.Results {
				t.Add(g.listed(w, r, others)...)
			}
		}
	}
	t.DropEmptyColumns()
	shown := len(others)
	for shown > 1 && !t.FitsTerminal() {
		t.DropColumn(len(t.Head) - 1)
		shown--
	}
	t.WriteText(out)
	if shown < len(others) || len(others) == maxUnitColumns {
		out.WriteString("The other forms of the report have every unit.\n")
	}
}

func (g *group) listed(w *rank.Workload, r *rank.Result, others []string) []table.Cell {
	name, implementation, within := g.title, "", margin(r.Seconds)
	if g.hasRivals() {
		name, implementation, within = g.label(w), r.Implementation, ratioInterval(r)
	} else if len(w.Parts) > 0 {
		name += ", " + g.label(w)
	}
	if r != w.Results[0] {
		name = ""
	}
	row := []table.Cell{{Text: name}, {Text: implementation}, {Text: valueText(r, results.Time)}, {Text: standing(r)}, {Text: within}}
	for _, unit := range others {
		row = append(row, table.Cell{Text: valueText(r, unit)})
	}
	return row
}
