// Package vector holds the elementwise passes over rows of a matrix. Each has an
// AVX2 kernel and a portable twin, which also takes rows too short for a vector.
package vector

import (
	"math"
	"unsafe"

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

// Halve is [Narrow] from 16 bits to 8.
func Halve(dst []uint8, src []uint16) bool {
	if simd.AVX2 && len(src) >= 32 {
		return halveAVX2(dst[:len(src)], src)
	}
	return narrow(dst, src)
}

func narrow[T, From uint8 | uint16 | uint32](dst []T, src []From) bool {
	var seen From
	dst = dst[:len(src)]
	for i, value := range src {
		dst[i] = T(value)
		seen |= value
	}
	return uint32(seen) <= uint32(^T(0))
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
func EnvelopeLength[T uint8 | uint16](row, a, b []T, liftA, liftB int32) int {
	a, b = a[:len(row)], b[:len(row)]
	var k int
	switch size := int(unsafe.Sizeof(row[0])); {
	case !simd.AVX2 || len(row)*size < 32:
		return envelopeLength(row, a, b, liftA, liftB)
	case size == 1:
		k = envelopeLength8AVX2(as[uint8](row), as[uint8](a), as[uint8](b), liftA, liftB)
	default:
		k = envelopeLength16AVX2(as[uint16](row), as[uint16](a), as[uint16](b), liftA, liftB)
	}
	// The kernels' sums saturate, so they cannot judge the least and the greatest entry.
	if k < len(row) && (row[k] == 0 || row[k] == ^T(0)) {
		k += envelopeLength(row[k:], a[k:], b[k:], liftA, liftB)
	}
	return k
}

// as names the type that a row is known to have. Unlike a type assertion, it costs
// nothing, which matters for rows of 50 entries.
func as[Known, T uint8 | uint16](row []T) []Known { return *(*[]Known)(unsafe.Pointer(&row)) }

func envelopeLength[T uint8 | uint16](row, a, b []T, liftA, liftB int32) int {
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
