package input

import (
	"bytes"
	"unicode"
)

// A word is the text of what should be one number. It is empty for an empty cell.
type word struct {
	text   []byte
	offset int // in characters from the start of the line
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' }

// splitWords appends the words of a line. Text that may be one number with
// grouped digits stays one word, to be refused as such.
func splitWords(words []word, body []byte, semicolons bool) []word {
	separator := byte(',')
	if semicolons || !bytes.ContainsAny(body, "0123456789") && bytes.IndexByte(body, ';') >= 0 {
		separator = ';'
	} else if bytes.IndexByte(body, ',') < 0 || commasAreMarks(body) {
		return appendFields(words, word{text: body})
	}
	cells := splitCells(body, separator)
	for len(cells) > 0 && len(cells[len(cells)-1].text) == 0 {
		cells = cells[:len(cells)-1]
	}
	for _, cell := range cells {
		if semicolons || len(cell.text) == 0 || len(cells) > 1 && isSpaceGrouped(cell.text) {
			words = append(words, cell)
		} else {
			words = appendFields(words, cell)
		}
	}
	if semicolons {
		for i, w := range words {
			words[i].text = bytes.Replace(w.text, []byte(","), []byte{decimalComma}, 1)
		}
	}
	return words
}

// decimalComma stands in a word for a comma that may be a decimal mark. It is a
// byte that text cannot hold.
const decimalComma = 1

// commasAreMarks reports whether blanks separate the numbers of a line whose
// commas group digits, as in 1,024, or mark decimals, as in 2,0.
func commasAreMarks(body []byte) bool {
	if !bytes.ContainsFunc(body, isBlank) {
		return false
	}
	fields := appendFields(nil, word{text: body})
	decimals := 0
	for _, field := range fields {
		whole, fraction, found := bytes.Cut(field.text, []byte(","))
		if found && len(fields) > 1 && isGrouped(field.text) {
			return true
		}
		if isDigits(whole) && isDigits(fraction) && len(bytes.Trim(fraction, "0")) == 0 {
			decimals++
		}
	}
	return decimals > 1 && decimals == len(fields)
}

// splitCells cuts at each separator outside quotes, and strips blanks and quotes.
func splitCells(body []byte, separator byte) []word {
	var cells []word
	start, offset, startOffset, quoted := 0, 0, 0, false
	for at := 0; at < len(body); offset++ {
		_, size := decodeRune(body[at:])
		if body[at] == '"' {
			quoted = !quoted
		} else if body[at] == separator && !quoted {
			cells = append(cells, trim(word{body[start:at], startOffset}))
			start, startOffset = at+1, offset+1
		}
		at += size
	}
	return append(cells, trim(word{body[start:], startOffset}))
}

// trim strips the blanks and the pair of quotes around a word.
func trim(w word) word {
	for len(w.text) > 0 {
		r, size := decodeRune(w.text)
		if !isBlank(r) {
			break
		}
		w = word{w.text[size:], w.offset + 1}
	}
	w.text = bytes.TrimRightFunc(w.text, isBlank)
	if n := len(w.text); n >= 2 && w.text[0] == '"' && bytes.IndexByte(w.text[1:], '"') == n-2 {
		return trim(word{w.text[1 : n-1], w.offset + 1})
	}
	return w
}

// appendFields appends the parts of a cell between blanks.
func appendFields(words []word, cell word) []word {
	cell = trim(cell)
	start, startOffset := 0, cell.offset
	for at, offset := 0, cell.offset; at <= len(cell.text); offset++ {
		r, size := ' ', 1
		if at < len(cell.text) {
			r, size = decodeRune(cell.text[at:])
		}
		if isBlank(r) {
			if start < at {
				words = append(words, trim(word{cell.text[start:at], startOffset}))
			}
			start, startOffset = at+size, offset+1
		}
		at += size
	}
	return words
}

func isDigits(text []byte) bool {
	for _, b := range text {
		if b < '0' || b > '9' {
			return false
		}
	}
	return len(text) > 0
}

// isGrouped reports whether text is digits in groups of three, as in 1,024 or 1 024.
func isGrouped(text []byte) bool {
	groups := 0
	for {
		end := bytes.IndexFunc(text, func(r rune) bool { return r < '0' || r > '9' })
		if end < 0 {
			return groups > 0 && len(text) == 3
		}
		mark, size := decodeRune(text[end:])
		isMark := isBlank(mark) || bytes.ContainsRune([]byte{',', '.', '\'', decimalComma}, mark) || mark == '’'
		if !isMark || end == 0 || end > 3 || groups > 0 && end < 3 || groups == 0 && text[0] == '0' {
			return false
		}
		text, groups = text[end+size:], groups+1
	}
}

func isSpaceGrouped(text []byte) bool { return bytes.ContainsFunc(text, isBlank) && isGrouped(text) }
