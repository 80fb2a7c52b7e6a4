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

// A trail is what a flood has done in one tile.
type trail struct {
	reached          uint64 // cells of the other colour
	parentX, parentY uint64 // dx and dy of the side by which each was reached
	claimed          uint64 // cells of its own colour: the root, and mates of reached cells
	newReached       uint64 // the reached and claimed cells still to be followed
	newClaimed       uint64
	tile             int32
	next             int32 // the slot behind it in its bucket of the queue
	x, y             int32 // the tile's place
}

// A flood keeps its trails apart from the tiles. Most floods are small, and so use the
// same few trails, which stay in the cache.
type flood struct {
	root   point
	trails []trail // the first stays empty, and stands for every tile that has none
	slots  []int32 // by tile: its index in trails
	queue  tileQueue
}

func newFlood(l *lattice) flood {
	// With room for every tile, appending never moves a trail.
	return flood{trails: make([]trail, 1, len(l.tiles)+1), slots: make([]int32, len(l.tiles)), queue: newTileQueue(l.width)}
}

func (f *flood) trailIn(index int) *trail { return &f.trails[f.slots[index]] }

// step follows the flood from c through its next tile. If that completes an
// augmenting path, it flips the path and returns true.
func (b *board) step(c colour) bool {
	b.flooded++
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
	own := f.queue.pop(f.trails)
	index, x, y := int(own.tile), own.x, own.y
	other := &b.tiles[index].planes[c.other()]

	followed := own.reached &^ own.newReached
	if ends := spread[From](own, other, other.class[b.within]&^own.reached, b.floods[c.other()].trailIn(index).reached); ends != 0 {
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
	step := int32(across)
	sideways, upward := allReached&mateX, allReached&mateY
	if mates := ahead(c, sideways&near&^mateY, 7) | back(c, sideways&near&mateY, 1); mates != 0 {
		f.enter(index-across, x-step, y).newClaimed |= mates
	}
	if mates := ahead(c, upward&^mateX, 56) | ahead(c, upward&mateX&^near, 55); mates != 0 {
		f.enter(index-down, x, y-step).newClaimed |= mates
	}
	if mates := ahead(c, sideways&upward, 63); mates != 0 {
		f.enter(index-down-across, x-step, y-step).newClaimed |= mates
	}
	unreached := func(index int) uint64 {
		return b.tiles[index].planes[c.other()].class[b.within] &^ f.trailIn(index).reached
	}
	edge := back(c, allClaimed&far, 7)
	if cells := (edge | ahead(c, edge, 8)) & unreached(index+across); cells != 0 {
		f.enter(index+across, x+step, y).reach(cells, cells, cells&^edge)
	}
	edge = back(c, allClaimed, 56)
	if cells := (edge | ahead(c, edge&^far, 1)) & unreached(index+down); cells != 0 {
		f.enter(index+down, x, y+step).reach(cells, cells&^edge, cells)
	}
	if cells := back(c, allClaimed, 63) & unreached(index+down+across); cells != 0 {
		f.enter(index+down+across, x+step, y+step).reach(cells, cells, cells)
	}
	return false
}

// spread floods the open cells of one tile. It stops early at free cells, or at
// opposed cells, which the other flood has reached, and returns those. It works on the trail
// in place because its dozen words would not fit in registers.
//
//go:noinline
func spread[From origin](own *trail, other *plane, open, opposed uint64) (ends uint64) {
	var from From
	c := colour(len(from))
	reached, claimed := own.newReached, own.newClaimed
	own.newReached, own.newClaimed = 0, 0
	// These hold the cells whose mates are 0, 1, 8 and 9 bits back, in this tile.
	sideways := other.mateX &^ nearColumn(c)
	by0, by1, by8, by9 := ^other.mateX&^other.mateY, sideways&^other.mateY, other.mateY&^other.mateX, sideways&other.mateY
	wasOpen, free := open, other.free
	for reached&free == 0 {
		claimed |= reached&by0 | back(c, reached&by1, 1) | back(c, reached&by8, 8) | back(c, reached&by9, 9)
		own.claimed |= claimed
		if claimed&opposed != 0 {
			break
		}
		row := claimed | ahead(c, claimed, 1)&^nearColumn(c)
		if reached = (row | ahead(c, row, 8)) & open; reached == 0 {
			break
		}
		byY := reached &^ row
		own.parentY |= byY
		own.parentX |= reached &^ (claimed | ahead(c, claimed, 8)&byY)
		open, claimed = open^reached, 0
	}
	own.reached |= wasOpen ^ open
	return reached&free | claimed&opposed
}

func (t *trail) reach(cells, byX, byY uint64) {
	t.reached |= cells
	t.newReached |= cells
	t.parentX |= byX
	t.parentY |= byY
}

// enter queues the tile at (x, y), to which the caller is about to give new cells.
func (f *flood) enter(index int, x, y int32) *trail {
	slot := f.slots[index]
	if slot == 0 {
		slot = int32(len(f.trails))
		f.slots[index] = slot
		f.trails = f.trails[:slot+1]
		t := &f.trails[slot]
		*t = trail{}
		t.tile, t.x, t.y = int32(index), x, y
		t.next = f.queue.push(slot, f.queue.distanceOf(t))
		return t
	}
	t := &f.trails[slot]
	if t.newReached|t.newClaimed == 0 {
		t.next = f.queue.push(slot, f.queue.distanceOf(t)+revisitDelay)
	}
	return t
}

// start begins the flood from colour c at a free cell.
func (b *board) start(c colour, root, goal point) {
	f := &b.floods[c&1]
	f.root, f.queue.goal = root, goal
	f.enter(b.indexOf(root), int32(root.x>>3), int32(root.y>>3)).newClaimed = 1 << root.bit()
}

// aim points the flood at a new goal.
func (f *flood) aim(goal point) {
	f.queue.clear()
	f.queue.goal = goal
	for slot := range f.trails {
		if t := &f.trails[slot]; t.newReached|t.newClaimed != 0 {
			t.next = f.queue.push(int32(slot), f.queue.distanceOf(t))
		}
	}
}

// erase ends the flood from colour c.
func (b *board) erase(c colour) {
	f := &b.floods[c&1]
	for slot := 1; slot < len(f.trails); slot++ {
		index := f.trails[slot].tile
		f.slots[index] = 0
		if b.audited {
			b.visited = append(b.visited, index)
		}
	}
	f.trails = f.trails[:1]
	f.queue.clear()
}

// settle ends a flood that has run out, and moves all that it visited to a class.
func (b *board) settle(c colour, to class) {
	trails := b.floods[c&1].trails
	for slot := 1; slot < len(trails); slot++ {
		visited := &trails[slot]
		t := &b.tiles[visited.tile]
		own, other := &t.planes[c&1], &t.planes[c.other()&1]
		own.class[b.within] &^= visited.claimed
		own.class[to] |= visited.claimed
		other.class[b.within] &^= visited.reached
		other.class[to] |= visited.reached
	}
	b.erase(c)
}

// flip shifts the pieces along the path from the root of c's flood to v, a cell that it reached.
func (b *board) flip(c colour, v point) {
	if b.learningDoors {
		b.learnDoors(c, v)
	}
	b.tileOf(v).planes[c.other()&1].free &^= 1 << v.bit()
	if c == black {
		flipFrom[fromBlack](b, v)
	} else {
		flipFrom[fromWhite](b, v)
	}
}

func flipFrom[From origin](b *board, v point) {
	var from From
	c := colour(len(from))
	f, sign := &b.floods[c], 1-2*int(c)
	for {
		// v takes the cell that it was reached from, whose old mate is next.
		index, bit := b.indexOf(v), v.bit()
		visited, other := f.trailIn(index), &b.tiles[index].planes[c.other()]
		dx, dy := visited.parentX>>bit&1, visited.parentY>>bit&1
		other.mateX ^= (other.mateX ^ visited.parentX) & (1 << bit)
		other.mateY ^= (other.mateY ^ visited.parentY) & (1 << bit)

		u := point{v.x - sign*int(dx), v.y - sign*int(dy)}
		own, bit := &b.tileOf(u).planes[c], u.bit()
		oldX, oldY := own.mateX>>bit&1, own.mateY>>bit&1
		own.mateX ^= (oldX ^ dx) << bit
		own.mateY ^= (oldY ^ dy) << bit
		if own.free>>bit&1 != 0 {
			own.free &^= 1 << bit
			return
		}
		v = point{u.x + sign*int(oldX), u.y + sign*int(oldY)}
	}
}

// join augments through u, which c's flood has claimed and the other has reached.
func (b *board) join(c colour, u point) {
	if u != b.floods[c&1].root {
		b.flip(c, b.mateOf(u, c))
	}
	b.flip(c.other(), u)
}
