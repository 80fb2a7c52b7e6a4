package lexer

import (
	"bytes"
	"slices"
	"unicode"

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
	// BadCell is not nil if the line just before the data, though skipped, would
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
	line           int
	text, previous []byte // its own, and that of the line before
	letter, named  bool   // it starts with a letter; with a name
	corner         bool   // its first cell is empty
	// These describe what follows the name or the corner.
	cells, numbers int
	startsAtZero   bool
	indices        bool // the numbers count up from 0 or 1
}

func (o outline) isNamedRow() bool { return o.named && o.cells > 1 && 2*o.numbers > o.cells }

func outlineOf(text []byte, semicolons bool) outline {
	rest := cutName(text, semicolons, Words)
	o := outline{text: text, letter: startsWithLetter(text), named: len(rest) < len(text), indices: true}
	rest, _, _ = bytes.Cut(rest, []byte("#"))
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
	var previous []byte
	p.semicolons = anySemicolonCells(head)
	for line, others := at.Line, 0; len(head) > 0 && len(lines) <= mostTitles+rowsNeeded && others < rowsNeeded; line++ {
		var text []byte
		text, _, head = cutLine(head)
		if !isRemark(text) {
			if o := outlineOf(text, p.semicolons); o.named || o.letter || o.cells > 0 {
				o.line, o.previous = line, previous
				lines = append(lines, o)
				if !o.letter {
					others++
				}
			}
		}
		previous = text
	}
	if at.Numbers == 0 {
		lines = p.takeTitles(lines)
	}
	for sizes := at.Numbers; sizes < mostSizes && len(lines) > 0 && !lines[0].named && lines[0].cells == 1; sizes++ {
		lines = lines[1:]
	}
	if len(lines) == 0 {
		return p, false
	}
	// A wrapped row hides the next name, but a row of distances starts with 0.
	first := lines[0]
	p.NamesLine = first.line
	if p.Names == NoNames && (first.isNamedRow() && first.startsAtZero || first.named && len(lines) > 1 && lines[1].named) {
		p.Names = Words
	}
	return p, len(lines) >= rowsNeeded || !first.named && !first.letter
}

// takeTitles returns the lines after the titles.
func (p *Preamble) takeTitles(lines []outline) []outline {
	for len(lines) > 0 && isTitle(lines) {
		title := lines[0]
		lines = lines[1:]
		p.Titles = append(p.Titles, Title{title.line, quote(bytes.TrimRight(title.text, ",; \t"))})
		p.dataLine = title.line + 1
		if title.corner && !title.indices && len(lines) > 0 && (lines[0].named || lines[0].cells == title.cells+1) {
			p.Names = FirstCells
			return lines
		}
	}
	if len(lines) == 0 || lines[0].named || len(lines[0].previous) == 0 {
		return lines
	}
	// Here "#" starts no comment, since a spreadsheet writes a missing value as #N/A.
	skipped := bytes.ReplaceAll(lines[0].previous, []byte("#"), []byte("_"))
	if row := outlineOf(skipped, p.semicolons); row.named && row.cells == row.numbers && !row.indices {
		for w := range new(cells).words(lines[0].previous, 1, p.semicolons) {
			p.BadCell, p.BadRowLength = explain(problem.NotANumber, w.text), 1+row.cells
			p.BadCell.Line, p.BadCell.Column = lines[0].line-1, w.column
			break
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

// cutName returns what follows the name at the start of a line, or the whole line if it has none.
func cutName(line []byte, semicolons bool, naming Naming) (rest []byte) {
	text := bytes.TrimLeftFunc(line[:min(len(line), longestWord)], isBlank)
	separator := byte(',')
	if semicolons {
		separator = ';'
	} else if bytes.IndexByte(text, '\t') >= 0 {
		separator = '\t'
	}
	end := bytes.IndexByte(text, separator)
	if len(text) > 0 && text[0] == '"' {
		end = quotedLength(text)
	} else if end < 0 {
		end = wordsLength(text)
	}
	name := text[:end]
	if naming == Words && (!bytes.ContainsFunc(name, unicode.IsLetter) || wordsLength(bytes.Trim(name, `"`)) == 0) {
		return line
	}
	return line[min(len(line), longestWord)-len(text)+end:]
}

// quotedLength returns the length of the quoted cell that text starts with, or 0 if it has no end.
func quotedLength(text []byte) int {
	for at := 1; at < len(text); at++ {
		if bytes.HasPrefix(text[at:], []byte(`""`)) {
			at++
		} else if text[at] == '"' {
			return at + 1
		}
	}
	return 0
}

// wordsLength returns how many bytes precede the first word of text that is a number, fraction or not.
func wordsLength(text []byte) int {
	rest := text
	for field := range bytes.FieldsFuncSeq(text, func(r rune) bool { return isBlank(r) || r == '#' }) {
		if _, fault := parse(field, true); fault != problem.NotANumber {
			break
		}
		_, rest, _ = bytes.Cut(rest, field)
	}
	return len(text) - len(rest)
}

// isRemark reports whether a line is a comment, or the fence around pasted code.
func isRemark(line []byte) bool {
	line = trimOpening(line)
	return bytes.HasPrefix(line, []byte("#")) || bytes.HasPrefix(line, []byte("```"))
}

func startsWithLetter(line []byte) bool {
	r, _ := decodeRune(trimOpening(line))
	return unicode.IsLetter(r)
}

func trimOpening(line []byte) []byte {
	return bytes.TrimLeftFunc(line, func(r rune) bool { return r == '"' || isBlank(r) })
}

// anySemicolonCells looks at many lines, since a size has no separator to tell by.
func anySemicolonCells(text []byte) bool {
	for bytes.IndexByte(text, ';') >= 0 {
		var line []byte
		line, _, text = cutLine(text)
		line, _, _ = bytes.Cut(line, []byte("#"))
		if hasSemicolonCells(line) && (!startsWithLetter(line) || outlineOf(line, true).isNamedRow()) {
			return true
		}
	}
	return false
}

func hasSemicolonCells(piece []byte) bool {
	return bytes.IndexByte(piece, ';') >= 0 && slices.ContainsFunc(piece, isDigit)
}
