package jelly

// A flood is a search for an augmenting path from one free cell, a tile at a time.
// In a tile it alternates two steps on whole words: reached cells to their mates,
// which it claims, and claimed cells to their neighbours, which it reaches.
//
// Two floods, one from each colour, may run against each other. Invariant: no piece
// is followed by both, since a flood stops on claiming a cell that the other has
// reached. So the two halves of a path are disjoint.

// The flood from white is the mirror image of the flood from black. Go compiles a
// generic function once for each of these types, so every shift is by a constant.
type (
	fromBlack [black]struct{}
	fromWhite [white]struct{}
	origin    interface{ fromBlack | fromWhite }
)

// ahead moves cells k bits toward the neighbours of colour c; back moves them away.
func ahead(c colour, cells uint64, k uint) uint64 {
	if c == black {
		return cells << k
	}
	return cells >> k
}

func back(c colour, cells uint64, k uint) uint64 { return ahead(c.other(), cells, k) }

// nearColumn is the column of a tile that c's neighbours lie away from.
func nearColumn(c colour) uint64 {
	if c == black {
		return 0x0101010101010101
	}
	return 0x8080808080808080
}

type flood struct {
	colour  colour
	root    point
	queue   tileQueue
	touched []int32
}

// step follows the flood from c through its next tile. If that completes an
// augmenting path, it flips the path and returns true.
func (b *board) step(c colour) bool {
	if c == black {
		return stepFrom[fromBlack](b)
	}
	return stepFrom[fromWhite](b)
}

func stepFrom[From origin](b *board) bool {
	var from From
	c := colour(len(from))
	near, far := nearColumn(c), nearColumn(c.other())
	f := &b.floods[c]
	index := f.queue.pop(b.tiles, c)
	t := &b.tiles[index]
	own, other := &t.trails[c], &t.planes[c.other()]

	followed := own.reached &^ own.newReached
	if ends := spread[From](t, other.class[b.within]&^own.reached); ends != 0 {
		if goals := own.reached & other.free; goals != 0 {
			b.flip(c, b.pointIn(index, goals))
		} else {
			b.join(c, b.pointIn(index, ends))
		}
		return true
	}
	allReached, allClaimed, mateX, mateY := own.reached&^followed, own.claimed, other.mateX, other.mateY

	// Mates cross into the three tiles behind, and neighbours into the three ahead.
	across, down := 1-2*int(c), (1-2*int(c))*b.width
	sideways, upward := allReached&mateX, allReached&mateY
	if mates := ahead(c, sideways&near&^mateY, 7) | back(c, sideways&near&mateY, 1); mates != 0 {
		b.enter(f, index-across).newClaimed |= mates
	}
	if mates := ahead(c, upward&^mateX, 56) | ahead(c, upward&mateX&^near, 55); mates != 0 {
		b.enter(f, index-down).newClaimed |= mates
	}
	if mates := ahead(c, sideways&upward, 63); mates != 0 {
		b.enter(f, index-down-across).newClaimed |= mates
	}
	unreached := func(index int) uint64 {
		t := &b.tiles[index]
		return t.planes[c.other()].class[b.within] &^ t.trails[c].reached
	}
	edge := back(c, allClaimed&far, 7)
	if cells := (edge | ahead(c, edge, 8)) & unreached(index+across); cells != 0 {
		b.enter(f, index+across).reach(cells, cells, cells&^edge)
	}
	edge = back(c, allClaimed, 56)
	if cells := (edge | ahead(c, edge&^far, 1)) & unreached(index+down); cells != 0 {
		b.enter(f, index+down).reach(cells, cells&^edge, cells)
	}
	if cells := back(c, allClaimed, 63) & unreached(index+down+across); cells != 0 {
		b.enter(f, index+down+across).reach(cells, cells, cells)
	}
	return false
}

// spread floods the open cells of one tile. It stops early at free cells, or at
// cells that the other flood has reached, and returns those. It works on the tile
// in place because its dozen words would not fit in registers.
//
//go:noinline
func spread[From origin](t *tile, open uint64) (ends uint64) {
	var from From
	c := colour(len(from))
	own, other := &t.trails[c], &t.planes[c.other()]
	reached, claimed := own.newReached, own.newClaimed
	own.newReached, own.newClaimed = 0, 0
	for {
		if ends = reached & other.free; ends != 0 {
			return ends
		}
		sideways := reached & other.mateX
		upright := reached ^ sideways
		sideways &^= nearColumn(c)
		raised := upright&other.mateY | back(c, sideways&other.mateY, 1)
		claimed |= upright&^other.mateY | back(c, sideways&^other.mateY, 1) | back(c, raised, 8)
		own.claimed |= claimed
		if ends = claimed & t.trails[c.other()].reached; ends != 0 {
			return ends
		}
		row := claimed | ahead(c, claimed, 1)&^nearColumn(c)
		if reached = (row | ahead(c, row, 8)) & open; reached == 0 {
			return 0
		}
		own.reached |= reached
		own.parentY |= reached &^ row
		own.parentX |= reached &^ (claimed | ahead(c, claimed, 8)&^row)
		open, claimed = open^reached, 0
	}
}

func (t *trail) reach(cells, byX, byY uint64) {
	t.reached |= cells
	t.newReached |= cells
	t.parentX |= byX
	t.parentY |= byY
}

// enter queues a tile that the caller is about to give new cells.
func (b *board) enter(f *flood, index int) *trail {
	t := &b.tiles[index].trails[f.colour&1]
	if t.newReached|t.newClaimed == 0 {
		x, y := b.placeOf(index)
		f.queue.push(t, index, x, y)
		if !t.touched {
			t.touched, f.touched = true, append(f.touched, int32(index))
		}
	}
	return t
}

// start begins the flood from colour c at a free cell.
func (b *board) start(c colour, root, goal point) {
	f := &b.floods[c&1]
	f.root, f.queue.goal = root, goal
	b.enter(f, b.indexOf(root)).newClaimed = 1 << root.bit()
}

// aim points the flood from colour c at a new goal.
func (b *board) aim(c colour, goal point) {
	queue := &b.floods[c&1].queue
	waiting := b.waiting[:0]
	for !queue.empty() {
		waiting = append(waiting, queue.pop(b.tiles, c))
	}
	queue.goal, b.waiting = goal, waiting
	for _, index := range waiting {
		x, y := b.placeOf(index)
		queue.push(&b.tiles[index].trails[c&1], index, x, y)
	}
}

// erase ends the flood from colour c.
func (b *board) erase(c colour) {
	f := &b.floods[c&1]
	for _, index := range f.touched {
		b.tiles[index].trails[c&1] = trail{}
	}
	if b.audited {
		b.visited = append(b.visited, f.touched...)
	}
	f.touched = f.touched[:0]
	f.queue.clear()
}

// settle ends a flood that has run out, and moves all that it visited to a class.
func (b *board) settle(c colour, to class) {
	for _, index := range b.floods[c&1].touched {
		t := &b.tiles[index]
		visited, own, other := &t.trails[c&1], &t.planes[c&1], &t.planes[c.other()&1]
		own.class[b.within] &^= visited.claimed
		own.class[to] |= visited.claimed
		other.class[b.within] &^= visited.reached
		other.class[to] |= visited.reached
	}
	b.erase(c)
}

// flip shifts the pieces along the path from the root of c's flood to v, a cell that it reached.
func (b *board) flip(c colour, v point) {
	b.tileOf(v).planes[c.other()&1].free &^= 1 << v.bit()
	if c == black {
		flipFrom[fromBlack](&b.lattice, v)
	} else {
		flipFrom[fromWhite](&b.lattice, v)
	}
}

func flipFrom[From origin](l *lattice, v point) {
	var from From
	c := colour(len(from))
	for {
		t, bit := l.tileOf(v), v.bit()
		d := directionAt(t.trails[c].parentX, t.trails[c].parentY, bit)
		t.planes[c.other()].setMate(bit, d)
		u := v.toward(c.other(), d)
		own, bit := &l.tileOf(u).planes[c], u.bit()
		v = u.toward(c, directionAt(own.mateX, own.mateY, bit))
		own.setMate(bit, d)
		if own.free>>bit&1 != 0 {
			own.free &^= 1 << bit
			return
		}
	}
}

// join augments through u, which c's flood has claimed and the other has reached.
func (b *board) join(c colour, u point) {
	if u != b.floods[c&1].root {
		b.flip(c, b.mateOf(u, c))
	}
	b.flip(c.other(), u)
}
