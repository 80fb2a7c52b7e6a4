package report

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/algolab/algolab/internal/perf/results"
)

func analyse(t *testing.T, files ...string) *Report {
	t.Helper()
	set, err := results.Read(strings.NewReader(strings.Join(files, "")), "f")
	if err != nil {
		t.Fatal(err)
	}
	r, err := New(set, Options{ImplementationKey: "impl", SizeKey: "n"})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// rounds has a quadratic and a linear rival that cross at n=100, on a machine that drifts.
func rounds(count int) (lines []string) {
	for round := range count {
		drift, jitter := 1+float64(round%3), 1+0.01*float64(round%2*2-1)
		for _, n := range []float64{10, 100, 1000} {
			lines = append(lines,
				fmt.Sprintf("BenchmarkSort/n=%v/impl=square-2 1 %f ns/op 8 B/op\n", n, n*n*drift*jitter),
				fmt.Sprintf("BenchmarkSort/n=%v/impl=line-2 1 %f ns/op 16 B/op\n", n, 100*n*drift))
		}
	}
	return lines
}

func TestWinnersTiesCrossoversAndGrowth(t *testing.T) {
	s := analyse(t, strings.Join(rounds(6), "")).Groups[0].Series[0]
	for i, want := range []string{"square", "", "line"} {
		if w := s.Workloads[i]; w.winner() != want || !w.Paired {
			t.Errorf("%s: winner %q, paired %t", w.Name, w.winner(), w.Paired)
		}
	}
	if ratio := s.Workloads[2].Results[1].Ratio; ratio.Excludes(10) || !ratio.Excludes(10.2) {
		t.Errorf("the ratio is %v in %v", ratio.Value, ratio.Interval)
	}
	if !slices.Equal(s.Crossovers, []Crossover{{"square", "line", 10, 1000}}) {
		t.Errorf("crossovers: %v", s.Crossovers)
	}
	for i, want := range []float64{2, 1} {
		if math.Abs(s.Growth[i].Exponent.Value-want) > 1e-6 {
			t.Errorf("growth: %+v", s.Growth[i])
		}
	}
}

func TestOnlyInterleavedSamplesArePaired(t *testing.T) {
	lines := rounds(6)
	if w := analyse(t, strings.Join(slices.Sorted(slices.Values(lines)), "")).Groups[0].Series[0].Workloads[0]; w.Paired {
		t.Error("samples in runs were paired")
	}
	w := analyse(t, strings.Join(lines[:len(lines)-1], "")).Groups[0].Series[0].Workloads[2]
	if !w.Paired || w.Results[0].Samples != 5 {
		t.Errorf("an unfinished round broke the pairing: %+v", w.Results)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := "cpu: Z80\n" + strings.Join(rounds(3), "")
	want, _ := analyse(t, clean).JSON()
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, saved := range []string{
		wide, wide[2:], "\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"),
		strings.ReplaceAll(clean, "\n", "\nwarning: disk is low\nPASS\n\x1b[0m"), strings.Repeat("x", 1<<17) + "\n" + clean,
		strings.ReplaceAll("\n"+clean, "\n", "\n2026-01-02T03:04:05.678Z "),
	} {
		if got, _ := analyse(t, saved).JSON(); string(got) != string(want) {
			t.Errorf("%.60q gives another report", saved)
		}
	}
}

func TestMachinesAreNotPooled(t *testing.T) {
	lines := strings.Join(rounds(2), "")
	r := analyse(t, "cpu: one\n"+lines, "cpu: other\n"+lines)
	if len(r.Groups) != 2 || !strings.Contains(strings.Join(r.Warnings, " "), "not pooled") {
		t.Errorf("%d groups, warnings %q", len(r.Groups), r.Warnings)
	}
}

func TestPlainNames(t *testing.T) {
	for full, want := range map[string]name{
		"Index":             {group: "Index", implementation: "Index"},
		"Index/4K":          {group: "Index", implementation: "Index", workload: "4K", size: 4096},
		"Sort/ints/quick/8": {group: "Sort", implementation: "quick", workload: "ints/8", series: "ints", size: 8, guessed: true},
		"A/impl=x/y/n=big":  {group: "A", implementation: "x", workload: "y/n=big", series: "y/n=big"},
	} {
		if got := parseName(full, Options{ImplementationKey: "impl", SizeKey: "n"}); got != want {
			t.Errorf("%s: %+v", full, got)
		}
	}
}

func TestNamesStayText(t *testing.T) {
	const hostile = "<script>x|*y*[z](u)"
	text := "cpu: " + hostile + "\n" + strings.NewReplacer("square", hostile, "Sort", "S"+hostile).Replace(strings.Join(rounds(3), ""))
	r := analyse(t, text)
	page, err := r.HTML()
	charts, chartErr := r.Charts()
	if err := errors.Join(err, chartErr); err != nil || len(charts) != 1 {
		t.Fatal(len(charts), err)
	}
	if strings.Contains(string(page), "<script") || !strings.Contains(string(page), "&lt;script&gt;x|*y*") {
		t.Error("the HTML does not escape names")
	}
	if markdown := string(r.Markdown()); strings.Contains(markdown, "<script") || strings.Contains(markdown, "x|") || !strings.Contains(markdown, `&lt;script&gt;x\|\*y\*\[z\](u)`) {
		t.Errorf("the Markdown does not escape names:\n%s", markdown)
	}
}

func TestNoiseWarning(t *testing.T) {
	for text, want := range map[string]bool{strings.Join(rounds(6), ""): true, "BenchmarkA 1 100 ns/op\nBenchmarkA 1 101 ns/op\n": false} {
		if got := strings.Contains(strings.Join(analyse(t, text).Warnings, " "), "noisy"); got != want {
			t.Errorf("warned: %t, for %.40q", got, text)
		}
	}
}
