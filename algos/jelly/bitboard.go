package jelly

// A board is [Cover] on bit tiles, with a third class, the sea, between the two.
//
// Invariant: mates share a class. No alternating path from a black cell goes from
// the black class to the sea, or from either to the white class, and likewise for
// white. A free cell is in its own colour's class or in the sea, and the sea's free
// cells all have one colour. So no path joins two free cells.
//
// Cover floods all that it can reach before it gives up. Here a cell that finds no
// mate waits in the sea, and a later cell of the other colour searches toward it
// while it searches back. If there is no path, whichever side runs out first has
// visited a closed set, usually a small one, which can leave the sea.

import (
	"math/bits"
	"math/rand/v2"
)

// Bitboard searches 64 cells at a time, from both ends of the path that it hopes
// for. In open space it first walks those ends toward each other. It is O(N⁴) at worst.
func Bitboard(g Grid) ([]int, error) { return method(bitboard).solve(g) }

func bitboard(a arrivals, best []int) int64 {
	b := newBoard(a.N)
	addInOrder(b, a, best)
	return b.steps()
}

type board struct {
	lattice
	adrift  [2]int // free cells in the sea, by colour
	targets [3]targetMap
	floods  [2]flood
	within  class // what floods and walks may enter
	flooded int64 // tiles that floods have followed
	strides int64 // tiles that walkers have crossed
	wasted  int64 // steps of searches that found no path

	walkCredit    int64 // the steps that walks have saved; see chargeWalk
	floodsBegan   int64 // the value of flooded when the two floods last started
	roadMap       *roadMap
	surveyAt      int64    // the steps at which the road map is too old
	learningDoors bool     // from the next path that is flipped
	roomsEntered  []int32  // by the flood that pursues a target
	random        rand.PCG // for walks; its seed is fixed, so that steps can be compared

	audited bool
	visited []int32 // if audited, the tiles that floods and walks may have changed
}

func newBoard(n int) *board {
	b := &board{lattice: newLattice(n), roadMap: new(roadMap)}
	for k := range b.targets {
		b.targets[k] = targetMap{rows: make([]bitRow, b.width)}
	}
	for c := range b.floods {
		b.floods[c] = newFlood(&b.lattice)
	}
	return b
}

// stridesPerStep is how many strides take as long as one step of a flood.
const stridesPerStep = 3

// steps is the cost of all searches so far.
func (b *board) steps() int64 { return b.flooded + b.strides/stridesPerStep }

// tilingDirection returns the direction of c's piece when the whole grid is cut along its rows.
// Preferring it keeps the matching close to one that is known to be perfect.
func tilingDirection(c cell) direction { return direction(1 + c.row&1) }

func (b *board) add(c cell) bool { return b.place(b.pointOf(c), c.colour(), tilingDirection(c)) }

// addUnordered adds the cells above one grade and up to another in reading order,
// which keeps the paths short. It returns how many pieces that gained.
func (b *board) addUnordered(g Grid, above, upTo int) (gains int) {
	for row := range g.N {
		for column, grade := range g.Row(row) {
			if above < int(grade) && int(grade) <= upTo && b.add(cell{uint16(row), uint16(column)}) {
				gains++
			}
		}
	}
	return gains
}

// around returns the neighbours of s, which has colour c, that are in their own
// colour's class, in the sea, and free. Bit dx+8·dy stands for each.
func (b *board) around(t *tile, s point, c colour) (inOwn, inSea, isFree uint64) {
	o := c.other() & 1
	if corner := (point{s.x - int(c), s.y - int(c)}); corner.x&7 != 7 && corner.y&7 != 7 {
		p, bit := &t.planes[o], corner.bit()
		return p.class[o] >> bit & square2, p.class[sea] >> bit & square2, p.free >> bit & square2
	}
	for _, offset := range [4]uint{0, 1, 8, 9} {
		v := point{s.x - int(c) + int(offset&1), s.y - int(c) + int(offset>>3)}
		p, bit := &b.tileOf(v).planes[o], v.bit()
		inOwn |= p.class[o] >> bit & 1 << (offset & 63)
		inSea |= p.class[sea] >> bit & 1 << (offset & 63)
		isFree |= p.free >> bit & 1 << (offset & 63)
	}
	return inOwn, inSea, isFree
}

const square2 = 0x303

// place adds the cell s of colour c, and reports whether the matching grew.
func (b *board) place(s point, c colour, preferred direction) bool {
	c &= 1
	o, t := c.other(), b.tileOf(s)
	inOther, inSea, isFree := b.around(t, s, c)
	own, mask := &t.planes[c], uint64(1)<<s.bit()
	own.spent &^= mask
	if isFree&inOther != 0 {
		own.class[o] |= mask
		b.pair(own, s, c, choose(isFree&inOther, c, preferred))
		return true
	}
	if inOther != 0 {
		own.class[o] |= mask
		own.free |= mask
		if b.connect(s, c, class(o), noStepLimit) {
			return true
		}
		b.settle(c, sea)
		if root := b.floods[c].root; root != s {
			// It has walked away from those neighbours.
			s, isFree = root, 0
			own, mask = &b.tileOf(s).planes[c], 1<<s.bit()
		}
	}
	own.class[sea] |= mask
	if isFree&inSea != 0 {
		b.pair(own, s, c, choose(isFree&inSea, c, preferred))
		b.adrift[o]--
		return true
	}
	own.free |= mask
	if b.adrift[o] > 0 {
		if inOther|inSea == 0 {
			own.class[sea] &^= mask
			own.class[c] |= mask
			b.targets[c].mark(s)
			return false
		}
		if b.connect(s, c, sea, noStepLimit) {
			b.adrift[o]--
			return true
		}
		s = b.floods[c].root
		if b.adrift[o] > 0 {
			b.settle(c, class(c))
			b.targets[c].mark(s)
			return false
		}
		b.erase(c)
	}
	b.adrift[c]++
	b.targets[sea].mark(s)
	return false
}

// choose picks one of the neighbours that around gave.
func choose(neighbours uint64, c colour, preferred direction) direction {
	// Seen from white, the directions run backward.
	mirror := direction(3 * c)
	if directions := neighbours&3 | neighbours>>6; directions>>(preferred^mirror)&1 == 0 {
		return direction(bits.TrailingZeros64(directions)) ^ mirror
	}
	return preferred
}

// pair makes a piece of s, which has colour c, and its neighbour in direction d.
func (b *board) pair(own *plane, s point, c colour, d direction) {
	v := s.toward(c, d)
	other := &b.tileOf(v).planes[c.other()&1]
	own.setMate(s.bit(), d)
	other.setMate(v.bit(), d)
	own.free &^= 1 << s.bit()
	other.free &^= 1 << v.bit()
}
