package plaintext

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestEncodings(t *testing.T) {
	for _, test := range []struct{ name, file, text string }{
		{"empty", "", ""},
		{"one byte", "7", "7"},
		{"UTF-8", "é 1\r\n", "é 1\r\n"},
		{"Latin-1", "\xe9 1", "\xe9 1"},
		{"zeros", "\x00\x00\x00\x00", "\x00\x00\x00\x00"},
		{"marked UTF-8", "\ufeffé 1", "é 1"},
		{"only a mark", "\ufeff", ""},
		{"marked UTF-16LE", "\xff\xfe\xe9\x001\x00", "é1"},
		{"marked UTF-16BE", "\xfe\xff\x00\xe9\x001", "é1"},
		{"UTF-16LE", "1\x00\xe9\x00", "1é"},
		{"UTF-16BE", "\x001\x00\xe9", "1é"},
		{"long UTF-16", strings.Repeat("1\x00", 9000), strings.Repeat("1", 9000)},
	} {
		for _, file := range []io.Reader{strings.NewReader(test.file), iotest.OneByteReader(strings.NewReader(test.file))} {
			if text, err := io.ReadAll(NewReader(file)); err != nil || string(text) != test.text {
				t.Errorf("%s from %T: %.40q, %v", test.name, file, text, err)
			}
		}
		if got := Unchanged([]byte(test.file)); got != (test.file == test.text) {
			t.Errorf("%s: Unchanged is %v", test.name, got)
		}
	}
}

func TestAFailedReadIsReported(t *testing.T) {
	broken := errors.New("broken")
	for _, head := range []string{"", "1", "1 2 3 4"} {
		if _, err := io.ReadAll(NewReader(io.MultiReader(strings.NewReader(head), iotest.ErrReader(broken)))); !errors.Is(err, broken) {
			t.Errorf("after %q: %v", head, err)
		}
	}
}
