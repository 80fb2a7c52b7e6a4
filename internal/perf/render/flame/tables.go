package flame

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"html/template"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/render/escape"
	"github.com/algolab/algolab/internal/perf/render/table"
)

const (
	tableRows = 10
	// linesInText is fewer, since a terminal shows several tables in a row.
	linesInText = 5
	// leastShare of the total is the smallest change that a diff lists, and the smallest
	// cost for which a library's function has its source shown.
	leastShare = 0.01
)

// A hotList has the functions or lines that cost most, or in a diff changed most.
type hotList struct {
	Title   string
	Columns []string // of the figures
	Subject string   // the heading of the last column
	Rows    []row
}

type row struct {
	Figures  []string
	Function string // its full name
	Label    string
	Source   string // a line's text, if that is known
	Line     int
	Remarks  []string
	cost     cost
	file     string
}

func (g Graph) functionTable(functions map[string]*functionCost) hotList {
	var rows []row
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		r := row{Function: name, Label: shortName(name), cost: functions[name].self}
		if g.isDiff() { // a change is explained by the code that changed, and not by the allocator under it
			r.cost = functions[name].blame
		}
		rows = append(rows, r)
	}
	t := g.hotList("function", rows)
	if !g.isDiff() && !g.isCount() {
		t.Columns = []string{"self", "share", "with callees"}
		for i, r := range t.Rows {
			t.Rows[i].Figures = append(r.Figures, g.formatSide(functions[r.Function].total, newSide))
		}
	}
	return t
}

func (g Graph) lineTable(functions map[string]*functionCost) hotList {
	var lines []*lineCost
	for _, function := range functions {
		lines = slices.AppendSeq(lines, maps.Values(function.lines))
	}
	// The runtime's own threads have no line that a user could change.
	isRuntime := func(line *lineCost) bool { return layerOf(line.file) == goRuntime }
	if slices.ContainsFunc(lines, func(line *lineCost) bool { return !isRuntime(line) }) {
		lines = slices.DeleteFunc(lines, isRuntime)
	}
	slices.SortFunc(lines, compareLines)
	var rows []row
	for i, line := range lines {
		switch {
		case line.shownNumber() == 0:
		case i > 0 && lines[i-1].file == line.file && lines[i-1].number == line.number: // a closure is a function of its own, on the same line
			rows[len(rows)-1].cost.add(line.blame)
		default:
			source := strings.TrimSpace(printable(line.text))
			rows = append(rows, row{Function: line.function, Label: line.position(), Source: source, Line: line.shownNumber(), Remarks: line.remarks(), cost: line.blame, file: line.file})
		}
	}
	list := g.hotList("line", rows)
	for i, r := range list.Rows {
		if slices.ContainsFunc(list.Rows, func(other row) bool { return other.file != r.file && baseName(other.file) == baseName(r.file) }) {
			list.Rows[i].Label = printable(path.Dir(r.file)) + "/" + r.Label
		}
	}
	return list
}

// hotList picks the rows that matter, and gives them their figures.
func (g Graph) hotList(subject string, rows []row) hotList {
	total := g.total()
	rows = slices.DeleteFunc(rows, func(r row) bool {
		if g.isDiff() {
			isMinor := !g.isCount() && math.Abs(r.cost.change()) < leastShare*total.larger()
			return isMinor || !g.changed(r.cost, partDeviations)
		}
		return r.cost.change() == 0
	})
	slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(math.Abs(b.cost.change()), math.Abs(a.cost.change())) })
	rows = rows[:min(len(rows), tableRows)]
	for i, r := range rows {
		rows[i].Figures = g.figures(r.cost, total)
	}
	if g.isDiff() {
		return hotList{"The " + subject + "s that changed most", []string{"old", "new", "change"}, subject, rows}
	}
	if g.isCount() {
		return hotList{"The " + subject + "s that run most", []string{Statements, "share"}, subject, rows}
	}
	return hotList{"The hottest " + subject + "s", []string{"cost", "share"}, subject, rows}
}

func (g Graph) figures(c, total cost) []string {
	if !g.isDiff() {
		return []string{g.formatSide(c, newSide), share(c, total)}
	}
	return []string{g.formatSide(c, oldSide), g.formatSide(c, newSide), g.formatChange(c)}
}

func share(part, whole cost) string {
	if whole.value[newSide] == 0 {
		return "–"
	}
	percent := 100 * part.value[newSide] / whole.value[newSide]
	if math.Abs(percent)*part.relativeError(newSide) >= 1 {
		return fmt.Sprintf("%.0f%%", percent)
	}
	return fmt.Sprintf("%.1f%%", percent)
}

// Text returns the graph's summary and tables for a terminal.
func (g Graph) Text() string { return g.FunctionsText() + g.LinesText() }

// FunctionsText is the first part of Text, which needs no [Facts].
func (g Graph) FunctionsText() string {
	byFunction := g.functionTable(g.costs())
	var out bytes.Buffer
	fmt.Fprintln(&out, g.Title())
	fmt.Fprintln(&out, g.headline())
	for _, note := range g.notes(byFunction) {
		fmt.Fprintln(&out, note)
	}
	byFunction.writeText(&out)
	return out.String()
}

// LinesText is the rest.
func (g Graph) LinesText() string {
	byLine := g.lineTable(g.costs())
	if !g.isCount() { // whose lines are what it is for
		byLine.Rows = byLine.Rows[:min(len(byLine.Rows), linesInText)]
	}
	var out bytes.Buffer
	byLine.writeText(&out)
	return out.String()
}

func (l hotList) writeText(out *bytes.Buffer) {
	if len(l.Rows) > 0 {
		l.Table().WriteText(out)
	}
}

// Table lays the list out. In a page, each row has a button that shows its source.
func (l hotList) Table() *table.Table {
	t := &table.Table{Head: slices.Concat(table.FigureColumns(l.Columns...), table.WordColumns(l.Subject))}
	for _, r := range l.Rows {
		var cells []table.Cell
		for _, figure := range r.Figures {
			cells = append(cells, table.Cell{Text: figure})
		}
		t.Add(append(cells, r.subject())...)
		for _, remark := range r.Remarks {
			markup := template.HTML(`<span class="remark">` + escape.HTML(remark) + "</span>")
			t.Add(append(make([]table.Cell, len(cells)), table.Cell{Text: "    " + remark, Markup: markup})...)
		}
	}
	return t
}

func (r row) subject() table.Cell {
	text := r.Label
	markup := fmt.Sprintf(`<button data-function="%s" data-line="%d">%s</button>`, html.EscapeString(r.Function), r.Line, escape.HTML(r.Label))
	if r.Line > 0 {
		source := cmp.Or(r.Source, shortName(r.Function))
		text += "  " + source
		markup += " <code>" + escape.HTML(source) + "</code>"
	}
	return table.Cell{Text: text, Markup: template.HTML(markup)}
}
