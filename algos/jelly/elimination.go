package jelly

// Elimination settles grades without looking at a path. Give each side between two
// cells a random weight, and write the weights in a matrix with a row for each black
// cell and a column for each white one. The rank of the part that has arrived is the
// size of the maximum matching, unless the weights are very unlucky.
//
// Gaussian elimination follows that rank as cells arrive. A pivot is a gain, and uses
// up its row and column. What is left of the matrix concerns only free cells, which
// have arrived and are not used up, and waiting cells, which are still to come and
// touch one that has arrived. Each connected group of cells keeps its share in a front.
//
// Invariant: the fronts, plus the sides between cells still to come, add up to what is
// left of the matrix, and the entry of two free cells is zero.
//
// A front of k cells costs about k²/8 multiplications a grade, however long the
// corridor behind it.

import "hash/maphash"

// cellCost is the fixed cost of an arrival, in multiplications.
const cellCost = 200

// A weighting gives the weight of the side between two cells, in either order.
type weighting func(u, v int32) residue

func freshWeights() weighting {
	seed := maphash.MakeSeed()
	return func(u, v int32) residue {
		return residue(maphash.Comparable(seed, uint64(min(u, v))<<32|uint64(max(u, v))) % prime)
	}
}

// An elimination settles the grades of one window. Cells after its end do not exist
// for it, so the walls of a corridor do not wait in its fronts. It names a cell by
// its place in the grid's entries.
type elimination struct {
	arrivals
	window
	fronts
	weight  weighting
	seatsOf []int32 // by cell: 0 before it waits, then its index in seats, then arrived
	pieces  int
	work    int64      // multiplications, and other effort counted as such
	audit   *rankAudit // may be nil
}

const arrived = -1

func newElimination(a arrivals, w window, weight weighting) *elimination {
	return &elimination{arrivals: a, window: w, weight: weight,
		fronts: fronts{seats: make([][4]seat, 1)}, seatsOf: make([]int32, len(a.order))}
}

// affordable reports whether the work so far is within the budget, plus what
// searching would have cost for that many grades of the window. It also bounds memory.
func (e *elimination) affordable(grades int) bool {
	return e.work <= e.budget+e.searchCost*int64(grades) && e.longest <= e.N+64
}

// dissect adds the earlier cells of a rectangle: each half, and then the line between
// them. This order, nested dissection, keeps the fronts small even in a solid block.
func (e *elimination) dissect(top, bottom, left, right int) {
	const smallest = 64
	height, width := bottom-top, right-left
	switch {
	case !e.affordable(0):
	case height*width <= smallest:
		e.addRectangle(top, bottom, left, right)
	case height > width:
		middle := top + height/2
		e.dissect(top, middle, left, right)
		e.dissect(middle+1, bottom, left, right)
		e.addRectangle(middle, middle+1, left, right)
	default:
		middle := left + width/2
		e.dissect(top, bottom, left, middle)
		e.dissect(top, bottom, middle+1, right)
		e.addRectangle(top, bottom, middle, middle+1)
	}
}

func (e *elimination) addRectangle(top, bottom, left, right int) {
	for row := top; row < bottom; row++ {
		for column := left; column < right; column++ {
			if e.At(row, column) <= e.start && e.affordable(0) {
				e.add(cell{uint16(row), uint16(column)})
			}
		}
	}
}

func (e *elimination) add(c cell) {
	own, other := c.colour(), c.colour().other()
	u := e.place(c)
	e.audit.arrive(c)
	f, line := e.gather(u, own)
	for _, v := range e.neighbours(c) {
		if e.seatsOf[v] == arrived || int(e.Entries[v]) > e.end {
			continue
		}
		if e.seatsOf[v] == 0 {
			e.seatsOf[v] = e.newSeats()
		}
		entry := f.entry(own, line, e.lineOf(f, other, member{v, e.seatsOf[v]}))
		*entry = entry.plus(e.weight(u, v))
	}
	e.work += cellCost + int64(3*f.width())

	if partner, found := f.partnerOf(own, line); found {
		e.audit.pivot(f, own, line, partner)
		if own == black {
			e.pivot(f, line, partner)
		} else {
			e.pivot(f, partner, line)
		}
	} else if _, nonzero := f.firstNonzero(own, line); !nonzero {
		e.remove(f, own, line)
	} else if f.free[own] > f.pruneAt[own]+8 {
		e.prune(f, own)
	}
	if f.width() == f.free[black]+f.free[white] {
		e.release(f)
	}
}

// gather merges the fronts in which u waits, and makes u a free member of the result.
func (e *elimination) gather(u int32, c colour) (f *front, line int) {
	m := member{u, e.seatsOf[u]}
	e.seatsOf[u] = arrived
	if m.seats == 0 {
		f = e.newFront()
		f.free[c]++
		return f, e.lineOf(f, c, m)
	}
	seats := e.seats[m.seats] // a copy, as merging moves them
	for _, s := range seats {
		switch {
		case s.front == nil:
		case f == nil:
			f = s.front
		default:
			e.work += int64(f.width() * s.front.width() / 2)
			f = e.merge(f, s.front)
		}
	}
	line = e.seatIn(f, m).line
	e.releaseSeats(m.seats)
	f.members[c][line].seats = 0
	f.free[c]++
	return f, line
}

// partnerOf finds a free cell whose entry in a line of colour c is not zero.
func (f *front) partnerOf(c colour, line int) (partner int, found bool) {
	if f.free[c.other()] == 0 {
		return 0, false
	}
	for crossing, m := range f.members[c.other()] {
		if m.isFree() && !f.entry(c, line, crossing).isZero() {
			return crossing, true
		}
	}
	return 0, false
}

func (f *front) firstNonzero(c colour, line int) (crossing int, found bool) {
	for crossing := range f.members[c.other()] {
		if !f.entry(c, line, crossing).isZero() {
			return crossing, true
		}
	}
	return 0, false
}

// pivot clears a column with multiples of a row, and removes both.
func (e *elimination) pivot(f *front, row, column int) {
	from := f.row(row)
	pivot := from[column]
	from[column] = 0
	// Only the stretch of the row that is not zero needs adding.
	first, nonzero := f.firstNonzero(black, row)
	if nonzero {
		for from[len(from)-1].isZero() {
			from = from[:len(from)-1]
		}
		var scale residue // found only if needed, as it takes 70 multiplications
		for line := range f.members[black] {
			to := f.row(line)
			if to[column].isZero() {
				continue
			}
			if scale == 0 {
				scale = pivot.inverse().negated()
			}
			addMultiple(to[first:], to[column].times(scale).factor(), from[first:])
			e.work += int64(len(from) - first + 8)
		}
	}
	e.remove(f, black, row)
	e.remove(f, white, column)
	e.pieces++
}

// prune removes the free cells of colour c whose lines are combinations of the
// others'. They can never add to the rank.
func (e *elimination) prune(f *front, c colour) {
	crossings := len(f.members[c.other()])
	for line := len(f.members[c]) - 1; line >= 0; line-- {
		if !f.members[c][line].isFree() {
			continue
		}
		lead, nonzero := f.firstNonzero(c, line)
		if !nonzero {
			e.remove(f, c, line)
			continue
		}
		scale := f.entry(c, line, lead).inverse().negated()
		e.work += cellCost + int64(line)
		for target, m := range f.members[c][:line] {
			if !m.isFree() || f.entry(c, target, lead).isZero() {
				continue
			}
			multiple := f.entry(c, target, lead).times(scale)
			e.audit.combine(m.cell, multiple, f.members[c][line].cell)
			for crossing := lead; crossing < crossings; crossing++ {
				entry := f.entry(c, target, crossing)
				*entry = entry.plusProduct(multiple.factor(), *f.entry(c, line, crossing))
			}
			e.work += int64(2 * (crossings - lead))
		}
	}
	f.pruneAt[c] = 2 * f.free[c]
}
