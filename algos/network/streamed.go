package network

import (
	"math"
	"slices"

	"github.com/algolab/algolab/algos/internal/input"
	"github.com/algolab/algolab/algos/internal/vector"
)

// A textFollower runs OnePass on rows as they are read. Its time goes on fetching
// the rows that it has kept, so it keeps them as bytes where it can.
type textFollower struct {
	input.Follower[uint16] // one of the two below, for this case
	words                  follower[uint16]
	bytes                  byteFollower
}

func newFollower() input.Follower[uint16] { return new(textFollower) }

func (f *textFollower) Follow(i int, row []uint16) bool {
	if i == 0 {
		f.Follower = &f.words
		// No path is longer than the way through the root.
		if slices.Max(row) <= math.MaxUint8/2 {
			f.Follower = &f.bytes
		}
	}
	return f.Follower.Follow(i, row)
}

type byteFollower struct {
	follower[uint8]
	row []uint8
}

func (f *byteFollower) Follow(i int, row []uint16) bool {
	f.row = resized(f.row, len(row))
	return vector.Halve(f.row, row) && f.follower.Follow(i, f.row)
}
