//go:build !purego

package scan

var (
	avx2Kernels      = []kernel[uint32]{twoDigitsAVX2, fourDigitsAVX2, eightDigitsAVX2}
	avx2SmallKernels = []kernel[uint8]{smallAVX2}
)

// AVX2 scans 64 bytes at a time. Call it only where simd.AVX2 is true.
func AVX2(dst *Numbers, text []byte) bool { return scanStrips(dst, &dst.Values, text, avx2Kernels) }

//go:noescape
func smallAVX2(values []uint8, lineEnds []uint32, window []byte, known int) (total, lines int, ok bool)

//go:noescape
func twoDigitsAVX2(values, lineEnds []uint32, window []byte, known int) (total, lines int, ok bool)

//go:noescape
func fourDigitsAVX2(values, lineEnds []uint32, window []byte, known int) (total, lines int, ok bool)

//go:noescape
func eightDigitsAVX2(values, lineEnds []uint32, window []byte, known int) (total, lines int, ok bool)
