package labels

// No row can be checked before the labels are known, so every row must be kept.
// On a large matrix, clearing fresh pages and fetching the rows back take longer
// than the arithmetic. Most rows have no entry above 15, and can take half the room.

import (
	"github.com/algolab/algolab/algos/internal/input"
	"github.com/algolab/algolab/algos/internal/pages"
	"github.com/algolab/algolab/algos/internal/square"
	"github.com/algolab/algolab/algos/internal/vector"
)

// A packedMatrix runs PrimeRows on text. It tallies each row as it is read, while
// the row is in the cache, and keeps it with two entries to a byte where they fit.
type packedMatrix struct {
	n       int
	rows    rows
	tallies []tally
	slabs   [][]uint8 // memory for the rows, which later cases reuse
	used    int       // how many of the slabs this case has begun
	free    []uint8   // what is left of the last of those
}

func newFollower() input.Follower[uint8] { return new(packedMatrix) }

func (m *packedMatrix) FollowBytes(i int, row []uint8) bool { return m.Follow(i, row) }

func (m *packedMatrix) Follow(i int, row []uint8) bool {
	if i == 0 {
		n := len(row)
		*m = packedMatrix{n: n, rows: make(rows, n), tallies: make([]tally, n), slabs: m.slabs}
	}
	for len(m.free) < m.n {
		m.free = m.nextSlab(i)
	}
	m.tallies[i].sum, m.tallies[i].aboveOne = vector.Tally(row)
	length := vector.PackedLength(m.n)
	if !vector.Pack(m.free, row) {
		length = copy(m.free, row)
	}
	m.rows[i], m.free = m.free[:length], m.free[length:]
	return true
}

// nextSlab grows with the rows read, so that a size that the text does not live up to costs little.
func (m *packedMatrix) nextSlab(rowsRead int) []uint8 {
	const growth = 64 // brings the third slab onto huge pages
	if m.used == len(m.slabs) {
		likelyEnough := (m.n - rowsRead) * 2 / 3 // whole rows' room, if two rows in three are packed
		m.slabs = append(m.slabs, pages.Make[uint8](m.n*(1+min(growth*rowsRead, likelyEnough))))
	}
	m.used++
	return m.slabs[m.used-1]
}

func (m *packedMatrix) Recall(entries []uint8) {
	for vertex := range len(entries) / m.n {
		row := entries[vertex*m.n:][:m.n]
		copy(row, m.rows.unpacked(int32(vertex), row))
	}
}

func (m *packedMatrix) Answer() ([]int, error) {
	if labels, found := labelByPrimes(m.rows, m.tallies, m.n); found {
		return labels, nil
	}
	whole := square.New[uint8](m.n)
	m.Recall(whole.Entries)
	return nil, diagnose(whole)
}
