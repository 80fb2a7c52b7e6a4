package network

import (
	"github.com/algolab/algolab/algos/internal/parallel"
	"github.com/algolab/algolab/algos/internal/square"
)

// TestCalibrate measures these sizes.
const (
	// streamedSize is where storing a matrix from text costs more than Rowwise saves.
	streamedSize = 150
	// onePassSize is where OnePass starts to win on a stored matrix of a tree with few branches.
	onePassSize = 500
)

// fewBranches is small enough that giving up on OnePass loses only a few rows' work.
const fewBranches = 4

// adaptive uses OnePass while the rows that it looks back at are few enough to stay in
// the cache. Rowwise is faster on other trees, on small ones, and with several cores.
func adaptive(m Matrix) ([]int, error) {
	if m.N < onePassSize || square.CheckSize(m, sizes) != nil || parallel.Shares(len(m.Entries)) {
		return Rowwise(m)
	}
	f := follower[uint16]{rowsLast: true}
	for i := range m.N {
		if !f.Follow(i, m.Row(i)) || f.rowsKept > fewBranches {
			return Rowwise(m)
		}
	}
	return f.Answer()
}
