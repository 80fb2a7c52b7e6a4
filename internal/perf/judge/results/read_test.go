package results

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func read(t *testing.T, text string, ignoredKeys ...string) *File {
	t.Helper()
	f, err := Read(strings.NewReader(text), "f", ignoredKeys...)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// digest is everything that was read, a line for each benchmark and failure.
func digest(f *File) string {
	var lines []string
	for _, b := range f.Benchmarks {
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprintf("%s %s %v %v", b.Package, b.FullName(), b.Config, b.Samples)), " "))
	}
	for _, failure := range f.Failures {
		lines = append(lines, "failed "+failure.Summary())
	}
	return strings.Join(lines, "\n")
}

const plain = "goos: linux\npkg: m\n" +
	"BenchmarkA-2   \t     100\t        12.5 ns/op\t  80.00 MB/s\n" +
	"BenchmarkA-2   \t     100\t        13.5 ns/op\t  74.07 MB/s\n" +
	"BenchmarkB/x-2 \t12345678\t       900 ns/op\t       0 B/op\n" +
	"PASS\nok  \tm\t0.1s\n"

// asEvents cuts every line in two, and puts another package's event between the halves.
func asEvents(text string) string {
	var out bytes.Buffer
	events := json.NewEncoder(&out)
	_ = events.Encode(event{Action: "start", Package: "m"})
	for line := range strings.Lines(text) {
		_ = events.Encode(event{Action: "output", Package: "m", Output: line[:len(line)/2]})
		_ = events.Encode(event{Action: "output", Package: "other", Output: "noise"})
		_ = events.Encode(event{Action: "output", Package: "m", Output: line[len(line)/2:]})
	}
	_ = events.Encode(event{Action: "pass", Package: "m"})
	return out.String()
}

func TestEveryFormGivesTheSameResults(t *testing.T) {
	const want = "m A-2 goos: linux map[MB/s:[80 74.07] ns/op:[12.5 13.5]]\nm B/x-2 goos: linux map[B/op:[0] ns/op:[900]]"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	afterNames := func(output string) string {
		return strings.NewReplacer("A-2   \t", "A-2   \t"+output, "x-2 \t", "x-2 \t"+output).Replace(plain)
	}
	verbose := func(output string) string {
		announced := strings.Replace(plain, "BenchmarkA-2", "BenchmarkA\nBenchmarkA-2", 1)
		announced = strings.Replace(announced, "BenchmarkB/x-2", "BenchmarkB\nBenchmarkB/x\nBenchmarkB/x-2", 1)
		return strings.NewReplacer("BenchmarkA-2", output+"BenchmarkA-2", "BenchmarkB/x-2", output+"BenchmarkB/x-2").Replace(announced)
	}
	for form, text := range map[string]string{
		"plain": plain, "UTF-16": wide, "UTF-16 without a mark": wide[2:], "UTF-8 with a mark": "\ufeff" + plain,
		"CRLF": strings.ReplaceAll(plain, "\n", "\r\n"), "CR": strings.ReplaceAll(plain, "\n", "\r"),
		"spaces":                 strings.ReplaceAll(plain, "\t", "  "),
		"indented":               strings.ReplaceAll(plain, "Benchmark", "    Benchmark"),
		"log noise":              strings.ReplaceAll(plain, "\n", "\nwarning: disk is low\ngo: downloading x v1\nBenchmarking is fun\n\x1b[0m"),
		"a long line":            strings.Repeat("x", 1<<17) + "\n" + plain,
		"CI times":               strings.ReplaceAll("\n"+plain, "\n", "\njob\tstep\t2026-01-02T03:04:05.678Z "),
		"a printed line":         afterNames("hello\n"),
		"printed text":           afterNames("hello"),
		"printed numbers":        afterNames("3 4 apples\n"),
		"printed keys and scare": afterNames("sum: 7\npanic: no, not really\n"),
		"a log":                  plain + "--- BENCH: BenchmarkB/x-2\n    b_test.go:9: BenchmarkC 1\t2 ns/op\n",
		"-v":                     verbose(""),
		"-v with printed keys":   verbose("sum: 7\n"),
		"-v with printed text":   verbose("hello"),
		"-json":                  asEvents(verbose("")),
	} {
		if got := digest(read(t, text)); got != want {
			t.Errorf("%s gives:\n%s", form, got)
		}
	}
}

func TestEverySignOfABrokenRunIsAFailure(t *testing.T) {
	const before = "pkg: m\nBenchmarkA-2 \t100\t5 ns/op\n"
	for rest, want := range map[string]string{
		"panic: boom\n\ngoroutine 7:\nexit status 2\nFAIL\tm\t0.1s\nFAIL\n":  "panic: boom",
		"BenchmarkB-2 \tpanic: boom\n":                                       "B-2: panic: boom",
		"BenchmarkB\nfatal error: all goroutines are asleep\n":               "B: fatal error: all goroutines are asleep",
		"BenchmarkB-2 \t--- FAIL: BenchmarkB-2\n    b_test.go:9: no\nPASS\n": "B-2: b_test.go:9: no",
		"--- FAIL: TestX (0.00s)\n":                                          "--- FAIL: TestX (0.00s)",
		"FAIL\n":                                                             "FAIL",
		"ok  \tm\t1s\nFAIL\tn [build failed]\n":                              "FAIL n [build failed]",
		"*** Test killed with quit: ran too long (11m0s).\n":                 "*** Test killed with quit: ran too long (11m0s).",
		"signal: killed\n":                                                   "signal: killed",
		"BenchmarkB-2 \t":                                                    "B-2: it has no figures",
		"BenchmarkB\n":                                                       "B: the output ends while it runs",
		"BenchmarkB-2 100 12":                                                `B-2: could not read its figures: "100 12"`,
		"BenchmarkB-2 100 1,234 ns/op\n":                                     `B-2: could not read its figures: "100 1,234 ns/op"`,
		"BenchmarkB-2 100 1 234 ns/op\n":                                     `B-2: could not read its figures: "100 1 234 ns/op"`,
		"BenchmarkB-2 100 NaN ns/op\n":                                       "B-2: NaN ns/op is not a time",
		"app | BenchmarkB-2 100 7 ns/op\n":                                   `could not read the result "app | BenchmarkB-2 100 7 ns/op"`,
		`{"Action":"build-fail","ImportPath":"n"}`:                           "the build of n failed",
		`{"Action":"fail","Package":"n"}`:                                    "FAIL",
		`{"Action":"start","Package":"n"}`:                                   "the output ends before the package's run does",
		`{"Action":"output","Pack`:                                           "could not read the event: unexpected end of JSON input",
	} {
		f := read(t, before+rest)
		if len(f.Failures) != 1 || f.Failures[0].Summary() != want || len(f.Benchmarks[0].Samples[Time]) != 1 {
			t.Errorf("%q gives:\n%s", rest, digest(f))
		}
	}
}

func TestEveryKeyKeepsResultsApart(t *testing.T) {
	const text = "set: a\nBenchmarkX 1 1 ns/op\nset: b\nBenchmarkX 1 2 ns/op\nset: a\nBenchmarkX 1 3 ns/op\npkg: n\nBenchmarkX 1 4 ns/op\n"
	if got := digest(read(t, text)); got != "X set: a map[ns/op:[1 3]]\nX set: b map[ns/op:[2]]\nn X set: a map[ns/op:[4]]" {
		t.Error(got)
	}
	if got := digest(read(t, text, "set")); got != "X map[ns/op:[1 2 3]]\nn X map[ns/op:[4]]" {
		t.Error(got)
	}
}

func TestTheMeaningOfUnits(t *testing.T) {
	f := read(t, "Unit score better=higher\nUnit drops/s better=lower\nUnit wait-ns assume=exact\nBenchmarkX 1 1 ns/op\n")
	for unit, want := range map[string]Meaning{
		Time: {}, "p99-ns": {}, "drops/s": {}, "wait-ns": {Exact: true},
		Throughput: {HigherIsBetter: true}, "hits/s": {HigherIsBetter: true}, "score": {HigherIsBetter: true},
	} {
		if got := MeaningOf(unit, new(File), f); got != want {
			t.Errorf("%s: %+v", unit, got)
		}
	}
}

func TestASuffixIsToldFromANamesEnding(t *testing.T) {
	for names, want := range map[string][]int{
		"A-8 B/x-8":                         {8, 8},
		"D/utf-8-2 D/utf-16-2":              {2, 2},
		"D/utf-8 D/utf-16 D/latin-1":        {0, 0, 0},
		"D/utf-8 D/utf-16":                  {0, 0},
		"D/utf-8 D/ascii":                   {0, 0},
		"H/sha-256":                         {0},
		"H/sha H/sha-256":                   {0, 0},
		"X/a X/a-2 X/a-4 X/b X/b-2 X/b-4":   {0, 2, 4, 0, 2, 4},
		"X/a-2 X/a-4":                       {2, 4},
		"X-16 X-32":                         {16, 32},
		"S/fast-10 S/fast-100 S/slow-10":    {0, 0, 0},
		"X/a-192 X/b-192":                   {192, 192},
		"D/utf-8 D/utf-8-2 D/text D/text-2": {0, 2, 0, 2},
	} {
		var text strings.Builder
		for name := range strings.FieldsSeq(names) {
			fmt.Fprintf(&text, "Benchmark%s 1 1 ns/op\n", name)
		}
		var got []int
		for _, b := range read(t, text.String()).Benchmarks {
			got = append(got, b.Procs)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: %v", names, got)
		}
	}
}

func TestListedProcsSettleASuffix(t *testing.T) {
	for procs, want := range map[int]string{1: "D/utf-8", 8: "D/utf"} {
		var text strings.Builder
		w := NewWriter(&text)
		err := errors.Join(w.Procs([]int{procs}), w.Sample("", "D/utf-8", Sample{1, []Value{{1, Time}}}))
		if got := read(t, text.String()).Benchmarks[0].Name; err != nil || got != want {
			t.Errorf("at %d: %s, %v", procs, got, err)
		}
	}
}

// endless repeats a text, and counts what was taken.
type endless struct {
	text  []byte
	taken int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.taken%len(e.text):])
	e.taken += n
	return n, nil
}

func TestEndlessInputIsRefused(t *testing.T) {
	for text, want := range map[string]string{"y\n": "more than 5000000 lines", "y": "longer than 16 MiB"} {
		source := &endless{text: bytes.Repeat([]byte(text), 4096)}
		if _, err := Read(source, "f"); err == nil || !strings.Contains(err.Error(), want) || source.taken > 2*maxLineBytes {
			t.Errorf("%q: %v after %d bytes", text, err, source.taken)
		}
	}
	if _, err := Read(io.MultiReader(), "f"); !errors.Is(err, ErrNoResults) {
		t.Error(err)
	}
}

func TestWhatIsWrittenIsRead(t *testing.T) {
	var text strings.Builder
	w := NewWriter(&text, Setting{"goos", "linux"})
	err := errors.Join(
		w.Failure("broken", "", "[build failed] line 1\nBenchmarkFake 1 1 ns/op"),
		w.Sample("m", "A-2", Sample{7, []Value{{1.23456789, Time}, {123456789, Bytes}}}),
		w.Method("in turn"),
		w.Failure("n", "B-2", "panic: boom"),
	)
	f := read(t, text.String())
	const want = "m A-2 goos: linux map[B/op:[1.23456789e+08] ns/op:[1.23457]]\n" +
		"failed FAIL broken [build failed] line 1; BenchmarkFake 1 1 ns/op\nfailed B-2: panic: boom"
	if got := digest(f); err != nil || got != want || f.Benchmarks[0].Method != "in turn" || f.Failures[1].Package != "n" {
		t.Errorf("%v\n%s\n%+v", err, got, f.Failures)
	}
}
