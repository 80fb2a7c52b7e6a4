package jelly

import (
	"errors"
	"fmt"
	"slices"
)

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
		if matched := (p.class[black] | p.class[white] | p.class[sea]) &^ p.free; matched>>s.bit()&1 == 0 {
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

// verify checks, from the grid alone, that the cells up to grade give count pieces and no more.
func (p proof) verify(g Grid, grade, count int) error {
	used := make([]bool, len(g.Entries))
	for _, halves := range p.pieces {
		for _, c := range halves {
			at := int(c.row)*g.N + int(c.column)
			if int(max(c.row, c.column)) >= g.N || used[at] || int(g.Entries[at]) > grade {
				return errors.New("the cut is not valid")
			}
			used[at] = true
		}
	}
	uncovered := func(at int) bool { return !p.cover[at] && int(g.Entries[at]) <= grade }
	for at := range g.Entries {
		if uncovered(at) && (at%g.N > 0 && uncovered(at-1) || at >= g.N && uncovered(at-g.N)) {
			return errors.New("the cover misses a piece")
		}
	}
	covering := len(slices.DeleteFunc(slices.Clone(p.cover), func(in bool) bool { return !in }))
	if len(p.pieces) != count || covering != count {
		return fmt.Errorf("the cut has %d pieces and the cover %d cells", len(p.pieces), covering)
	}
	return nil
}
