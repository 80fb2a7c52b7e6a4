package input

// One missing number shifts all later ones, so the first fault that reading meets
// is often not the mistake. This file finds the mistake from the lines.

import (
	"fmt"

	"github.com/algolab/algolab/algos/internal/input/lexer"
	"github.com/algolab/algolab/algos/problem"
)

// A span is where an n×n matrix stands among the numbers.
type span struct {
	start    int64
	n, width int // width counts a row's index too, if it has one
}

func (s span) end() int64 { return s.start + int64(s.n)*int64(s.width) }

func (s span) index(c problem.Cell) int64 {
	return s.start + int64(c.Row-1)*int64(s.width) + int64(max(c.Column-1+s.width-s.n, 0))
}

func (s span) cell(index int64) problem.Cell {
	row, place := (index-s.start)/int64(s.width), (index-s.start)%int64(s.width)
	return problem.Cell{Row: int(row) + 1, Column: int(place) + 1 - (s.width - s.n)}
}

// rootCause returns the best explanation of a fault.
func (f *matrixFile[T]) rootCause(fault *problem.InputError) *problem.InputError {
	if fault.Fault == problem.Fraction && f.WhyWhole != "" {
		fault.Expected += ", as " + f.WhyWhole
	}
	if f.triangle != nil && f.cases <= 1 && !isLexical(fault) {
		f.triangle.File = f.options.Name
		return f.triangle
	}
	if f.suspect != nil {
		return f.suspect
	}
	if row := f.misshapenRow(f.bareSize > 0); row != nil && (row.Line <= fault.Line || !isLexical(fault)) {
		return row
	}
	if f.bareSize > 0 && f.heading != 1 && (fault.Fault == problem.TrailingData || fault.Fault == problem.Truncated) {
		fault.Expected += fmt.Sprintf(", since a first line of %s means %d rows", countOf(f.bareSize), f.bareSize)
	}
	// A first case that was read whole shows that the size line was one.
	readWhole := f.matrix.n > 0 && f.Position() >= f.matrix.end() && fault.Fault != problem.TrailingData && fault.Fault != problem.NonZeroDiagonal
	bare := f.nearlyBare
	if bare == nil || isLexical(fault) || f.cases > 1 || readWhole {
		return fault
	}
	if !f.likelyBare {
		fault.Expected += fmt.Sprintf("; or, if this is a matrix with no size line, %v: %v", bare.Cells[0], bare.Fault)
		return fault
	}
	bare.File, bare.Case = f.options.Name, 1
	if !isLexical(bare) && len(bare.Cells) > 0 {
		bare.Expected += fmt.Sprintf(" in a matrix with no size line (read with one, the fault is: %v)", fault.Fault)
	}
	return bare
}

// isLexical reports whether a fault would be one wherever it stood.
func isLexical(fault *problem.InputError) bool {
	switch fault.Fault {
	case problem.NotText, problem.NotANumber, problem.Fraction, problem.Negative, problem.DigitGrouping,
		problem.EmptyCell, problem.TooLong, problem.NotStrict:
		return true
	}
	return false
}

// misshapenRow returns the first row of the wrong length, if the rows of the
// matrix were written one to a line or are required to be.
func (f *matrixFile[T]) misshapenRow(required bool) *problem.InputError {
	const rowsAhead = 8
	s := f.matrix
	if s.n == 0 {
		return nil
	}
	var first, wrong lexer.Line
	rows, right, alike, wrongRow, wrongIsWhole := 0, 0, 0, 0, true
	for l, whole := range f.Lines(s.start, f.Position()+rowsAhead*int64(s.width)) {
		if !whole && l.Length <= s.width {
			break
		}
		rows++
		if rows == 1 {
			first = l
		}
		if l.Length == first.Length && alike == rows-1 {
			alike++
		}
		if rows > s.n {
			break
		}
		if l.Length == s.width && l.Start >= s.start {
			right++
		} else if wrongRow == 0 {
			wrong, wrongRow, wrongIsWhole = l, rows, whole
		}
	}
	// Equal lines are wrapped rows, unless there are too few of them for that.
	sizeIsOff := first.Length > 1 && alike > 1 && alike <= s.n && (alike == s.n || alike == first.Length)
	oneToALine := first.Start == s.start && (2*right >= min(rows, s.n) || sizeIsOff)
	cutShort := wrongRow < s.n && wrong.Length < s.width && f.Farthest().Ends() && wrong.End() == f.Farthest().End()
	if wrongRow == 0 || cutShort || !oneToALine && !required {
		return nil
	}
	fault := &problem.InputError{Fault: problem.RowLength, Cells: []problem.Cell{{Row: wrongRow}},
		Found: countOf(wrong.Length - (s.width - s.n)), Expected: fmt.Sprint(s.n)}
	if !wrongIsWhole {
		fault.Found = "at least " + fault.Found
	}
	return f.At(max(s.start, wrong.Start+int64(min(wrong.Length-1, s.width))), fault)
}
