package input

import (
	"bytes"
	"io"
	"io/fs"

	"golang.org/x/text/encoding/unicode"
)

// decode returns text as UTF-8 without a byte-order mark, and whether it had to
// be changed for that.
func decode(text io.Reader) (utf8 io.Reader, changed bool) {
	head := make([]byte, 3)
	n, err := io.ReadAtLeast(text, head, 2)
	if n == 2 && head[0] == 0xef && err == nil {
		var more int
		more, err = io.ReadFull(text, head[2:])
		n += more
	}
	head = head[:n]
	if string(head) == "\ufeff" {
		return text, true
	}
	whole := &rejoined{head, err, text}
	switch {
	case n < 2:
	case bytes.HasPrefix(head, []byte{0xff, 0xfe}), head[0] != 0 && head[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Reader(whole), true
	case bytes.HasPrefix(head, []byte{0xfe, 0xff}), head[0] == 0 && head[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder().Reader(whole), true
	}
	return whole, false
}

// rejoined puts the outcome of a first read back in front of a reader.
type rejoined struct {
	head []byte
	err  error
	rest io.Reader
}

func (r *rejoined) Read(p []byte) (int, error) {
	switch {
	case len(r.head) > 0:
		n := copy(p, r.head)
		r.head = r.head[n:]
		return n, nil
	case r.err == io.ErrUnexpectedEOF:
		return 0, io.EOF
	case r.err != nil:
		return 0, r.err
	}
	return r.rest.Read(p)
}

// sizeOf returns a bound on the bytes of text, or 0 if it does not say.
func sizeOf(text io.Reader) int64 {
	switch text := text.(type) {
	case interface{ Stat() (fs.FileInfo, error) }:
		if info, err := text.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size()
		}
	case interface{ Len() int }:
		return int64(text.Len())
	}
	return 0
}
