// Package chunks is the first layer of reading. It decodes a file, cuts its text
// into chunks, and offers each to the vector scanner: the fast path.
package chunks

import (
	"bytes"
	"encoding/binary"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/algolab/algolab/algos/internal/scan"
)

const (
	// Size is the most text in a chunk that is read in sequence.
	Size = 64 << 10
	// aheadSize is that of one that is read ahead. It saves calls and handovers, but
	// a short file would lose more to the fresh memory.
	aheadSize = 2 * Size
	// Window is how far back from its full size a chunk may end. A line that is
	// shorter than this is never split between chunks.
	Window = 2 << 10
)

// A Chunk is a stretch of text, and its numbers if the fast path took it.
type Chunk struct {
	// TextSize is the length of the text.
	TextSize int
	// Last means that no chunk follows, and Failure that reading failed after the text.
	Last    bool
	Failure error

	// Scanned means that Numbers is filled in: Bytes if Small, and else Values.
	Scanned, Small bool
	scan.Numbers
	// Separator is the comma or semicolon that stood between the scanned numbers, or 0.
	Separator byte
	// Tail is how many bytes of scanned text follow its last LF.
	Tail int

	text   []byte
	unread *readAhead // can read the text, if that was not kept
	buffer []byte
	loaded chan struct{} // gets one value when a chunk that is read ahead is ready
	offset int64         // of the buffer in the file, for such a chunk
}

var (
	spareChunks = sync.Pool{New: func() any { return &Chunk{loaded: make(chan struct{}, 1)} }}
	spareCopies = sync.Pool{New: func() any { return new([aheadSize + 8]byte) }}
)

func newChunk() *Chunk {
	c := spareChunks.Get().(*Chunk)
	*c = Chunk{Numbers: c.Numbers, buffer: c.buffer, loaded: c.loaded}
	return c
}

// ownBuffer is made on first use, as most chunks that are read ahead never need it.
func (c *Chunk) ownBuffer(size int) []byte {
	if cap(c.buffer) < size {
		c.buffer = make([]byte, size) // slices.Grow would clear it, and so fault in pages that a short text never uses
	}
	c.buffer = c.buffer[:size]
	return c.buffer
}

// Release gives up the chunk's memory for reuse.
func (c *Chunk) Release() { spareChunks.Put(c) }

// Text returns the chunk's text, which it may first have to read. If that fails, the
// text is empty, and the chunk gets a Failure and becomes the last.
func (c *Chunk) Text() []byte {
	if c.unread != nil {
		c.unread.read(c, c.ownBuffer(aheadSize))
		c.unread = nil
	}
	return c.text
}

// Len returns how many numbers the chunk has.
func (c *Chunk) Len() int {
	if c.Small {
		return len(c.Bytes)
	}
	return len(c.Values)
}

// Value returns the chunk's number i.
func (c *Chunk) Value(i int) uint32 {
	if c.Small {
		return uint32(c.Bytes[i])
	}
	return c.Values[i]
}

func (c *Chunk) scan() {
	c.TextSize = len(c.text)
	if c.scanAs(c.text) {
		return
	}
	c.Separator = ','
	if bytes.IndexByte(c.text, ';') >= 0 {
		c.Separator = ';'
	}
	spaced := spareCopies.Get().(*[aheadSize + 8]byte)
	defer spareCopies.Put(spaced)
	clear(spaced[copy(spaced[:], c.text):][:8])
	if blankOut(spaced[:len(c.text)+7], c.Separator) {
		c.scanAs(spaced[:len(c.text)])
	}
}

func (c *Chunk) scanAs(text []byte) bool {
	c.Small = scan.Small(&c.Numbers, text)
	c.Scanned = c.Small || scan.Fastest(&c.Numbers, text)
	c.Tail = len(text)
	if len(c.LineEnds) > 0 && c.Scanned {
		c.Tail -= lastIndex(text, '\n') + 1
	}
	return c.Scanned
}

// lastIndex is bytes.LastIndexByte, sped up by the forward search, which uses vectors.
func lastIndex(text []byte, b byte) int {
	for stretch := Window; stretch >= 32; stretch /= 8 {
		for bytes.IndexByte(text[max(0, len(text)-stretch):], b) < 0 {
			if len(text) <= stretch {
				return -1
			}
			text = text[:len(text)-stretch]
		}
	}
	return bytes.LastIndexByte(text, b)
}

// blankOut turns separators into spaces, in whole words of eight bytes. It refuses
// text in which they may do more than separate: one that follows no digit marks an
// empty cell, and a blank after a digit suggests grouping, as in "1,024 2,048".
func blankOut(text []byte, separator byte) bool {
	const ones = 0x0101010101010101
	var lastDigit, faults uint64
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64(text)
		// Each of these has 1 in the bytes of its kind. That is exact for the bytes
		// that the scanner accepts, and the scanner refuses the text if it has others.
		others := word ^ uint64(separator)*ones
		separators := ^((others&(0x7f*ones) + 0x7f*ones) | others) >> 7 & ones
		digits := word >> 4 & ones &^ separators
		blanks := ^(word>>4 | word>>2 | word>>1) & (word>>5 | word) & ones
		afterDigit := digits<<8 | lastDigit
		faults |= separators&^afterDigit | blanks&afterDigit
		lastDigit = digits >> 56
		binary.LittleEndian.PutUint64(text, word^separators*uint64(separator^' '))
	}
	return faults == 0
}

// cut returns where a chunk ends within its last [Window] bytes: after a line if
// possible, else between numbers, and never inside a CRLF.
func cut(window []byte) int {
	window = bytes.TrimSuffix(window, []byte("\r"))
	// A comma comes late since it may be a decimal mark; 0xa0 ends a no-break space.
	for _, delimiter := range []byte("\n\r;\t ,\xa0") {
		if at := lastIndex(window, delimiter); at >= 0 {
			return at + 1
		}
	}
	if at := bytes.LastIndexFunc(window, unicode.IsSpace); at >= 0 {
		_, size := utf8.DecodeRune(window[at:])
		return at + size
	}
	return len(window)
}
