package jelly

// A piece is a cell and the one to its right or below it.
type piece [2]cell

// A proof shows how many pieces the cells up to some grade give: it has that many,
// and as many cells that every possible piece touches (König's theorem).
type proof struct {
	pieces []piece
	cover  []bool // by position in the grid
}

// proof reads the board's matching and its classes. The sea counts as the class
// of its free cells.
func (b *board) proof(g Grid) proof {
	seaColour := black
	if b.adrift[white] > 0 {
		seaColour = white
	}
	result := proof{cover: make([]bool, len(g.Entries))}
	for at := range g.Entries {
		c := cell{uint16(at / g.N), uint16(at % g.N)}
		s, own := b.pointOf(c), c.colour()
		p := &b.tileOf(s).planes[own]
		covering := p.class[own.other()]
		if own != seaColour {
			covering |= p.class[sea]
		}
		result.cover[at] = covering>>s.bit()&1 != 0
		if matched := p.present() &^ p.free; matched>>s.bit()&1 == 0 {
			continue
		}
		for _, next := range []cell{{c.row, c.column + 1}, {c.row + 1, c.column}} {
			if b.pointOf(next) == b.mateOf(s, own) {
				result.pieces = append(result.pieces, piece{c, next})
			}
		}
	}
	return result
}
