package lexer

// This file finds the parts of a line that are not data: names, comments and fences.

import (
	"bytes"
	"slices"
	"unicode"

	"github.com/algolab/algolab/algos/problem"
)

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

// cutComment returns what precedes a comment, and whether there is one.
func cutComment(piece []byte) (data []byte, found bool) {
	if at := bytes.IndexByte(piece, '#'); at >= 0 && startsComment(piece[at:]) {
		return piece[:at], true
	}
	return piece, false
}

// spreadsheetErrors are bad cells, though they start as a comment does.
var spreadsheetErrors = []string{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}

func startsComment(text []byte) bool {
	return len(text) > 0 && text[0] == '#' &&
		!slices.ContainsFunc(spreadsheetErrors, func(cell string) bool { return bytes.HasPrefix(text, []byte(cell)) })
}

func isEmptyRow(line []byte) bool {
	return !slices.ContainsFunc(line, func(b byte) bool { return b != ',' && b != ';' && b != ' ' && b != '\t' })
}

// isRemark reports whether a line is a comment, or the fence around pasted code.
func isRemark(line []byte) bool {
	line = trimOpening(line)
	return startsComment(line) || bytes.HasPrefix(line, []byte("```"))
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
		line, _ = cutComment(line)
		if hasSemicolonCells(line) && (!startsWithLetter(line) || outlineOf(line, true).isNamedRow()) {
			return true
		}
	}
	return false
}

func hasSemicolonCells(piece []byte) bool {
	return bytes.IndexByte(piece, ';') >= 0 && slices.ContainsFunc(piece, isDigit)
}
