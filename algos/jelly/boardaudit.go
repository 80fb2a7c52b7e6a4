package jelly

// A boardAudit proves a board's matching maximum after every arrival, and trusts
// nothing that the searches did. It keeps its own copy of the pieces and of the vertex
// cover that the board claims. It counts the pieces whose halves point at each other,
// the cells of the cover, and the sides that the cover misses. If none is missed and
// the first two counts are equal, no matching is larger (König's theorem).
//
// The counts are kept by tile, so only tiles that changed are counted again. The sea
// may go with either class, so there are two covers, and one must fit.

import "math/bits"

// A claim is what the board says about one colour's cells in a tile.
type claim struct {
	toward    [4]uint64 // cells whose mate lies in each direction
	uncovered [2]uint64 // cells outside each cover
}

type tally struct {
	pieces    int
	uncovered [2]int // cells
	missed    [2]int // black cells with a side that the cover misses
}

type auditedTile struct {
	present [2]uint64
	claims  [2]claim
	tally   tally
}

type boardAudit struct {
	board *board
	tiles []auditedTile
	cells int
	total tally
}

func newBoardAudit(b *board) *boardAudit {
	b.audited = true
	return &boardAudit{board: b, tiles: make([]auditedTile, len(b.tiles))}
}

// arrive notes a cell that the board has been given.
func (a *boardAudit) arrive(c cell) {
	b, s := a.board, a.board.pointOf(c)
	a.tiles[b.indexOf(s)].present[c.colour()] |= 1 << s.bit()
	a.cells++
	b.visited = append(b.visited, int32(b.indexOf(s)))
	for d := range direction(4) {
		if index := b.indexOf(s.toward(c.colour(), d)); index != b.indexOf(s) {
			b.visited = append(b.visited, int32(index))
		}
	}
}

// maximum returns the size of the maximum matching, if the board proves it.
func (a *boardAudit) maximum() (pieces int, proved bool) {
	for _, index := range a.board.visited {
		a.copyClaims(int(index))
	}
	a.board.visited = a.board.visited[:0]
	for cover, uncovered := range a.total.uncovered {
		if a.total.missed[cover] == 0 && a.cells-uncovered == a.total.pieces {
			return a.total.pieces, true
		}
	}
	return 0, false
}

func (a *boardAudit) copyClaims(index int) {
	t := &a.tiles[index]
	var claims [2]claim
	for c := range claims {
		p, present := &a.board.tiles[index].planes[c], t.present[c]
		matched := present &^ p.free
		claims[c].toward = [4]uint64{matched &^ p.mateX &^ p.mateY, matched & p.mateX &^ p.mateY, matched &^ p.mateX & p.mateY, matched & p.mateX & p.mateY}
		claims[c].uncovered[c] = present & (p.class[c] | p.class[sea])
		claims[c].uncovered[1-c] = present & p.class[c]
	}
	old := t.claims
	t.claims = claims
	if claims != old {
		a.recount(index)
	}
	// White cells also touch the black cells of three earlier tiles.
	if claims[white] != old[white] {
		a.recount(index - 1)
		a.recount(index - a.board.width)
		a.recount(index - a.board.width - 1)
	}
}

// recount counts a tile's cells, and the sides of its black cells.
func (a *boardAudit) recount(index int) {
	t := &a.tiles[index]
	own := &t.claims[black]
	here, right := &t.claims[white], &a.tiles[index+1].claims[white]
	below, beyond := &a.tiles[index+a.board.width].claims[white], &a.tiles[index+a.board.width+1].claims[white]

	var now tally
	mates := [4]uint64{
		here.toward[0],
		fromRight(here.toward[1], right.toward[1]),
		fromBelow(here.toward[2], below.toward[2]),
		fromBelow(fromRight(here.toward[3], right.toward[3]), fromRight(below.toward[3], beyond.toward[3])),
	}
	for d, cells := range mates {
		now.pieces += bits.OnesCount64(own.toward[d] & cells)
	}
	a.total.pieces += now.pieces - t.tally.pieces
	for cover := range now.uncovered {
		upper := here.uncovered[cover] | fromRight(here.uncovered[cover], right.uncovered[cover])
		lower := below.uncovered[cover] | fromRight(below.uncovered[cover], beyond.uncovered[cover])
		now.missed[cover] = bits.OnesCount64(own.uncovered[cover] & (upper | fromBelow(upper, lower)))
		now.uncovered[cover] = bits.OnesCount64(own.uncovered[cover]) + bits.OnesCount64(here.uncovered[cover])
		a.total.missed[cover] += now.missed[cover] - t.tally.missed[cover]
		a.total.uncovered[cover] += now.uncovered[cover] - t.tally.uncovered[cover]
	}
	t.tally = now
}

// fromRight moves a tile's cells one column back, and fills up from the next tile.
func fromRight(cells, next uint64) uint64 {
	const lastColumn = 0x8080808080808080
	return cells>>1&^lastColumn | next<<7&lastColumn
}

// fromBelow does the same for rows.
func fromBelow(cells, next uint64) uint64 { return cells>>8 | next<<56 }
