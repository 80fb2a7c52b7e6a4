package lexer

import (
	"bytes"
	"fmt"
	"iter"
	"unicode"
	"unicode/utf8"
)

// A word is the text of what should be one number. It is empty for an empty cell.
type word struct {
	text   []byte
	column int
}

// cells is what the pieces of one line must know of those before them.
type cells struct {
	quoted      bool // a quote is open
	filled      bool // the current cell has a word
	emptyColumn int  // of an empty cell, which is a fault only if a word follows
}

// words yields the words of a piece that starts at the given column. Text that
// may be one number with grouped digits stays one word, to be refused as such.
func (c *cells) words(piece []byte, column int, semicolons bool) iter.Seq[word] {
	return func(yield func(word) bool) {
		separator := separatorOf(piece, semicolons)
		for len(piece) > 0 {
			r, size := decodeRune(piece)
			switch {
			case r == '"':
				c.quoted = !c.quoted
			case r == rune(separator) && !c.quoted:
				if !c.filled && c.emptyColumn == 0 {
					c.emptyColumn = column
				}
				c.filled = false
			case !isBlank(r):
				if c.emptyColumn > 0 && !yield(word{column: c.emptyColumn}) {
					return
				}
				text := c.wordAt(piece, separator)
				c.filled, c.emptyColumn = true, 0
				if !yield(word{text, column}) {
					return
				}
				size, column = len(text), column+utf8.RuneCount(text)-1
			}
			piece, column = piece[size:], column+1
		}
	}
}

// noSeparator is a byte that no piece holds.
const noSeparator = '\n'

func separatorOf(piece []byte, semicolons bool) byte {
	switch {
	case semicolons || bytes.IndexByte(piece, ';') >= 0:
		return ';'
	case bytes.IndexByte(piece, ',') < 0 || commasAreMarks(piece):
		return noSeparator
	}
	return ','
}

// commasAreMarks reports whether blanks separate the numbers of a piece whose
// commas group digits, as in 1,024, or mark decimals, as in 2,0.
func commasAreMarks(piece []byte) bool {
	fields, decimals, grouped := 0, 0, false
	for field := range bytes.FieldsFuncSeq(piece, isBlank) {
		field = bytes.Trim(field, `"`)
		whole, fraction, found := bytes.Cut(field, []byte(","))
		fields++
		grouped = grouped || found && isGrouped(field)
		if isDigits(whole) && isDigits(fraction) && len(bytes.Trim(fraction, "0")) == 0 {
			decimals++
		}
	}
	return fields > 1 && (grouped || decimals == fields)
}

// wordAt returns the word that text starts with.
func (c *cells) wordAt(text []byte, separator byte) []byte {
	first := text[:c.length(text, separator, true)]
	if c.filled || separator == noSeparator || len(first) == len(text) || text[len(first)] == separator {
		return first
	}
	cell := bytes.TrimRightFunc(text[:c.length(text, separator, false)], isBlank)
	if separator == ';' || isGrouped(cell) {
		return cell
	}
	return first
}

// length returns how many bytes precede the end of the cell, or a blank if that ends them too.
func (c *cells) length(text []byte, separator byte, toBlank bool) int {
	at := 0
	for at < len(text) {
		r, size := decodeRune(text[at:])
		closes := c.quoted && r == '"' && (at+1 == len(text) || !isDigit(text[at+1]) && text[at+1] != '"')
		if closes || !c.quoted && r == rune(separator) || toBlank && isBlank(r) {
			break
		}
		at += size
	}
	return at
}

// cutLine splits text at its first LF, CRLF or CR.
func cutLine(text []byte) (body, ending, rest []byte) {
	for at, b := range text {
		if b == '\r' && at+1 < len(text) && text[at+1] == '\n' {
			return text[:at], text[at : at+2], text[at+2:]
		} else if b == '\r' || b == '\n' {
			return text[:at], text[at : at+1], text[at+1:]
		}
	}
	return text, nil, nil
}

// decodeRune reads UTF-8, and takes any other byte for Latin-1.
func decodeRune(text []byte) (rune, int) {
	r, size := utf8.DecodeRune(text)
	if r == utf8.RuneError && size == 1 {
		return rune(text[0]), 1
	}
	return r, size
}

func isBlank(r rune) bool {
	return (r <= ' ' || r >= utf8.RuneSelf) && (unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b')
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func isDigits(text []byte) bool {
	for _, b := range text {
		if !isDigit(b) {
			return false
		}
	}
	return len(text) > 0
}

// quote makes a user's text safe and short for a message.
func quote(text []byte) string {
	const longest = 40
	if utf8.RuneCount(text) > longest {
		return fmt.Sprintf("%.*q…", longest, text)
	}
	return fmt.Sprintf("%q", text)
}
