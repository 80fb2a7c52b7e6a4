package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/ordered"
	"github.com/algolab/algolab/internal/perf/render/table"
	"github.com/algolab/algolab/internal/perf/render/units"
)

// A Comparison presents the verdicts on new results against old ones.
type Comparison struct {
	*verdict.Comparison
	// Title says what was compared. It is the text's first line, unless it is empty.
	Title string
	// Flames holds flame graph pages, for the HTML.
	Flames map[*verdict.Row][]byte
	// Review is nil for a plain comparison.
	Review *Review
	// Details is more text for a terminal, which goes before the causes.
	Details string
}

// A Review is what a review adds to a comparison.
type Review struct {
	Outcome verdict.Outcome
	Reason  string
	// Uncovered are the changed functions that no benchmark can run.
	Uncovered []Function
	// IsPlan is true if nothing was timed, and the choice is what the reader wants.
	IsPlan bool
	// Marker is hidden in the Markdown, for a workflow to find its own comment by.
	Marker string
	// Link returns the URL of a file of the new side, given its path from the repository's root, or "" if it has none.
	Link func(file string) string
}

// Outcome returns the verdict on the whole, and a sentence that says what it rests on.
func (c Comparison) Outcome() (verdict.Outcome, string) {
	if c.Review != nil {
		return c.Review.Outcome, c.Review.Reason
	}
	return c.Comparison.Outcome()
}

func (c Comparison) uncoveredFunctions() []Function {
	if c.Review == nil {
		return nil
	}
	return c.Review.Uncovered
}

// records returns the notes of a kind that is no warning.
func (c Comparison) records(kind results.NoteKind) []results.Note {
	return slices.DeleteFunc(slices.Clone(c.Records), func(n results.Note) bool { return n.Kind != kind })
}

// A Function is a function in the new side's source.
type Function struct {
	Package string `json:"package"`
	Name    string `json:"function"`
	File    string `json:"file"`
	Line    int    `json:"line"`
}

func (f Function) String() string { return fmt.Sprintf("%s (%s:%d)", f.Name, f.File, f.Line) }

// urgency orders the verdicts as a reader needs them.
var urgency = []verdict.Verdict{verdict.Worse, verdict.Failed, verdict.Skipped, verdict.Unsure, verdict.Better, verdict.Removed, verdict.Added, verdict.NotWorse, verdict.Same}

func (c Comparison) worstFirst() []*verdict.Row {
	rows := slices.Clone(c.Rows)
	slices.SortStableFunc(rows, func(a, b *verdict.Row) int {
		return cmp.Or(slices.Index(urgency, a.Verdict)-slices.Index(urgency, b.Verdict), cmp.Compare(b.Harm(), a.Harm()))
	})
	return rows
}

func (c Comparison) hasSeveralPackages() bool {
	return slices.ContainsFunc(c.Rows, func(r *verdict.Row) bool { return r.Package != c.Rows[0].Package })
}

func withSettings(name string, config results.Config) string {
	if settings := config.String(); settings != "" {
		return name + " (" + settings + ")"
	}
	return name
}

func sideText(value *float64, unit string) string {
	if value == nil {
		return "-"
	}
	return units.Value(*value, unit)
}

// changeText returns a row's change and its interval. An exact change has none.
func changeText(row *verdict.Row) (change, within string) {
	switch {
	case row.Old == nil || row.New == nil || row.Verdict == verdict.Failed:
		return "", ""
	case row.Change == nil && *row.New == *row.Old:
		return units.Change(0), ""
	case row.Change == nil:
		return "from 0", ""
	case row.Change.Interval == nil || row.Change.Interval.Low == row.Change.Interval.High:
		return units.Change(row.Change.Value), ""
	}
	return units.Change(row.Change.Value), interval(*row.Change, units.Change)
}

func verdictCell(row *verdict.Row) table.Cell {
	c := table.Cell{Text: string(row.Verdict), Tone: table.Tone(row.Verdict)}
	switch {
	case row.Accepted != "":
		c.Detail = "(accepted)"
	case !row.Gated && row.Verdict == verdict.Worse:
		c.Detail = "(not gated)"
	}
	return c
}

// comparisonTable has a column for the package and one for notes only if asked.
func comparisonTable(rows []*verdict.Row, withPackage, withNotes bool) *table.Table {
	t := &table.Table{Head: slices.Concat(
		table.WordColumns("package", "benchmark", "unit"), table.FigureColumns("old", "new", "change"), table.WordColumns("95% interval", "verdict", "note"))}
	for _, row := range rows {
		var pkg, note table.Cell
		if withPackage {
			pkg.Text = row.Package
		}
		if withNotes {
			note.Text = noteOf(row)
		}
		change, within := changeText(row)
		t.Add(pkg, table.Cell{Text: withSettings(row.Name, row.Config)}, table.Cell{Text: row.Unit},
			table.Cell{Text: sideText(row.Old, row.Unit)}, table.Cell{Text: sideText(row.New, row.Unit)},
			table.Cell{Text: change}, table.Cell{Text: within, Ours: true}, verdictCell(row), note)
	}
	return t.DropEmptyColumns()
}

// outcomeLine starts with "ok: " only if the comparison passed.
func (c Comparison) outcomeLine() string {
	outcome, reason := c.Outcome()
	return string(outcome) + ": " + reason
}

func noteOf(row *verdict.Row) string {
	if row.Accepted == "" {
		return row.Note
	}
	return strings.TrimSuffix("accepted: "+row.Accepted+"; "+row.Note, "; ")
}

// rowNotes has a line for each different note, with the rows that have it.
func (c Comparison) rowNotes() (lines []string) {
	var notes ordered.Map[string, []string]
	for _, row := range c.Rows {
		if note := noteOf(row); note != "" {
			ordered.Append(&notes, note, c.distinctName(row)+" "+row.Unit)
		}
	}
	for _, note := range notes.Keys {
		lines = append(lines, joinedWithAnd(notes.Get(note))+": "+note)
	}
	return lines
}

// methods says how the benchmarks were measured, where the lab measured them.
func (c Comparison) methods() []string {
	var methods ordered.Map[string, []string]
	for _, row := range c.Rows {
		if row.Old != nil || row.New != nil {
			ordered.Append(&methods, row.Method, row.Name)
		}
	}
	return describeMethods(methods, joinedWithAnd)
}

func (c Comparison) failureLines() (lines []string) {
	for _, failure := range c.Failures {
		if c.Review != nil { // its results file is not at hand
			lines = append(lines, "failed: "+failure.Summary())
			continue
		}
		lines = append(lines, "failed: "+failure.String())
	}
	return lines
}

// countVerdicts keeps the gated rows apart, as the outcome counts only those.
func countVerdicts(rows []*verdict.Row) string {
	var groups []string
	for _, gated := range []bool{true, false} {
		var words ordered.Map[string, []*verdict.Row]
		total := 0
		for _, row := range rows {
			word := string(row.Verdict)
			if row.Accepted != "" {
				word = "accepted"
			}
			if row.Gated == gated {
				ordered.Append(&words, word, row)
				total++
			}
		}
		var counts []string
		for _, word := range words.Keys {
			counts = append(counts, fmt.Sprintf("%d %s", len(words.Get(word)), word))
		}
		if total > 0 {
			groups = append(groups, counted(total, map[bool]string{true: "gated row", false: "ungated row"}[gated])+": "+strings.Join(counts, ", "))
		}
	}
	return strings.Join(groups, "; ")
}
