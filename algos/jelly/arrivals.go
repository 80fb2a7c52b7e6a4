package jelly

import (
	"fmt"
	"slices"

	"github.com/algolab/algolab/algos/internal/pages"
	"github.com/algolab/algolab/algos/internal/square"
	"github.com/algolab/algolab/algos/problem"
)

// A cell is a place in the grid.
type cell struct{ row, column uint16 }

// A colour is a cell's colour on a chessboard.
type colour uint8

const (
	black colour = iota
	white
)

func (c colour) other() colour { return c ^ 1 }
func (c cell) colour() colour  { return colour(c.row+c.column) & 1 }

// arrivals is a valid grid with its cells in grade order: grade t is at order[t-1].
type arrivals struct {
	Grid
	order    []cell
	progress *problem.Progress // counts grades; may be nil
}

// place returns a cell's index in the grid's entries.
func (a *arrivals) place(c cell) int32 { return int32(c.row)*int32(a.N) + int32(c.column) }

// neighbours returns the places around a cell, with its own where it has no neighbour.
func (a *arrivals) neighbours(c cell) [4]int32 {
	row, column, n := int32(c.row), int32(c.column), int32(a.N)
	return [4]int32{max(row-1, 0)*n + column, min(row+1, n-1)*n + column, row*n + max(column-1, 0), row*n + min(column+1, n-1)}
}

// neighbourGrades returns the grades at those places.
func (a *arrivals) neighbourGrades(c cell) [4]int {
	at, grades := a.neighbours(c), a.Entries
	return [4]int{int(grades[at[0]]), int(grades[at[1]]), int(grades[at[2]]), int(grades[at[3]])}
}

func newArrivals(g Grid) (arrivals, error) {
	if err := square.CheckSize(g, sizes); err != nil {
		return arrivals{}, err
	}
	// A repeat leaves another grade unwritten, to pass for the first cell.
	order := pages.Make[cell](len(g.Entries))
	for row := range g.N {
		for column, grade := range g.Row(row) {
			if uint(grade-1) >= uint(len(order)) {
				return arrivals{}, diagnose(g)
			}
			order[grade-1] = cell{uint16(row), uint16(column)}
		}
	}
	first := int(g.Entries[0]) - 1
	if slices.Index(order, cell{}) != first || slices.Contains(order[first+1:], cell{}) {
		return arrivals{}, diagnose(g)
	}
	return arrivals{Grid: g, order: order}, nil
}

// diagnose names the first grade that is out of range or repeated.
func diagnose(g Grid) error {
	seen := make([]bool, len(g.Entries)+1)
	for at, grade := range g.Entries {
		here := square.Cell(at/g.N, at%g.N)
		if grade < 1 || uint(grade) >= uint(len(seen)) {
			return &problem.InputError{Fault: problem.OutOfRange, Cells: []problem.Cell{here},
				Found: fmt.Sprint(grade), Expected: fmt.Sprintf("a grade from 1 to %d", len(g.Entries))}
		}
		if seen[grade] {
			first := slices.Index(g.Entries, grade)
			there := square.Cell(first/g.N, first%g.N)
			return &problem.InputError{Fault: problem.Repeated, Cells: []problem.Cell{here, there},
				Found: fmt.Sprintf("grade %d, which is also in %v", grade, there), Expected: "each grade once"}
		}
		seen[grade] = true
	}
	return nil
}

// A method fills in the N²/2 best grades, and returns how many steps its searches took.
type method func(a arrivals, best []int) (steps int64)

func (m method) solve(g Grid) ([]int, error) { return m.solveWatched(g, nil) }

func (m method) solveWatched(g Grid, progress *problem.Progress) ([]int, error) {
	a, err := newArrivals(g)
	if err != nil {
		return nil, err
	}
	a.progress = progress
	progress.Start(len(a.order))
	best := pages.Make[int](len(a.order) / 2)
	m(a, best)
	return best, nil
}

func (m method) steps(g Grid) int64 {
	a, err := newArrivals(g)
	if err != nil {
		return 0
	}
	return m(a, make([]int, len(a.order)/2))
}

// A growing matching stays maximum as cells are added.
type growing interface {
	// add reports whether the cell made the matching larger.
	add(cell) bool
}

func addInOrder(matching growing, a arrivals, best []int) {
	pieces := 0
	for index, c := range a.order {
		if matching.add(c) {
			best[pieces] = index + 1
			pieces++
		}
		a.progress.Advance(1)
	}
}
