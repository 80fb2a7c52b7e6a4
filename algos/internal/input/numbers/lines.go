package numbers

// Line breaks mean nothing in a valid file. They only tell its layout at the start,
// and explain a fault. For both, a Reader holds a few blocks around the current one.

import (
	"iter"
	"slices"

	"github.com/algolab/algolab/algos/internal/input/lexer"
	"github.com/algolab/algolab/algos/problem"
)

const (
	// heldNumbers and heldBlocks limit how far back in a case the text is kept, to give a fault's column.
	heldNumbers = 1 << 14
	heldBlocks  = 8
	// loggedLines is how many lines of a case are remembered, to give a fault's line.
	loggedLines = 1 << 16
)

// peek returns r.blocks[i], reading it if it is next, or nil past the last.
func (r *Reader) peek(i int) *lexer.Block {
	if i == len(r.blocks) {
		if i > 0 && r.blocks[i-1].Final() {
			return nil
		}
		r.blocks = append(r.blocks, r.lexer.Next())
	}
	return r.blocks[i]
}

// release lets go of the blocks behind the current one that no message would need.
func (r *Reader) release() {
	tooLong := r.Position()-r.caseStart > heldNumbers || r.current > heldBlocks
	for r.current > 0 && (tooLong || r.blocks[0].End() <= r.caseStart) {
		for l := range r.blocks[0].Lines() {
			if r.blocks[0].End() <= r.caseStart || len(r.log) == loggedLines {
				break
			}
			r.log = append(r.log, l)
		}
		r.blocks[0].Release()
		r.blocks, r.current = slices.Delete(r.blocks, 0, 1), r.current-1
	}
}

// At places a fault at the number with the given index, which is in the current case.
func (r *Reader) At(index int64, fault *problem.InputError) *problem.InputError {
	fault.File, fault.Case = r.options.Name, r.caseNumber
	for _, b := range r.blocks {
		if b.Start.Numbers <= index && index < b.End() {
			fault.Line, fault.Column = b.Locate(int(index - b.Start.Numbers))
			return fault
		}
	}
	if at := slices.IndexFunc(r.log, func(l lexer.Line) bool { return index < l.End() }); at >= 0 {
		fault.Line = r.log[at].Number
	} else if index >= r.blocks[0].Start.LineStart {
		fault.Line = r.blocks[0].Start.Line
	}
	return fault
}

// Lines yields the lines that hold numbers from the index from on, and whether each
// is whole. It reads ahead as far as the caller goes, but not much past the index
// until: the line that it gives up in comes last, and is not whole.
func (r *Reader) Lines(from, until int64) iter.Seq2[lexer.Line, bool] {
	return func(yield func(lexer.Line, bool) bool) {
		for _, l := range r.log {
			if l.End() > from && !yield(l, true) {
				return
			}
		}
		for i := 0; len(r.log) < loggedLines && r.peek(i) != nil; i++ {
			b := r.blocks[i]
			if at := b.Start; at.Numbers > until {
				yield(lexer.Line{Number: at.Line, Start: at.LineStart, Length: int(at.Numbers - at.LineStart)}, false)
				return
			}
			for l := range b.Lines() {
				if l.End() > from && !yield(l, true) {
					return
				}
			}
		}
	}
}

// Value returns a number that Lines has read ahead to, and that is not yet handed out.
func (r *Reader) Value(index int64) int64 {
	i := slices.IndexFunc(r.blocks, func(b *lexer.Block) bool { return index < b.End() })
	return int64(r.blocks[i].Value(int(index - r.blocks[i].Start.Numbers)))
}

// Farthest returns the last block that has been read.
func (r *Reader) Farthest() *lexer.Block { return r.blocks[len(r.blocks)-1] }

// EndLine returns the number of the line that reading has reached.
func (r *Reader) EndLine() int { return r.lexer.At.Line }

// AtLineEnd reports whether the last number handed out is known to end its line.
func (r *Reader) AtLineEnd() bool {
	_, found := slices.BinarySearch(r.blocks[r.current].LineEnds, uint32(r.used))
	return found
}

// LineOf returns the line of the number with the given index, which is in the current case.
func (r *Reader) LineOf(index int64) int { return r.At(index, new(problem.InputError)).Line }
