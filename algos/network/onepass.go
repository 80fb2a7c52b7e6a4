package network

// Invariant: after the rows before i, the branches of those computers are known,
// and so is the fork where each later computer leaves them.
//
// So i's own fork is known before its row comes: on the branch of j, at depth f.
// That gives the whole row, on both sides of the diagonal:
//
//	d(i,k) = max(d(0,k) + d(0,i) − 2f, d(j,k) + d(0,i) − d(0,j))
//
// Only a later computer that shares i's fork may be nearer. It goes on along i's
// branch, and its entry says how far. Every entry is thus either checked or used,
// symmetry needs no check of its own, and a row is needed again only while later
// computers fork from its branch.

import (
	"slices"

	"github.com/algolab/algolab/algos/internal/pages"
	"github.com/algolab/algolab/algos/internal/square"
	"github.com/algolab/algolab/algos/internal/vector"
)

// OnePass takes the rows in order with one vector pass each, in O(N²).
func OnePass(m Matrix) ([]int, error) {
	if err := square.CheckSize(m, sizes); err != nil {
		return nil, err
	}
	f := follower[uint16]{rowsLast: true}
	for i := range m.N {
		if !f.Follow(i, m.Row(i)) {
			return nil, diagnose(m)
		}
	}
	return f.Answer()
}

// An entry is a type that holds every entry of a matrix.
type entry interface{ uint8 | uint16 }

type branch[T entry] struct {
	row     []T // kept while any are waiting
	waiting int // later computers that fork here
}

type follower[T entry] struct {
	rowsLast bool // the caller keeps every row, so none need be copied
	depths   []T
	forks    []fork
	branches []branch[T]
	spare    [][]T // memory for copies
	forkCounter
}

func (f *follower[T]) Follow(i int, row []T) bool {
	if i == 0 {
		return f.start(row)
	}
	own := f.forks[i]
	// Only computer 1 may fork at the root, which is a leaf too.
	if row[i] != 0 || i > 1 && own.depth == 0 {
		return false
	}
	moved, fits := f.scan(i, row)
	if !fits {
		return false
	}
	parent := &f.branches[own.branch]
	parent.waiting -= 1 + moved
	if parent.waiting == 0 && !f.rowsLast {
		f.spare = append(f.spare, parent.row)
	}
	if moved > 0 {
		f.branches[i] = branch[T]{f.keep(i, row), moved}
	}
	return true
}

func (f *follower[T]) start(depths []T) bool {
	f.depths = append(f.depths[:0], depths...)
	f.forks, f.branches = resized(f.forks, len(depths)), resized(f.branches, len(depths))
	clear(f.forks)
	f.branches[0] = branch[T]{f.keep(0, depths), len(depths) - 1}
	return depths[0] == 0 && slices.Min(depths[1:]) >= 2
}

// keep returns row i in memory that lasts.
func (f *follower[T]) keep(i int, row []T) []T {
	if f.rowsLast {
		return row
	}
	if len(f.spare) == 0 {
		// Slabs grow with the text read until they get huge pages, and are used from the front.
		const growth, mostEntries = 8, 4 << 20
		slab := pages.Make[T](len(row) * min(growth*i+1, len(row)/4+1, mostEntries/len(row)))
		f.spare = slices.AppendSeq(f.spare, slices.Chunk(slab, len(row)))
		slices.Reverse(f.spare)
	}
	memory := f.spare[len(f.spare)-1]
	f.spare = f.spare[:len(f.spare)-1]
	return append(memory[:0], row...)
}

// scan checks row i, and moves the later computers that go on along its branch.
func (f *follower[T]) scan(i int, row []T) (moved int, fits bool) {
	own, depths, forks := f.forks[i], f.depths[:len(row)], f.forks[:len(row)]
	depth, parentRow := int32(depths[i]), f.branches[own.branch].row
	overRoot, overParent := depth-2*own.depth, depth-int32(depths[own.branch])
	if vector.EnvelopeLength(row[:i], depths, parentRow, overRoot, overParent) < i {
		return 0, false
	}
	for k := i + 1; k < len(row); {
		k += vector.EnvelopeLength(row[k:], depths[k:], parentRow[k:], overRoot, overParent)
		firstMiss := k
		for ; k < len(row) && forks[k] == own; k++ {
			shared, possible := forkDepth(depth, int32(depths[k]), int32(row[k]), own.depth)
			if !possible {
				break
			}
			forks[k] = fork{int32(i), shared}
		}
		if k == firstMiss {
			return moved, k == len(row)
		}
		moved += k - firstMiss
	}
	return moved, true
}

// Recall needs only the forks: the way to a later computer passes its fork.
func (f *follower[T]) Recall(rows []uint16) {
	n := len(f.depths)
	for i := range len(rows) / n {
		row := rows[i*n:][:n]
		for k := range i {
			row[k] = rows[k*n+i]
		}
		row[i] = 0
		for k := i + 1; k < n; k++ {
			at := f.forks[k]
			row[k] = uint16(int32(f.depths[k]) + max(int32(f.depths[i])-2*at.depth, int32(row[at.branch])-int32(f.depths[at.branch])))
		}
	}
}

func (f *follower[T]) Answer() ([]int, error) { return degreesOf(&f.forkCounter, f.forks, f.depths) }
