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
	"math"
	"math/bits"
)

// Bitboard searches 64 cells at a time, from both ends of the path that it hopes
// for. It is O(N⁴) at worst.
func Bitboard(g Grid) ([]int, error) { return method(bitboard).solve(g) }

func bitboard(a arrivals, best []int) int64 {
	b := newBoard(a.N)
	addInOrder(b, a, best)
	return b.steps
}

const (
	// blindSteps is how many tiles a flood tries before it looks for a target.
	blindSteps = 2
	// forwardShare is how many steps it takes for each that its target takes back.
	forwardShare = 7
)

type board struct {
	lattice
	adrift  [2]int // free cells in the sea, by colour
	targets [3]targetMap
	floods  [2]flood
	within  class // what the floods may enter
	waiting []int
	steps   int64 // tiles that floods have followed
	audited bool
	visited []int32 // if audited, the tiles that floods may have changed
}

func newBoard(n int) *board {
	b := &board{lattice: newLattice(n)}
	for k := range b.targets {
		b.targets[k] = newTargetMap(b.width)
	}
	for c := range b.floods {
		b.floods[c] = flood{colour: colour(c), queue: newTileQueue(b.width)}
	}
	return b
}

// tilingDirection is that of c's piece when the whole grid is cut along its rows.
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
		if b.connect(s, c, class(o), math.MaxInt64) {
			return true
		}
		b.settle(c, sea)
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
		if b.connect(s, c, sea, math.MaxInt64) {
			b.adrift[o]--
			return true
		}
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

// connect looks within a class for an augmenting path from s, and flips it. If
// there is none, the flood from s is left standing: it has run out, or has taken
// limit steps, or else the sea has no free cell left for it.
func (b *board) connect(s point, c colour, within class, limit int64) (found bool) {
	o := c.other()
	forward, backward := &b.floods[c&1], &b.floods[o&1]
	b.within = within
	b.start(c, s, s)
	steps, targetsLeft := int64(0), true
	for turn := 0; !found && !forward.queue.empty() && steps < limit; turn++ {
		if turn >= blindSteps && targetsLeft && len(backward.touched) == 0 {
			var target point
			target, targetsLeft = b.nearestTarget(o, s)
			if targetsLeft {
				b.start(o, target, s)
				b.aim(c, target)
			}
		}
		steps++
		if len(backward.touched) == 0 || turn%(forwardShare+1) != 0 {
			found = b.step(c)
			continue
		}
		found = b.step(o)
		if !found && backward.queue.empty() {
			b.giveUpTarget(o)
			if within == sea && b.adrift[o&1] == 0 {
				break
			}
		}
	}
	b.steps += steps
	b.erase(o)
	if found {
		b.erase(c)
	}
	return found
}

// giveUpTarget ends the flood from a target of colour c, which has run out.
func (b *board) giveUpTarget(c colour) {
	target := b.floods[c&1].root
	if b.within != sea {
		b.tileOf(target).planes[c&1].spent |= 1 << target.bit()
		b.erase(c)
		return
	}
	b.settle(c, class(c))
	b.adrift[c&1]--
	b.targets[c&1].mark(target)
}
