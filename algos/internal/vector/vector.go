// Package vector holds the elementwise passes over rows of a matrix. Each has an
// AVX2 kernel and a portable twin, which also takes rows too short for a vector.
package vector

import (
	"math"

	"github.com/algolab/algolab/algos/internal/simd"
)

// Narrow copies src to dst and reports whether every value fits. If not, the
// contents of dst are unspecified.
func Narrow[T uint8 | uint16 | uint32](dst []T, src []uint32) bool {
	switch dst := any(dst[:len(src)]).(type) {
	case []uint8:
		if simd.AVX2 && len(src) >= 32 {
			return narrow8AVX2(dst, src)
		}
	case []uint16:
		if simd.AVX2 && len(src) >= 16 {
			return narrow16AVX2(dst, src)
		}
	case []uint32:
		copy(dst, src)
		return true
	}
	return narrow(dst, src)
}

func narrow[T uint8 | uint16 | uint32](dst []T, src []uint32) bool {
	var seen uint32
	dst = dst[:len(src)]
	for i, value := range src {
		dst[i] = T(value)
		seen |= value
	}
	return seen <= uint32(^T(0))
}

// Widen copies src to dst.
func Widen[T uint8 | uint16 | uint32](dst []T, src []uint8) {
	switch dst := any(dst[:len(src)]).(type) {
	case []uint8:
		copy(dst, src)
		return
	case []uint16:
		if simd.AVX2 && len(src) >= 32 {
			widen8AVX2(dst, src)
			return
		}
	}
	widen(dst, src)
}

func widen[T uint8 | uint16 | uint32](dst []T, src []uint8) {
	dst = dst[:len(src)]
	for i, value := range src {
		dst[i] = T(value)
	}
}

// vectorBytes returns how many of n bytes the byte kernels take.
func vectorBytes(n int) int {
	if !simd.AVX2 {
		return 0
	}
	return n &^ 31
}

// Tally returns the sum of row, and how many of its entries exceed 1.
func Tally(row []uint8) (sum, aboveOne int) {
	head := vectorBytes(len(row))
	if head > 0 {
		sum, aboveOne = tallyAVX2(row[:head])
	}
	tailSum, tailAboveOne := tally(row[head:])
	return sum + tailSum, aboveOne + tailAboveOne
}

func tally(row []uint8) (sum, aboveOne int) {
	for _, entry := range row {
		sum += int(entry)
		aboveOne += (int(entry) + 254) >> 8
	}
	return sum, aboveOne
}

// ProductMatches counts the k at which row[k] = a[k]·b[k], modulo 256.
func ProductMatches(row, a, b []uint8) (matches int) {
	head := vectorBytes(len(row))
	if head > 0 {
		matches = productMatchesAVX2(row[:head], a[:head], b[:head])
	}
	return matches + productMatches(row[head:], a[head:], b[head:])
}

func productMatches(row, a, b []uint8) (matches int) {
	a, b = a[:len(row)], b[:len(row)]
	for k, entry := range row {
		if entry == a[k]*b[k] {
			matches++
		}
	}
	return matches
}

// KeyShift is how many low bits of a key [LeastSum] leaves alone. A caller that
// keeps the index there learns where the minimum lies.
const KeyShift = 14

// LeastSum returns the least of row[k]<<KeyShift + keys[k].
func LeastSum(row []uint16, keys []int32) int32 {
	if simd.AVX2 && len(row) >= 8 {
		return leastSumAVX2(row, keys[:len(row)])
	}
	return leastSum(row, keys)
}

func leastSum(row []uint16, keys []int32) int32 {
	least := int32(math.MaxInt32)
	keys = keys[:len(row)]
	for k, entry := range row {
		least = min(least, int32(entry)<<KeyShift+keys[k])
	}
	return least
}

// EnvelopeLength returns the first k at which row[k] ≠ max(a[k]+liftA, b[k]+liftB), or len(row).
func EnvelopeLength(row, a, b []uint16, liftA, liftB int32) int {
	if !simd.AVX2 || len(row) < 16 {
		return envelopeLength(row, a, b, liftA, liftB)
	}
	k := envelopeLengthAVX2(row, a[:len(row)], b[:len(row)], liftA, liftB)
	// The kernel's sums saturate, so it cannot judge the least and the greatest entry.
	if k < len(row) && (row[k] == 0 || row[k] == math.MaxUint16) {
		k += envelopeLength(row[k:], a[k:], b[k:], liftA, liftB)
	}
	return k
}

func envelopeLength(row, a, b []uint16, liftA, liftB int32) int {
	a, b = a[:len(row)], b[:len(row)]
	for k, entry := range row {
		if int32(entry) != max(int32(a[k])+liftA, int32(b[k])+liftB) {
			return k
		}
	}
	return len(row)
}

// Mirrors reports whether the n×n matrix equals its transpose in the rows from
// top to bottom and the columns from left to right, the latter ends excluded.
// It may also compare some entries above and to the left of them.
func Mirrors(matrix []uint16, n, top, bottom, left, right int) bool {
	if !simd.AVX2 || bottom < 8 || right < 16 {
		return mirrors(matrix, n, top, bottom, left, right)
	}
	_ = matrix[max(bottom, right)*n-1]
	left = min(left, right-16)
	for row := top; row < bottom; row += 8 {
		row := min(row, bottom-8)
		if !mirrorsAVX2(matrix[row*n+left:], matrix[left*n+row:], n, right-left) {
			return false
		}
	}
	return true
}

func mirrors(matrix []uint16, n, top, bottom, left, right int) bool {
	var wrong uint16
	for row := top; row < bottom; row++ {
		mirror := left*n + row
		for _, entry := range matrix[row*n+left : row*n+right] {
			wrong |= entry ^ matrix[mirror]
			mirror += n
		}
	}
	return wrong == 0
}
