package network

// Root the tree at computer 0. Each later computer i adds a branch, which leaves
// the earlier branches at the deepest point that i shares with any earlier
// computer. Let j be the first computer to share that point.
//
// Invariant: if the rows before i fit a tree, row i fits it just when that point
// is a whole number of cables deep, lies above both i and j and below the root, and
//
//	d(i,k) = max(d(0,k) + d(i,j) − d(0,j), d(j,k) + d(0,i) − d(0,j))
//
// for every earlier k. That is two vector passes over the row, and needs nothing
// from the other rows' results, so rows can go to different cores.
//
// As j is the first to share the point, it lies on j's own branch, as a fork must.

import (
	"sync"

	"github.com/algolab/algolab/algos/internal/parallel"
	"github.com/algolab/algolab/algos/internal/square"
	"github.com/algolab/algolab/algos/internal/vector"
)

// Rowwise places and checks each computer by vector passes over its row, in O(N²).
func Rowwise(m Matrix) ([]int, error) {
	if err := square.CheckSize(m, sizes); err != nil {
		return nil, err
	}
	p := sparePlacers.Get().(*placer)
	defer p.release()
	p.reset(m)
	if !parallel.All((m.N+band-1)/band, m.N*m.N, p.placeBand) {
		return nil, diagnose(m)
	}
	return degreesOf(&p.forkCounter, p.forks, m.Row(0))
}

// band is how many rows are checked together; a square of that side fits the cache.
const band = 128

type placer struct {
	m         Matrix
	keys      []int32 // index − depth, packed for vector.LeastSum
	forks     []fork
	placeBand func(int) bool
	forkCounter
}

// Files of thousands of small cases would otherwise spend their time allocating.
var sparePlacers = sync.Pool{New: func() any {
	p := new(placer)
	p.placeBand = p.fitsBand
	return p
}}

func (p *placer) reset(m Matrix) {
	p.m, p.keys, p.forks = m, resized(p.keys, m.N), resized(p.forks, m.N)
	for j, depth := range m.Row(0) {
		p.keys[j] = int32(j) - int32(depth)<<vector.KeyShift
	}
}

func (p *placer) release() {
	p.m = Matrix{}
	sparePlacers.Put(p)
}

func (p *placer) fitsBand(index int) bool {
	m := p.m
	// The longest rows go first, so that the cores finish together.
	bottom := m.N - index*band
	top := max(0, bottom-band)
	for i := top; i < bottom; i++ {
		if m.At(i, i) != 0 || i > 0 && !p.place(i) {
			return false
		}
	}
	for left := 0; left < bottom; left += band {
		if !vector.Mirrors(m.Entries, m.N, top, bottom, left, min(left+band, bottom)) {
			return false
		}
	}
	return true
}

// place finds computer i's fork, and reports whether its row agrees with it.
func (p *placer) place(i int) bool {
	depths, row := p.m.Row(0), p.m.Row(i)
	if i == 1 {
		p.forks[1] = fork{}
		return depths[1] >= 2
	}
	j := vector.LeastSum(row[1:i], p.keys[1:]) & (1<<vector.KeyShift - 1)
	depthI, depthJ, between := int32(depths[i]), int32(depths[j]), int32(row[j])
	shared, possible := forkDepth(depthI, depthJ, between, 0)
	p.forks[i] = fork{j, shared}
	return possible && vector.EnvelopeLength(row[:i], depths, p.m.Row(int(j)), between-depthJ, depthI-depthJ) == i
}
