package scan

import (
	"bytes"
	"slices"
)

// The tuned scanners share one driver. It cuts the text into strips and offers
// each to a list of kernels, from the one for the shortest numbers, which is
// the fastest, to the one for the longest.
//
// A number belongs to the block that holds its last digit, so blocks need no
// state from each other, only a margin of text to look into on both sides.

const (
	block  = 64
	margin = 16
	strip  = 64 * block
	// spill is how many values a kernel may write beyond those that it reports.
	spill = 8
	// retryEvery is how many strips pass before the fastest kernel is tried again.
	retryEvery = 16
)

// A kernel scans window, which is whole blocks between two margins. It writes
// values from index known, and line ends from index 0. It returns the new total
// of values and the count of line ends, unless the text is not plain or a number
// is too long for it.
type kernel[T value] func(values []T, lineEnds []uint32, window []byte, known int) (total, lines int, ok bool)

type value interface{ uint8 | uint32 }

// scanStrips fills values, which is a field of dst, and dst.LineEnds.
func scanStrips[T value](dst *Numbers, values *[]T, text []byte, kernels []kernel[T]) bool {
	room := slices.Grow((*values)[:0], len(text)/2+1+spill)
	*values = room
	dst.LineEnds = dst.LineEnds[:0]
	tier := 0
	// The last block reaches past the text, so that a final lone CR is seen.
	for at, strips := 0, 0; at <= len(text); strips++ {
		window := dst.window(text, at)
		if cap(dst.LineEnds)-len(dst.LineEnds) < len(window) {
			// Short lines would otherwise grow the slice in many steps, which add up to five times its size.
			linesLeft := bytes.Count(text[at:], []byte("\n"))
			dst.LineEnds = slices.Grow(dst.LineEnds, linesLeft+min(strip, len(text))+len(dst.edge))
		}
		if strips%retryEvery == 1 {
			tier = 0
		}
		for ; ; tier++ {
			if tier == len(kernels) {
				return false
			}
			ends := dst.LineEnds
			total, lines, ok := kernels[tier](room[:cap(room)], ends[len(ends):cap(ends)], window, len(*values))
			if ok {
				*values, dst.LineEnds = room[:total], ends[:len(ends)+lines]
				break
			}
		}
		at += len(window) - 2*margin
	}
	return true
}

// window returns the strip that starts at text[at]. Where the text gives no
// margin, it is one block copied between spaces.
func (n *Numbers) window(text []byte, at int) []byte {
	if size := min(strip, (len(text)-at-margin)/block*block); at >= margin && size > 0 {
		return text[at-margin : at+size+margin]
	}
	for i := range n.edge {
		n.edge[i] = ' '
	}
	before := min(at, margin)
	copy(n.edge[margin-before:], text[at-before:])
	return n.edge[:]
}
