package jelly

// A free cell can walk. It makes a piece with a neighbour, whose old mate is then the
// free cell. That shifts an alternating path as it goes, with no search and no way back.
//
// Within a class a walk keeps the board's invariant and the matching's size, and the
// walker can reach the same free cells as before. Where no cell is absent, a walker that
// keeps to one direction always gets further, since no neighbour's mate is the walker.

import "math/bits"

// A walker is a free cell that may walk.
type walker struct {
	at     point
	colour colour
}

// walk moves a walker toward a goal, until it is near or gets no nearer. If it is about
// to step onto a free cell, it makes a piece with it and returns true.
func (b *board) walk(w *walker, goal point) (paired bool) {
	const (
		near        = 6 // a stride ends only at a tile's edge, so no aim is much better
		maxSetbacks = 2 // one for the way round a small hole
	)
	c, at := w.colour&1, w.at
	b.tileOf(at).planes[c].free &^= 1 << at.bit()
	for least, setbacks := gap(at, goal), 0; least > near && setbacks < maxSetbacks; {
		d, length, ok := b.steer(c, at, goal)
		if !ok {
			break
		}
		v := at.toward(c, d)
		if b.tileOf(v).planes[c.other()&1].free>>v.bit()&1 != 0 {
			b.pair(&b.tileOf(at).planes[c], at, c, d)
			if b.audited {
				b.visited = append(b.visited, int32(b.indexOf(v)))
			}
			return true
		}
		at = straights[c][d&3](b, v, length).toward(c.other(), d)
		setbacks++
		if left := gap(at, goal); left < least {
			least, setbacks = left, 0
		}
	}
	own := &b.tileOf(at).planes[c]
	own.free |= 1 << at.bit()
	own.spent &^= 1 << at.bit()
	w.at = at
	return false
}

// steer returns the direction that leads best to the goal, and how many of the grid's
// cells to go that way. If that is blocked, it returns a short way to either side.
func (b *board) steer(c colour, u, goal point) (d direction, length int, ok bool) {
	const overshoot = 4 // of the last stride, on average
	dx, dy := goal.x-u.x, goal.y-u.y
	d = direction(uint(-dx)>>63|uint(-dy)>>63<<1) ^ direction(3*c)
	if b.isOpen(c, u, d) {
		return d, abs(dx) + abs(dy) - overshoot, true
	}
	if abs(dy) < abs(dx) {
		d ^= 2
	} else {
		d ^= 1
	}
	if b.isOpen(c, u, d) {
		return d, 0, true
	}
	return d ^ 3, 0, b.isOpen(c, u, d^3)
}

// isOpen reports whether u, of colour c, has a neighbour in direction d in the class being searched.
func (b *board) isOpen(c colour, u point, d direction) bool {
	v := u.toward(c, d)
	return b.tileOf(v).planes[c.other()&1].class[b.within]>>v.bit()&1 != 0
}

// A heading is a direction that is known when compiling, as an origin is a colour.
type (
	to0     [0]struct{}
	to1     [1]struct{}
	to2     [2]struct{}
	to3     [3]struct{}
	heading interface{ to0 | to1 | to2 | to3 }
)

var straights = [2][4]func(*board, point, int) point{
	{straight[fromBlack, to0], straight[fromBlack, to1], straight[fromBlack, to2], straight[fromBlack, to3]},
	{straight[fromWhite, to0], straight[fromWhite, to1], straight[fromWhite, to2], straight[fromWhite, to3]},
}

// straight walks in one direction, a stride through a tile at a time, until it is blocked
// or has gone more than length. It follows v, the neighbour that the walker takes next,
// and returns the last such, which was not taken.
func straight[From origin, To heading](b *board, v point, length int) point {
	var from From
	var to To
	c, d := colour(len(from)), direction(len(to))
	allX, allY := -uint64(d&1), -uint64(d>>1)
	across, down := 1-2*int(c), (1-2*int(c))*b.width
	// Along each axis, v moves in the way that the flood from one of the colours spreads.
	likeX, likeY := c^colour(^d&1), c^colour(^d>>1&1)
	stepX, stepY := 1-2*int(likeX), 1-2*int(likeY)
	lastColumn, lastRow := nearColumn(likeX.other()), ahead(likeY, ^uint64(0), 56)

	for finish := v.x*stepX + v.y*stepY + length; v.x*stepX+v.y*stepY <= finish; {
		b.strides++
		index := b.indexOf(v)
		other := &b.tiles[index].planes[c.other()]
		open := other.class[b.within] &^ other.free
		movesX, movesY := other.mateX^allX, other.mateY^allY
		staying := open &^ (movesX & lastColumn) &^ (movesY & lastRow)
		onlyX, onlyY, both := staying&^movesY, staying&^movesX, staying&movesX&movesY
		var path uint64
		for at := uint64(1) << v.bit(); at != 0; {
			path |= at
			at = ahead(likeX, at&onlyX, 1) | ahead(likeY, at&onlyY, 8) | ahead(likeY, ahead(likeX, at&both, 1), 8)
		}
		last := path &^ staying
		bit := bits.TrailingZeros64(last) & 63
		v = point{v.x&^7 | bit&7, v.y&^7 | bit>>3}

		// The new mates lie one step back, some of them in the three tiles behind.
		taken := path & open
		other.setMates(taken, allX, allY)
		here, beside := taken, uint64(0)
		if d&1 != 0 {
			here, beside = back(c, taken&^nearColumn(c), 1), ahead(c, taken&nearColumn(c), 7)
		}
		if d&2 != 0 {
			b.tiles[index-down].planes[c].setMates(ahead(c, here, 56), allX, allY)
			if d&1 != 0 {
				b.tiles[index-down-across].planes[c].setMates(ahead(c, beside, 56), allX, allY)
			}
			here, beside = back(c, here, 8), back(c, beside, 8)
		}
		b.tiles[index].planes[c].setMates(here, allX, allY)
		if d&1 != 0 {
			b.tiles[index-across].planes[c].setMates(beside, allX, allY)
		}
		if b.audited {
			b.visited = append(b.visited, int32(index), int32(index-across), int32(index-down), int32(index-down-across))
		}

		if last&open == 0 {
			break
		}
		v.x += stepX * int(movesX>>bit&1)
		v.y += stepY * int(movesY>>bit&1)
	}
	return v
}
