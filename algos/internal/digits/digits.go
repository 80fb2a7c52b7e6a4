// Package digits writes lists of integers as text.
package digits

import (
	"math/bits"
	"slices"
	"strconv"
)

// An Integer is a type of number that can be written.
type Integer interface{ int | uint8 | uint16 | uint32 }

// AppendAll appends each value and a separator after it.
func AppendAll[T Integer](text []byte, values []T, separator byte) []byte {
	text = slices.Grow(text, 2*len(values)+9)
	for _, value := range values {
		at := len(text)
		switch {
		case uint64(value) < 10:
			text = append(text, '0'+byte(value), separator)
		case uint64(value) < 1e8:
			// Unlike strconv, this neither loops over the digits nor copies them.
			word := eightDigits(uint64(value))
			zeros := bits.TrailingZeros64(word) & 56
			word = (word | 0x3030303030303030) >> zeros
			// binary.LittleEndian.AppendUint64 is not inlined in every package that instantiates this.
			text = append(text, byte(word), byte(word>>8), byte(word>>16), byte(word>>24),
				byte(word>>32), byte(word>>40), byte(word>>48), byte(word>>56))
			text = append(text[:at+8-zeros/8], separator)
		default:
			text = append(strconv.AppendInt(text, int64(value), 10), separator)
		}
	}
	return text
}

// AppendLine is [AppendAll] with a newline in place of the last separator.
func AppendLine[T Integer](text []byte, values []T, separator byte) []byte {
	if len(values) == 0 {
		return append(text, '\n')
	}
	text = AppendAll(text, values, separator)
	text[len(text)-1] = '\n'
	return text
}

// eightDigits puts one digit of value in each byte, the first digit lowest, by
// halving all groups of digits at once. The multipliers stand for division.
func eightDigits(value uint64) uint64 {
	fours := value/10000 | value%10000<<32
	high := fours * 10486 >> 20 & 0x0000007f0000007f
	twos := high | (fours-100*high)<<16
	high = twos * 103 >> 10 & 0x000f000f000f000f
	return high | (twos-10*high)<<8
}
