package jelly

// When regions meet at a bottleneck, the maximum matching may swing to and fro
// through it. Each swing is a long path, and each time that the bottleneck is full a
// search floods a whole region in vain. Yet the same few states keep coming back.
//
// An ensemble keeps those states instead of moving between them. It has a matching and
// some vertex covers. The matching is a lower bound on the number of pieces, and every
// cover an upper bound. It searches only when the bounds differ. A failure gives a new
// cover. A long path gives a new matching, and the old one is extended too, by short
// searches, for as long as that saves more than it costs.
//
// Invariant: between arrivals, the first matching is maximum.

const (
	// ensembleSize is the least N at which an ensemble halves the steps of any shape.
	ensembleSize = 80
	// shortSearch is the limit of a short search, in steps for each tile of the grid's width.
	shortSearch = 3
	// maxCredit is how many long searches' worth of savings the second matching may hold.
	maxCredit = 8
	// secondLossShare lets the second matching waste 1/secondLossShare of the work, so that it is tried again now and then.
	secondLossShare = 64
)

// These are how much of each chore takes as long as one step of a flood.
const coversExtendedPerStep, tilesOfACoverPerStep, tilesOfADraftPerStep = 16, 64, 8

type ensemble struct {
	first, second *draft
	covers        covers

	work           int64 // in steps, as are the rest
	boardWork      int64 // an estimate of what a board would have taken instead
	secondSaving   int64 // what the second draft has saved, less what it has cost
	longSearchCost int64 // the steps of the last search in full
	credit         int64 // the second draft is out of date unless this is positive
}

// A draft is a matching that need not be maximum. Its board has every cell in both
// colours' classes, so that searches may go anywhere.
type draft struct {
	*board
	pieces int
}

// newEnsemble starts from a board whose matching has so many pieces.
func newEnsemble(b *board, pieces int) *ensemble {
	e := &ensemble{first: &draft{board: newBoard(b.n)}, second: &draft{board: newBoard(b.n)}, covers: newCovers(b, pieces)}
	e.first.roadMap, e.second.roadMap = b.roadMap, b.roadMap
	e.first.copy(&draft{b, pieces})
	return e
}

// add reports whether a new cell made the maximum matching larger.
func (e *ensemble) add(c cell) (gained bool) {
	before, limit := e.first.pieces, int64(noStepLimit)
	if e.credit > 0 || e.secondSaving+e.work/secondLossShare >= 0 {
		limit = shortSearch * int64(e.first.width)
	}
	e.boardWork += e.covers.extend(c)
	atMost := e.covers.smallest.size
	steps := e.first.extend(c, atMost, limit)
	if e.credit > 0 {
		e.extendSecond(c, atMost, limit)
	}
	if wasCutShort := !e.first.floods[c.colour()].queue.empty(); wasCutShort {
		steps += e.searchInFull(c.colour(), steps)
	}
	e.work += steps + 1 + int64(len(e.covers.all)/coversExtendedPerStep)
	if e.first.pieces < atMost {
		steps = e.covers.learn(&e.first.floods[c.colour()], c.colour(), steps)
		e.first.erase(c.colour())
		e.work += int64(len(e.first.tiles) / tilesOfACoverPerStep)
	}
	e.boardWork += steps
	return e.first.pieces > before
}

// extendSecond makes the second draft the first, if it gets further.
func (e *ensemble) extendSecond(c cell, atMost int, limit int64) {
	steps := e.second.extend(c, atMost, limit)
	e.work += steps
	e.secondSaving -= steps
	e.credit -= steps
	if e.second.pieces > e.first.pieces {
		e.first, e.second = e.second, e.first
		e.boardWork += e.longSearchCost
		e.secondSaving += e.longSearchCost
		e.credit = min(e.credit+e.longSearchCost, maxCredit*e.longSearchCost)
	}
	e.second.erase(c.colour())
}

// searchInFull starts a short search from colour c again with no limit, wherever its root has walked to.
// The short one's steps are lost. The second draft keeps the state before it, as that is likely to come back.
func (e *ensemble) searchInFull(c colour, lost int64) (steps int64) {
	e.first.erase(c)
	e.second.copy(e.first)
	copyCost := int64(len(e.first.tiles) / tilesOfADraftPerStep)
	steps = e.first.augment(e.first.floods[c].root, c, noStepLimit)
	e.work += copyCost
	e.boardWork -= lost
	e.secondSaving -= lost + copyCost
	e.longSearchCost, e.credit = steps, steps+copyCost
	return steps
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

// extend adds a free cell. Unless the draft has atMost pieces, it augments from there.
func (d *draft) extend(c cell, atMost int, limit int64) (steps int64) {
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
	return d.augment(s, c.colour(), limit)
}

// augment looks for a path from the free cell s of colour c. If it finds none, it leaves that colour's flood standing.
func (d *draft) augment(s point, c colour, limit int64) (steps int64) {
	before := d.steps()
	if d.connect(s, c, class(c.other()), limit) {
		d.pieces++
	} else {
		d.targets[c].mark(d.floods[c].root)
	}
	return d.steps() - before
}
