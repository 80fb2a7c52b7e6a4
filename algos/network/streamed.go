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
	inBytes bool // which of the two followers has this case
	words   follower[uint16]
	bytes   follower[uint8]
	// The rows are for one that comes in the other type.
	wordRow []uint16
	byteRow []uint8
}

func newFollower() input.Follower[uint16] { return new(textFollower) }

// fitsBytes judges by the first row, as no path is longer than the way through the root.
func fitsBytes[T entry](depths []T) bool { return slices.Max(depths) <= math.MaxUint8/2 }

func (f *textFollower) Follow(i int, row []uint16) bool {
	if i == 0 {
		f.inBytes = fitsBytes(row)
	}
	if !f.inBytes {
		return f.words.Follow(i, row)
	}
	f.byteRow = resized(f.byteRow, len(row))
	return vector.Halve(f.byteRow, row) && f.bytes.Follow(i, f.byteRow)
}

func (f *textFollower) FollowBytes(i int, row []uint8) bool {
	if i == 0 {
		f.inBytes = fitsBytes(row)
	}
	if f.inBytes {
		return f.bytes.Follow(i, row)
	}
	f.wordRow = resized(f.wordRow, len(row))
	vector.Widen(f.wordRow, row)
	return f.words.Follow(i, f.wordRow)
}

func (f *textFollower) Recall(rows []uint16) {
	if f.inBytes {
		f.bytes.Recall(rows)
	} else {
		f.words.Recall(rows)
	}
}

func (f *textFollower) Answer() ([]int, error) {
	if f.inBytes {
		return f.bytes.Answer()
	}
	return f.words.Answer()
}
