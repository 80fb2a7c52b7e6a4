//go:build !amd64 || purego

package vector

// Without assembly simd.AVX2 is false, and these names only have to compile.
var (
	narrow8AVX2        = narrow[uint8]
	narrow16AVX2       = narrow[uint16]
	widen8AVX2         = widen[uint16]
	tallyAVX2          = tally
	productMatchesAVX2 = productMatches
	leastSumAVX2       = leastSum
	envelopeLengthAVX2 = envelopeLength
	mirrorsAVX2        func(rows, columns []uint16, stride, length int) bool
)
