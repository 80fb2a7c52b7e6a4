package chunks

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/algolab/algolab/algos/internal/trials"
)

// drain returns the text and the scanned numbers of all chunks.
func drain(s *Source) (text []byte, values []uint32, failure error) {
	defer s.Close()
	for {
		c := s.Next()
		text = append(text, c.Text()...)
		for i := 0; c.Scanned && i < c.Len(); i++ {
			values = append(values, c.Value(i))
		}
		if c.Last {
			return text, values, c.Failure
		}
		c.Release()
	}
}

func longText(length, largest int, separator, lineEnd string) (text []byte, values []uint32) {
	rng := rand.New(rand.NewPCG(1, 1))
	for len(text) < length {
		values = append(values, uint32(rng.IntN(largest+1)))
		text = strconv.AppendUint(text, uint64(values[len(values)-1]), 10)
		if rng.IntN(2000) == 0 {
			text = append(text, lineEnd...)
		} else {
			text = append(text, separator...)
		}
	}
	return text, values
}

func TestConcurrentAndSequentialReadsLoseNothing(t *testing.T) {
	trials.SkipIfShort(t)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	for _, form := range []struct {
		largest            int
		separator, lineEnd string
	}{{9, " ", "\n"}, {99, ",", "\r\n"}, {99999, ";", ";"}, {120, ", ", "\n"}} {
		text, values := longText(longFile+Size, form.largest, form.separator, form.lineEnd)
		for _, file := range []io.Reader{bytes.NewReader(text), iotest.HalfReader(bytes.NewReader(text))} {
			source := NewSource(file)
			gotText, gotValues, err := drain(source)
			if err != nil || !bytes.Equal(gotText, text) || !slices.Equal(gotValues, values) {
				t.Errorf("%+v from %T: %d bytes and %d numbers of %d and %d, %v", form, file, len(gotText), len(gotValues), len(text), len(values), err)
			}
			if _, seekable := file.(io.Seeker); seekable != (source.ahead != nil) {
				t.Errorf("%T: read ahead is %v", file, source.ahead != nil)
			}
		}
	}
}

func TestConcurrentReadOfAFileThatEndsAtAChunksEdge(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	const skipped, edge = 5, Size + (longFile/aheadSize+2)*(aheadSize-Window)
	text := bytes.Repeat([]byte("12 "), edge)
	for _, length := range []int{edge - 1, edge, edge + 1} {
		file := bytes.NewReader(text[:skipped+length])
		_, _ = file.Seek(skipped, io.SeekStart)
		if got, _, err := drain(NewSource(file)); err != nil || !bytes.Equal(got, text[skipped:][:length]) {
			t.Errorf("got %d bytes of %d, %v", len(got), length, err)
		}
	}
}

func longFileOnDisk(t *testing.T) *os.File {
	path := filepath.Join(t.TempDir(), "long")
	if err := os.WriteFile(path, bytes.Repeat([]byte("1 2\n"), longFile/4), 0o666); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	return file
}

func TestConcurrentTruncationIsAFailure(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 2} {
		runtime.GOMAXPROCS(cores)
		file := longFileOnDisk(t)
		source := NewSource(file)
		source.Next()
		if err := os.Truncate(file.Name(), 3*aheadSize); err != nil {
			t.Fatal(err)
		}
		if _, _, err := drain(source); !errors.Is(err, ErrShrunk) {
			t.Errorf("%d cores: %v", cores, err)
		}
	}
}

// Scanned text is read again when it is needed, and the file may have lost it by then.
func TestConcurrentTruncationAfterAScanIsAFailure(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	file := longFileOnDisk(t)
	source := NewSource(file)
	defer source.Close()
	source.Next()
	second := source.Next()
	if err := os.Truncate(file.Name(), Size); err != nil {
		t.Fatal(err)
	}
	if text := second.Text(); len(text) > 0 || !second.Last || !errors.Is(second.Failure, ErrShrunk) {
		t.Errorf("%d bytes, %v", len(text), second.Failure)
	}
}

func TestSeparatorsAreScannedOnlyWhereTheyJustSeparate(t *testing.T) {
	doubtful := regexp.MustCompile(`(^|\D)[,;]|\d[ \t]|(?s),.*;|;.*,|\r([^\n]|$)|\d{9}`)
	rng := rand.New(rand.NewPCG(2, 2))
	pieces := []string{"1", "23", "4,", "5,", "6, ", "7;", ",", ";", " ", "\t", "\n", "\r\n"}
	for range trials.Count(20000) {
		c := newChunk()
		for range 1 + rng.IntN(8) {
			c.text = append(c.text, pieces[rng.IntN(len(pieces))]...)
		}
		c.scan()
		if want := !bytes.ContainsAny(c.text, ",;") || !doubtful.Match(c.text); c.Scanned != want && !regexp.MustCompile(`\d{9}`).Match(c.text) {
			t.Fatalf("%q: scanned is %v", c.text, c.Scanned)
		}
		c.Release()
	}
}

func TestCut(t *testing.T) {
	for _, marked := range []string{"1\n|2 3", "1\r\n|2\r", "1\r|2 3", "1,0;|2,0", "1,024 |2,0", "1,|2", "1\u00a0|2", "1\u3000|2", "123|"} {
		if got := cut([]byte(strings.Replace(marked, "|", "", 1))); got != strings.Index(marked, "|") {
			t.Errorf("%q was cut at %d", marked, got)
		}
	}
}
