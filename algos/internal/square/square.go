// Package square holds what the problems on square matrices have in common.
package square

import (
	"fmt"

	"github.com/algolab/algolab/algos/problem"
)

// New returns an n×n matrix of zeros.
func New[T problem.Entry](n int) problem.Square[T] {
	return problem.Square[T]{N: n, Entries: make([]T, n*n)}
}

// Cell names the entry in row i and column j, counted from 0.
func Cell(i, j int) problem.Cell { return problem.Cell{Row: i + 1, Column: j + 1} }

// SizeFault says why n is not one of the sizes, or returns nil.
func SizeFault(n int, sizes problem.Sizes) *problem.InputError {
	var expected string
	switch {
	case n < sizes.Min:
		expected = fmt.Sprintf("at least %d", sizes.Min)
	case n > sizes.Max:
		expected = fmt.Sprintf("at most the limit of %d", sizes.Max)
	case (n-sizes.Min)%sizes.Step != 0:
		return &problem.InputError{Fault: problem.BadSize, Found: fmt.Sprintf("N = %d, which is odd", n), Expected: "an even N"}
	default:
		return nil
	}
	return &problem.InputError{Fault: problem.BadSize, Found: fmt.Sprintf("N = %d", n), Expected: expected}
}

// CheckSize guards against a matrix that was built by hand.
func CheckSize[T problem.Entry](m problem.Square[T], sizes problem.Sizes) error {
	if fault := SizeFault(m.N, sizes); fault != nil {
		return fault
	}
	if len(m.Entries) != m.N*m.N {
		return &problem.InputError{Fault: problem.BadSize,
			Found: fmt.Sprintf("%d entries", len(m.Entries)), Expected: fmt.Sprintf("%d for N = %d", m.N*m.N, m.N)}
	}
	return nil
}

// FirstFault returns the first entry, in reading order, that is on the diagonal
// and not 0, or off it and below least, or unlike its mirror image above it.
func FirstFault[T problem.Entry](m problem.Square[T], least int) error {
	for i := range m.N {
		for j := range m.N {
			entry, fault := m.At(i, j), problem.InputError{}
			switch {
			case i == j && entry != 0:
				fault = problem.InputError{Fault: problem.NonZeroDiagonal, Expected: "0"}
			case i != j && entry < least:
				fault = problem.InputError{Fault: problem.OutOfRange, Expected: fmt.Sprintf("at least %d off the diagonal", least)}
			case j < i && entry != m.At(j, i):
				fault = problem.InputError{Fault: problem.Asymmetric, Cells: []problem.Cell{Cell(j, i)},
					Expected: fmt.Sprintf("%d, as in %v", m.At(j, i), Cell(j, i))}
			default:
				continue
			}
			return locate(fault, Cell(i, j), entry)
		}
	}
	return nil
}

func locate(fault problem.InputError, cell problem.Cell, entry int) error {
	fault.Cells, fault.Found = append([]problem.Cell{cell}, fault.Cells...), fmt.Sprint(entry)
	return &fault
}

// Keep returns the matrix of the rows and columns that keep accepts.
func Keep[T problem.Entry](m problem.Square[T], keep func(i int) bool) problem.Square[T] {
	var kept problem.Square[T]
	for i := range m.N {
		if !keep(i) {
			continue
		}
		kept.N++
		for j, entry := range m.Row(i) {
			if keep(j) {
				kept.Entries = append(kept.Entries, entry)
			}
		}
	}
	return kept
}

// FirstDifference names the first place where an answer differs from the only
// right one. what describes an index, counted from 1.
func FirstDifference(answer, want []int, what func(position int) string) error {
	for i := range min(len(answer), len(want)) {
		if answer[i] != want[i] {
			return fmt.Errorf("%s: found %d, expected %d", what(i+1), answer[i], want[i])
		}
	}
	if len(answer) != len(want) {
		return fmt.Errorf("found %d numbers, expected %d", len(answer), len(want))
	}
	return nil
}
