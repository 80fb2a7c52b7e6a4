// Package scan turns plain text into numbers.
//
// Text is plain when it holds only numbers of up to eight digits, spaces, tabs,
// LF and CRLF. The tuned scanners refuse anything else without saying why: the
// caller's careful path then reads the same text and explains.
package scan

import "github.com/algolab/algolab/algos/internal/simd"

// Numbers is what a scanner found. Each scan overwrites it and reuses its memory.
type Numbers struct {
	Values []uint32
	// Bytes stands in for Values after a scan by [Small].
	Bytes []uint8
	// LineEnds holds, for each line break, how many values precede it.
	// The baselines do not record it.
	LineEnds []uint32

	edge [margin + block + margin]byte
}

// A Func scans text into dst and reports whether it could.
type Func func(dst *Numbers, text []byte) bool

// Fastest scans with [AVX2] where the CPU allows, and else with [Portable].
func Fastest(dst *Numbers, text []byte) bool {
	if simd.AVX2 {
		return AVX2(dst, text)
	}
	return Portable(dst, text)
}

// Small scans into dst.Bytes, and refuses a number of more than two digits.
// It writes a quarter of the memory that [Fastest] does.
func Small(dst *Numbers, text []byte) bool {
	if simd.AVX2 {
		return scanStrips(dst, &dst.Bytes, text, avx2SmallKernels)
	}
	return scanStrips(dst, &dst.Bytes, text, portableSmallKernels)
}
