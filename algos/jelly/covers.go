package jelly

import (
	"cmp"
	"math"
	"slices"
)

// keptCovers is enough for six fans. More save as little as they cost to extend.
const keptCovers = 32

// A vertexCover is kept valid as cells arrive, so its size stays an upper bound on the number of pieces.
type vertexCover struct {
	omitted [][2]uint64 // by tile and colour: the cells that are present and not in it
	size    int
	// stepsPerCell is the cost of the failed search that found it, over its size then. That cost grows with the grid's regions.
	stepsPerCell float64
}

// covers are those that an ensemble has needed.
type covers struct {
	*lattice
	all []*vertexCover
	// smallest has, between arrivals, one cell in each piece of any maximum matching.
	smallest *vertexCover
}

// newCovers starts with the cover that proves a board's matching maximum.
func newCovers(b *board, pieces int) covers {
	first := &vertexCover{omitted: make([][2]uint64, len(b.tiles)), size: pieces}
	freeInSea := black
	if b.adrift[white] > 0 {
		freeInSea = white
	}
	for index := range b.tiles {
		planes := &b.tiles[index].planes
		first.omitted[index] = [2]uint64{planes[black].class[black], planes[white].class[white]}
		first.omitted[index][freeInSea] |= planes[freeInSea].class[sea]
	}
	return covers{&b.lattice, []*vertexCover{first}, first}
}

// extend puts a new cell in each cover that omits one of its neighbours. If another cover is then
// the smallest, a board would have searched in vain to find it, for about so many steps.
func (k *covers) extend(c cell) (saved int64) {
	s, own, other := k.pointOf(c), c.colour()&1, c.colour().other()&1
	var tiles [4]int
	var masks [4]uint64
	for d := range direction(4) {
		v := s.toward(own, d)
		tiles[d], masks[d] = k.indexOf(v), 1<<v.bit()
	}
	index, bit, smallest := k.indexOf(s), s.bit(), k.all[0]
	for _, cover := range k.all {
		o := cover.omitted
		needed := min(1, o[tiles[0]][other]&masks[0]|o[tiles[1]][other]&masks[1]|o[tiles[2]][other]&masks[2]|o[tiles[3]][other]&masks[3])
		o[index][own] |= (1 - needed) << bit
		if cover.size += int(needed); cover.size < smallest.size {
			smallest = cover
		}
	}
	// On a tie the old one stays, since learn needs a cover that was the smallest before this cell.
	if smallest.size == k.smallest.size {
		return 0
	}
	k.smallest = smallest
	return int64(smallest.stepsPerCell * float64(smallest.size))
}

// learn makes a smaller cover from a flood of colour c that has run out, after so many steps. The flood claimed
// one more cell than it reached, and those that it claimed have no other neighbours, so the reached cells can replace them.
// If there is no room, the largest cover goes. It returns about how many of those steps a board would have taken.
func (k *covers) learn(f *flood, c colour, steps int64) (boardSteps int64) {
	if len(k.all) < keptCovers {
		k.all = append(k.all, &vertexCover{omitted: make([][2]uint64, len(k.tiles)), size: math.MaxInt})
	}
	cover := slices.MaxFunc(k.all, func(a, b *vertexCover) int { return cmp.Compare(a.size, b.size) })
	copy(cover.omitted, k.smallest.omitted)
	var changed int64
	for _, visited := range f.trails[1:] {
		if visited.claimed&^cover.omitted[visited.tile][c] != 0 {
			changed++
		}
		cover.omitted[visited.tile][c] |= visited.claimed
		cover.omitted[visited.tile][c.other()] &^= visited.reached
	}
	cover.size = k.smallest.size - 1
	k.smallest = cover
	// A board enters only the tiles in which its cover changes.
	boardSteps = steps * changed / int64(len(f.trails)-1)
	cover.stepsPerCell = float64(boardSteps) / float64(max(1, cover.size))
	return boardSteps
}
