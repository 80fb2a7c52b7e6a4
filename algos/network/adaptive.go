package network

import (
	"runtime"

	"github.com/algolab/algolab/algos/internal/parallel"
	"github.com/algolab/algolab/algos/internal/square"
)

// TestCalibrate measures these sizes.
const (
	// streamedSize is where storing a matrix from text costs more than Rowwise saves.
	streamedSize = 150
	// onePassSize is where OnePass starts to win on a stored matrix whose paths meet at one hub.
	onePassSize = 500
	// uncachedSize is where OnePass also beats Rowwise on two cores, since Rowwise reads the matrix twice.
	uncachedSize = 3000
)

// adaptive uses OnePass on a large tree with one hub, where it looks back at only one row, which
// stays in the cache. Rowwise is faster on other trees, on small ones, and with enough cores.
func adaptive(m Matrix) ([]int, error) {
	if m.N < onePassSize || square.CheckSize(m, sizes) != nil {
		return Rowwise(m)
	}
	coresWin := parallel.Shares(len(m.Entries)) && (m.N < uncachedSize || runtime.GOMAXPROCS(0) > 2)
	if coresWin || !seemsToHaveOneHub(m) {
		return Rowwise(m)
	}
	return OnePass(m)
}

// seemsToHaveOneHub reports whether the paths from the root to the first few computers all part at one depth.
// A wrong guess costs only time.
func seemsToHaveOneHub(m Matrix) bool {
	const sampled = 8
	twiceShared := func(i, j int) int { return m.At(0, i) + m.At(0, j) - m.At(i, j) }
	for i := 2; i <= sampled; i++ {
		for j := 1; j < i; j++ {
			if twiceShared(i, j) != twiceShared(2, 1) {
				return false
			}
		}
	}
	return true
}
