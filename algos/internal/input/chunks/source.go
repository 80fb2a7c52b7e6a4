package chunks

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/algolab/algolab/algos/problem"
	"github.com/algolab/algolab/internal/plaintext"
)

// eagerChunks is how many chunks may end at the first whole line, so that a bad
// size is refused without waiting for a slow writer.
const eagerChunks = 4

// ErrShrunk is the failure of a file that loses its end while it is being read.
var ErrShrunk = errors.New("the file was truncated while it was being read")

// A Source yields the chunks of a file in order. It must be closed.
type Source struct {
	// Size is the file's size in bytes, or 0 if that is unknown.
	Size int64
	// Decoded says, after the first chunk, that the file has a byte-order mark or is UTF-16.
	Decoded bool

	file, text io.Reader
	carry      []byte // what followed the last cut
	count      int
	ahead      *readAhead // or nil
}

// NewSource starts reading file.
func NewSource(file io.Reader) *Source {
	return &Source{Size: sizeOf(file), file: file, text: file}
}

func sizeOf(file io.Reader) int64 {
	switch file := file.(type) {
	case interface{ Stat() (fs.FileInfo, error) }:
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size()
		}
	case interface{ Len() int }:
		return int64(file.Len())
	}
	return 0
}

// Next returns the next chunk. It must not be called after the last.
func (s *Source) Next() *Chunk {
	if s.ahead != nil {
		return s.ahead.next()
	}
	s.count++
	c := newChunk()
	filled, err := s.fill(c.ownBuffer(Size))
	if s.count == 1 && (err == nil || err == io.EOF) && !plaintext.Unchanged(c.buffer[:filled]) {
		var whole io.Reader = bytes.NewReader(bytes.Clone(c.buffer[:filled]))
		if err == nil {
			whole = io.MultiReader(whole, s.file)
		}
		s.text, s.Decoded = plaintext.NewReader(whole), true
		filled, err = s.fill(c.buffer)
	}
	c.text, c.Last, c.Failure = c.buffer[:filled], err != nil, s.failure(err)
	if !c.Last || c.Failure != nil {
		start := max(0, filled-Window)
		c.text = c.text[:start+cut(c.text[start:])]
	}
	s.carry = append(s.carry[:0], c.buffer[len(c.text):filled]...)
	if s.count == 1 && filled == Size && !c.Last && !s.Decoded {
		s.ahead = startReadAhead(s.file, s.Size)
	}
	c.scan()
	return c
}

func (s *Source) fill(buffer []byte) (filled int, err error) {
	if s.text == nil {
		return 0, fmt.Errorf("%w: the reader is nil", problem.ErrArgument)
	}
	filled = copy(buffer, s.carry)
	for filled < len(buffer) && err == nil {
		var fresh int
		fresh, err = s.text.Read(buffer[filled:])
		filled += fresh
		if s.count <= eagerChunks && fresh > 0 && filled >= plaintext.HeadSize && isPlainLines(buffer[:filled]) {
			break
		}
	}
	return filled, err
}

// isPlainLines reports whether text is a few whole lines of bare numbers. Other
// text waits for a full chunk, since its meaning may depend on what follows.
func isPlainLines(text []byte) bool {
	return len(text) < Window && text[len(text)-1] == '\n' && len(bytes.TrimLeft(text, "0123456789 \t\r\n")) == 0
}

// failure returns the error of a read, unless that is the file's proper end.
func (s *Source) failure(err error) error {
	if !errors.Is(err, io.EOF) {
		return err
	}
	if file, ok := s.file.(fs.File); ok && sizeOf(file) < s.Size {
		return ErrShrunk
	}
	return nil
}

// Close returns once nothing is reading the file any more.
func (s *Source) Close() {
	if s.ahead != nil {
		s.ahead.close()
	}
}
