// Package numbers is the third layer of reading. It hands out the numbers of a text
// one by one or in bulk, and gives each fault its file, line, column and case.
package numbers

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/algolab/algolab/algos/internal/input/chunks"
	"github.com/algolab/algolab/algos/internal/input/lexer"
	"github.com/algolab/algolab/algos/internal/pages"
	"github.com/algolab/algolab/algos/internal/vector"
	"github.com/algolab/algolab/algos/problem"
)

// A Reader yields the numbers of a text. It must be closed.
type Reader struct {
	options problem.ReadOptions
	source  *chunks.Source
	lexer   *lexer.Lexer

	blocks  []*lexer.Block // those held behind the current one, it, and those read ahead
	current int
	used    int          // numbers of the current block
	log     []lexer.Line // of this case, from blocks that are no longer held
	joined  []uint8      // what Bytes lends from two blocks

	caseNumber    int
	caseStart     int64
	notedPreamble bool
}

// NewReader starts reading text. If aligned, even strict text may pad its columns with spaces.
func NewReader(text io.Reader, options problem.ReadOptions, aligned bool) *Reader {
	source := chunks.NewSource(text)
	r := &Reader{options: options, source: source, lexer: lexer.New(source, lexer.Options{Strict: options.Strict, Aligned: aligned})}
	r.peek(0)
	return r
}

// Close returns once the text is no longer being read.
func (r *Reader) Close() {
	r.notePreamble()
	r.source.Close()
	for _, b := range r.blocks {
		b.Release()
	}
	r.blocks = nil
}

// StartCase makes later errors name the next case.
func (r *Reader) StartCase() {
	r.notePreamble()
	r.caseNumber, r.caseStart, r.log = r.caseNumber+1, r.Position(), r.log[:0]
}

// Position returns the count of numbers handed out, which is the index of the next.
func (r *Reader) Position() int64 { return r.blocks[r.current].Start.Numbers + int64(r.used) }

// advance returns the block that holds the next number. If there is none, it
// returns the final block and false.
func (r *Reader) advance() (*lexer.Block, bool) {
	for r.used == r.blocks[r.current].Len() {
		if r.peek(r.current+1) == nil {
			return r.blocks[r.current], false
		}
		r.current, r.used = r.current+1, 0
		r.release()
	}
	return r.blocks[r.current], true
}

// Peek returns the next number without using it up, if there is one.
func (r *Reader) Peek() (value int, ok bool) {
	b, ok := r.advance()
	if !ok {
		return 0, false
	}
	return int(min(b.Value(r.used), math.MaxInt32)), true
}

// Int returns the next number. what describes it for an error, as in "the size N".
func (r *Reader) Int(what string) (int, error) {
	value, ok := r.Peek()
	if !ok {
		return 0, r.exhausted(what)
	}
	r.used++
	return value, nil
}

// Append appends count numbers to dst, each at most limit. It takes memory as the
// numbers arrive, so a count that the text does not live up to costs little.
func Append[T problem.Entry](r *Reader, dst []T, count int, limit T) ([]T, error) {
	for goal := len(dst) + count; len(dst) < goal; {
		b, ok := r.advance()
		if !ok {
			return dst, r.exhausted(fmt.Sprintf("%d more of %d numbers", goal-len(dst), count))
		}
		taken := min(b.Len()-r.used, goal-len(dst))
		dst = Grow(r, dst, taken, goal)
		fresh, fits := dst[len(dst):][:taken], true
		if b.Small {
			vector.Widen(fresh, b.Bytes[r.used:][:taken])
		} else {
			fits = vector.Narrow(fresh, b.Values[r.used:][:taken])
		}
		if !fits || limit < ^T(0) && slices.Max(fresh) > limit {
			for b.Value(r.used) <= uint32(limit) {
				r.used++
			}
			return dst, r.At(r.Position(), &problem.InputError{Fault: problem.OutOfRange,
				Found: fmt.Sprint(b.Value(r.used)), Expected: fmt.Sprintf("at most the limit of %d", limit)})
		}
		dst, r.used = dst[:len(dst)+taken], r.used+taken
	}
	return dst, nil
}

// Bytes lends the next count numbers until the reader's next call, if they were scanned
// as bytes and lie in at most two blocks. Otherwise it hands out nothing.
func (r *Reader) Bytes(count int) (lent []uint8, ok bool) {
	b, ok := r.advance()
	if !ok || !b.Small {
		return nil, false
	}
	head := b.Bytes[r.used:]
	if count <= len(head) {
		r.used += count
		return head[:count], true
	}
	next, missing := r.peek(r.current+1), count-len(head)
	if next == nil || !next.Small || next.Len() < missing {
		return nil, false
	}
	r.joined = append(append(r.joined[:0], head...), next.Bytes[:missing]...)
	r.used = b.Len()
	r.advance()
	r.used = missing
	return r.joined, true
}

// Grow makes room for more entries in a slice that is promised goal in all. It
// takes no more than the text can fill. Where that is unknown, it grows in steps
// that end exactly at goal, so that the copies add up to little.
func Grow[T problem.Entry](r *Reader, entries []T, more, goal int) []T {
	const step, trusted = 8, 1 << 16
	need := len(entries) + more
	if need <= cap(entries) {
		return entries
	}
	if most := (r.source.Size + 1) / 2; most >= int64(need) {
		goal = int(min(int64(goal), most))
	} else {
		for goal > trusted && goal/step >= need {
			goal /= step
		}
	}
	return append(pages.Make[T](goal)[:0], entries...)
}

// Ended reports whether the text has no more numbers and no fault.
func (r *Reader) Ended() bool {
	b, ok := r.advance()
	return !ok && b.Ends()
}

// End returns an error unless the text is used up.
func (r *Reader) End() error {
	const expected = "the end of the input"
	if b, ok := r.advance(); ok {
		return r.At(r.Position(), &problem.InputError{Fault: problem.TrailingData, Found: fmt.Sprint(b.Value(r.used)), Expected: expected})
	} else if !b.Ends() {
		return r.exhausted(expected)
	}
	return nil
}

// exhausted explains why no number is left.
func (r *Reader) exhausted(expected string) error {
	b := r.blocks[r.current]
	if b.Failure == chunks.ErrShrunk {
		return fmt.Errorf("%s: %w", r.name(), b.Failure)
	} else if b.Failure != nil {
		return b.Failure
	}
	fault := b.Fault
	if fault == nil {
		fault = &problem.InputError{Fault: problem.Truncated, Line: r.lexer.At.Line, Column: r.lexer.At.Column,
			Found: "the end of the input", Expected: expected}
		if r.Position() == 0 {
			fault.Fault, fault.Found = problem.Empty, "no numbers"
		}
	}
	fault.File, fault.Case = r.options.Name, r.caseNumber
	return fault
}

func (r *Reader) name() string { return cmp.Or(r.options.Name, "input") }

// Note passes on a remark about a line that was accepted.
func (r *Reader) Note(line int, remark string) {
	r.notePreamble()
	if r.options.Note != nil {
		r.options.Note(fmt.Sprintf("%s:%d: %s", r.name(), line, remark))
	}
}

func (r *Reader) notePreamble() {
	const mostNotes = 5
	if r.notedPreamble {
		return
	}
	r.notedPreamble = true
	for i, title := range r.lexer.Titles {
		if i == mostNotes {
			r.Note(title.Line, fmt.Sprintf("skipped %d more titles", len(r.lexer.Titles)-i))
			break
		}
		r.Note(title.Line, "skipped the title "+title.Text)
	}
	if r.lexer.Names != lexer.NoNames {
		r.Note(r.lexer.NamesLine, "skipped the name at the start of each row")
	}
}

// Preamble returns what precedes the numbers. It is noted when the first case
// starts, so a title that the caller removes before then gets no note.
func (r *Reader) Preamble() *lexer.Preamble { return &r.lexer.Preamble }
