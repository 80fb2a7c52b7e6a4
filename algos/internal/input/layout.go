package input

import (
	"fmt"

	"github.com/algolab/algolab/algos/problem"
)

// A layout is what the first lines say about the rest.
type layout struct {
	bareSize     int  // of a matrix with no size line, or 0
	countOmitted bool // a counted file is one case, without its count
	// nearlyBare says why the text is not a bare matrix, though it starts like one,
	// and likelyBare that so much of it looks like one that this is the better reading.
	nearlyBare *problem.InputError
	likelyBare bool
}

func (f Format[T]) detectLayout(r *Reader) (found layout) {
	var first, l line
	rows := 0
	nearly := func(fault problem.Fault, row int, found, expected string) layout {
		if r.lexer.skipped == first.number-1 && r.lexer.skipped > 0 {
			found += fmt.Sprintf(", after line %d was skipped as a title or comment", r.lexer.skipped)
		}
		return layout{likelyBare: rows > 2 && first.length > 2, nearlyBare: &problem.InputError{
			Fault: fault, Line: l.number, Cells: []problem.Cell{{Row: row}}, Found: found, Expected: expected}}
	}
	for l = range r.lines(0, f.Sizes.Max) {
		if rows++; rows == 1 {
			if first = l; l.length > 1 && f.ZeroDiagonal && r.value(0) == 0 {
				return layout{bareSize: l.length}
			}
		}
		switch width := first.length; {
		case width == 1 && (f.Framing != Counted || r.value(0) < 2):
			return layout{}
		case width == 1 && rows == 2:
			return layout{countOmitted: int64(l.length) == int64(r.value(0)) && r.value(1) == 0}
		case l.length != width:
			return nearly(problem.RowLength, rows, numbers(l.length), fmt.Sprint(width))
		case rows > width:
			return nearly(problem.TrailingData, rows, "another row", fmt.Sprintf("%d rows of %s", width, numbers(width)))
		}
	}
	switch width, fault := first.length, r.chunks[len(r.chunks)-1].fault; {
	case width > 1 && (rows == width || fault != nil && rows > 1):
		return layout{bareSize: width}
	case width > 1 && fault != nil:
		return layout{nearlyBare: fault, likelyBare: true}
	case rows > 1:
		return nearly(problem.Truncated, rows+1, fmt.Sprintf("%d rows of %s", rows, numbers(width)), fmt.Sprintf("%d rows", width))
	}
	return layout{}
}

func numbers(count int) string {
	if count == 1 {
		return "1 number"
	}
	return fmt.Sprintf("%d numbers", count)
}

// A span is where a matrix stands among the values.
type span struct {
	start int64
	n     int
}

func (s span) index(c problem.Cell) int64 {
	return s.start + int64(c.Row-1)*int64(s.n) + int64(max(c.Column-1, 0))
}

func (s span) cell(index int64) problem.Cell {
	return problem.Cell{Row: int((index-s.start)/int64(s.n)) + 1, Column: int((index-s.start)%int64(s.n)) + 1}
}

// misshapenRow returns the first row of the wrong length, if the rows of the
// matrix were written one to a line or must be.
func (s span) misshapenRow(r *Reader, required bool) *problem.InputError {
	var first, wrong line
	rows, right, alike, wrongRow := 0, 0, 0, 0
	for l := range r.lines(s.start, 2*s.n+16) {
		if rows++; rows == 1 {
			first = l
		}
		if l.length == first.length && alike == rows-1 {
			alike++
		}
		if rows > s.n {
			break
		}
		if l.length == s.n && l.start >= s.start {
			right++
		} else if wrongRow == 0 {
			wrong, wrongRow = l, rows
		}
	}
	// Equal lines are wrapped rows, unless there are too few of them for that.
	sizeIsOff := first.length > 1 && alike > 1 && alike <= s.n && (alike == s.n || alike == first.length)
	oneToALine := first.start == s.start && (2*right >= min(rows, s.n) || sizeIsOff)
	last := r.chunks[len(r.chunks)-1]
	cutShort := wrongRow < s.n && wrong.length < s.n && last.last && last.fault == nil && wrong.end() == last.end()
	if wrongRow == 0 || cutShort || !oneToALine && !required {
		return nil
	}
	fault := &problem.InputError{Fault: problem.RowLength, Cells: []problem.Cell{{Row: wrongRow}},
		Found: numbers(wrong.length), Expected: fmt.Sprint(s.n)}
	if wrong.length > 2*s.n+16 {
		fault.Found = fmt.Sprintf("more than %d numbers", 2*s.n)
	}
	return r.At(max(s.start, wrong.start+int64(min(wrong.length-1, s.n))), fault)
}
