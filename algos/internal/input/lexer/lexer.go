// Package lexer is the second layer of reading. It takes chunks in order and gives
// each its place in the text. Where the fast path refused a chunk, it finds the
// numbers itself, with all the tolerance of docs/input.md: the careful path.
//
// The careful path works on pieces. A piece is the part of a line that lies in one
// chunk, so a line of any length needs no more memory than a chunk.
package lexer

import (
	"bytes"
	"fmt"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/algolab/algolab/algos/internal/input/chunks"
	"github.com/algolab/algolab/algos/problem"
)

// The limits that end an endless input.
const (
	longestWord = 1000
	longestGap  = 16 << 20 // bytes without a number
	mostTitles  = 1000
	longestHead = 4 << 20 // bytes in which titles and names are looked for
)

// Options choose the rules.
type Options struct {
	// Strict allows only the judges' exact format, and Aligned lets that pad its columns.
	Strict, Aligned bool
}

// A Lexer yields the blocks of a text, up to its end or its first fault.
type Lexer struct {
	// At is the place after the last block.
	At Place
	// Preamble is known once the first three numbers are.
	Preamble

	options  Options
	source   *chunks.Source
	waiting  []*chunks.Chunk // read ahead to find the preamble
	surveyed bool
	gap      int

	cells    cells
	ignoring bool // the rest of the line is a comment or a title
	grouping groupingEvidence
}

// New returns a lexer of source's text.
func New(source *chunks.Source, options Options) *Lexer {
	return &Lexer{At: Place{Line: 1, Column: 1}, options: options, source: source}
}

var spareBlocks = sync.Pool{New: func() any { return new(Block) }}

// Next returns the next block. It must not be called after a final one.
func (x *Lexer) Next() *Block {
	for {
		b := spareBlocks.Get().(*Block)
		*b = Block{Chunk: x.nextChunk(), Start: x.At, columns: b.columns[:0]}
		if x.trusts(b.Chunk) {
			x.skip(b)
		} else {
			x.lex(b)
		}
		x.grouping.enforce(b)
		x.gap += b.TextSize
		if b.Len() > 0 {
			x.gap = 0
		} else if x.gap > longestGap && b.Fault == nil {
			b.Fault = x.fault(x.At.Column, tooLong("more text without a number", fmt.Sprintf("%d MiB", longestGap>>20)))
		}
		// A block that has no number and ends no line of numbers tells nothing.
		if b.Len() > 0 || b.Final() || b.Start.LineStart != x.At.LineStart {
			return b
		}
		b.Release()
	}
}

func (x *Lexer) nextChunk() *chunks.Chunk {
	if len(x.waiting) == 0 {
		c := x.source.Next()
		if x.surveyed || x.options.Strict || x.At.Numbers > mostSizes || c.Scanned && c.Separator == 0 {
			return c
		}
		x.readPreamble(c)
	}
	c := x.waiting[0]
	x.waiting = x.waiting[1:]
	return c
}

// readPreamble reads ahead from c for as long as it takes to know the preamble.
func (x *Lexer) readPreamble(c *chunks.Chunk) {
	x.waiting = append(x.waiting, c)
	for head := slices.Clip(c.Text()); !x.surveyed; {
		var settled bool
		x.Preamble, settled = survey(head, x.At)
		x.surveyed = settled || c.Last || len(head) >= longestHead
		for goal := min(4*len(head)+1, longestHead); !x.surveyed && !c.Last && len(head) < goal; {
			head = slices.Grow(head, goal-len(head)+chunks.Size)
			c = x.source.Next()
			x.waiting, head = append(x.waiting, c), append(head, c.Text()...)
		}
	}
}

// trusts reports whether the fast path's numbers are those that the careful path would find.
func (x *Lexer) trusts(c *chunks.Chunk) bool {
	pending := x.ignoring || x.cells.quoted || x.cells.emptyColumn > 0
	decimalCommas := c.Separator == ',' && x.semicolons
	return c.Scanned && !x.options.Strict && !pending && !decimalCommas && x.Names != FirstCells
}

// skip moves past a block that the fast path took.
func (x *Lexer) skip(b *Block) {
	x.At.Numbers = b.End()
	x.At.Column += b.TextSize
	if breaks := len(b.LineEnds); breaks > 0 {
		x.At.Line += breaks
		x.At.Column = 1 + b.Tail
		x.At.LineStart = b.Start.Numbers + int64(b.LineEnds[breaks-1])
	}
	x.cells.filled = b.Separator == 0 && b.Tail > 0
	x.semicolons = x.semicolons || b.Separator == ';'
	x.grouping.unmarked += min(b.Len(), unmarkedProof)
}

// lex is the careful path.
func (x *Lexer) lex(b *Block) {
	b.Scanned, b.Small, b.Values, b.LineEnds = false, false, b.Values[:0], b.LineEnds[:0]
	text := b.Text()
	if x.options.Strict && x.source.Decoded {
		b.Fault = x.fault(1, &problem.InputError{Fault: problem.NotStrict, Found: "a byte-order mark or UTF-16", Expected: "ASCII"})
		return
	}
	if before, found := bytes.CutSuffix(bytes.TrimRight(text, " \t\r\n"), []byte(controlZ)); found && b.Last && !x.options.Strict {
		text = before
	}
	for {
		piece, ending, rest := cutLine(text)
		endsLine := len(ending) > 0 || b.Last && b.Failure == nil
		b.Fault = x.check(piece, ending, endsLine)
		if b.Fault == nil {
			b.Fault = x.readPiece(b, piece, endsLine)
		}
		if b.Fault != nil || len(ending) == 0 {
			x.At.Column += utf8.RuneCount(piece)
			return
		}
		b.LineEnds = append(b.LineEnds, uint32(len(b.Values)))
		x.At = Place{Line: x.At.Line + 1, Column: 1, Numbers: b.End(), LineStart: b.End()}
		x.cells, x.ignoring, text = cells{}, false, rest
	}
}

const controlZ = "\x1a"

// check refuses a piece for what it is, whatever its numbers.
func (x *Lexer) check(piece, ending []byte, endsLine bool) *problem.InputError {
	if at := slices.IndexFunc(piece, func(b byte) bool { return b < '\t' }); at >= 0 {
		return x.fault(x.At.Column+utf8.RuneCount(piece[:at]), &problem.InputError{Fault: problem.NotText,
			Found: fmt.Sprintf("the byte %#02x", piece[at]), Expected: "numbers as text, in UTF-8 or UTF-16"})
	}
	if x.options.Strict {
		if offset, found, expected := x.strictFault(piece, ending, endsLine); found != "" {
			return x.fault(x.At.Column+offset, &problem.InputError{Fault: problem.NotStrict, Found: found, Expected: expected})
		}
	}
	if len(x.Titles) > mostTitles && x.At.Line == x.Titles[mostTitles].Line {
		x.Titles, x.BadCell = nil, nil
		return x.fault(1, tooLong("more titles", fmt.Sprint(mostTitles)))
	}
	return nil
}

// readPiece adds the numbers of a piece to b.
func (x *Lexer) readPiece(b *Block, piece []byte, endsLine bool) *problem.InputError {
	startsLine := x.At.Column == 1
	x.ignoring = x.ignoring || x.At.Line < x.dataLine || startsLine && (isRemark(piece) || endsLine && isEmptyRow(piece))
	if x.ignoring {
		return nil
	}
	column := x.At.Column
	if startsLine && x.Names != NoNames {
		rest := cutName(piece, x.semicolons, x.Names)
		column += utf8.RuneCount(piece[:len(piece)-len(rest)])
		piece, x.cells.filled = rest, len(rest) < len(piece)
	}
	piece, x.ignoring = cutComment(piece)
	x.semicolons = x.semicolons || hasSemicolonCells(piece)
	for w := range x.cells.words(piece, column, x.semicolons) {
		n, fault := parse(w.text, x.semicolons)
		if fault != "" {
			return x.fault(w.column, explain(fault, w.text))
		}
		if n.maybeGrouped && x.grouping.doubt == nil {
			x.grouping.doubt, x.grouping.doubtIndex = x.fault(w.column, explain(problem.DigitGrouping, w.text)), x.At.Numbers
		}
		x.grouping.weigh(n, x.At.Numbers == x.At.LineStart)
		b.Values, b.columns = append(b.Values, n.value), append(b.columns, uint32(w.column))
		x.At.Numbers++
	}
	if x.cells.quoted && endsLine && !x.ignoring {
		return x.fault(column+utf8.RuneCount(piece), &problem.InputError{Fault: problem.NotANumber, Found: "the end of the line", Expected: "a closing quote"})
	}
	return nil
}

func (x *Lexer) fault(column int, fault *problem.InputError) *problem.InputError {
	fault.Line, fault.Column = x.At.Line, column
	return fault
}

func tooLong(found, limit string) *problem.InputError {
	return &problem.InputError{Fault: problem.TooLong, Found: found, Expected: "at most the limit of " + limit}
}
