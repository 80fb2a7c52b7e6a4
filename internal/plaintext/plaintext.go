// Package plaintext turns the bytes of a user's file into text.
package plaintext

import (
	"bytes"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// HeadSize is how many bytes at the start of a file settle its encoding.
const HeadSize = 3

// NewReader returns the text of file as UTF-8, without a byte-order mark. Bytes
// that are not valid UTF-8 pass through, and so do line endings.
func NewReader(file io.Reader) io.Reader { return transform.NewReader(file, newDecoder()) }

// Unchanged reports whether [NewReader] would only copy a file that starts with
// head, which is at least [HeadSize] bytes or the whole file.
func Unchanged(head []byte) bool {
	head = head[:min(len(head), HeadSize)]
	text, _, _ := transform.Bytes(newDecoder(), head)
	return bytes.Equal(text, head)
}

func newDecoder() transform.Transformer { return unicode.BOMOverride(new(unmarked)) }

// unmarked decodes a file that has no byte-order mark. If just one of its first
// two bytes is zero, it is UTF-16 that starts with an ASCII character.
type unmarked struct{ decoder transform.Transformer }

func (u *unmarked) Reset() { u.decoder = nil }

func (u *unmarked) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	switch {
	case u.decoder != nil:
	case len(src) < 2 || (src[0] == 0) == (src[1] == 0):
		u.decoder = transform.Nop
	case src[0] == 0:
		u.decoder = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	default:
		u.decoder = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	}
	return u.decoder.Transform(dst, src, atEOF)
}
