package input

import (
	"fmt"

	"github.com/algolab/algolab/algos/internal/input/lexer"
	"github.com/algolab/algolab/algos/internal/input/numbers"
	"github.com/algolab/algolab/algos/problem"
)

// A layout is what the first lines say about the rest.
type layout struct {
	bareSize     int  // of the only matrix, if its shape gives its size; else 0
	heading      int  // how many numbers stand above that matrix, as its column indices or size
	indexed      bool // each of its rows starts with its index
	countOmitted bool // a counted file is one case, without its count

	// triangle and nearlyBare may explain a later fault. The latter says why the text
	// is not a bare matrix, and likelyBare that it looks much like one all the same.
	triangle, nearlyBare *problem.InputError
	likelyBare           bool
}

// A survey looks at the lines of a text before any number is handed out.
type survey[T problem.Entry] struct {
	Format[T]
	*numbers.Reader
	head []lexer.Line // the first few
}

func (f Format[T]) detectLayout(r *numbers.Reader) (layout, *problem.InputError) {
	const headLines = 5
	s := survey[T]{Format: f, Reader: r}
	for l := range r.Lines(0, headLines*int64(f.Sizes.Max+1)) {
		if l.Length > 0 {
			s.head = append(s.head, l)
		}
		// A size past the limit is refused without waiting for more.
		if len(s.head) == headLines || l.Length == 1 && r.Value(l.Start) > int64(f.Sizes.Max) {
			break
		}
	}
	if len(s.head) == 0 {
		return layout{}, nil
	}
	if fault := s.badFirstCell(); fault != nil {
		return layout{}, fault
	}
	if found, ok := s.withIndices(); ok {
		return found, nil
	}
	found := s.withoutIndices()
	found.triangle = s.triangle()
	return found, nil
}

// badFirstCell returns a fault if the last title is in fact the matrix's first row.
func (s survey[T]) badFirstCell() *problem.InputError {
	preamble, first := s.Preamble(), s.head[0]
	fault := preamble.BadCell
	if fault == nil || preamble.BadRowLength != first.Length || s.ZeroDiagonal && s.Value(0) == 0 {
		return nil
	}
	if rows, odd := s.equalLines(first); odd.Length > 0 || rows != first.Length-1 && s.Farthest().Final() {
		return nil
	}
	preamble.Titles = preamble.Titles[:len(preamble.Titles)-1]
	fault.Cells = []problem.Cell{{Row: 1, Column: 1}}
	return fault
}

// equalLines counts the lines, from first on, that have its length, and returns the
// line after them, if any. It stops after one line more than a square has.
func (s survey[T]) equalLines(first lexer.Line) (rows int, next lexer.Line) {
	ahead := int64(s.Sizes.Max + 2)
	if s.ZeroDiagonal { // valid text shows its layout in two rows, so this only serves a message
		ahead = 512
	}
	for l, whole := range s.Lines(first.Start, first.Start+min(int64(first.Length)*int64(first.Length+1), ahead*ahead)) {
		if !whole {
			break
		}
		if l.Length != first.Length || rows == first.Length {
			return rows, l
		}
		rows++
	}
	return rows, lexer.Line{}
}

// withIndices recognises a matrix whose rows, columns or both are numbered.
func (s survey[T]) withIndices() (layout, bool) {
	top := s.head[0]
	n := top.Length
	if n == 1 {
		n = int(min(s.Value(0), int64(s.Sizes.Max)))
	}
	if len(s.head) > 2 && (top.Length == 1 || s.countsUp(0, 1, top.Length)) {
		for _, indexed := range []bool{false, true} {
			if (indexed || top.Length > 1) && s.isMatrix(s.head[1:], n, indexed) {
				return layout{bareSize: n, heading: top.Length, indexed: indexed}, true
			}
		}
	}
	return layout{bareSize: top.Length - 1, indexed: true}, top.Length > 2 && len(s.head) > 1 && s.isMatrix(s.head, top.Length-1, true)
}

// countsUp reports whether count numbers, stride apart from the index start on, count up from 0 or 1.
func (s survey[T]) countsUp(start int64, stride, count int) bool {
	first := s.Value(start)
	for i := range int64(count) {
		if first > 1 || s.Value(start+i*int64(stride)) != first+i {
			return false
		}
	}
	return true
}

// isMatrix reports whether two or more lines start an n×n matrix.
func (s survey[T]) isMatrix(lines []lexer.Line, n int, indexed bool) bool {
	first, width := lines[0], n
	if indexed {
		width++
	}
	if n < 2 || first.Length != width || lines[1].Length != width || indexed && !s.countsUp(first.Start, width, 2) {
		return false
	}
	if s.ZeroDiagonal {
		return s.Value(first.End()-int64(n)) == 0
	}
	rows, next := s.equalLines(first)
	return rows == n && next.Length == 0
}

func (s survey[T]) withoutIndices() layout {
	first := s.head[0]
	width := first.Length
	switch {
	case width == 1:
		return layout{countOmitted: s.Framing == Counted && len(s.head) > 1 && s.Value(0) > 1 &&
			int64(s.head[1].Length) == s.Value(0) && s.Value(1) == 0}
	case s.ZeroDiagonal && s.Value(0) == 0:
		return layout{bareSize: width}
	case width > s.Sizes.Max:
		return layout{}
	}
	rows, next := s.equalLines(first)
	nearly := func(fault problem.Fault, line int, found, expected string) layout {
		return layout{likelyBare: width > 2 && (rows > 2 || rows == 2 && next.Length > 0), nearlyBare: &problem.InputError{
			Fault: fault, Line: line, Cells: []problem.Cell{{Row: rows + 1}}, Found: found, Expected: expected}}
	}
	switch farthest := s.Farthest(); {
	case next.Length > 0 && next.Length != width:
		return nearly(problem.RowLength, next.Number, countOf(next.Length), fmt.Sprint(width))
	case next.Length > 0:
		return nearly(problem.TrailingData, next.Number, "another row", fmt.Sprintf("%d rows of %s", width, countOf(width)))
	case rows == width || farthest.Fault != nil && rows > 1:
		return layout{bareSize: width}
	case farthest.Fault != nil:
		return layout{nearlyBare: farthest.Fault, likelyBare: true}
	case rows > 1 && farthest.Ends():
		return nearly(problem.Truncated, s.EndLine(), fmt.Sprintf("%d rows of %s", rows, countOf(width)), fmt.Sprintf("%d rows", width))
	}
	return layout{}
}

// triangle returns a fault if the first rows grow or shrink by one number each.
func (s survey[T]) triangle() *problem.InputError {
	for sizes := 0; s.ZeroDiagonal && sizes <= 2 && sizes+1 < len(s.head); sizes++ {
		rows := s.head[sizes:min(sizes+3, len(s.head))]
		step := rows[1].Length - rows[0].Length
		// Without its diagonal, the lower triangle of size 3 has only two rows.
		steady := len(rows) == 3 && rows[2].Length-rows[1].Length == step || len(rows) == 2 && sizes > 0 && step == 1
		// What looks like a row of one number is not if it is the size of the next.
		grows := step == 1 && rows[0].Length == 1 && (sizes > 0 && s.Value(int64(sizes-1)) > 2 || s.Value(rows[0].Start) == 0)
		if steady && (grows || step == -1) {
			return &problem.InputError{Fault: problem.RowLength, Line: rows[0].Number,
				Found:    fmt.Sprintf("a triangle, with %s on this line and %d on the next", countOf(rows[0].Length), rows[1].Length),
				Expected: "the whole square matrix"}
		}
		if rows[0].Length > 1 {
			break
		}
	}
	return nil
}

func countOf(count int) string {
	if count == 1 {
		return "1 number"
	}
	return fmt.Sprintf("%d numbers", count)
}
