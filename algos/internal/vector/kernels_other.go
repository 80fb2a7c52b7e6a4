//go:build !amd64 || purego

package vector

// Without assembly simd.AVX2 is false, and these names only have to compile.
var (
	narrow8AVX2              = narrow[uint8, uint32]
	narrow16AVX2             = narrow[uint16, uint32]
	widen8AVX2               = widen[uint16]
	packAVX2                 = pack
	unpackAVX2               = unpack
	tallyAVX2                = tally
	productMatchesAVX2       = productMatches
	packedProductMatchesAVX2 = packedProductMatches
	leastSumAVX2             = leastSum
	envelopeLength8AVX2      = envelopeLength[uint8]
	envelopeLength16AVX2     = envelopeLength[uint16]
	halveAVX2                = narrow[uint8, uint16]
	mirrorsAVX2              func(rows, columns []uint16, stride, length int) bool
)
