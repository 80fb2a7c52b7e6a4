package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/algolab/algolab/algos/internal/input/chunks"
	"github.com/algolab/algolab/algos/internal/trials"
	"github.com/algolab/algolab/algos/problem"
)

var (
	sizes     = problem.Sizes{Min: 2, Max: 5000, Step: 1}
	distances = Format[uint16]{Framing: Terminated, Sizes: sizes, ZeroDiagonal: true, WhyWhole: "they count cables"}
	grids     = Format[uint16]{Framing: Single, Sizes: sizes}
)

// eachDelivery reads text at once and byte by byte.
func eachDelivery(f Format[uint16], text string, check func(entries, notes string, err error)) {
	for _, file := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
		var entries, notes string
		options := problem.ReadOptions{Name: "f", Note: func(remark string) { notes += remark + "\n" }}
		err := f.Read(file, options, func(m problem.Square[uint16]) error {
			entries += fmt.Sprint(m.Entries)
			return nil
		})
		check(entries, notes, err)
	}
}

func TestNamesAreSkippedWithANote(t *testing.T) {
	for name, form := range map[string]string{
		"spreadsheet":         ",A,B,C\nA,%s,%s,%s\nB,%s,%s,%s\nC,%s,%s,%s\n",
		"titled, with tabs":   "My data\n\tA a\tB b\tC c\nA a\t%s\t%s\t%s\nB b\t%s\t%s\t%s\nC c\t%s\t%s\t%s\n",
		"column names":        "A;B;C\n%s;%s;%s\n%s;%s;%s\n%s;%s;%s\n",
		"row names":           "A,%s,%s,%s\nB,%s,%s,%s\nC,%s,%s,%s\n",
		"pandas":              ",0,1,2\n0,%s,%s,%s\n1,%s,%s,%s\n2,%s,%s,%s\n",
		"pandas, named index": "id,0,1,2\n0,%s,%s,%s\n1,%s,%s,%s\n2,%s,%s,%s\n",
		"pandas, named rows":  "id,0,1,2\nA,%s,%s,%s\nB,%s,%s,%s\nC,%s,%s,%s\n",
		"pandas, no index":    "0,1,2\n%s,%s,%s\n%s,%s,%s\n%s,%s,%s\n",
		"pandas, no header":   "0,%s,%s,%s\n1,%s,%s,%s\n2,%s,%s,%s\n",
		"pandas, printed":     "   0  1  2\n0  %s  %s  %s\n1  %s  %s  %s\n2  %s  %s  %s\n",
		"pandas, 3 decimals":  ",0,1,2\n0,%s.000,%s.000,%s.000\n1,%s.000,%s.000,%s.000\n2,%s.000,%s.000,%s.000\n",
		"columns from 1":      "1 2 3\n%s %s %s\n%s %s %s\n%s %s %s\n",
		"R's write.csv":       "'','V1','V2','V3'\n'1',%s,%s,%s\n'2',%s,%s,%s\n'3',%s,%s,%s\n",
		"R's write.table":     "'V1' 'V2' 'V3'\n'1' %s %s %s\n'2' %s %s %s\n'3' %s %s %s\n",
		"R, with names":       "'A' 'B' 'C'\n'A' %s %s %s\n'B' %s %s %s\n'C' %s %s %s\n",
		"PHYLIP":              "    3\nAnt       %s.0000 %s.0000 %s.0000\nE. coli   %s.0000 %s.0000 %s.0000\nCat       %s.0000 %s.0000 %s.0000\n",
		"PHYLIP with indices": "3\n1 %s %s %s\n2 %s %s %s\n3 %s %s %s\n",
	} {
		for entries, format := range map[string]Format[uint16]{"0 2 3 2 0 3 3 3 0": distances, "9 8 7 6 5 4 3 2 1": grids} {
			text := strings.ReplaceAll(form, "'", `"`)
			for entry := range strings.FieldsSeq(entries) {
				text = strings.Replace(text, "%s", entry, 1)
			}
			eachDelivery(format, text, func(got, notes string, err error) {
				if err != nil || got != "["+entries+"]" || !strings.Contains(notes, "skipped") {
					t.Errorf("%s: %s, notes %q, %v, from\n%s", name, got, notes, err, text)
				}
			})
		}
	}
}

func TestNamesInLinesThatCrossChunks(t *testing.T) {
	const n = 12
	row := strings.Repeat(",7"+strings.Repeat(" ", chunks.Size/n), n) // longer than a chunk
	for _, name := range []string{"New York %d", `"a, %d"`, "%d0"} {
		text := []byte(strings.Repeat(",column", n) + "\n")
		for i := range n {
			text = fmt.Appendln(text, fmt.Sprintf(name, i+1)+row)
		}
		cases, err := grids.ReadAll(bytes.NewReader(text))
		if err != nil || !slices.Equal(cases[0].Entries, slices.Repeat([]uint16{7}, n*n)) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestDataThatLooksLikeIndicesIsKept(t *testing.T) {
	for text, want := range map[string]string{"1 2\n3 4\n": "[1 2 3 4]", "1 3\n2 4\n": "[1 3 2 4]", "1 2 3\n2 5 6\n3 8 9": "[1 2 3 2 5 6 3 8 9]"} {
		eachDelivery(grids, text, func(got, notes string, err error) {
			if err != nil || got != want || notes != "" {
				t.Errorf("%q: %s, notes %q, %v", text, got, notes, err)
			}
		})
	}
}

func TestFaultsOfNamedMatrices(t *testing.T) {
	for text, want := range map[string]string{
		"NA,2,3\n2,0,3\n3,3,0\n":              `f:1:1: case 1: row 1, column 1: not a number: found "NA"`,
		"Title\n#N/A,2,3\n2,0,3\n3,3,0\n":     `f:2:1: case 1: not a number: found "#N/A"`,
		",A,B\nA,0,3\nB,#DIV/0!,0\n":          `f:3:3: case 1: row 2, column 1: not a number: found "#DIV/0!"`,
		",2,3\n2,0,3\n3,3,0\n":                "f:1:1: case 1: empty cell",
		"3\nNA 2 3\n2 0 3\n3 3 0\n":           "f:2:1: case 1: row 1, column 1: not a number",
		",A,B\nA,0,3\nB,NA,0\n":               "f:3:3: case 1: row 2, column 1: not a number",
		",A,B\nA,0,2.5\nB,2.5,0\n":            "expected a whole number, as they count cables",
		"0,0,2,3\n1,2,0,3\n2,3,x,0\n":         "f:3:5: case 1: row 3, column 2: not a number",
		"0,0,2,3\n1,2,0,3\n7,3,3,0\n":         "f:3:1: case 1: row 3: number out of range: found 7; expected the row's index, 2",
		"0,0,2,3\n1,2,0,3\n2,3,3\n":           "row 3: row of the wrong length: found 2 numbers; expected 3",
		"3\nAnt\nBee 2\nCat 3 3\n":            "a triangle",
		"0\n2 0\n3 3 0\n":                     "a triangle",
		"4\nA 0 2 3 3\nB 0 3 3\nC 0 2\nD 0\n": "a triangle",
	} {
		eachDelivery(distances, text, func(_, notes string, err error) {
			if !strings.Contains(fmt.Sprint(err), want) || strings.Contains(notes, "NA") {
				t.Errorf("%q: %v, notes %q; want %s", text, err, notes, want)
			}
		})
	}
}

// endless repeats a text, and counts the bytes that it gives.
type endless struct {
	text  string
	given int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.given%len(e.text):])
	e.given += n
	return n, nil
}

func TestEndlessInputIsRefused(t *testing.T) {
	trials.SkipIfShort(t)
	const mebibyte = 1 << 20
	for _, test := range []struct {
		start, repeated string
		mostRead        int
	}{
		{"", "       \n", 17 * mebibyte}, {"2\n0 3", " ", 17 * mebibyte}, {"#", "1 ", 17 * mebibyte},
		{"", "y", 17 * mebibyte}, {"", "y\n", 5 * mebibyte}, {"", "7", 5 * mebibyte}, {"2\n", "y", 5 * mebibyte},
	} {
		text, notes := &endless{text: strings.Repeat(test.repeated, 4096)}, 0
		options := problem.ReadOptions{Note: func(string) { notes++ }}
		err := distances.Read(io.MultiReader(strings.NewReader(test.start), text), options, nil)
		if !errors.Is(err, problem.TooLong) || text.given > test.mostRead || notes > 1 {
			t.Errorf("%q then %q: %v, after %d bytes and %d notes", test.start, test.repeated, err, text.given, notes)
		}
	}
}

func TestANilReaderIsAnError(t *testing.T) {
	if _, err := grids.ReadAll(nil); !errors.Is(err, problem.ErrArgument) {
		t.Error(err)
	}
}

type countingWriter struct{ total, longest int }

func (w *countingWriter) Write(p []byte) (int, error) {
	w.total, w.longest = w.total+len(p), max(w.longest, len(p))
	return len(p), nil
}

func TestWriteHoldsLittleText(t *testing.T) {
	const n = 500
	var out countingWriter
	err := grids.Write(&out, 1, func(int) problem.Square[uint16] { return problem.Square[uint16]{N: n, Entries: make([]uint16, n*n)} })
	if err != nil || out.total != len("500\n")+2*n*n || out.longest > out.total/10 {
		t.Errorf("%+v, %v", out, err)
	}
}
