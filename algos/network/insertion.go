package network

import "github.com/algolab/algolab/algos/internal/square"

// Insertion grows the tree one computer at a time, in O(N²).
//
// With computer 0 as the root, the paths to computers i and j run together for
// (d(0,i) + d(0,j) − d(i,j)) / 2 cables. A new computer leaves the tree built so
// far at the deepest such point. The finished tree is then measured against m.
func Insertion(m Matrix) ([]int, error) {
	if err := square.CheckSize(m, sizes); err != nil {
		return nil, err
	}
	return insertAll(m).answer(m)
}

// insertAll returns the only tree that can give m, or nil if it sees that none does.
func insertAll(m Matrix) *tree {
	t, depths := newTree(m.N), m.Row(0)
	for i := 1; i < m.N; i++ {
		nearest, twiceShared := 0, 0
		for j, distance := range m.Row(i)[:i] {
			if twice := int(depths[i]) + int(depths[j]) - int(distance); j > 0 && twice > twiceShared {
				nearest, twiceShared = j, twice
			}
		}
		shared := twiceShared / 2
		if shared >= int(depths[i]) || i > 1 && (shared == 0 || shared >= int(depths[nearest])) {
			return nil
		}
		if i > 1 {
			nearest = t.nodeAbove(nearest, int(depths[nearest])-shared)
		}
		t.parent[i], t.cables[i] = nearest, int(depths[i])-shared
	}
	return t
}

// nodeAbove returns the node that is cables above node, splitting an edge if need be.
func (t *tree) nodeAbove(node, cables int) int {
	for cables > 0 && cables >= t.cables[node] {
		node, cables = t.parent[node], cables-t.cables[node]
	}
	if cables == 0 {
		return node
	}
	split := t.addSwitch(t.parent[node], t.cables[node]-cables)
	t.parent[node], t.cables[node] = split, cables
	return split
}
