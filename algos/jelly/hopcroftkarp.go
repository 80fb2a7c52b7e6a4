package jelly

// Hopcroft and Karp's phases find many augmenting paths with one search. But they
// only say how much the matching grew, and the answer needs to know which cells
// made it grow. For a run of arrivals of one colour, that can be read off the last
// phase, which finds no path:
//
//   - A cell of the run that it missed is in every maximum matching, so it gains.
//   - If all the cells of the run that it reached are free, none of them gains.
//   - Otherwise the reached cells compete for mates, and the earlier ones must win.
//     The later half is taken out again, and each half is settled in turn.
//
// Invariant: between runs the matching is maximum, and every cell is in one of the
// two classes of [Cover]. So failed searches are remembered here too.

import "slices"

// HopcroftKarp adds each run of cells of one colour at once, and restores the
// matching to a maximum by layered phases. It is O(N⁴) at worst.
func HopcroftKarp(g Grid) ([]int, error) { return method(hopcroftKarp).solve(g) }

func hopcroftKarp(a arrivals, best []int) int64 {
	s := newPhases(a.N)
	var run []int32
	pieces := 0
	for start := 0; start < len(a.order); start += len(run) {
		run = run[:0]
		for _, c := range a.order[start:] {
			if c.colour() != a.order[start].colour() {
				break
			}
			run = append(run, s.index(c))
		}
		s.doubtful = append(s.doubtful[:0], run...)
		s.settle(s.doubtful)
		// The cells that gain are those that end up matched.
		for i, u := range run {
			if s.mate[u] != free {
				best[pieces] = start + i + 1
				pieces++
			}
		}
		a.progress.Advance(len(run))
	}
	return s.steps
}

// A label is the layer in which a search last met a cell. Layers are numbered on
// from one phase to the next, so a label below a phase's first layer means unvisited.
type label uint32

const (
	// closed is set in the label of a cell that no search may enter by a side, as it
	// is absent or in the other colour's class. One comparison thus tests both
	// "open" and "unvisited".
	closed label = 1 << 31
	// lastLayer leaves room for the deepest phase before the numbers run into closed.
	lastLayer label = 1 << 30
)

type phases struct {
	mates
	labels     []label
	firstLayer label // of the latest phase
	nextLayer  label
	doubtful   []int32
	roots      []int32 // the free cells of the run
	queue      []int32
	goals      []goal
	path       []visit
}

// A goal is a free cell of the other colour, and the layer that it touches.
type goal struct {
	cell  int32
	layer label
}

func newPhases(n int) *phases {
	m := newMates(n)
	return &phases{mates: m, labels: slices.Repeat([]label{closed}, len(m.mate)), nextLayer: 1}
}

// settle adds cells of one colour, which are in grade order, and leaves just those
// that gain matched. It overwrites the slice.
func (s *phases) settle(cells []int32) {
	s.roots = s.roots[:0]
	for _, u := range cells {
		if s.mate[u] < 0 {
			s.mate[u] = free
			s.roots = append(s.roots, u)
		}
	}
	for len(s.roots) > 0 && s.buildLayers() {
		for _, g := range s.goals {
			s.climb(g)
		}
		s.roots = slices.DeleteFunc(s.roots, func(u int32) bool { return s.mate[u] != free })
	}
	if len(s.roots) == 0 {
		return
	}
	reached := slices.DeleteFunc(cells, func(u int32) bool { return s.labels[u] < closed|s.firstLayer })
	if len(reached) == len(s.roots) {
		s.rememberFailure()
		return
	}
	earlier, later := reached[:len(reached)/2], reached[len(reached)/2:]
	for _, u := range later {
		if v := s.mate[u]; v != free {
			s.mate[v] = free
		}
		s.mate[u] = absent
	}
	s.settle(earlier)
	s.settle(later)
}

// buildLayers searches breadth-first from all roots, and reports whether it met a
// free cell. It goes on until it has met one for each root: stopping at the nearest
// would take a phase for every length of path.
func (s *phases) buildLayers() bool {
	if s.nextLayer > lastLayer {
		s.restartLayers()
	}
	mate, labels, first := s.mate, s.labels, s.nextLayer
	queue := append(s.queue[:0], s.roots...)
	for _, root := range queue {
		labels[root] = closed | first
	}
	s.goals = s.goals[:0]
	head := 0
search:
	for ; head < len(queue); head++ {
		u := queue[head]
		for _, side := range &s.sides {
			v := u + side
			if labels[v] >= first {
				continue
			}
			labels[v] = first
			if next := mate[v]; next != free {
				labels[next] = labels[u] + 1
				queue = append(queue, next)
				continue
			}
			s.goals = append(s.goals, goal{v, labels[u]})
			if len(s.goals) == len(s.roots) {
				head++
				break search
			}
		}
	}
	s.firstLayer = first
	s.nextLayer = labels[queue[len(queue)-1]]&^closed + 1
	s.queue = queue
	s.steps += int64(head)
	return len(s.goals) > 0
}

func (s *phases) restartLayers() {
	for u := range s.labels {
		s.labels[u] &= closed
	}
	s.nextLayer = 1
}

// climb augments along a path from the goal to a root that goes back one layer at
// each piece, if there is one. No cell is entered twice in a phase.
func (s *phases) climb(g goal) {
	mate, labels, path := s.mate, s.labels, s.path[:0]
	v, side, wanted := g.cell, int32(0), g.layer
	steps := int64(1)
	for {
		for side < 4 && labels[v+s.sides[side&3]] != wanted {
			side++
		}
		if side == 4 {
			if len(path) == 0 {
				break
			}
			last := path[len(path)-1]
			path = path[:len(path)-1]
			v, side = last.cell, last.side
			wanted++
			continue
		}
		u := v + s.sides[side&3]
		labels[u] = closed
		if mate[u] == free {
			s.flip(path, v, u)
			break
		}
		path = append(path, visit{v, side + 1})
		v, side = mate[u], 0
		wanted--
		steps++
	}
	s.path = path
	s.steps += steps
}

// rememberFailure moves all that the latest phase reached to the class of its roots.
func (s *phases) rememberFailure() {
	for _, u := range s.queue {
		s.labels[u] = 0
		if v := s.mate[u]; v != free {
			s.labels[v] = closed
		}
	}
}
