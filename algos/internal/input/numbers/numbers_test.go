package numbers

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/algolab/algolab/algos/internal/input/chunks"
	"github.com/algolab/algolab/algos/problem"
)

func open(t *testing.T, text string) *Reader {
	r := NewReader(strings.NewReader(text), problem.ReadOptions{Name: "f"}, false)
	t.Cleanup(r.Close)
	r.StartCase()
	return r
}

func TestAListOfNumbers(t *testing.T) {
	r := open(t, "3\n7, 300, 9\n")
	count, err := r.Int("the count")
	if err != nil {
		t.Fatal(err)
	}
	values, err := Append[uint16](r, nil, count, 1000)
	if err := errors.Join(err, r.End()); err != nil || !slices.Equal(values, []uint16{7, 300, 9}) {
		t.Errorf("%v, %v", values, err)
	}
}

func TestBytesLendsRowsAcrossBlocksOrNothing(t *testing.T) {
	const width, height = chunks.Size / 7, 8 // a block holds two and a half rows
	for rowWithThreeDigits := range 4 {
		var text []byte
		var want, got []uint16
		for i := range width * height {
			want = append(want, uint16(i%97))
		}
		want[(rowWithThreeDigits+1)*width-1] = 100
		for _, value := range want {
			text = append(strconv.AppendUint(text, uint64(value), 10), ' ')
		}
		r, refused := open(t, string(text)), 0
		for range height {
			row, lent := r.Bytes(width)
			for _, value := range row {
				got = append(got, uint16(value))
			}
			if !lent {
				refused++
				got, _ = Append(r, got, width, 100)
			}
		}
		if _, lent := r.Bytes(1); lent || !slices.Equal(got, want) || refused < 1 || refused > 4 {
			t.Errorf("%d of %d numbers, %d rows refused, and one more lent: %t", len(got), len(want), refused, lent)
		}
	}
}

func TestFaultsHaveTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		"1 2\n 99 4":   "f:2:2: case 1: number out of range: found 99; expected at most the limit of 50",
		"1;2\n3;257":   "f:2:3: case 1: number out of range: found 257",
		"1\u00a0x":     "f:1:3: case 1: not a number",
		"1 2\n3":       "f:2:2: case 1: truncated input: found the end of the input; expected 1 more of 4 numbers",
		"1 2 3 4\n\n5": "f:3:1: case 1: data after the end",
	} {
		r := open(t, text)
		_, err := Append[uint8](r, nil, 4, 50)
		if err == nil {
			err = r.End()
		}
		if !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("%q: %v, want %s", text, err, want)
		}
	}
}

func TestALongCaseHoldsFewBlocksAndNeverGivesAWrongLine(t *testing.T) {
	const lines = 4 * loggedLines
	r := open(t, strings.Repeat("1 2\n\n", lines))
	if _, err := Append[uint8](r, nil, 2*lines, 9); err != nil || len(r.blocks) > 1 || len(r.log) > loggedLines {
		t.Fatalf("%d blocks and %d lines are held, %v", len(r.blocks), len(r.log), err)
	}
	for index, want := range map[int64]int{0: 1, 2001: 2001, lines: 0, 2*lines - 1: 2*lines - 1} {
		if got := r.LineOf(index); got != want {
			t.Errorf("number %d is on line %d, want %d", index, got, want)
		}
	}
}

func TestLinesGivesUpInALongLine(t *testing.T) {
	r := open(t, "1 2\n"+strings.Repeat("3 ", 1<<20))
	var wholes []bool
	for _, whole := range r.Lines(0, 100) {
		wholes = append(wholes, whole)
	}
	if !slices.Equal(wholes, []bool{true, false}) || len(r.blocks) > 2 {
		t.Errorf("lines %v, from %d blocks", wholes, len(r.blocks))
	}
}
