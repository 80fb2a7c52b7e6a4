package input

import (
	"bytes"
	"errors"
	"io"
	"os"

	"github.com/algolab/algolab/algos/internal/pages"
)

const (
	chunkSize = 64 << 10
	// eagerChunks is how many chunks may be cut short at the first whole line, so
	// that a bad size is refused without waiting for a slow writer.
	eagerChunks = 4
	// releaseStep is how much of a mapped file is let go at a time.
	releaseStep = 2 << 20
)

// A source cuts text into chunks.
type source struct {
	text   io.Reader
	file   *os.File // that text reads unchanged, or nil
	size   int64    // of the text, or 0 if unknown
	carry  []byte   // what followed the last cut
	chunks int
	ended  bool

	view             []byte // the file, once it is mapped
	viewed, released int
}

// mapFile makes later chunks point into the file's own pages, if it can. That
// saves a copy, and the scanner's work then hides the wait for memory.
func (s *source) mapFile() {
	if s.file == nil || s.ended {
		return
	}
	at, err := s.file.Seek(0, io.SeekCurrent)
	if err != nil || at >= s.size {
		return
	}
	if s.view = pages.Map(s.file, s.size); s.view != nil {
		s.viewed, s.carry = int(at)-len(s.carry), s.carry[:0]
	}
}

// takeMapped gives c its text from the mapping, if that has a whole chunk left.
// The end of the file is read as usual.
func (s *source) takeMapped(c *chunk) bool {
	if s.view == nil || s.viewed == len(s.view) {
		return false
	}
	if len(s.view)-s.viewed < chunkSize {
		if _, err := s.file.Seek(int64(s.viewed), io.SeekStart); err != nil {
			c.failure, s.ended = err, true
		}
		s.viewed = len(s.view)
		return false
	}
	c.text = s.view[s.viewed : s.viewed+chunkSize-1] // short of the end, which must be read
	// This memory is cold, and a search forward through it is the faster.
	const shortest = chunkSize * 3 / 4
	if at := bytes.IndexByte(c.text[shortest:], '\n'); at >= 0 {
		c.text = c.text[:shortest+at+1]
	} else {
		c.text = c.text[:cut(c.text)]
	}
	if s.viewed += len(c.text); s.viewed-s.released >= 2*releaseStep {
		pages.Release(s.view[s.released : s.released+releaseStep])
		s.released += releaseStep
	}
	return true
}

func (s *source) close() {
	if s.view != nil {
		pages.Unmap(s.view)
	}
}

// next returns the next chunk. It must not be called after the last.
func (s *source) next() *chunk {
	c := newChunk()
	if s.chunks++; s.takeMapped(c) {
		return c
	}
	filled := copy(c.buffer, s.carry)
	for filled < len(c.buffer) && !s.ended {
		n, err := s.text.Read(c.buffer[filled:])
		filled += n
		if s.ended = err != nil; s.ended && !errors.Is(err, io.EOF) {
			c.failure = err
		}
		if s.chunks <= eagerChunks && isPlainLines(c.buffer[:filled], n) {
			break
		}
	}
	c.text, c.last = c.buffer[:filled], s.ended
	if !c.last || c.failure != nil {
		c.text = c.text[:cut(c.text)]
	}
	s.carry = append(s.carry[:0], c.buffer[len(c.text):filled]...)
	return c
}

// isPlainLines reports whether the last fresh bytes complete a line of bare
// numbers. Other text waits, since its meaning may depend on what follows.
func isPlainLines(text []byte, fresh int) bool {
	return len(text) < chunkSize && bytes.IndexByte(text[len(text)-fresh:], '\n') >= 0 &&
		len(bytes.TrimLeft(text[:min(len(text), 4096)], "0123456789 \t\r\n")) == 0
}

// cut returns where a chunk should end: after a line if possible, else between
// numbers, and never inside a CRLF.
func cut(text []byte) int {
	// Only the forward search is vectorised, so it first finds the stretch to look in.
	const stretch = 256
	for end := len(text); end > 0; end -= stretch {
		if bytes.IndexByte(text[max(0, end-stretch):end], '\n') >= 0 {
			return bytes.LastIndexByte(text[:end], '\n') + 1
		}
	}
	text = bytes.TrimSuffix(text, []byte("\r"))
	if at := bytes.LastIndexByte(text, '\r'); at >= 0 {
		return at + 1
	}
	if at := bytes.LastIndexAny(text, " \t"); at >= 0 {
		return at + 1
	}
	return len(text)
}
