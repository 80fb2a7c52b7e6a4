package jelly

// fullBoard returns a board with every cell, cut along the rows.
func fullBoard(n int) *board {
	b := newBoard(n)
	for row := range uint16(n) {
		d := tilingDirection(cell{row: row})
		dx, dy := -uint64(d&1), -uint64(d>>1)
		for column := range uint16(n) {
			c := cell{row, column}
			p := b.pointOf(c)
			own, mask := &b.tileOf(p).planes[c.colour()], uint64(1)<<p.bit()
			own.class[sea] |= mask
			own.mateX |= mask & dx
			own.mateY |= mask & dy
		}
	}
	return b
}

// remove takes a cell away, and reports whether the matching shrank. Taking a
// whole piece keeps the invariant, so the mate is taken too and then put back.
func (b *board) remove(c cell) bool {
	s, own := b.pointOf(c), c.colour()
	if p := &b.tileOf(s).planes[own]; p.free>>s.bit()&1 != 0 {
		b.adrift[own] -= int(p.class[sea] >> s.bit() & 1)
		p.drop(s.bit())
		return false
	}
	mate := b.mateOf(s, own)
	b.tileOf(s).planes[own].drop(s.bit())
	b.tileOf(mate).planes[own.other()].drop(mate.bit())
	return !b.place(mate, own.other(), tilingDirection(c))
}

func (p *plane) drop(bit uint) {
	keep := ^(uint64(1) << (bit & 63))
	p.class[black] &= keep
	p.class[white] &= keep
	p.class[sea] &= keep
	p.free &= keep
}
