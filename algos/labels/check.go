package labels

import (
	"fmt"

	"github.com/algolab/algolab/algos/internal/square"
)

// Check returns nil if labels is a permutation of 1 to N that gives m.
func Check(m Matrix, labels []int) error {
	if err := square.CheckSize(m, sizes); err != nil {
		return err
	}
	if len(labels) != m.N {
		return fmt.Errorf("found %d labels, expected %d", len(labels), m.N)
	}
	owner := make([]int, m.N+1)
	for vertex, label := range labels {
		if label < 1 || label > m.N {
			return fmt.Errorf("vertex %d: found label %d, expected 1 to %d", vertex+1, label, m.N)
		}
		if owner[label] != 0 {
			return fmt.Errorf("vertices %d and %d both have label %d", owner[label], vertex+1, label)
		}
		owner[label] = vertex + 1
	}
	if wrong := firstMismatch(m, labels, sieveRow); wrong != nil {
		return fmt.Errorf("vertices %d and %d: labels %d and %d give %d, but the matrix has %d",
			wrong.i+1, wrong.j+1, labels[wrong.i], labels[wrong.j], wrong.want, m.At(wrong.i, wrong.j))
	}
	return nil
}

type mismatch struct {
	i, j int
	want uint8
}

// firstMismatch compares every entry with what the labels give.
func firstMismatch(m Matrix, labels []int, makeRow rowMaker) *mismatch {
	want := make([]uint8, m.N+1)
	for i, label := range labels {
		makeRow(label, want)
		for j, entry := range m.Row(i)[:len(labels)] {
			if entry != want[labels[j]] {
				return &mismatch{i, j, want[labels[j]]}
			}
		}
	}
	return nil
}
