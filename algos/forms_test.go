package algos

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/algolab/algolab/algos/internal/trials"
	"github.com/algolab/algolab/algos/problem"
)

func run(p *problem.Problem, text io.Reader, strict bool) (output, notes string, err error) {
	var out strings.Builder
	err = p.Run(&out, text, p.Default(), problem.ReadOptions{Name: "f", Strict: strict, Note: func(remark string) { notes += remark }})
	return out.String(), notes, err
}

// deliveries are a file, and pipes that give one byte or odd amounts at a time.
func deliveries(text string) []io.Reader {
	return []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text)), iotest.DataErrReader(iotest.HalfReader(strings.NewReader(text)))}
}

func replacing(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }

func respelling(template string, then ...string) func(string) string {
	return func(text string) string {
		return replacing(then...)(regexp.MustCompile(`\d+`).ReplaceAllString(text, template))
	}
}

func between(before, after string) func(string) string {
	return func(text string) string { return before + text + after }
}

func utf16(order unicode.Endianness, mark unicode.BOMPolicy) func(string) string {
	return func(text string) string {
		encoded, _ := unicode.UTF16(order, mark).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
		return encoded
	}
}

var savedForms = map[string]func(string) string{
	"byte-order mark":       between("\ufeff", ""),
	"UTF-16LE":              utf16(unicode.LittleEndian, unicode.UseBOM),
	"UTF-16BE":              utf16(unicode.BigEndian, unicode.UseBOM),
	"unmarked UTF-16":       utf16(unicode.LittleEndian, unicode.IgnoreBOM),
	"CRLF":                  replacing("\n", "\r\n"),
	"CR":                    replacing("\n", "\r"),
	"no final newline":      strings.TrimSpace,
	"Ctrl-Z":                between("", "\x1a"),
	"tabs":                  replacing(" ", "\t"),
	"padding":               replacing(" ", "    ", "\n", " \n\n  "),
	"no-break spaces":       replacing(" ", "\u00a0"),
	"Latin-1 spaces":        replacing(" ", "\xa0"),
	"commas":                replacing(" ", ","),
	"commas and spaces":     replacing(" ", ", "),
	"semicolons":            replacing(" ", ";"),
	"quoted cells":          respelling(`"$0"`, " ", ","),
	"quoted lines":          func(text string) string { return regexp.MustCompile(`.+`).ReplaceAllString(text, `"$0"`) },
	"empty cells and rows":  replacing(" ", ",", "\n", ",,\r\n,,,\r\n"),
	"comments":              replacing("\n", " # 1, 2; 3\n# x\n"),
	"title":                 between("Sample input 1; by 2\n", ""),
	"titles in two scripts": between("\"밤양갱, 2024\",,\n\nÜbung\n", ""),
	"plus":                  respelling("+$0"),
	"leading zeros":         respelling("0000000000$0"),
	"point zero":            respelling("$0.0"),
	"three decimals":        respelling("$0.000"),
	"NumPy":                 respelling("$0.000000000000000000e+00"),
	"exponent":              respelling("${0}0E-1"),
	"decimal commas":        respelling("$0,0", " ", ";"),
}

// otherLineBreaks are forms that only a problem's own layout can rule out.
var otherLineBreaks = map[string]func(string) string{
	"one line":           replacing("\n", " "),
	"one line of commas": replacing("\n", ",", " ", ","),
	"one number a line":  replacing(" ", "\n"),
	"wrapped": func(text string) string {
		return regexp.MustCompile(`((\d+ ){6}\d+) `).ReplaceAllString(text, "$1\n")
	},
}

func TestSavedFormsGiveTheSameAnswer(t *testing.T) {
	eachProblem(t, func(t *testing.T, p *problem.Problem) {
		sizes := []int{p.Sizes.Min + p.Sizes.Step, min(160, p.Sizes.Max)} // the second crosses chunks
		if testing.Short() {
			sizes = sizes[:1]
		}
		for _, n := range sizes {
			clean := string(textOf(p, generate(t, p, p.Shapes[0].Name, n, 1)))
			want, _, _ := run(p, strings.NewReader(clean), false)
			forms := maps.Clone(savedForms)
			maps.Copy(forms, otherLineBreaks)
			for name, save := range forms {
				texts := deliveries(save(clean))
				if n > sizes[0] {
					texts = texts[:1] // a pipe's pieces only add up to the same chunks
				}
				for _, text := range texts {
					if got, _, err := run(p, text, false); err != nil || got != want {
						t.Errorf("%s, N=%d, %T: %v", name, n, text, err)
					}
				}
			}
		}
	})
}

func TestStrictRefusesSavedForms(t *testing.T) {
	eachProblem(t, func(t *testing.T, p *problem.Problem) {
		clean := string(textOf(p, generate(t, p, p.Shapes[0].Name, p.Sizes.Smaller[0], 1)))
		for name, save := range savedForms {
			if _, _, err := run(p, strings.NewReader(save(clean)), true); !errors.Is(err, problem.NotStrict) {
				t.Errorf("%s: %v", name, err)
			}
		}
	})
}

func TestLayouts(t *testing.T) {
	for _, test := range []struct{ problem, text, output, note string }{
		{"network", "0 3\n3 0\n", "2 2\n", ""},
		{"network", "2\n0 3\n3 0\n", "2 2\n", "f:4: the input ends without its closing 0"},
		{"network", "2 0\n3 3\n0 0\n", "2 2\n", ""},
		{"network", "0\n", "", "f:1: the input has no cases"},
		{"network", "Net\n2\n0.000 3.000\n3.000 0.000\n0\n", "2 2\n", `f:1: skipped the title "Net"`},
		{"labels", "0", "", "f:1: the input has no cases"},
		{"labels", "2\n0 1\n1 0\n", "1\n2\n", ""},
		{"labels", "0,1\n1,0", "1\n2\n", ""},
		{"labels", "2\n1\n0\n1\n0\n", "1\n1\n", ""},
		{"jelly", "2 1\n3 4\n", "2\n4\n", ""},
		{"jelly", "2 1\n2 3\n4\n", "2\n4\n", ""},
	} {
		p, _ := Find(test.problem)
		for _, text := range deliveries(test.text) {
			if output, note, err := run(p, text, false); err != nil || output != test.output || note != test.note {
				t.Errorf("%s %q: %q, note %q, %v", test.problem, test.text, output, note, err)
			}
		}
	}
}

func TestFaults(t *testing.T) {
	const star = "3\n0 2 2\n2 0 2\n2 2 0\n"
	for _, test := range []struct {
		problem, text string
		fault         problem.Fault
		message       string // after the file's name; … stands for any text
		output        string
	}{
		{"jelly", "", problem.Empty, "1:1: case 1: empty input", ""},
		{"labels", "Title\n# nothing\n", problem.Empty, "3:1: empty input", ""},
		{"network", star + "3\n0 2 2\n2", problem.Truncated, "7:2: case 2: row 2, column 2: …expected 5 more of 9 numbers", "3\n"},
		{"labels", "2\n1\n0\n", problem.Truncated, "4:1: case 2: …expected the size N", "1\n"},
		{"network", star + "0\n7\n", problem.TrailingData, "6:1: …found 7", "3\n"},
		{"jelly", "2\n1 2\n3 4\n5\n", problem.TrailingData, "4:1: ", ""},
		{"network", "3\n0 2 2\n2 0\n2 2 0\n" + star + "0\n", problem.RowLength, "3:3: case 1: row 2: …found 2 numbers; expected 3", ""},
		{"network", "3\n0 2 2\n2 0 2\n2 2 0 9\n" + star + "0\n", problem.RowLength, "4:7: case 1: row 3: …found 4 numbers", "3\n"},
		{"network", "4\n0 2 2\n2 0 2\n2 2 0\n0\n", problem.RowLength, "2:5: case 1: row 1: …found 3 numbers; expected 4", ""},
		{"network", "0 2 2\n2 0\n2 2 0\n", problem.RowLength, "2:3: case 1: row 2: ", ""},
		{"network", "0 2 2\n2 0 2\n", problem.Truncated, "3:1: case 1: row 3", ""},
		{"network", "0 2\n2 0\n2 0\n", problem.TrailingData, "3:1: ", ""},
		{"jelly", "2\n1\n3 4\n", problem.RowLength, "2:1: case 1: row 1: ", ""},
		{"jelly", "2\n1 2\n3 4 5\n", problem.RowLength, "3:5: case 1: row 2: ", ""},
		{"jelly", "6 2 3 7\n16 9 10 12\n1 15 11\n4 5 8 13\n", problem.RowLength, "3: case 1: row 3: …found 3 numbers; expected 4 in a matrix with no size line", ""},
		{"jelly", "6 2 3 7\n16 9 10\n1 15 11 14\n4 5 8 13\n", problem.Truncated, "…no size line, row 2: row of the wrong length", ""},
		{"jelly", "NaN 2 3 7\n16 9 10 12\n1 15 11 14\n4 5 8 13\n", problem.NotANumber, `1:1: case 1: row 1, column 1: …"NaN"`, ""},
		{"jelly", "7 2 3 6\n16 9 x 12\n", problem.NotANumber, "2:6: ", ""},
		{"jelly", "4 6 2 3\n7 16 9 10\n12 1 15 11\n14 4 5 8\n8\n", problem.Repeated, "5:1: ", ""},
		{"jelly", "6 2 3 7\n16 9 10 12\n1 x 11 14\n4 5 8 13\n", problem.NotANumber, "3:3: case 1: row 3, column 2: ", ""},
		{"jelly", "2\n1 two\n3 4\n", problem.NotANumber, `2:3: case 1: row 1, column 2: …found "two"; expected a whole number`, ""},
		{"jelly", "2\n1 2\n\x1b[0m 4\n", problem.NotANumber, `3:1: …"\x1b[0m"`, ""},
		{"jelly", "2\n1 2\x1a\n3 4\n", problem.NotANumber, "2:3: ", ""},
		{"jelly", "2\n1,0 2,0\n3,0 4,0\n", problem.NotANumber, "2:1: …only where semicolons", ""},
		{"jelly", "PK\x03\x04", problem.NotText, "1:3: ", ""},
		{"jelly", "2\n1 2.5\n3 4\n", problem.Fraction, "2:3: ", ""},
		{"jelly", "2\n1 2.0000000000000000001\n3 4\n", problem.Fraction, "2:3: ", ""},
		{"jelly", "2\n1\u00a0-2\n3 4\n", problem.Negative, "2:3: ", ""},
		{"jelly", "2\n1 18446744073709551618\n3 4\n", problem.OutOfRange, "2:3: …overflow", ""},
		{"jelly", "2\n1 2e99\n3 4\n", problem.OutOfRange, "2:3: ", ""},
		{"jelly", "2\n1 0\n3 4\n", problem.OutOfRange, "2:3: …a grade from 1 to 4", ""},
		{"jelly", "2\n1,2\n3,,4\n", problem.EmptyCell, "3:3: ", ""},
		{"jelly", "3\n", problem.BadSize, "1:1: case 1: …odd", ""},
		{"jelly", "2\n1 2\n2 4\n", problem.Repeated, "3:1: case 1: row 2, column 1: …also in row 1, column 2", ""},
		{"network", "2\n0 2.000\n2.000 0\n0\n", problem.DigitGrouping, "2:3: ", ""},
		{"network", "2\n0;2,000\n2,000;0\n0\n", problem.DigitGrouping, `2:3: …"2,000"`, ""},
		{"network", "2\n0,\"2,000\"\n\"2,000\",0\n0\n", problem.DigitGrouping, "2:4: ", ""},
		{"network", "2\n0\t2,500\n2,500\t0\n0\n", problem.DigitGrouping, "2:3: ", ""},
		{"network", "2\n0;2 000\n2 000;0\n0\n", problem.DigitGrouping, "2:3: ", ""},
		{"network", "2\n0 65538\n65538 0\n0\n", problem.OutOfRange, "2:3: …limit of 65535", ""},
		{"network", "2\n0 2\n3 0\n0\n", problem.Asymmetric, "3:1: case 1: row 2, column 1: …expected 2, as in row 1, column 2", ""},
		{"network", "2 2\n2 0\n", problem.NonZeroDiagonal, "1:1: ", ""},
		{"network", "1\n0\n0\n", problem.BadSize, "1:1: …at least 2", ""},
		{"network", "4\n0 2 4 4\n2 0 4 4\n4 4 0 2\n4 4 2 2\n0\n", problem.NonZeroDiagonal, "5:7: ", ""},
		{"network", "0 4 4 6\n4 0 4 4\n4 4 0 4\n6 4 4 0\n", problem.NoSolution, "4:…computers 1, 2, 3 and 4 fit no tree", ""},
		{"labels", "1\n2\n0 257\n257 0\n", problem.OutOfRange, "3:3: ", ""},
		{"labels", "1\n3\n0 1 1\n1 0 2\n1 2 0\n", problem.NoSolution, "4:1: case 1: row 2: ", ""},
		{"labels", "1\n32769\n", problem.BadSize, "2:1: …limit of 32768", ""},
		{"network", "16385\n", problem.BadSize, "…limit of 16384", ""},
		{"jelly", "4098\n", problem.BadSize, "…limit of 4096", ""},
	} {
		p, _ := Find(test.problem)
		want := regexp.MustCompile("^f:" + strings.ReplaceAll(regexp.QuoteMeta(test.message), "…", ".*"))
		for _, text := range deliveries(test.text) {
			if output, _, err := run(p, text, false); !errors.Is(err, test.fault) || !want.MatchString(err.Error()) || output != test.output {
				t.Errorf("%s %q from %T:\n got %q, %v\nwant %q, %v: %s", test.problem, test.text, text, output, err, test.output, test.fault, test.message)
				break
			}
		}
	}
}

func TestStrictLimits(t *testing.T) {
	labels, _ := Find("labels")
	half := generate(t, labels, "sorted", 501, 1)
	for _, test := range []struct{ problem, text, message string }{
		{"network", "51\n", "limit of 50"},
		{"network", "2\n0 31\n31 0\n0\n", "limit of 30"},
		{"network", "2\n0 3\n3 0\n", "the closing 0"},
		{"jelly", "102\n", "limit of 100"},
		{"jelly", "2\n1  2\n3 4\n", "extra space"},
		{"jelly", "2 1\n3 4\n", "alone on its line"},
		{"jelly", "2\n1 2 3 4\n", "row 1: row of the wrong length"},
		{"labels", "1\n2\n0 1\n1\n0\n", "row 2: row of the wrong length"},
		{"labels", "2\n0 1\n1 0\n", "alone on its line"},
		{"labels", string(textOf(labels, half, half)), "add up to 1002"},
	} {
		p, _ := Find(test.problem)
		if _, _, err := run(p, strings.NewReader(test.text), true); !strings.Contains(fmt.Sprint(err), test.message) {
			t.Errorf("%s %.30q: %v, want %q", test.problem, test.text, err, test.message)
		}
	}
}

func TestConcurrentReadingFindsTheLine(t *testing.T) {
	trials.SkipIfShort(t)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	p, _ := Find("network")
	lines := strings.SplitAfter(string(textOf(p, generate(t, p, "star", 1500, 1))), "\n")
	for _, test := range []struct {
		line     int
		old, new string
		message  string
	}{
		{700, "2 2", "2", "f:700: case 1: row 699: row of the wrong length"},
		{1400, "2", "4", "f:1400: case 1: row 1399, column 1: asymmetric"},
		{1200, " 2", " 70000", "f:1200:3: case 1: row 1199, column 2: number out of range"},
		{1300, " 2", " x", "f:1300:3: case 1: row 1299, column 2: not a number"},
	} {
		before, after := strings.Join(lines[:test.line-1], ""), strings.Join(lines[test.line-1:], "")
		damaged := before + strings.Replace(after, test.old, test.new, 1)
		for _, text := range []io.Reader{strings.NewReader(damaged), iotest.HalfReader(strings.NewReader(damaged))} {
			if _, _, err := run(p, text, false); !strings.HasPrefix(fmt.Sprint(err), test.message) {
				t.Errorf("from %T: got %v, want %s", text, err, test.message)
			}
		}
	}
}

type forbiddenReader struct{ t *testing.T }

func (r forbiddenReader) Read([]byte) (int, error) {
	r.t.Error("read on after a size beyond the limit")
	return 0, io.EOF
}

func TestLimitsAreRefusedAtOnce(t *testing.T) {
	for name, head := range map[string]string{"network": "99999\n", "labels": "1\n99999\n", "jelly": "99998\n"} {
		p, _ := Find(name)
		if _, _, err := run(p, io.MultiReader(strings.NewReader(head), forbiddenReader{t}), false); !errors.Is(err, problem.BadSize) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// allocated returns the bytes that do allocates on so many cores. Each core reads ahead into buffers
// of its own, and a collection would empty their pools, so neither is left to the machine.
func allocated(cores int, do func()) int {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
	runtime.GC() // It takes two collections to empty a pool of what earlier tests left.
	runtime.GC()
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	do()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

func TestMemoryFollowsTheText(t *testing.T) {
	for name, head := range map[string]string{"network": "16384\n0" + strings.Repeat(" 2", 16383) + "\n2 0", "labels": "1\n32768\n0" + strings.Repeat(" 1", 32767) + "\n1 0", "jelly": "4096\n1 2"} {
		p, _ := Find(name)
		for _, text := range deliveries(head) {
			if used := allocated(1, func() { _, _, _ = run(p, text, false) }); used > 2<<20 {
				t.Errorf("%s: a false size line cost %d bytes", name, used)
			}
		}
	}
}

func TestALargeCaseTakesLittleMemory(t *testing.T) {
	trials.SkipIfShort(t)
	for _, test := range []struct {
		problem     string
		n, mostUsed int
	}{{"network", 3000, 3000*3000 + 8<<20}, {"labels", 3000, 3000 * 3000}, {"jelly", 600, 600 * 600 * 40}} {
		p, _ := Find(test.problem)
		text := iotest.HalfReader(bytes.NewReader(textOf(p, generate(t, p, "random", test.n, 1))))
		if used := allocated(2, func() { _ = p.Run(io.Discard, text, p.Default(), problem.ReadOptions{}) }); used > test.mostUsed {
			t.Errorf("%s allocated %d bytes, more than %d", test.problem, used, test.mostUsed)
		}
	}
}

func TestReadAndWriteFailures(t *testing.T) {
	broken := errors.New("broken")
	eachProblem(t, func(t *testing.T, p *problem.Problem) {
		sample := testdata(t, p, "sample.in")
		for _, kept := range []int{0, 1, len(sample) / 2, len(sample)} {
			if _, _, err := run(p, io.MultiReader(bytes.NewReader(sample[:kept]), iotest.ErrReader(broken)), false); !errors.Is(err, broken) {
				t.Errorf("reading failed after %d bytes: %v", kept, err)
			}
		}
		r, w := io.Pipe()
		r.CloseWithError(broken)
		if err := p.Run(w, bytes.NewReader(sample), p.Default(), problem.ReadOptions{}); !errors.Is(err, broken) {
			t.Errorf("writing failed: %v", err)
		}
	})
}

func TestEveryFormKeepsTheMemory(t *testing.T) {
	trials.SkipIfShort(t)
	const n, mostCoresThatRead = 1000, 4
	p, _ := Find("labels")
	clean := string(textOf(p, generate(t, p, "random", n, 1)))
	for name, save := range map[string]func(string) string{
		"commas":             replacing(" ", ","),
		"one line of commas": replacing(" ", ",", "\n", ","),
		"one line of quotes": func(text string) string { return `"` + replacing(" ", `";"`, "\n", `";"`)(text) + `"` },
		"decimals":           replacing(" ", ".0 ", "\n", ".0\r"),
		"double spacing":     replacing(" ", "\n\n"),
	} {
		text := strings.NewReader(save(clean))
		var err error
		if used := allocated(mostCoresThatRead, func() { _, _, err = run(p, text, false) }); err != nil || used > n*n+24<<20 {
			t.Errorf("%s: %d bytes allocated, %v", name, used, err)
		}
	}
}

// repeating never ends.
type repeating string

func (r repeating) Read(p []byte) (int, error) {
	return copy(p, strings.Repeat(string(r), len(p)/len(r))), nil
}

func TestEndlessAnswersAreRefused(t *testing.T) {
	trials.SkipIfShort(t)
	eachProblem(t, func(t *testing.T, p *problem.Problem) {
		cases := []problem.Input{generate(t, p, p.Shapes[0].Name, p.Sizes.Smaller[0], 1)}
		for _, output := range []repeating{"3\n", "3 ", "3", "\n"} {
			if p.CheckOutputFrom(cases, output, false) == nil {
				t.Errorf("endless %q passed", output)
			}
		}
	})
}

func TestStrictAnswersHaveTheJudgesSpacing(t *testing.T) {
	p, _ := Find("network")
	cases, _ := p.ReadValid(strings.NewReader("2 0 3 3 0 2 0 2 2 0 0"), problem.ReadOptions{})
	for output, want := range map[string]string{
		"2 2\n2\n":   "<nil>",
		" 2 2\n2\n":  `line 1: found " ", expected no more whitespace`,
		"2  2\n2\n":  `line 1: found " ", expected no more whitespace`,
		"2 2\r\n2\n": `line 1: found "\r", expected "\n"`,
		"2 2\n2":     `line 2: found the end of the output, expected "\n"`,
		"2 2\n2\n\n": `line 3: found "\n", expected no more whitespace`,
	} {
		if err := p.CheckOutput(cases, []byte(output), true); fmt.Sprint(err) != want || p.CheckOutput(cases, []byte(output), false) != nil {
			t.Errorf("%q: %v, want %s", output, err, want)
		}
	}
}
