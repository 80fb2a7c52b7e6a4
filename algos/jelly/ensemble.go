package jelly

// When two regions meet at a bottleneck, the maximum matching may swing to and fro
// through it. Each swing is a long path, and each time that the bottleneck is full a
// search floods a whole region in vain. Yet the same few states keep coming back.
//
// An ensemble keeps those states instead of moving between them. It has a matching and
// some vertex covers. The matching is a lower bound on the number of pieces, and every
// cover an upper bound. Only when the bounds differ after a short search does it search in
// full. A failure then gives a new cover. A path gives a new matching, and the old one is
// extended too, by short searches, for as long as that saves more than it costs.
//
// Invariant: between arrivals, the first matching is maximum.

// ensembleSize is the least N at which any shape takes fewer steps with an ensemble.
const ensembleSize = 60

// shortSearch is the limit of a short search, in steps for each tile of the grid's width.
const shortSearch = 3

// maxCredit is how many full searches' worth of savings the second matching may hold.
const maxCredit = 8

type ensemble struct {
	arrivals
	first, second, spare *draft
	covers               covers
	cells                [2]int // present, by colour
	pieces               int
	work                 int64 // in steps, as are the rest
	saved                int64 // by the second draft, at the least
	fullSearchCost       int64 // of the last that found a path
	credit               int64 // the second draft is out of date unless this is positive
}

// A draft is a matching that need not be maximum. Its board has every cell in both
// colours' classes, so that searches may go anywhere.
type draft struct {
	*board
	pieces int
}

// newEnsemble starts from a board that holds the cells up to grade.
func newEnsemble(a arrivals, b *board, grade, pieces int) *ensemble {
	newDraft := func() *draft {
		d := &draft{board: newBoard(a.N)}
		d.roadMap = b.roadMap
		return d
	}
	e := &ensemble{arrivals: a, first: newDraft(), second: newDraft(), spare: newDraft(), covers: newCovers(&b.lattice), pieces: pieces}
	e.first.copy(&draft{b, pieces})
	for _, c := range a.order[:grade] {
		e.cells[c.colour()]++
	}
	return e
}

// add reports whether the cell with the next grade made the maximum matching larger.
func (e *ensemble) add(grade int) (gained bool) {
	c := e.order[grade-1]
	e.cells[c.colour()]++
	atMost := min(e.pieces+1, e.covers.extend(c), e.cells[black], e.cells[white])
	e.work += 1 + e.first.extend(c, atMost)
	if e.credit > 0 {
		steps := e.second.extend(c, atMost)
		e.work += steps
		e.credit -= steps
		if e.second.pieces > e.first.pieces {
			e.first, e.second = e.second, e.first
			e.saved += e.fullSearchCost
			e.credit = min(e.credit+e.fullSearchCost, maxCredit*e.fullSearchCost)
		}
	}
	if e.first.pieces < atMost {
		e.searchInFull(c.colour())
	}
	gained = e.first.pieces > e.pieces
	e.pieces = e.first.pieces
	return gained
}

// searchInFull takes up the first draft's short search from colour c, wherever its root
// has walked to. It works on a copy, as that draft's state is likely to come back.
func (e *ensemble) searchInFull(c colour) {
	e.spare.copy(e.first)
	copyCost := int64(len(e.spare.tiles) / 8)
	cost := copyCost + e.spare.augment(e.first.floods[c].root, c, noStepLimit)
	e.work += cost
	if e.spare.pieces == e.pieces {
		e.work += e.covers.learn(e.spare, c)
		return
	}
	e.first, e.second, e.spare = e.spare, e.first, e.second
	e.fullSearchCost, e.credit = cost, cost
}

func (d *draft) copy(from *draft) {
	d.pieces = from.pieces
	for index := range d.tiles {
		for c := range colour(2) {
			p, q := &from.tiles[index].planes[c], &d.tiles[index].planes[c]
			q.class[black], q.class[white] = p.present(), p.present()
			q.free, q.mateX, q.mateY, q.spent = p.free, p.mateX, p.mateY, 0
			if p.free != 0 {
				d.targets[c].mark(d.pointIn(index, p.free))
			}
		}
	}
}

// extend adds a free cell. Unless the draft has atMost pieces, it makes a short search from
// there, and returns how many steps that took.
func (d *draft) extend(c cell, atMost int) (steps int64) {
	s := d.pointOf(c)
	own, mask := &d.tileOf(s).planes[c.colour()], uint64(1)<<s.bit()
	own.class[black] |= mask
	own.class[white] |= mask
	own.free |= mask
	d.targets[c.colour()].mark(s)
	if d.pieces >= atMost {
		return 0
	}
	if _, _, isFree := d.around(d.tileOf(s), s, c.colour()); isFree != 0 {
		d.pair(own, s, c.colour(), choose(isFree, c.colour(), tilingDirection(c)))
		d.pieces++
		return 0
	}
	return d.augment(s, c.colour(), shortSearch*int64(d.width))
}

// augment looks for a path from the free cell s of colour c, and returns how many steps it took.
func (d *draft) augment(s point, c colour, limit int64) (steps int64) {
	before := d.steps()
	if d.connect(s, c, class(c.other()), limit) {
		d.pieces++
	} else {
		d.erase(c)
		d.targets[c].mark(d.floods[c].root)
	}
	return d.steps() - before
}
