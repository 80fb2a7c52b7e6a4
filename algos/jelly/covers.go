package jelly

import (
	"math"
	"slices"
)

// A coverSet has a bit for each cover.
type coverSet uint16

// keptCovers is one for each bit of a coverSet. A grid with four fans needs more than 8, and 64 are barely faster.
const keptCovers = 16

// covers are the vertex covers that an ensemble has needed. Each is kept valid as cells
// arrive, so its size stays an upper bound on the number of pieces.
type covers struct {
	*lattice
	omitting [][2][64]coverSet // by tile, colour and bit: those without that cell, if it is present
	sizes    []int
}

func newCovers(l *lattice) covers {
	return covers{lattice: l, omitting: make([][2][64]coverSet, len(l.tiles))}
}

// extend puts a new cell in each cover that omits one of its neighbours, and returns
// the size of the smallest.
func (k *covers) extend(c cell) (smallest int) {
	s, own := k.pointOf(c), c.colour()
	var needing coverSet
	for d := range direction(4) {
		v := s.toward(own, d)
		needing |= k.omitting[k.indexOf(v)][own.other()][v.bit()]
	}
	k.omitting[k.indexOf(s)][own][s.bit()] = ^needing
	smallest = math.MaxInt
	for i := range k.sizes {
		k.sizes[i] += int(needing >> i & 1)
		smallest = min(smallest, k.sizes[i])
	}
	return smallest
}

// learn adds a cover with one cell in each piece of d, which must be maximum. It takes
// the half of colour c, except in pieces that an alternating path from a free cell of
// that colour reaches. If there is no room, the largest cover goes. It returns its cost in steps.
func (k *covers) learn(d *draft, c colour) (steps int64) {
	before, f := d.steps(), &d.floods[c]
	for index := range d.tiles {
		if free := d.tiles[index].planes[c].free; free != 0 {
			x, y := d.placeOf(index)
			f.enter(index, int32(x), int32(y)).newClaimed = free
		}
	}
	d.floodAlone(c, noStepLimit)
	steps = d.steps() - before

	if len(k.sizes) < keptCovers {
		k.sizes = append(k.sizes, math.MaxInt)
	}
	cover := slices.Index(k.sizes, slices.Max(k.sizes))
	k.sizes[cover] = d.pieces
	for index := range d.tiles {
		planes, visited := &d.tiles[index].planes, f.trailIn(index)
		if planes[black].present()|planes[white].present() != 0 {
			steps++
			setOmitted(&k.omitting[index][c], cover, visited.claimed)
			setOmitted(&k.omitting[index][c.other()], cover, planes[c.other()].present()&^visited.reached)
		}
	}
	d.erase(c)
	return steps
}

// setOmitted says which cells of one tile and colour a cover omits.
func setOmitted(omitting *[64]coverSet, cover int, cells uint64) {
	for bit := range omitting {
		omitting[bit] = omitting[bit]&^(1<<cover) | coverSet(cells>>bit&1)<<cover
	}
}
