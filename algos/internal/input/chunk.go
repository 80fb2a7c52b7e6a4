package input

import (
	"iter"
	"slices"
	"sync"

	"github.com/algolab/algolab/algos/internal/scan"
	"github.com/algolab/algolab/algos/problem"
)

// A chunk is a stretch of text and the numbers in it.
type chunk struct {
	*scan.Numbers
	buffer   []byte
	text     []byte
	scanning sync.Mutex // held until the numbers are ready
	plain    bool       // the scanner took it; else the lexer must
	last     bool
	failure  error // reading failed after text

	start   place
	columns []uint32            // of each value, if the lexer found them
	fault   *problem.InputError // what stands after the last value
}

// A place is a point in the text.
type place struct {
	line, column int
	// numbers counts the values before the place, and lineStart those before its line.
	numbers, lineStart int64
}

var spareChunks sync.Pool

func newChunk() *chunk {
	if c, ok := spareChunks.Get().(*chunk); ok {
		*c = chunk{Numbers: c.Numbers, buffer: c.buffer, columns: c.columns[:0]}
		return c
	}
	return &chunk{Numbers: new(scan.Numbers), buffer: make([]byte, chunkSize)}
}

func (c *chunk) recycle() { spareChunks.Put(c) }

// final reports whether no numbers can be had beyond this chunk's.
func (c *chunk) final() bool { return c.last || c.fault != nil }

// end is the count of values up to the chunk's end.
func (c *chunk) end() int64 { return c.start.numbers + int64(len(c.Values)) }

// A line is a line of text, seen as a range of the values.
type line struct {
	number int
	start  int64
	length int
}

func (l line) end() int64 { return l.start + int64(l.length) }

// lines yields the lines that end in the chunk, blank ones too.
func (c *chunk) lines() iter.Seq[line] {
	return func(yield func(line) bool) {
		start := c.start.lineStart
		for i, end := range c.LineEnds {
			end := c.start.numbers + int64(end)
			if !yield(line{c.start.line + i, start, int(end - start)}) {
				return
			}
			start = end
		}
		if c.last && c.fault == nil && start < c.end() {
			yield(line{c.start.line + len(c.LineEnds), start, int(c.end() - start)})
		}
	}
}

// locate returns the line and column of the chunk's i-th value.
func (c *chunk) locate(i int) (line, column int) {
	breaks, _ := slices.BinarySearch(c.LineEnds, uint32(i+1))
	if !c.plain {
		return c.start.line + breaks, int(c.columns[i])
	}
	column = c.start.column
	for at, b := range c.text {
		if b >= '0' && (at == 0 || c.text[at-1] < '0') {
			if i--; i < 0 {
				break
			}
		}
		if column++; b == '\n' {
			column = 1
		}
	}
	return c.start.line + breaks, column
}

// A lineLog remembers the lengths of lines whose text is gone.
type lineLog struct {
	first line
	runs  []lineRun
}

type lineRun struct{ length, count uint32 }

func (g *lineLog) add(c *chunk) {
	for l := range c.lines() {
		last := len(g.runs) - 1
		if last < 0 {
			g.first = l
		} else if g.runs[last].length == uint32(l.length) {
			g.runs[last].count++
			continue
		}
		g.runs = append(g.runs, lineRun{uint32(l.length), 1})
	}
}

func (g *lineLog) lines() iter.Seq[line] {
	return func(yield func(line) bool) {
		l := g.first
		for _, run := range g.runs {
			l.length = int(run.length)
			for range run.count {
				if !yield(l) {
					return
				}
				l.number, l.start = l.number+1, l.end()
			}
		}
	}
}

func (c *chunk) scan() { c.plain = scan.Fastest(c.Numbers, c.text) }
