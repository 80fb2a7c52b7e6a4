package lexer

import (
	"bytes"

	"github.com/algolab/algolab/algos/problem"
)

// mostSizes is how many numbers may precede a matrix: a count of cases and a size.
const mostSizes = 2

// A Preamble is what the first lines show of the text that is not numbers.
type Preamble struct {
	// Titles are the titles and rows of column names before the data.
	Titles []Title
	// Names says how the rows are named, from NamesLine on.
	Names     Naming
	NamesLine int
	// BadCell is not nil if the last title would
	// be a row of BadRowLength numbers but for its first cell.
	BadCell      *problem.InputError
	BadRowLength int

	dataLine   int  // the first after the titles
	semicolons bool // they separate cells, so a comma is a decimal mark
}

// A Title is a skipped line, with its text quoted for a message.
type Title struct {
	Line int
	Text string
}

// A Naming says what is skipped at the start of each line, as the name of its row.
type Naming int

const (
	NoNames    Naming = iota
	Words             // text that has a letter
	FirstCells        // whatever stands under the empty corner of a row of names
)

// An outline sums up a line.
type outline struct {
	line          int
	text          []byte
	letter, named bool // it starts with a letter; with a name
	corner        bool // its first cell is empty
	// These describe what follows the name or the corner.
	cells, numbers int
	startsAtZero   bool
	indices        bool // the numbers count up from 0 or 1
}

func (o outline) isNamedRow() bool { return o.named && o.cells > 1 && 2*o.numbers > o.cells }

// asBadRow returns the fault of a title that is a row of numbers but for its first cell, or nil.
func (o outline) asBadRow(semicolons bool) *problem.InputError {
	if o.named && o.cells == o.numbers && !o.indices {
		for w := range new(cells).words(o.text, 1, semicolons) {
			fault := explain(problem.NotANumber, w.text)
			fault.Line, fault.Column = o.line, w.column
			return fault
		}
	}
	return nil
}

func outlineOf(text []byte, semicolons bool) outline {
	rest := cutName(text, semicolons, Words)
	o := outline{text: text, letter: startsWithLetter(text), named: len(rest) < len(text), indices: true}
	rest, _ = cutComment(rest)
	var first uint32
	for w := range (&cells{filled: o.named}).words(rest, 1, semicolons) {
		if len(w.text) == 0 && o.cells == 0 && !o.named {
			o.corner = true
			continue
		}
		n, fault := parse(w.text, semicolons)
		if o.cells == 0 {
			first, o.startsAtZero = n.value, fault == "" && n.value == 0
		}
		o.indices = o.indices && fault == "" && first <= 1 && n.value == first+uint32(o.cells)
		o.cells++
		if fault != problem.NotANumber {
			o.numbers++
		}
	}
	o.indices = o.indices && o.cells > 1
	return o
}

// survey finds the preamble in head, the text from a place on. It is settled if
// more text could not change it.
func survey(head []byte, at Place) (p Preamble, settled bool) {
	const rowsNeeded = 4 // after the titles, to tell sizes, names and a short matrix apart
	var lines []outline
	p.semicolons = anySemicolonCells(head)
	for line, others := at.Line, 0; len(head) > 0 && len(lines) <= mostTitles+rowsNeeded && others < rowsNeeded; line++ {
		var text []byte
		text, _, head = cutLine(head)
		if isEmptyRow(text) || isRemark(text) {
			continue
		}
		o := outlineOf(text, p.semicolons)
		o.line = line
		if o.named || o.letter || o.cells > 0 {
			lines = append(lines, o)
		}
		if !o.letter {
			others++
		}
	}
	if at.Numbers == 0 {
		lines = p.takeTitles(lines)
	}
	for sizes := at.Numbers; sizes < mostSizes && len(lines) > 0 && !lines[0].named && lines[0].cells == 1; sizes++ {
		lines = lines[1:]
	}
	if len(lines) == 0 {
		return p, len(p.Titles) > mostTitles
	}
	// A wrapped row hides the next name, but a row of distances starts with 0.
	first := lines[0]
	p.NamesLine = first.line
	if p.Names == NoNames && (first.isNamedRow() && first.startsAtZero || first.named && len(lines) > 1 && lines[1].named) {
		p.Names = Words
	}
	// The last line may be cut short, and its length matters under a row of names.
	return p, len(lines) >= rowsNeeded || !first.named && !first.letter && (len(p.Titles) == 0 || len(lines) > 1)
}

// takeTitles returns the lines after the titles.
func (p *Preamble) takeTitles(lines []outline) []outline {
	for len(lines) > 0 && isTitle(lines) {
		title := lines[0]
		lines = lines[1:]
		p.Titles = append(p.Titles, Title{title.line, quote(bytes.TrimRight(title.text, ",; \t"))})
		p.dataLine = title.line + 1
		p.BadCell, p.BadRowLength = title.asBadRow(p.semicolons), 1+title.cells
		if title.corner && !title.indices && len(lines) > 0 && (lines[0].named || lines[0].cells == title.cells+1) {
			p.Names = FirstCells
			return lines
		}
	}
	return lines
}

// isTitle judges the first of the lines, which nothing but titles precedes.
func isTitle(lines []outline) bool {
	first := lines[0]
	if first.corner {
		return first.indices || 2*first.numbers <= first.cells
	}
	// Two lines that look like named rows may be titles, unless the text ends with them.
	startsRows := len(lines) > 1 && first.isNamedRow() && lines[1].isNamedRow() && (len(lines) == 2 || lines[2].isNamedRow())
	return first.letter && !startsRows
}
