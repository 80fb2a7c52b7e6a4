package network

import "slices"

// A tree has the computers as nodes 0 to n-1 and switches after them. A run of
// switches of degree 2 may be left out, as one edge of several cables.
type tree struct {
	computers int
	parent    []int // -1 at the root
	cables    []int // to the parent
}

func newTree(computers int) *tree {
	return &tree{
		computers: computers,
		parent:    slices.Grow(slices.Repeat([]int{-1}, computers), computers),
		cables:    make([]int, computers, 2*computers),
	}
}

func (t *tree) addSwitch(parent, cables int) int {
	t.parent, t.cables = append(t.parent, parent), append(t.cables, cables)
	return len(t.parent) - 1
}

// edges returns how many edges meet at each node.
func (t *tree) edges() []int {
	edges := make([]int, len(t.parent))
	for node, parent := range t.parent {
		if parent >= 0 {
			edges[node]++
			edges[parent]++
		}
	}
	return edges
}

// topDown returns the nodes, each after its parent.
func (t *tree) topDown() []int {
	order, placed := make([]int, 0, len(t.parent)), make([]bool, len(t.parent))
	for node := range t.parent {
		start := len(order)
		for ; node >= 0 && !placed[node]; node = t.parent[node] {
			order, placed[node] = append(order, node), true
		}
		slices.Reverse(order[start:])
	}
	return order
}

// eachRow passes the distances from each computer to all, until visit returns false.
func (t *tree) eachRow(visit func(computer int, distances []int) bool) bool {
	order := t.topDown()
	distance, onPath := make([]int, len(t.parent)), make([]int, len(t.parent))
	for computer := range t.computers {
		for node, far := computer, 0; node >= 0; node, far = t.parent[node], far+t.cables[node] {
			distance[node], onPath[node] = far, computer+1
		}
		for _, node := range order {
			if onPath[node] != computer+1 {
				distance[node] = distance[t.parent[node]] + t.cables[node]
			}
		}
		if !visit(computer, distance[:t.computers]) {
			return false
		}
	}
	return true
}

// gives reports whether the computers are leaves whose distances are m.
func (t *tree) gives(m Matrix) bool {
	if m.At(0, 1) < 2 || slices.Max(t.edges()[:t.computers]) > 1 {
		return false
	}
	return t.eachRow(func(computer int, distances []int) bool {
		return slices.EqualFunc(distances, m.Row(computer), func(far int, entry uint16) bool { return far == int(entry) })
	})
}

// answer lists the degrees of the switches, if the tree gives m. A nil tree gives nothing.
func (t *tree) answer(m Matrix) ([]int, error) {
	if t == nil || !t.gives(m) {
		return nil, diagnose(m)
	}
	cables := 0
	for _, count := range t.cables {
		cables += count
	}
	switches := cables + 1 - t.computers
	if switches > maxSwitches {
		return nil, tooManySwitches(switches)
	}
	branching := t.edges()[t.computers:]
	slices.Sort(branching)
	return append(slices.Repeat([]int{2}, switches)[:switches-len(branching)], branching...), nil
}
