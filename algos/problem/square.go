package problem

import "fmt"

// An Entry is the type of a matrix's numbers.
type Entry interface{ uint8 | uint16 | uint32 }

// A Square is an N×N matrix, stored row after row.
type Square[T Entry] struct {
	N       int
	Entries []T
}

// NewSquare copies rows into a matrix. It returns an [InputError] if a row has
// the wrong length or a value does not fit.
func NewSquare[T Entry](rows [][]int) (Square[T], error) {
	square := Square[T]{N: len(rows)}
	for i, row := range rows {
		if len(row) != square.N {
			return Square[T]{}, &InputError{Fault: RowLength, Cells: []Cell{{Row: i + 1}},
				Found: fmt.Sprintf("%d numbers", len(row)), Expected: fmt.Sprint(square.N)}
		}
		for j, value := range row {
			if value < 0 || uint64(value) > uint64(^T(0)) {
				fault := OutOfRange
				if value < 0 {
					fault = Negative
				}
				return Square[T]{}, &InputError{Fault: fault, Cells: []Cell{{i + 1, j + 1}},
					Found: fmt.Sprint(value), Expected: fmt.Sprintf("0 to %d", ^T(0))}
			}
			square.Entries = append(square.Entries, T(value))
		}
	}
	return square, nil
}

// Size returns N.
func (s Square[T]) Size() int { return s.N }

// Row returns row i, counted from 0. It shares the matrix's memory.
func (s Square[T]) Row(i int) []T { return s.Entries[i*s.N : (i+1)*s.N] }

// At returns the entry in row i and column j, counted from 0.
func (s Square[T]) At(i, j int) int { return int(s.Entries[i*s.N+j]) }
