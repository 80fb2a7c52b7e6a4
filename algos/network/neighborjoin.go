package network

import (
	"math"

	"github.com/algolab/algolab/algos/internal/square"
)

// NeighborJoin is Saitou and Nei's neighbour joining in exact integers, in O(N³).
//
// Among k clusters, the pair that minimises (k−2)·d(a,b) − Σd(a,·) − Σd(b,·) hangs
// from one switch. That switch replaces the pair, until two clusters remain. The
// finished tree is then measured against m.
func NeighborJoin(m Matrix) ([]int, error) {
	if err := square.CheckSize(m, sizes); err != nil {
		return nil, err
	}
	return newJoiner(m).joinAll().answer(m)
}

type joiner struct {
	tree     *tree
	node     []int     // the top of each cluster
	distance [][]int32 // between clusters
	total    []int64   // of each row of distance
}

func newJoiner(m Matrix) *joiner {
	j := &joiner{newTree(m.N), make([]int, m.N), make([][]int32, m.N), make([]int64, m.N)}
	entries := make([]int32, len(m.Entries))
	for a := range m.N {
		j.node[a], j.distance[a] = a, entries[a*m.N:(a+1)*m.N]
		for b, entry := range m.Row(a) {
			j.distance[a][b] = int32(entry)
			j.total[a] += int64(entry)
		}
	}
	return j
}

// joinAll returns the only tree that can give the matrix, or nil if it sees that none does.
func (j *joiner) joinAll() *tree {
	for len(j.node) > 2 {
		if !j.join(j.closestPair()) {
			return nil
		}
	}
	if j.distance[1][0] < 0 {
		return nil
	}
	j.tree.parent[j.node[1]], j.tree.cables[j.node[1]] = j.node[0], int(j.distance[1][0])
	return j.tree.contracted()
}

// closestPair returns neighbours a < b.
func (j *joiner) closestPair() (a, b int) {
	weight, least := int64(len(j.node)-2), int64(math.MaxInt64)
	for row := range j.node {
		totals, rowTotal := j.total[:row], j.total[row]
		for column, distance := range j.distance[row][:row] {
			if score := weight*int64(distance) - rowTotal - totals[column]; score < least {
				a, b, least = column, row, score
			}
		}
	}
	return a, b
}

// join puts a new switch in a's place and the last cluster in b's.
func (j *joiner) join(a, b int) bool {
	last, between := len(j.node)-1, j.distance[a][b]
	toA := (int64(between) + (j.total[a]-j.total[b])/int64(last-1)) / 2
	if toA < 0 || toA > int64(between) {
		return false
	}
	hub := j.tree.addSwitch(-1, 0)
	j.tree.parent[j.node[a]], j.tree.cables[j.node[a]] = hub, int(toA)
	j.tree.parent[j.node[b]], j.tree.cables[j.node[b]] = hub, int(int64(between)-toA)
	j.node[a], j.total[a] = hub, 0
	for c := range j.node {
		if c != a && c != b {
			toHub := j.distance[a][c] - int32(toA)
			j.total[c] += int64(toHub - j.distance[a][c] - j.distance[b][c])
			j.total[a] += int64(toHub)
			j.distance[a][c], j.distance[c][a] = toHub, toHub
		}
	}
	j.node[b], j.total[b], j.distance[b] = j.node[last], j.total[last], j.distance[last]
	j.node = j.node[:last]
	for c := range j.node {
		j.distance[c][b] = j.distance[c][last]
	}
	return true
}

// contracted merges the switches that edges of no cables join. It returns nil if
// such an edge ends at a computer.
func (t *tree) contracted() *tree {
	merged, renamed := newTree(t.computers), make([]int, len(t.parent))
	for _, node := range t.topDown() {
		parent := t.parent[node]
		if parent >= 0 {
			parent = renamed[parent]
		}
		switch empty := parent >= 0 && t.cables[node] == 0; {
		case empty && min(node, parent) < t.computers:
			return nil
		case empty:
			renamed[node] = parent
		case node < t.computers:
			renamed[node], merged.parent[node], merged.cables[node] = node, parent, t.cables[node]
		default:
			renamed[node] = merged.addSwitch(parent, t.cables[node])
		}
	}
	return merged
}
