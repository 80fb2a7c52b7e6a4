package labels

import (
	"iter"
	"math/rand/v2"

	"github.com/algolab/algolab/algos/internal/square"
	"github.com/algolab/algolab/algos/problem"
)

var shapes = []problem.Shape[Matrix]{
	{Name: "random", Generate: func(n int, rng *rand.Rand) Matrix {
		order := rng.Perm(n)
		return matrixOf(n, func(vertex int) int { return order[vertex] + 1 })
	}},
	{Name: "sorted", Generate: func(n int, _ *rand.Rand) Matrix {
		return matrixOf(n, func(vertex int) int { return vertex + 1 })
	}},
	{Name: "reversed", Generate: func(n int, _ *rand.Rand) Matrix {
		return matrixOf(n, func(vertex int) int { return n - vertex })
	}},
}

func matrixOf(n int, labelOf func(vertex int) int) Matrix {
	labels := make([]int, n)
	for vertex := range labels {
		labels[vertex] = labelOf(vertex)
	}
	m, byLabel := square.New[uint8](n), make([]uint8, n+1)
	for i, label := range labels {
		sieveRow(label, byLabel)
		row := m.Row(i)
		for j, other := range labels {
			row[j] = byLabel[other]
		}
	}
	return m
}

// shrink drops the vertices with the highest labels, most of them first.
func shrink(m Matrix) iter.Seq[Matrix] {
	return func(yield func(Matrix) bool) {
		labels, err := Solve(m)
		for n := 1; err == nil && n < m.N; n += max(1, min(n/32, (m.N-n)/2)) {
			if !yield(square.Keep(m, func(vertex int) bool { return labels[vertex] <= n })) {
				return
			}
		}
	}
}
