package input

import (
	"bytes"
	"fmt"
	"unicode"
	"unicode/utf8"

	"github.com/algolab/algolab/algos/problem"
)

// The lexer is the careful path. It sees every chunk in order. A plain one only
// moves its place; any other it reads line by line, with all the tolerance of
// docs/input.md, until the first fault.
type lexer struct {
	at      place
	strict  bool
	aligned bool // strict text may pad its columns
	note    func(line int, remark string)

	skipped    int    // the last title or comment before the data
	partial    []byte // an unfinished line
	semicolons bool   // they separate cells, so a comma is a decimal mark
	words      []word
	// A number such as 2.000 is a fault once other cells prove to have no decimal mark.
	doubtful      *problem.InputError
	doubtfulIndex int64
	unmarked      int
}

// unmarkedProof is how many numbers in a row without a decimal mark cannot all be sizes.
const unmarkedProof = 3

func (x *lexer) read(c *chunk) {
	c.start = x.at
	if c.plain && len(x.partial) == 0 && !x.strict {
		x.skip(c)
	} else {
		x.lex(c)
	}
	if x.doubtful != nil && x.unmarked >= unmarkedProof {
		kept := max(0, x.doubtfulIndex-c.start.numbers)
		c.Values, c.fault = c.Values[:kept], x.doubtful
		for n := len(c.LineEnds); n > 0 && int64(c.LineEnds[n-1]) > kept; n-- {
			c.LineEnds = c.LineEnds[:n-1]
		}
	}
}

func (x *lexer) skip(c *chunk) {
	x.at.numbers, x.at.column = c.end(), x.at.column+len(c.text)
	if breaks := len(c.LineEnds); breaks > 0 {
		x.at.line += breaks
		x.at.column = len(c.text) - bytes.LastIndexByte(c.text, '\n')
		x.at.lineStart = c.start.numbers + int64(c.LineEnds[breaks-1])
	}
	if len(c.Values) >= unmarkedProof {
		x.unmarked = unmarkedProof
	}
}

func (x *lexer) lex(c *chunk) {
	c.plain, c.Values, c.LineEnds = false, c.Values[:0], c.LineEnds[:0]
	text := c.text
	if !x.strict {
		x.semicolons = x.semicolons || hasSemicolonCells(text)
	}
	for c.fault == nil {
		body, ending, rest := cutLine(text)
		if len(ending) == 0 && !c.last && bytes.IndexByte(body, 0) < 0 {
			x.partial = append(x.partial, body...)
			return
		}
		if len(x.partial) > 0 {
			body, x.partial = append(x.partial, body...), nil
		}
		if c.last && !x.strict && len(bytes.TrimSpace(rest)) == 0 {
			body = bytes.TrimSuffix(body, []byte{0x1a}) // Ctrl-Z
		}
		c.fault = x.line(c, body, ending)
		if len(ending) == 0 {
			x.at.column += utf8.RuneCount(body)
			return
		}
		if c.fault == nil {
			c.LineEnds = append(c.LineEnds, uint32(len(c.Values)))
			x.at = place{line: x.at.line + 1, column: 1, numbers: c.end(), lineStart: c.end()}
		}
		text = rest
	}
}

// cutLine splits text at its first LF, CRLF or CR.
func cutLine(text []byte) (body, ending, rest []byte) {
	at := bytes.IndexAny(text, "\r\n")
	if at < 0 {
		return text, nil, nil
	}
	end := at + 1
	if bytes.HasPrefix(text[at:], []byte("\r\n")) {
		end++
	}
	return text[:at], text[at:end], text[end:]
}

// hasSemicolonCells looks ahead, since a size line may have no separator to tell by.
func hasSemicolonCells(text []byte) bool {
	for bytes.IndexByte(text, ';') >= 0 {
		var body []byte
		body, _, text = cutLine(text)
		if body = withoutComment(body); bytes.IndexByte(body, ';') >= 0 && !startsWithLetter(body) && bytes.ContainsAny(body, "0123456789") {
			return true
		}
	}
	return false
}

func withoutComment(body []byte) []byte {
	data, _, found := bytes.Cut(body, []byte("#"))
	if found && bytes.Count(data, []byte(`"`))%2 == 1 {
		return bytes.TrimSuffix(data, []byte(`"`)) // a spreadsheet quoted the comment
	}
	return data
}

func startsWithLetter(body []byte) bool {
	body = bytes.TrimLeftFunc(body, func(r rune) bool { return r == '"' || isBlank(r) })
	r, _ := decodeRune(body)
	return unicode.IsLetter(r)
}

// decodeRune reads UTF-8, and takes any other byte for Latin-1.
func decodeRune(text []byte) (rune, int) {
	r, size := utf8.DecodeRune(text)
	if r == utf8.RuneError && size == 1 {
		return rune(text[0]), 1
	}
	return r, size
}

// line adds the numbers of one line to c.
func (x *lexer) line(c *chunk, body, ending []byte) *problem.InputError {
	if at := bytes.IndexFunc(body, isBinary); at >= 0 {
		return x.fault(utf8.RuneCount(body[:at]), problem.NotText,
			fmt.Sprintf("the byte %#02x", body[at]), "numbers as text, in UTF-8 or UTF-16")
	}
	if x.strict {
		if offset, found, expected := strictFault(body, ending, x.aligned); found != "" {
			return x.fault(offset, problem.NotStrict, found, expected)
		}
	}
	if x.at.numbers == 0 && (startsWithLetter(body) || bytes.HasPrefix(body, []byte("#"))) {
		x.skipped = x.at.line
	}
	if x.at.numbers == 0 && startsWithLetter(body) {
		x.note(x.at.line, fmt.Sprintf("skipped the title %s", quote(bytes.TrimRight(body, ",; \t"))))
		return nil
	}
	body = withoutComment(body)
	x.semicolons = x.semicolons || bytes.IndexByte(body, ';') >= 0 && bytes.ContainsAny(body, "0123456789")
	x.words = splitWords(x.words[:0], body, x.semicolons)
	for _, w := range x.words {
		number, fault := w.number()
		if fault != nil {
			return x.fault(w.offset, fault.Fault, fault.Found, fault.Expected)
		}
		x.weigh(w, number)
		c.Values, c.columns = append(c.Values, number.value), append(c.columns, uint32(x.at.column+w.offset))
		x.at.numbers++
	}
	return nil
}

// weigh gathers the evidence on whether a mark before three digits is decimal.
func (x *lexer) weigh(w word, n number) {
	switch {
	case x.unmarked >= unmarkedProof:
	case n.marked:
		x.unmarked = 0
	case len(x.words) > 1:
		x.unmarked = unmarkedProof
	default:
		x.unmarked++
	}
	if n.maybeGrouped && x.doubtful == nil {
		fault := groupingFault(w.text)
		x.doubtful, x.doubtfulIndex = x.fault(w.offset, fault.Fault, fault.Found, fault.Expected), x.at.numbers
	}
}

func isBinary(r rune) bool { return r < '\t' }

func (x *lexer) fault(offset int, fault problem.Fault, found, expected string) *problem.InputError {
	return &problem.InputError{Fault: fault, Line: x.at.line, Column: x.at.column + offset, Found: found, Expected: expected}
}

// quote makes a user's text safe and short for a message.
func quote(text []byte) string {
	const longest = 40
	if utf8.RuneCount(text) > longest {
		return fmt.Sprintf("%.*q…", longest, text)
	}
	return fmt.Sprintf("%q", text)
}
