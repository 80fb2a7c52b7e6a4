package labels

import (
	"errors"
	"fmt"

	"github.com/algolab/algolab/algos/internal/square"
	"github.com/algolab/algolab/algos/problem"
)

// diagnose explains a matrix that a solver refused, so that all solvers give the same reason.
func diagnose(m Matrix) error {
	if err := square.FirstFault(m, 1); err != nil {
		return err
	}
	if err := impossibleRow(m); err != nil {
		return err
	}
	labels := guessLabels(m, newFactorTable(m.N), sieveRow)
	if labels == nil {
		return impossiblePair(m)
	}
	wrong := firstMismatch(m, labels, sieveRow)
	if wrong == nil {
		return errors.New("labels: internal error: a matrix that fits a labelling was refused")
	}
	return &problem.InputError{Fault: problem.NoSolution, Cells: []problem.Cell{square.Cell(wrong.i, wrong.j)},
		Found:    fmt.Sprint(m.At(wrong.i, wrong.j)),
		Expected: fmt.Sprintf("%d, since other entries fix the two labels as %d and %d", wrong.want, labels[wrong.i], labels[wrong.j])}
}

// impossibleRow finds a row whose tally no label, or no label left, can have.
func impossibleRow(m Matrix) error {
	labelsWith, row := map[tally]int{}, make([]uint8, m.N+1)
	for label := 1; label <= m.N; label++ {
		sieveRow(label, row)
		labelsWith[tallyOf(row[1:])]++
	}
	tallies := make([]tally, m.N)
	fault := func(vertex int, expected string) error {
		return &problem.InputError{Fault: problem.NoSolution, Cells: []problem.Cell{{Row: vertex + 1}}, Expected: expected,
			Found: fmt.Sprintf("a row that adds up to %d, with %d of its entries above 1", tallies[vertex].sum, tallies[vertex].aboveOne)}
	}
	for vertex := range tallies {
		tallies[vertex] = tallyOf(m.Row(vertex))
		if labelsWith[tallies[vertex]] == 0 {
			return fault(vertex, fmt.Sprintf("the row of some label from 1 to %d", m.N))
		}
	}
	for vertex, t := range tallies {
		labelsWith[t]--
		if labelsWith[t] < 0 {
			return fault(vertex, "fewer such rows, as earlier ones have taken every label that fits")
		}
	}
	return nil
}

// impossiblePair handles a matrix whose rows are each possible alone. It finds a
// row that does not meet the other kinds of row as any label's row does.
func impossiblePair(m Matrix) error {
	row, labelTallies, vertexTallies := make([]uint8, m.N+1), make([]tally, m.N), make([]tally, m.N)
	for i := range m.N {
		sieveRow(i+1, row)
		labelTallies[i], vertexTallies[i] = tallyOf(row[1:]), tallyOf(m.Row(i))
	}
	company := func(row []uint8, tallies []tally) (digest uint64) {
		for j, entry := range row {
			digest += uint64(entry) * uint64(tallies[j].sum) * uint64(tallies[j].sum+tallies[j].aboveOne<<20)
		}
		return digest
	}
	possible := map[uint64]bool{}
	for label := 1; label <= m.N; label++ {
		sieveRow(label, row)
		possible[company(row[1:], labelTallies)] = true
	}
	fault := &problem.InputError{Fault: problem.NoSolution, Found: "rows that are each possible, but not together",
		Expected: fmt.Sprintf("the rows of the labels 1 to %d", m.N)}
	for vertex := range m.N {
		if !possible[company(m.Row(vertex), vertexTallies)] {
			fault.Cells, fault.Found = []problem.Cell{{Row: vertex + 1}}, "a row that shares divisors with the wrong vertices"
			break
		}
	}
	return fault
}
