package jelly

// When two regions meet at a bottleneck, the maximum matching may swing to and fro
// through it. Each swing is a long path, and each time that the bottleneck is full a
// search floods a whole region in vain. Yet the same few states keep coming back.
//
// An ensemble keeps those states instead of moving between them. It has two matchings,
// which need not be maximum, and extends each by short searches only. It also has a
// few vertex covers. Every matching is a lower bound on the number of pieces, and every
// cover an upper bound. Only when the bounds differ does it search in full. A path then
// gives a new matching, and a failure a new cover.
//
// Invariant: between arrivals, the first matching is maximum.

import "math"

// shortSearch is the limit of a short search, in steps for each tile of the grid's width.
const shortSearch = 3

type ensemble struct {
	arrivals
	drafts [2]*draft
	spare  *draft
	covers covers
	cells  [2]int // present, by colour
	pieces int
	work   int64 // in steps
}

// A draft is a matching that need not be maximum. Its board has every cell in both
// colours' classes, so that searches may go anywhere.
type draft struct {
	*board
	pieces int
}

// newEnsemble starts from a board that holds the cells up to grade.
func newEnsemble(a arrivals, b *board, grade, pieces int) *ensemble {
	e := &ensemble{arrivals: a, covers: newCovers(a), pieces: pieces}
	for _, c := range a.order[:grade] {
		e.cells[c.colour()]++
	}
	copyOfBoard := func() *draft {
		d := &draft{board: newBoard(a.N)}
		d.copy(&draft{b, pieces})
		return d
	}
	e.drafts, e.spare = [2]*draft{copyOfBoard(), copyOfBoard()}, copyOfBoard()
	return e
}

// add reports whether the cell with the next grade made the maximum matching larger.
func (e *ensemble) add(grade int) (gained bool) {
	c := e.order[grade-1]
	e.cells[c.colour()]++
	e.work++
	atMost := min(e.pieces+1, e.covers.extend(c, grade), e.cells[black], e.cells[white])
	for _, d := range e.drafts {
		d.admit(c)
		if d.pieces < atMost {
			e.work += d.augment(c, shortSearch*int64(d.width))
		}
	}
	if e.drafts[1].pieces > e.drafts[0].pieces {
		e.drafts[0], e.drafts[1] = e.drafts[1], e.drafts[0]
	}
	if e.drafts[0].pieces < atMost {
		e.searchInFull(c, grade)
	}
	gained = e.drafts[0].pieces > e.pieces
	e.pieces = e.drafts[0].pieces
	return gained
}

// searchInFull works on a copy of the first draft, whose state is likely to come back.
func (e *ensemble) searchInFull(c cell, grade int) {
	e.spare.copy(e.drafts[0])
	e.work += int64(len(e.spare.tiles)/4) + e.spare.augment(c, math.MaxInt64)
	if e.spare.pieces > e.pieces {
		e.drafts, e.spare = [2]*draft{e.spare, e.drafts[0]}, e.drafts[1]
		return
	}
	e.covers.learn(e.spare.board, c.colour(), grade, e.pieces)
	e.work += int64(len(e.order) / 4)
}

func (d *draft) copy(from *draft) {
	d.pieces = from.pieces
	for index := range d.tiles {
		for c, p := range &from.tiles[index].planes {
			present := p.class[black] | p.class[white] | p.class[sea]
			d.tiles[index].planes[c] = plane{class: [3]uint64{present, present}, free: p.free, mateX: p.mateX, mateY: p.mateY}
			if p.free != 0 {
				d.targets[c].mark(d.pointIn(index, p.free))
			}
		}
	}
}

// admit adds a free cell.
func (d *draft) admit(c cell) {
	s := d.pointOf(c)
	own, mask := &d.tileOf(s).planes[c.colour()], uint64(1)<<s.bit()
	own.class[black] |= mask
	own.class[white] |= mask
	own.free |= mask
	d.targets[c.colour()].mark(s)
}

// augment looks for a path from a free cell, and returns how many steps it took.
func (d *draft) augment(c cell, limit int64) (steps int64) {
	s, own, before := d.pointOf(c), c.colour(), d.steps
	if _, _, isFree := d.around(d.tileOf(s), s, own); isFree != 0 {
		d.pair(&d.tileOf(s).planes[own], s, own, choose(isFree, own, tilingDirection(c)))
		d.pieces++
	} else if d.connect(s, own, class(own.other()), limit) {
		d.pieces++
	} else {
		d.erase(own)
	}
	return d.steps - before
}
