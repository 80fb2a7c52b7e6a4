package input

import (
	"io"

	"github.com/algolab/algolab/algos/internal/input/numbers"
	"github.com/algolab/algolab/algos/internal/vector"
	"github.com/algolab/algolab/algos/problem"
)

// A Follower solves a matrix as its rows arrive, so that nobody need hold it.
type Follower[T problem.Entry] interface {
	// Follow takes row i, and reports whether the case may still be valid. Row 0 starts a case.
	// The row is only lent.
	Follow(i int, row []T) bool
	// FollowBytes is Follow for a row that was scanned as bytes, and so need not be widened.
	FollowBytes(i int, row []uint8) bool
	// Recall fills in all the rows that Follow accepted in this case.
	Recall(rows []T)
	// Answer may be called once every row is accepted.
	Answer() ([]int, error)
}

// Stream serves as a [problem.Implementation]'s Stream. Cases from the least size up go
// to a follower. Smaller ones go to solve, and so does one that the follower
// refuses, rebuilt whole, so that the error is the usual one.
func (f Format[T]) Stream(least int, newFollower func() Follower[T], solve func(problem.Square[T]) ([]int, error)) problem.StreamFunc {
	return func(text io.Reader, options problem.ReadOptions, each func(answer []int) error) error {
		file := &matrixFile[T]{Format: f, options: options, follower: newFollower(), followFrom: least}
		file.each = func(m problem.Square[T]) (err error) {
			var answer []int
			if len(m.Entries) == 0 {
				answer, err = file.follower.Answer()
			} else {
				answer, err = solve(m)
			}
			if err != nil {
				return err
			}
			return each(answer)
		}
		return file.read(text)
	}
}

// followRows stops at a row that is refused, with the rows so far in f.entries.
func (f *matrixFile[T]) followRows(n int) error {
	for i := range n {
		accepted, err := f.followRow(i, n)
		if err != nil {
			return err
		}
		if !accepted {
			refused := f.entries
			f.entries = numbers.Grow[T](f.Reader, nil, (i+1)*n, n*n)[:i*n]
			f.follower.Recall(f.entries)
			f.entries = append(f.entries, refused...)
			return nil
		}
	}
	f.entries = f.entries[:0]
	return nil
}

// followRow leaves a row that is refused in f.entries.
func (f *matrixFile[T]) followRow(i, n int) (accepted bool, err error) {
	if err := f.skipIndex(i); err != nil {
		return false, err
	}
	// Strict text, whose entries have a lower limit, is never scanned as bytes.
	row, scanned := f.Bytes(n)
	if !scanned {
		f.entries, err = numbers.Append(f.Reader, f.entries[:0], n, f.largestEntry())
		return err == nil && f.follower.Follow(i, f.entries), err
	}
	if f.follower.FollowBytes(i, row) {
		return true, nil
	}
	f.entries = make([]T, n)
	vector.Widen(f.entries, row)
	return false, nil
}
