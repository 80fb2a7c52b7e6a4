package jelly

// Hopcroft and Karp's phases pay when many cells arrive together, but then only say
// how much the matching grew, not at which grades. So cells are added in batches.
// A batch in which no cell gained, or every cell did, is settled. Any other is
// taken back and split; the second half's gain is then known without a search.
//
// Invariant: between batches the matching is maximum. A batch's black cells join
// first and then its white ones, so that each time every augmenting path starts at
// a new cell.

// HopcroftKarp keeps its matching from one batch of grades to the next, and restores
// it to a maximum by layered phases. It is O(N⁴) at worst.
func HopcroftKarp(g Grid) ([]int, error) { return method(hopcroftKarp).solve(g) }

const (
	batchSize   = 4
	unknownGain = -1
)

func hopcroftKarp(a arrivals, best []int) int64 {
	s := &batches{phases: newPhases(a.N), order: a.order, best: best[:0]}
	for from := 0; from < len(a.order); from += batchSize {
		s.undo = s.undo[:0]
		s.settle(from, min(from+batchSize, len(a.order)), unknownGain)
	}
	return s.steps
}

type batches struct {
	phases
	order []cell
	best  []int
}

// settle adds the cells after grade from, up to grade to, and returns their gain.
func (s *batches) settle(from, to, gain int) int {
	if gain == unknownGain || gain == 0 || gain == to-from {
		mark := len(s.undo)
		if gain = s.grow(s.order[from:to], gain); gain == 0 || gain == to-from {
			for grade := from + 1; grade <= from+gain; grade++ {
				s.best = append(s.best, grade)
			}
			return gain
		}
		s.rollBack(mark)
	}
	middle := (from + to) / 2
	s.settle(middle, to, gain-s.settle(from, middle, unknownGain))
	return gain
}

type phases struct {
	mates
	// layer numbers never restart, so anything below a phase's first is unvisited.
	layer     []int64
	lastLayer int64
	roots     []int32
	queue     []int32
	path      []visit
	undo      []change
}

type change struct{ cell, oldMate int32 }

func newPhases(n int) phases {
	m := newMates(n)
	return phases{mates: m, layer: make([]int64, len(m.mate))}
}

func (s *phases) remember(u int32) { s.undo = append(s.undo, change{u, s.mate[u]}) }

func (s *phases) rollBack(mark int) {
	for i := len(s.undo) - 1; i >= mark; i-- {
		s.mate[s.undo[i].cell] = s.undo[i].oldMate
	}
	s.undo = s.undo[:mark]
}

// grow adds cells and returns their gain. It stops searching at limit, if that is known.
func (s *phases) grow(cells []cell, limit int) (gain int) {
	for _, joining := range []colour{black, white} {
		s.roots = s.roots[:0]
		for _, c := range cells {
			if u := s.index(c); c.colour() == joining {
				s.remember(u)
				s.mate[u], s.roots = free, append(s.roots, u)
			}
		}
		for len(s.roots) > 0 && gain != limit && s.buildLayers() {
			stillFree := s.roots[:0]
			for _, root := range s.roots {
				if s.descend(root) {
					gain++
				} else {
					stillFree = append(stillFree, root)
				}
			}
			s.roots = stillFree
		}
	}
	return gain
}

// buildLayers searches breadth-first from all roots, up to the first layer that
// touches a free cell, and reports whether there is one.
func (s *phases) buildLayers() (found bool) {
	mate, layer, first := s.mate, s.layer, s.lastLayer+2
	queue := append(s.queue[:0], s.roots...)
	for _, root := range queue {
		layer[root] = first
	}
	head := 0
	for ; head < len(queue) && !found; head++ {
		u := queue[head]
		s.lastLayer = layer[u]
		for _, side := range s.sides {
			if next := mate[u+side]; next == free {
				found = true
			} else if next >= 0 && layer[next] < first {
				layer[next], queue = s.lastLayer+1, append(queue, next)
			}
		}
	}
	s.queue, s.steps = queue, s.steps+int64(head)
	return found
}

// descend augments along a path that goes one layer down at each piece, if there
// is one. No cell is entered twice in a phase.
func (s *phases) descend(root int32) (found bool) {
	path, first, steps := append(s.path[:0], visit{root, 0}), s.layer[root], int64(1)
	for len(path) > 0 && !found {
		at, below := &path[len(path)-1], first+int64(len(path))
		if at.side == 4 {
			path = path[:len(path)-1]
			continue
		}
		next := s.mate[at.cell+s.sides[at.side]]
		at.side++
		if found = next == free; next >= 0 && s.layer[next] == below && below <= s.lastLayer {
			s.layer[next], path = 0, append(path, visit{next, 0})
			steps++
		}
	}
	for _, step := range path {
		v := step.cell + s.sides[step.side-1]
		s.remember(step.cell)
		s.remember(v)
		s.pair(step.cell, v)
	}
	s.path, s.steps = path, s.steps+steps
	return found
}
