//go:build !purego

package vector

//go:noescape
func narrow8AVX2(dst []uint8, src []uint32) (fits bool)

//go:noescape
func narrow16AVX2(dst []uint16, src []uint32) (fits bool)

//go:noescape
func halveAVX2(dst []uint8, src []uint16) (fits bool)

//go:noescape
func widen8AVX2(dst []uint16, src []uint8)

//go:noescape
func packAVX2(dst, low, high []uint8) (fits bool)

//go:noescape
func unpackAVX2(low, high, packed []uint8)

//go:noescape
func tallyAVX2(row []uint8) (sum, aboveOne int)

//go:noescape
func productMatchesAVX2(row, a, b []uint8) (matches int)

//go:noescape
func packedProductMatchesAVX2(row, a, b []uint8) (matches int)

//go:noescape
func leastSumAVX2(row []uint16, keys []int32) (least int32)

//go:noescape
func envelopeLength8AVX2(row, a, b []uint8, liftA, liftB int32) (length int)

//go:noescape
func envelopeLength16AVX2(row, a, b []uint16, liftA, liftB int32) (length int)

//go:noescape
func mirrorsAVX2(rows, columns []uint16, stride, length int) (ok bool)
