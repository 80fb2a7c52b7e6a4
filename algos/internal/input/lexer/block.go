package lexer

import (
	"iter"
	"slices"

	"github.com/algolab/algolab/algos/internal/input/chunks"
	"github.com/algolab/algolab/algos/problem"
)

// A Place is a point in the text.
type Place struct {
	Line, Column int
	// Numbers counts the numbers before the place, and LineStart those before its line.
	Numbers, LineStart int64
}

// A Line is a line of text, seen as a range of the numbers.
type Line struct {
	Number int
	Start  int64
	Length int
}

// End returns the count of numbers up to the line's end.
func (l Line) End() int64 { return l.Start + int64(l.Length) }

// A Block is a chunk whose numbers are known, by either path, and its place in the text.
type Block struct {
	*chunks.Chunk
	Start Place
	// Fault is what stands after the last number, or nil.
	Fault *problem.InputError

	columns []uint32 // of each number, on the careful path
}

// Release gives up the block's memory for reuse.
func (b *Block) Release() {
	b.Chunk.Release()
	spareBlocks.Put(b)
}

// Final reports whether no numbers can be had beyond this block's.
func (b *Block) Final() bool { return b.Last || b.Fault != nil }

// Ends reports whether the text comes to its proper end in this block.
func (b *Block) Ends() bool { return b.Last && b.Fault == nil && b.Failure == nil }

// End returns the count of numbers up to the block's end.
func (b *Block) End() int64 { return b.Start.Numbers + int64(b.Len()) }

// Lines yields the lines that end in the block and have numbers.
func (b *Block) Lines() iter.Seq[Line] {
	return func(yield func(Line) bool) {
		start := b.Start.LineStart
		for i, before := range b.LineEnds {
			end := b.Start.Numbers + int64(before)
			if start < end && !yield(Line{b.Start.Line + i, start, int(end - start)}) {
				return
			}
			start = end
		}
		if b.Ends() && start < b.End() {
			yield(Line{b.Start.Line + len(b.LineEnds), start, int(b.End() - start)})
		}
	}
}

// Locate returns the line and column of the block's number i.
func (b *Block) Locate(i int) (line, column int) {
	breaks, _ := slices.BinarySearch(b.LineEnds, uint32(i+1))
	if !b.Scanned {
		return b.Start.Line + breaks, int(b.columns[i])
	}
	text, column := b.Text(), b.Start.Column
	for at, character := range text {
		if isDigit(character) && (at == 0 || !isDigit(text[at-1])) {
			if i == 0 {
				return b.Start.Line + breaks, column
			}
			i--
		}
		column++
		if character == '\n' {
			column = 1
		}
	}
	return b.Start.Line + breaks, 0 // the file has lost this text
}
