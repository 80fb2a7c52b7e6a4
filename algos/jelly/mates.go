package jelly

import "slices"

// Values of mates.mate that are not cells.
const (
	absent = -2
	free   = -1
)

// mates is a matching on a flat grid with a border of absent cells, which spares
// the searches from testing for the edge.
type mates struct {
	mate  []int32
	sides [4]int32 // the offsets of a cell's neighbours
	steps int64    // cells that searches have expanded
}

func newMates(n int) mates {
	width := int32(n + 2)
	return mates{mate: slices.Repeat([]int32{absent}, int(width*width)), sides: [4]int32{1, -1, width, -width}}
}

func (m *mates) index(c cell) int32 { return (int32(c.row)+1)*m.sides[2] + int32(c.column) + 1 }

func (m *mates) pair(u, v int32) { m.mate[u], m.mate[v] = v, u }
