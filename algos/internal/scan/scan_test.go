package scan

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/algolab/algolab/algos/internal/trials"
)

// longestNumber returns the most digits in a row, and whether text has only digits and blanks.
func longestNumber(text []byte) (longest int, clean bool) {
	digits := 0
	for at, b := range text {
		if '0' <= b && b <= '9' {
			digits++
			longest = max(longest, digits)
			continue
		}
		digits = 0
		if b != ' ' && b != '\t' && b != '\n' && !bytes.HasPrefix(text[at:], []byte("\r\n")) {
			return 0, false
		}
	}
	return longest, true
}

// reference scans with the standard library alone.
func reference(text []byte) (want Numbers, plain bool) {
	if longest, clean := longestNumber(text); !clean || longest > 8 {
		return want, false
	}
	for line := range bytes.Lines(text) {
		for word := range bytes.FieldsSeq(line) {
			value, _ := strconv.Atoi(string(word))
			want.Values = append(want.Values, uint32(value))
		}
		if line[len(line)-1] == '\n' {
			want.LineEnds = append(want.LineEnds, uint32(len(want.Values)))
		}
	}
	return want, true
}

// scratch is reused, as the memory of real scans is.
var scratch Numbers

func checkTuned(t *testing.T, text []byte) {
	t.Helper()
	want, plain := reference(text)
	for name, scan := range map[string]Func{"Portable": Portable, "Fastest": Fastest} {
		got := &scratch
		if ok := scan(got, text); ok != plain {
			t.Fatalf("%s(%q) = %t, want %t", name, text, ok, plain)
		}
		if plain && (!slices.Equal(got.Values, want.Values) || !slices.Equal(got.LineEnds, want.LineEnds)) {
			t.Fatalf("%s(%q):\n got %v, lines %v\nwant %v, lines %v", name, text, got.Values, got.LineEnds, want.Values, want.LineEnds)
		}
	}
	longest, _ := longestNumber(text)
	small := plain && longest <= 2
	for name, scan := range map[string]Func{"portable Small": portableSmall, "Small": Small} {
		got := &scratch
		if ok := scan(got, text); ok != small {
			t.Fatalf("%s(%q) = %t, want %t", name, text, ok, small)
		}
		same := slices.EqualFunc(got.Bytes, want.Values, func(a uint8, b uint32) bool { return uint32(a) == b })
		if small && (!same || !slices.Equal(got.LineEnds, want.LineEnds)) {
			t.Fatalf("%s(%q):\n got %v, lines %v\nwant %v, lines %v", name, text, got.Bytes, got.LineEnds, want.Values, want.LineEnds)
		}
	}
}

func portableSmall(dst *Numbers, text []byte) bool {
	return scanStrips(dst, &dst.Bytes, text, portableSmallKernels)
}

func randomText(rng *rand.Rand, length, digits int) []byte {
	blanks := []string{" ", " ", " ", " ", "\n", "\t", "\r\n", "    ", "\n\n"}
	var text []byte
	for len(text) < length {
		for range 1 + rng.IntN(digits) {
			text = append(text, '0'+byte(rng.IntN(10)))
		}
		text = append(text, blanks[rng.IntN(len(blanks))]...)
	}
	return text[:length]
}

func TestEveryLengthAndAlignment(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, digits := range []int{1, 2, 4, 8, 9} {
		text := randomText(rng, 320, digits)
		for start := 0; start < trials.Count(64); start += 3 {
			for end := start; end <= start+256; end++ {
				checkTuned(t, text[start:end])
			}
		}
	}
}

func TestEveryByteAtEveryPlace(t *testing.T) {
	for _, clean := range []string{"1 23 ", "1 2 9 0 ", " 7 0 9 3", "123 4567 8 ", "12345678 90123 "}[:trials.Count(5)] {
		text := []byte(strings.Repeat(clean, 100)[:340])
		for at, old := range text {
			for stray := range 256 {
				if stray%4 != at%4 && (stray > '9'+1 || stray < '\t'-1) {
					continue // such bytes are alike, so each tries every fourth place
				}
				text[at] = byte(stray)
				checkTuned(t, text)
			}
			text[at] = old
		}
	}
}

// Long rows move the small kernel among its three loops, at every offset in a block.
func TestLongRowsOfShortNumbers(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	oddities := []string{"12 ", "12 ", "12 ", " ", "\n", "\r\n", "\t", "123 ", "\r", "x"}
	for range trials.Count(5000) {
		var text []byte
		for range 4 {
			for range rng.IntN(200) {
				text = append(text, '0'+byte(rng.IntN(10)), ' ')
			}
			text = append(text, oddities[rng.IntN(len(oddities))]...)
		}
		checkTuned(t, text)
	}
}

func TestWidthChangesBetweenStrips(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	var text []byte
	for _, digits := range []int{2, 8, 2, 4, 1} {
		text = append(append(text, randomText(rng, retryEvery*strip+77, digits)...), '\n')
	}
	checkTuned(t, text)
	checkTuned(t, bytes.Repeat([]byte("\n"), 3*strip))
	checkTuned(t, bytes.Repeat([]byte("7\n"), 3*strip))
}

func TestBaselines(t *testing.T) {
	for name, scan := range map[string]Func{"Fmt": Fmt, "Bufio": Bufio} {
		var got Numbers
		if !scan(&got, []byte(" 1\t20\r\n300 0")) || !slices.Equal(got.Values, []uint32{1, 20, 300, 0}) {
			t.Errorf("%s found %v", name, got.Values)
		}
		if scan(&got, []byte("1 x")) {
			t.Errorf("%s accepted a word", name)
		}
	}
}

func TestReuseDoesNotAllocate(t *testing.T) {
	text := append(randomText(rand.New(rand.NewPCG(3, 3)), 1<<16, 2), '\n')
	var numbers Numbers
	if allocations := testing.AllocsPerRun(5, func() { Fastest(&numbers, text) }); allocations > 0 {
		t.Errorf("%v allocations a scan", allocations)
	}
}

func TestShortLinesTakeTheirMemoryInOneStep(t *testing.T) {
	allocations := func(text string) float64 {
		repeated := bytes.Repeat([]byte(text), 1<<16)
		return testing.AllocsPerRun(5, func() { Fastest(new(Numbers), repeated) })
	}
	if short, long := allocations("1\n"), allocations("1 "); short != long {
		t.Errorf("%v allocations for short lines, and %v for one long line", short, long)
	}
}

func FuzzScanners(f *testing.F) {
	for digits := 1; digits <= 9; digits++ {
		f.Add(randomText(rand.New(rand.NewPCG(4, 4)), 200, digits))
	}
	f.Fuzz(checkTuned)
}
