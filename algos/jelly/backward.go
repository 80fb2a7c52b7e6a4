package jelly

// fullBoard returns a board with every cell, cut along the rows.
func fullBoard(n int) *board {
	b := newBoard(n)
	for row := range uint16(n) {
		d := tilingDirection(cell{row: row})
		for _, first := range []cell{{row, 0}, {row, 1}} {
			// A row's cells of one colour rise diagonally through the tiles, 7 bits apart.
			for p, left := b.pointOf(first), n/2; left > 0; {
				count := min(left, 8-p.x&7, p.y&7+1)
				cells := uint64(0x0002040810204081) >> (7 * (8 - count)) << (p.bit() - 7*uint(count-1))
				own := &b.tileOf(p).planes[first.colour()]
				own.class[sea] |= cells
				own.mateX |= cells & -uint64(d&1)
				own.mateY |= cells & -uint64(d>>1)
				p, left = point{p.x + count, p.y - count}, left-count
			}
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
