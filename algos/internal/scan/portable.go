package scan

import (
	"encoding/binary"
	"math/bits"
)

// The portable kernels treat a 64-bit word as eight bytes side by side. In plain
// text, bit 4 of a byte is set just when the byte is a digit. Bytes other than
// digits and spaces are rare, and are looked at one by one.

const eachByte = 0x0101010101010101

var (
	portableKernels      = []kernel[uint32]{shortWords[uint32], longWords}
	portableSmallKernels = []kernel[uint8]{shortWords[uint8]}
)

// Portable scans eight bytes at a time in plain Go.
func Portable(dst *Numbers, text []byte) bool {
	return scanStrips(dst, &dst.Values, text, portableKernels)
}

// digitFlags has 1 in each byte of word that may be a digit.
func digitFlags(word uint64) uint64 { return word >> 4 & eachByte }

// unusualFlags has the top bit set in each byte that is neither a digit nor a space.
func unusualFlags(word, digits uint64) uint64 {
	excess := word ^ ' '*eachByte ^ digits<<4
	return (excess&(0x7f*eachByte) + 0x7f*eachByte - 9*digits | excess) & (0x80 * eachByte)
}

// isBlank reports whether window[at] is a tab or part of a line break.
func isBlank(window []byte, at int) bool {
	c := window[at]
	return c == '\n' || c == '\t' || c == '\r' && window[at+1] == '\n'
}

// shortWords takes numbers of one or two digits. Two adjacent bytes hold at most
// one number's end, so it stores a value for each pair and keeps the real ones.
// A branch on each byte would be mispredicted at every two-digit number.
func shortWords[T value](values []T, lineEnds []uint32, window []byte, total int) (int, int, bool) {
	const eachPair = 0x0001000100010001
	lines := 0
	// tens is what the previous word's last digit is worth in this one.
	var tens, faults uint64
	if window[margin-1] >= '0' {
		tens = 10 * uint64(window[margin-1]&15)
		faults = uint64(window[margin-2] & window[margin] & 16)
	}
	for rest := window[margin-1 : len(window)-margin+1]; len(rest) >= 10; rest = rest[8:] {
		word := binary.LittleEndian.Uint64(rest[1:])
		flags := word & (16 * eachByte)
		followed := flags & binary.LittleEndian.Uint64(rest[2:])
		ends, lowBits := (flags^followed)>>4, flags-flags>>4
		digits := word & lowBits
		// Bit 4 marks the middle of three digits, or a "digit" above 9.
		faults |= followed&binary.LittleEndian.Uint64(rest) | (digits + 6*eachByte)

		if others := word&^(flags|lowBits) ^ ' '*eachByte; others != 0 {
			for ; others != 0; others &^= 0xff << (bits.TrailingZeros64(others) & 56) {
				where := bits.TrailingZeros64(others) >> 3
				if !isBlank(rest, where+1) {
					return 0, 0, false
				}
				if rest[where+1] == '\n' {
					lineEnds[lines] = uint32(total + int(ends<<(56-8*where)*eachByte>>56))
					lines++
				}
			}
		}

		numbers := (digits*(10<<8+1) + tens) & (ends<<8 - ends)
		tens = digits >> 56 * 10
		numbers |= numbers >> 8
		counts := (ends | ends>>8) & eachPair * eachPair
		out := (*[4]T)(values[total : total+4 : total+4])
		out[0] = T(uint8(numbers))
		out[counts&3] = T(uint8(numbers >> 16))
		out[counts>>16&3] = T(uint8(numbers >> 32))
		out[counts>>32&3] = T(uint8(numbers >> 48))
		total += int(counts >> 48)
	}
	return total, lines, faults&(16*eachByte) == 0
}

// longWords takes numbers of up to eight digits. It finds the ends in a block,
// then converts the eight bytes before each with three multiplications.
func longWords(values, lineEnds []uint32, window []byte, total int) (int, int, bool) {
	const gather = 0x0102040810204080 // moves each byte's low bit into the top byte
	lines := 0
	for at := margin; at < len(window)-margin; at += block {
		text := (*[margin + block + margin]byte)(window[at-margin:])
		var digits, unusual uint64
		for i := 0; i < block; i += 8 {
			word := binary.LittleEndian.Uint64(text[margin+i:])
			flags := digitFlags(word)
			digits = digits>>8 | flags*gather&(0xff<<56)
			unusual = unusual>>8 | unusualFlags(word, flags)>>7*gather&(0xff<<56)
		}
		ends := digits &^ (digits>>1 | uint64(text[margin+block]>>4)<<63)

		for ; unusual != 0; unusual &= unusual - 1 {
			where := at + bits.TrailingZeros64(unusual)
			if !isBlank(window, where) {
				return 0, 0, false
			}
			if window[where] == '\n' {
				lineEnds[lines] = uint32(total + bits.OnesCount64(ends&(unusual^(unusual-1))))
				lines++
			}
		}

		for ; ends != 0; ends &= ends - 1 {
			first := margin - 7 + bits.TrailingZeros64(ends)&63
			word := binary.LittleEndian.Uint64(text[first:])
			if gaps := ^word & (16 * eachByte); gaps != 0 {
				word &= ^uint64(0) << (bits.Len64(gaps) & 63)
			} else if text[first-1] >= '0' {
				return 0, 0, false
			}
			values[total] = eightDigits(word)
			total++
		}
	}
	return total, lines, true
}

// eightDigits converts a word of digits and zero bytes, the first digit lowest.
func eightDigits(word uint64) uint32 {
	word = word & (15 * eachByte) * (10<<8 + 1) >> 8
	word = word & 0x00ff00ff00ff00ff * (100<<16 + 1) >> 16
	return uint32(word & 0x0000ffff0000ffff * (10000<<32 + 1) >> 32)
}
