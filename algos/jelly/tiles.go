package jelly

// The grid is turned by 45°, so that each colour forms a square lattice of its
// own: black at (x, y) touches white at (x+dx, y+dy) for dx and dy in {0, 1}. Each
// lattice is cut into 8×8 tiles, and each fact about a tile's cells is one word,
// with cell (x, y) at bit 8y+x. Moving every cell at once is then a shift.

import (
	"math/bits"

	"github.com/algolab/algolab/algos/internal/pages"
)

// tileSide is the number of cells along a tile.
const tileSide = 8

// A class is a colour's class, as in [Cover], or the sea between them.
type class uint8

const sea class = 2

// A plane is the state of one colour's cells in a tile.
type plane struct {
	class        [3]uint64 // a present cell is in just one
	free         uint64
	mateX, mateY uint64 // dx and dy of a matched cell's piece
	spent        uint64 // free cells that are no longer worth aiming at
	_            uint64 // makes a plane one line of the cache
}

func (p *plane) present() uint64 { return p.class[black] | p.class[white] | p.class[sea] }

type tile struct{ planes [2]plane }

// A point is a place in a colour's lattice.
type point struct{ x, y int }

// A direction is dx + 2·dy.
type direction uint

// toward returns the neighbour in direction d of p, which has colour c.
func (p point) toward(c colour, d direction) point {
	sign := 1 - 2*int(c)
	return point{p.x + sign*int(d&1), p.y + sign*int(d>>1)}
}

func (p point) bit() uint { return uint(p.y<<3|p.x&7) & 63 }

// gap is the number of pieces on a straight path from p to q.
func gap(p, q point) int { return max(abs(p.x-q.x), abs(p.y-q.y)) }

// atMost returns the goal, or the point at that gap on the way to it.
func (p point) atMost(limit int, goal point) point {
	length := gap(p, goal)
	if length <= limit {
		return goal
	}
	return point{p.x + (goal.x-p.x)*limit/length, p.y + (goal.y-p.y)*limit/length}
}

// directionAt reads a direction from its two words.
func directionAt(dx, dy uint64, bit uint) direction {
	return direction(dx>>(bit&63)&1 | dy>>(bit&63)&1<<1)
}

func (p *plane) setMate(bit uint, d direction) {
	mask := uint64(1) << (bit & 63)
	p.mateX ^= (p.mateX ^ -uint64(d&1)) & mask
	p.mateY ^= (p.mateY ^ -uint64(d>>1)) & mask
}

// setMates turns the pieces of some cells one way. Each of dx and dy is all ones or all zeros.
func (p *plane) setMates(cells, dx, dy uint64) {
	p.mateX = p.mateX&^(cells&^dx) | cells&dx
	p.mateY = p.mateY&^(cells&^dy) | cells&dy
}

// A lattice holds the tiles, with a border of empty ones.
type lattice struct {
	tiles      []tile
	n, width   int
	reciprocal uint64 // divides a tile's index by width
}

func newLattice(n int) lattice {
	// An odd width keeps a column of tiles from falling into one set of the cache.
	width := (n/tileSide + 3) | 1
	return lattice{pages.Make[tile](width * width), n, width, 1<<32/uint64(width) + 1}
}

func (l *lattice) pointOf(c cell) point {
	row, column := int(c.row), int(c.column)
	return point{(row+column+1)>>1 + 8, (row-column+l.n+1)>>1 + 8}
}

func (l *lattice) indexOf(p point) int { return p.y>>3*l.width + p.x>>3 }

func (l *lattice) tileOf(p point) *tile { return &l.tiles[l.indexOf(p)] }

// placeOf returns a tile's column and row.
func (l *lattice) placeOf(index int) (x, y int) {
	y = int(uint64(index) * l.reciprocal >> 32)
	return index - y*l.width, y
}

// pointIn returns the first of some cells of a tile.
func (l *lattice) pointIn(index int, cells uint64) point {
	x, y := l.placeOf(index)
	bit := bits.TrailingZeros64(cells)
	return point{x<<3 | bit&7, y<<3 | bit>>3}
}

func (l *lattice) centreOf(index int) point { return l.pointIn(index, 1<<point{4, 4}.bit()) }

// mateOf returns the other cell in the piece of p, which has colour c.
func (l *lattice) mateOf(p point, c colour) point {
	own := &l.tileOf(p).planes[c&1]
	return p.toward(c, directionAt(own.mateX, own.mateY, p.bit()))
}
