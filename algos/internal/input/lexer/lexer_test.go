package lexer

import (
	"fmt"
	"io"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/algolab/algolab/algos/internal/input/chunks"
	"github.com/algolab/algolab/algos/internal/trials"
	"github.com/algolab/algolab/algos/problem"
)

// lexAll returns the numbers of a text, with "/" after each line of them, and its fault.
func lexAll(text io.Reader, options Options) (string, *problem.InputError, *Lexer) {
	source := chunks.NewSource(text)
	defer source.Close()
	var values []string
	for x := New(source, options); ; {
		b := x.Next()
		for i := range b.Len() {
			values = append(values, fmt.Sprint(b.Value(i)))
		}
		for l := range b.Lines() {
			values[l.End()-1] += " /"
		}
		if b.Final() {
			return strings.Join(values, " "), b.Fault, x
		}
		b.Release()
	}
}

func TestLines(t *testing.T) {
	for _, test := range []struct {
		text, numbers string
		titles        int
	}{
		{"1,2,,\r,,\r\"3\", 4 # 5\r", "1 2 / 3 4 /", 0},
		{"2,0\n1,0;2,0\n", "2 / 1 2 /", 0},
		{"```text\n1 2\n```\n", "1 2 /", 0},
		{"Case 1\nRun 2 3\nSet 4 5\n2\n0 3\n3 0\n", "2 / 0 3 / 3 0 /", 3},
		{"E. coli 0 3\nB. subtilis 3 0\n", "0 3 / 3 0 /", 0},
		{"Node 1\t0\t3\nNode 2\t3\t0\n", "0 3 / 3 0 /", 0},
		{"\"a, \"\"b\"\" #1\",0,3\n16S,3,0\n", "0 3 / 3 0 /", 0},
		{",A,B\n7,0,3\n9,3,0\n", "0 3 / 3 0 /", 1},
		{"Title; 2\n;A;B\nA;0,0;3,0\nB;3,0;0,0\n", "0 3 / 3 0 /", 2},
		{"3\nAnt 0 2\n 3\nBee 2 0\n 3\n", "3 / 0 2 / 3 / 2 0 / 3 /", 0},
	} {
		got, fault, x := lexAll(strings.NewReader(test.text), Options{})
		if got != test.numbers || fault != nil || len(x.Titles) != test.titles {
			t.Errorf("%q: %q after %d titles, %v", test.text, got, len(x.Titles), fault)
		}
	}
}

// What a line has begun must go on in the next chunk, even if that looks plain.
func TestALineKeepsItsStateAcrossChunks(t *testing.T) {
	trials.SkipIfShort(t)
	const count = chunks.Size * 9 / 8
	ones, commas := strings.Repeat("1 ", count), strings.Repeat("1,", count)
	for name, test := range map[string]struct {
		text, numbers string
		fault         problem.Fault
	}{
		"comment":        {"7 # " + ones + "\n8", "7 / 8 /", ""},
		"title":          {"Title " + ones + "x\n8", "8 /", ""},
		"quote":          {`"` + ones + "\"\n", ones + "/", ""},
		"open quote":     {`"` + ones + "\n", "", problem.NotANumber},
		"empty cell":     {"1,," + strings.Repeat(" ", 2*count) + commas, "", problem.EmptyCell},
		"cell at a cut":  {commas[:chunks.Size] + "," + commas, "", problem.EmptyCell},
		"decimal commas": {"1;2\n" + strings.Repeat("1,0\n", count), "1 2 /" + strings.Repeat(" 1 /", count), ""},
		"grouping":       {"2.000\n" + strings.Repeat("\n", 2*count) + ones, "", problem.DigitGrouping},
	} {
		got, fault, _ := lexAll(strings.NewReader(test.text), Options{})
		if test.fault == "" && (fault != nil || got != test.numbers) || test.fault != "" && (fault == nil || fault.Fault != test.fault) {
			t.Errorf("%s: %.40q, %v", name, got, fault)
		}
	}
	if _, fault, _ := lexAll(strings.NewReader(ones[:chunks.Size]+"\n"), Options{Strict: true}); fault == nil || fault.Column != chunks.Size {
		t.Errorf("a trailing space at a cut: %v", fault)
	}
	if _, fault, _ := lexAll(strings.NewReader(ones+"1\n"), Options{Strict: true}); fault != nil {
		t.Errorf("a long strict line: %v", fault)
	}
}

func TestParseAgreesWithExactArithmetic(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	pick := func(choices ...string) string { return choices[rng.IntN(len(choices))] }
	for range trials.Count(10000) {
		text := pick("", "", "+", "-") + pick("0", "7", "0120", "4294967295", "4294967296", "100000000000000000000") +
			pick("", ".", ".0", ".50", ".00000000000000000001") + pick("", "e0", "E+1", "e-1", "e-20", "e9", "e20")
		exact, _ := new(big.Rat).SetString(text)
		var want problem.Fault
		switch {
		case exact.Sign() < 0:
			want = problem.Negative
		case !exact.IsInt():
			want = problem.Fraction
		case exact.Num().BitLen() > 32:
			want = problem.OutOfRange
		}
		if got, fault := parse([]byte(text), false); fault != want || want == "" && uint64(got.value) != exact.Num().Uint64() {
			t.Fatalf("%s: %d, %q", text, got.value, fault)
		}
	}
}
