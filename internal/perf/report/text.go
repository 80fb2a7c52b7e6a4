package report

import (
	"bytes"
	"slices"

	"github.com/algolab/algolab/internal/perf/results"
	"github.com/algolab/algolab/internal/perf/units"
	"github.com/algolab/algolab/internal/perf/verdict"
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
			t.writeText(&out)
			hasGrid = true
		} else {
			g.writeInFull(&out)
		}
		out.WriteString("\n")
	}
	if len(plain) > 0 {
		writeListing(&out, plain...)
		out.WriteString("\n")
	}
	for _, method := range r.methods() {
		writeWrapped(&out, "- "+method)
	}
	if hasGrid {
		writeWrapped(&out, "A time marks the fastest, and 70× means 70 times slower than that. A tie is with the fastest. The lead is the runner-up's ratio, as a 95% interval.")
	}
	return out.Bytes()
}

func (g *group) heading() string {
	if headline := g.headline(); headline != "" {
		return g.title + ": " + headline
	}
	return g.title
}

func (g *group) writeInFull(out *bytes.Buffer) {
	if g.Scales || g.Rivalry == verdict.SourceRivals {
		if t := g.overview(); t != nil && (g.Scales || t.fitsTerminal()) {
			t.writeText(out)
			return
		}
	}
	writeListing(out, g)
}

// mostListedResults is how many lines a group may take before it is shown as a grid, which has only times.
const mostListedResults = 12

// compactGrid has a line for each workload and a column for each implementation. It is nil
// if it does not fit, if it would name a winner among inputs, or if there is peak memory to show.
func (g *group) compactGrid() *table {
	isShort := g.contests*len(g.Implementations) <= mostListedResults
	if isShort || g.Rivalry != verdict.NamedRivals || g.Scales || !g.fitsColumns() || slices.Contains(g.units, peakMemory) {
		return nil
	}
	t := &table{head: slices.Concat(wordColumns("workload"), figureColumns(g.Implementations...), wordColumns("lead"))}
	for _, w := range g.Workloads() {
		row := []cell{{text: g.label(w)}}
		for _, implementation := range g.Implementations {
			row = append(row, cell{text: gridText(w, w.Result(implementation))})
		}
		var lead cell
		if timed := w.Timed(); len(timed) > 1 {
			lead.text = ratioInterval(timed[1])
		}
		t.add(append(row, lead)...)
	}
	if !t.fitsTerminal() {
		return nil
	}
	return t
}

func gridText(w *verdict.Workload, r *verdict.Result) string {
	switch {
	case r == nil || r.Seconds.Value <= 0:
		return "-"
	case r == w.Results[0]:
		return valueText(r, results.Time)
	case r.Standing == verdict.Tied:
		return "tie"
	case r.Standing == verdict.SeemsSlower:
		return units.Ratio(r.Ratio.Value) + "?"
	}
	return units.Ratio(r.Ratio.Value)
}

// writeListing writes a line for each result, with as many units as fit.
func writeListing(out *bytes.Buffer, groups ...*group) {
	others := otherUnits(groups)
	if at := slices.Index(others, peakMemory); at > 0 {
		others = slices.Insert(slices.Delete(others, at, at+1), 0, peakMemory)
	}
	t := &table{hanging: true, head: slices.Concat(wordColumns("benchmark", ""), figureColumns("time"), wordColumns("", "95% interval"))}
	if groups[0].hasRivals() {
		t.head[0].text = "workload"
	}
	for _, unit := range others {
		t.head = append(t.head, cell{text: unitWords(unit)})
	}
	for _, g := range groups {
		for _, w := range g.Workloads() {
			for _, r := range w.Results {
				t.add(g.listed(w, r, others)...)
			}
		}
	}
	t.dropEmptyColumns()
	shown := len(others)
	for shown > 1 && !t.fitsTerminal() {
		t.dropColumn(len(t.head) - 1)
		shown--
	}
	t.writeText(out)
	if shown < len(others) || len(others) == mostUnitColumns {
		out.WriteString("The other forms of the report have every unit.\n")
	}
}

func (g *group) listed(w *verdict.Workload, r *verdict.Result, others []string) []cell {
	name, implementation, within := g.title, "", margin(r.Seconds)
	if g.hasRivals() {
		name, implementation, within = g.label(w), r.Implementation, ratioInterval(r)
	} else if len(w.Parts) > 0 {
		name += ", " + g.label(w)
	}
	if r != w.Results[0] {
		name = ""
	}
	row := []cell{{text: name}, {text: implementation}, {text: valueText(r, results.Time)}, {text: standing(r)}, {text: within}}
	for _, unit := range others {
		row = append(row, cell{text: valueText(r, unit)})
	}
	return row
}
