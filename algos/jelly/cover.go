package jelly

// Every present cell is in the black class or the white class.
//
// Invariant: mates share a class; a free cell is in its own colour's class; and
// the neighbours of a cell that is in its own colour's class are in that class too.
//
// So no alternating path from a black cell leaves the black class, where there is no
// free white cell, and a search from a new black cell need only enter the white
// class. If it fails, all that it visited moves to the black class, and is not
// searched again from black. The cells whose colour differs from their class are a
// vertex cover with one cell in each piece, which proves the matching maximum.

// Cover searches breadth-first from each new cell, but never where an earlier
// search from that colour has failed. It is O(N⁴) at worst.
func Cover(g Grid) ([]int, error) { return method(cover).solve(g) }

func cover(a arrivals, best []int) int64 {
	s := &classes{mates: newMates(a.N)}
	s.open = make([]uint8, len(s.mate))
	addInOrder(s, a, best)
	return s.steps
}

type classes struct {
	mates
	// open has bit c set if the cell is present and a search from colour c may enter.
	open  []uint8
	queue []entered
}

// entered is a cell that a search has reached, by a side of the cell at queue[from].
type entered struct{ cell, through, from int32 }

func (s *classes) add(c cell) bool {
	mate, open, sides := s.mate, s.open, s.sides
	searching, failed := uint8(1)<<c.colour(), uint8(1)<<c.colour().other()
	root := s.index(c)
	mate[root] = free
	// Cells move to the class of a failed search as they are entered; success undoes it.
	queue := append(s.queue[:0], entered{root, root, 0})
	open[root] = failed
	for head := 0; head < len(queue); head++ {
		u := queue[head].cell
		for _, side := range sides {
			v := u + side
			if open[v] != searching {
				continue
			}
			if mate[v] == free {
				for _, e := range queue {
					open[e.cell], open[e.through] = searching, searching
				}
				s.flipBack(queue, int32(head), v)
				s.queue, s.steps = queue, s.steps+int64(head+1)
				return true
			}
			open[v], open[mate[v]] = failed, failed
			queue = append(queue, entered{mate[v], v, int32(head)})
		}
	}
	s.queue, s.steps = queue, s.steps+int64(len(queue))
	return false
}

// flipBack augments along the path from the root through queue[at] to the free cell v.
func (s *classes) flipBack(queue []entered, at, v int32) {
	for ; at > 0; at, v = queue[at].from, queue[at].through {
		s.pair(queue[at].cell, v)
	}
	s.pair(queue[0].cell, v)
}
