package jelly

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"slices"
	"testing"
)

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

func TestEveryCutIsProved(t *testing.T) {
	g := shapes[0].Generate(12, seeded(6))
	for pieces := 1; pieces <= 72; pieces++ {
		c, _ := bestCut(g, pieces)
		b := newBoard(g.N)
		b.addUnordered(g, 0, c.grade-1)
		if err := (proof{b.proof(g).pieces, c.cover}).verify(g, c.grade-1, pieces-1); err != nil {
			t.Errorf("the cover for %d pieces: %v", pieces, err)
		}
		b.addUnordered(g, c.grade-1, c.grade)
		if err := (proof{c.pieces, b.proof(g).cover}).verify(g, c.grade, pieces); err != nil {
			t.Errorf("the cut into %d pieces: %v", pieces, err)
		}
		if (proof{c.pieces[1:], c.cover}).verify(g, c.grade, pieces-1) == nil {
			t.Errorf("the cover for %d pieces passed at too high a grade", pieces)
		}
	}
}

// A picture without a size of its own is shrunk to the window, and its text with it.
func TestPictureKeepsItsScale(t *testing.T) {
	var out bytes.Buffer
	if err := explainSVG(&out, shapes[0].Generate(100, seeded(7)), 2000); err != nil {
		t.Fatal(err)
	}
	var picture struct {
		Width   int    `xml:"width,attr"`
		Height  int    `xml:"height,attr"`
		ViewBox string `xml:"viewBox,attr"`
	}
	if err := xml.Unmarshal(out.Bytes(), &picture); err != nil {
		t.Fatal(err)
	}
	if picture.Width < 100*cellPixels || picture.ViewBox != fmt.Sprintf("0 0 %d %d", picture.Width, picture.Height) {
		t.Errorf("%+v", picture)
	}
}
