package report

import (
	"bytes"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/ordered"
	"github.com/algolab/algolab/internal/perf/render/escape"
)

// Text returns the table for a terminal. Its last line is the outcome.
func (c Comparison) Text() []byte {
	var out bytes.Buffer
	writeTitle(&out, c.Title)
	choices := c.choices()
	if c.Review != nil && c.Review.IsPlan {
		c.writePlan(&out)
		choices = nil
	} else {
		c.writeTables(&out)
	}
	for _, remark := range slices.Concat(choices, c.unreached(), c.unaffected(), c.uncovered(), c.methods(), c.rowNotes(), c.warnings(), c.Notes, c.failureLines()) {
		writeWrapped(&out, "- "+remark)
	}
	out.WriteString(c.Details)
	explained := c.explained()
	for _, e := range explained {
		out.WriteString("\n" + escape.Printable(e.Headline) + "\n")
		for _, sentence := range e.sentences() {
			out.WriteString("  " + escape.Printable(sentence) + "\n")
		}
	}
	if len(explained) > 0 || c.Details != "" {
		out.WriteString("\n")
	}
	out.WriteString(escape.Printable(c.outcomeLine()) + "\n")
	return out.Bytes()
}

// writeTables names the package on each row if there are several. Where that is
// too wide, each package has a table of its own, under its name.
func (c Comparison) writeTables(out *bytes.Buffer) {
	if len(c.Rows) == 0 {
		return
	}
	if t := comparisonTable(c.Rows, c.hasSeveralPackages(), false); t.FitsTerminal() {
		t.WriteText(out)
		out.WriteString("\n")
		return
	}
	var packages ordered.Map[string, []*verdict.Row]
	for _, row := range c.Rows {
		ordered.Append(&packages, row.Package, row)
	}
	for _, pkg := range packages.Keys {
		if len(packages.Keys) > 1 {
			out.WriteString("pkg: " + escape.Printable(pkg) + "\n")
		}
		comparisonTable(packages.Get(pkg), false, false).WriteText(out)
		out.WriteString("\n")
	}
}

// writePlan names every chosen function, under its package and the reason.
func (c Comparison) writePlan(out *bytes.Buffer) {
	var names ordered.Map[string, []string]
	for _, note := range c.records(results.Chosen) {
		ordered.Append(&names, note.Package+": "+note.Text, note.Name)
	}
	for _, heading := range names.Keys {
		out.WriteString(escape.Printable(heading) + "\n")
		writeWrapped(out, "  "+strings.Join(names.Get(heading), ", "))
		out.WriteString("\n")
	}
}
