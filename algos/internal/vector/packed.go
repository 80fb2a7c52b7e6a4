package vector

import "github.com/algolab/algolab/algos/internal/simd"

// A packed row has the first half of its entries in the low four bits of its bytes,
// and the second half in the high four. An odd entry at the end gets a byte to itself.

// PackedLength returns how many bytes a packed row of n entries has.
func PackedLength(n int) int { return (n + 1) / 2 }

// Pack reports whether every entry fits. If not, the contents of packed are unspecified.
func Pack(packed, row []uint8) bool {
	half := len(row) / 2
	copy(packed[half:], row[2*half:])
	packed, low, high := packed[:half], row[:half], row[half:2*half]
	if simd.AVX2 && half >= 32 {
		return packAVX2(packed, low, high)
	}
	return pack(packed, low, high)
}

func pack(packed, low, high []uint8) bool {
	var seen uint8
	low, high = low[:len(packed)], high[:len(packed)]
	for k := range packed {
		packed[k] = low[k] | high[k]<<4
		seen |= low[k] | high[k]
	}
	return seen < 16
}

// Unpack fills row from what [Pack] made of it.
func Unpack(row, packed []uint8) {
	half := len(row) / 2
	copy(row[2*half:], packed[half:])
	packed, low, high := packed[:half], row[:half], row[half:2*half]
	if simd.AVX2 && half >= 32 {
		unpackAVX2(low, high, packed)
	} else {
		unpack(low, high, packed)
	}
}

func unpack(low, high, packed []uint8) {
	low, high = low[:len(packed)], high[:len(packed)]
	for k, pair := range packed {
		low[k], high[k] = pair&15, pair>>4
	}
}

// PackedAt returns entry k of a packed row of n entries.
func PackedAt(packed []uint8, n, k int) uint8 {
	switch half := n / 2; {
	case k < half:
		return packed[k] & 15
	case k < 2*half:
		return packed[k-half] >> 4
	default:
		return packed[half]
	}
}

// PackedProductMatches is [ProductMatches] for packed rows of n entries.
func PackedProductMatches(row, a, b []uint8, n int) (matches int) {
	half := n / 2
	head := vectorBytes(half)
	if head > 0 {
		matches = packedProductMatchesAVX2(row[:head], a[:head], b[:head])
	}
	matches += packedProductMatches(row[head:half], a[head:], b[head:])
	return matches + productMatches(row[half:PackedLength(n)], a[half:], b[half:])
}

func packedProductMatches(row, a, b []uint8) (matches int) {
	a, b = a[:len(row)], b[:len(row)]
	for k, pair := range row {
		if pair&15 == (a[k]&15)*(b[k]&15) {
			matches++
		}
		if pair>>4 == (a[k]>>4)*(b[k]>>4) {
			matches++
		}
	}
	return matches
}
