// Package input reads the problems' text as people save it; docs/input.md has the rules.
//
// A feed cuts the text into chunks and gives each to the vector scanner. A chunk
// that the scanner refuses goes to the lexer, the careful path. Either way the
// result is the same: values and line ends. A [Reader] hands out the values, and
// looks at the lines only to tell the layout at the start and to explain a fault.
package input

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"

	"github.com/algolab/algolab/algos/internal/pages"
	"github.com/algolab/algolab/algos/internal/vector"
	"github.com/algolab/algolab/algos/problem"
)

// heldNumbers is how far back in a case the text is kept, to give a fault's column.
const heldNumbers = 1 << 14

// A Reader yields the numbers of a text. It must be closed.
type Reader struct {
	options problem.ReadOptions
	feed    feed
	lexer   lexer

	chunks  []*chunk // those held behind the current one, it, and those peeked ahead
	current int
	used    int     // values of the current chunk
	log     lineLog // of this case's chunks that are no longer held

	caseNumber int
	caseStart  int64
}

// NewReader starts reading text. If aligned, even strict text may pad its columns with spaces.
func NewReader(text io.Reader, options problem.ReadOptions, aligned bool) *Reader {
	r := &Reader{options: options}
	r.lexer = lexer{at: place{line: 1, column: 1}, strict: options.Strict, aligned: aligned, note: r.note}
	source := &r.feed.source
	source.size = sizeOf(text)
	var decoded bool
	if source.text, decoded = decode(text); !decoded {
		source.file, _ = text.(*os.File)
	}
	r.peek(0)
	if first := r.chunks[0]; decoded && options.Strict {
		first.Values, first.LineEnds = first.Values[:0], first.LineEnds[:0]
		first.fault = &problem.InputError{Fault: problem.NotStrict, Line: 1, Column: 1, Found: "a byte-order mark or UTF-16", Expected: "ASCII"}
	}
	return r
}

// Close returns once the text is no longer being read.
func (r *Reader) Close() {
	r.feed.close()
	for _, c := range r.chunks {
		c.recycle()
	}
	r.chunks = nil
}

func (r *Reader) note(line int, remark string) {
	if r.options.Note != nil {
		r.options.Note(fmt.Sprintf("%s:%d: %s", cmp.Or(r.options.Name, "input"), line, remark))
	}
}

// peek returns r.chunks[i], reading it if it is next, or nil past the last.
func (r *Reader) peek(i int) *chunk {
	if i == len(r.chunks) {
		if i > 0 && r.chunks[i-1].final() {
			return nil
		}
		c := r.feed.next()
		r.lexer.read(c)
		r.chunks = append(r.chunks, c)
	}
	return r.chunks[i]
}

// position is the count of values handed out.
func (r *Reader) position() int64 { return r.chunks[r.current].start.numbers + int64(r.used) }

// available returns the next values, as many as lie together. It is empty at the
// end of the text or at a fault.
func (r *Reader) available() []uint32 {
	for r.used == len(r.chunks[r.current].Values) && !r.chunks[r.current].final() {
		r.peek(r.current + 1)
		r.current, r.used = r.current+1, 0
		r.release()
	}
	return r.chunks[r.current].Values[r.used:]
}

// release recycles the chunks behind the current one that no message would need.
func (r *Reader) release() {
	tooLong := r.chunks[r.current-1].end()-r.caseStart > heldNumbers || r.current > 2*eagerChunks
	gone := 0
	for ; gone < r.current && (tooLong || r.chunks[gone].end() <= r.caseStart); gone++ {
		if c := r.chunks[gone]; c.end() > r.caseStart {
			r.log.add(c)
		}
	}
	for _, c := range r.chunks[:gone] {
		c.recycle()
	}
	r.chunks, r.current = slices.Delete(r.chunks, 0, gone), r.current-gone
}

// StartCase makes later errors name the next case.
func (r *Reader) StartCase() {
	r.caseNumber, r.caseStart, r.log.runs = r.caseNumber+1, r.position(), r.log.runs[:0]
}

// Int returns the next number. what describes it for an error, as in "the size N".
func (r *Reader) Int(what string) (int, error) {
	values := r.available()
	if len(values) == 0 {
		return 0, r.exhausted(what)
	}
	r.used++
	return int(min(values[0], 1<<31-1)), nil
}

// Read appends count numbers to dst, each at most limit. It takes memory as the
// numbers arrive, so a count that the text does not live up to costs little.
func Read[T problem.Entry](r *Reader, dst []T, count int, limit T) ([]T, error) {
	for goal := len(dst) + count; len(dst) < goal; {
		values := r.available()
		if len(values) == 0 {
			return dst, r.exhausted(moreNumbers(goal-len(dst), count))
		}
		values = values[:min(len(values), goal-len(dst))]
		if need := len(dst) + len(values); need > cap(dst) {
			dst = append(pages.Make[T](r.capacityFor(need, goal))[:0], dst...)
		}
		if !vector.Narrow(dst[len(dst):cap(dst)], values) || limit < ^T(0) && slices.Max(values) > uint32(limit) {
			good := slices.IndexFunc(values, func(value uint32) bool { return value > uint32(limit) })
			r.used += good
			return dst, r.At(r.position(), &problem.InputError{Fault: problem.OutOfRange,
				Found: fmt.Sprint(values[good]), Expected: fmt.Sprintf("at most the limit of %d", limit)})
		}
		dst, r.used = dst[:len(dst)+len(values)], r.used+len(values)
	}
	return dst, nil
}

func moreNumbers(missing, count int) string {
	return fmt.Sprintf("%d more of %d numbers", missing, count)
}

// ended reports whether the text has no more numbers and no fault.
func (r *Reader) ended() bool {
	return len(r.available()) == 0 && r.chunks[r.current].fault == nil && r.chunks[r.current].failure == nil
}

// End returns an error unless the text is used up.
func (r *Reader) End() error {
	if r.ended() {
		return nil
	}
	const expected = "the end of the input"
	values := r.available()
	if len(values) == 0 {
		return r.exhausted(expected)
	}
	return r.At(r.position(), &problem.InputError{Fault: problem.TrailingData, Found: fmt.Sprint(values[0]), Expected: expected})
}

// exhausted explains why no value is available.
func (r *Reader) exhausted(expected string) error {
	c := r.chunks[r.current]
	if c.failure != nil {
		return c.failure
	}
	fault := c.fault
	if fault == nil {
		fault = &problem.InputError{Fault: problem.Truncated, Line: r.lexer.at.line, Column: r.lexer.at.column,
			Found: "the end of the input", Expected: expected}
		if r.position() == 0 {
			fault.Fault, fault.Found = problem.Empty, "no numbers"
		}
	}
	fault.File, fault.Case = r.options.Name, r.caseNumber
	return fault
}

// At places a fault at the number with the given index, which is in the current case.
func (r *Reader) At(index int64, fault *problem.InputError) *problem.InputError {
	fault.File, fault.Case = r.options.Name, r.caseNumber
	for _, c := range r.chunks {
		if c.start.numbers <= index && index < c.end() {
			fault.Line, fault.Column = c.locate(int(index - c.start.numbers))
			return fault
		}
	}
	fault.Line = r.chunks[0].start.line // unless the line has ended
	for l := range r.log.lines() {
		if index < l.end() {
			fault.Line = l.number
			break
		}
	}
	return fault
}

// lines yields the lines that hold numbers from the given index on, reading
// ahead as far as the caller goes. A line that passes longest is the last, and
// may be yielded before its end.
func (r *Reader) lines(from int64, longest int) iter.Seq[line] {
	return func(yield func(line) bool) {
		offer := func(l line) bool { return l.length == 0 || l.end() <= from || yield(l) && l.length <= longest }
		for l := range r.log.lines() {
			if !offer(l) {
				return
			}
		}
		for i := 0; r.peek(i) != nil; i++ {
			c := r.chunks[i]
			if open := c.start.numbers - c.start.lineStart; open > int64(longest) && c.start.numbers > from {
				yield(line{c.start.line, c.start.lineStart, int(open)})
				return
			}
			for l := range c.lines() {
				if !offer(l) {
					return
				}
			}
		}
	}
}

// value returns a number that lines has already read ahead to.
func (r *Reader) value(index int64) uint32 {
	i := slices.IndexFunc(r.chunks, func(c *chunk) bool { return index < c.end() })
	return r.chunks[i].Values[index-r.chunks[i].start.numbers]
}

// atLineEnd reports whether the last value handed out is known to end its line.
func (r *Reader) atLineEnd() bool {
	_, found := slices.BinarySearch(r.chunks[r.current].LineEnds, uint32(r.used))
	return found
}
