package jelly

// Augment runs one depth-first search for an augmenting path from each new cell,
// in O(N⁴). No other path can enlarge a matching that was maximum.
func Augment(g Grid) ([]int, error) { return method(augment).solve(g) }

func augment(a arrivals, best []int) int64 {
	s := &depthFirst{mates: newMates(a.N)}
	s.seen = make([]int32, len(s.mate))
	addInOrder(s, a, best)
	return s.steps
}

type depthFirst struct {
	mates
	seen   []int32 // the last search that visited each cell
	search int32
	path   []visit // explicit, as it can hold millions of cells
}

// A visit is a cell on the path, and the next of its sides to try.
type visit struct{ cell, side int32 }

func (s *depthFirst) add(c cell) bool {
	s.search++
	mate, seen, sides, search := s.mate, s.seen, s.sides, s.search
	u, path, steps := s.index(c), s.path[:0], int64(0)
	mate[u] = free
enter:
	for {
		seen[u] = search
		steps++
		for _, side := range sides {
			if mate[u+side] == free {
				s.flip(path, u, u+side)
				s.path, s.steps = path, s.steps+steps
				return true
			}
		}
		for side := int32(0); ; {
			for ; side < 4; side++ {
				if next := mate[u+sides[side&3]]; next >= 0 && seen[next] != search {
					path, u = append(path, visit{u, side + 1}), next
					continue enter
				}
			}
			if len(path) == 0 {
				s.path, s.steps = path, s.steps+steps
				return false
			}
			u, side, path = path[len(path)-1].cell, path[len(path)-1].side, path[:len(path)-1]
		}
	}
}

// flip pairs u with the free cell v, and each cell on the path with the mate of the next.
func (m *mates) flip(path []visit, u, v int32) {
	m.pair(u, v)
	for _, step := range path {
		m.pair(step.cell, step.cell+m.sides[step.side-1])
	}
}
