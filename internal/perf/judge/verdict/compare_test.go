package verdict

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/algolab/algolab/internal/perf/judge/results"
)

// six returns six results, in which # stands for base, base+1 and so on.
func six(line string, base int) (text string) {
	for i := range 6 {
		text += "Benchmark" + strings.ReplaceAll(line, "#", fmt.Sprint(base+i)) + "\n"
	}
	return text
}

func compareTexts(t *testing.T, old, fresh string, gate Gate) *Comparison {
	t.Helper()
	var files [2]*results.File
	for i, text := range []string{old, fresh} {
		var err error
		if files[i], err = results.Read(strings.NewReader(text), "f"); err != nil {
			t.Fatal(err)
		}
	}
	return Compare(files[0], files[1], gate)
}

func verdictsOf(c *Comparison) string {
	var rows []string
	for _, r := range c.Rows {
		rows = append(rows, strings.Join(strings.Fields(fmt.Sprint(r.Package, " ", r.Name, " ", r.Config, " ", r.Unit, " ", r.Verdict)), " "))
	}
	return strings.Join(rows, "; ")
}

var timeGate = Gate{Threshold: 0.05, Units: []string{results.Time}}

func TestVerdicts(t *testing.T) {
	a, b, slowB := six("A-2 1 # ns/op", 100), six("B-2 1 # ns/op", 100), six("B-2 1 # ns/op", 900)
	allocating := func(count int) string { return six(fmt.Sprintf("A-2 1 # ns/op %d allocs/op", count), 100) }
	for name, test := range map[string]struct {
		old, fresh string
		units      []string
		want       string
		outcome    Outcome
	}{
		"slower":             {old: a + b, fresh: a + slowB, want: "A ns/op same; B ns/op worse", outcome: Regressed},
		"faster":             {old: slowB, fresh: b, want: "B ns/op better", outcome: Passed},
		"added and removed":  {old: a + b, fresh: a + six("C-2 1 # ns/op", 5), want: "A ns/op same; B ns/op removed; C ns/op added", outcome: Passed},
		"a panic":            {old: a + b, fresh: a + "panic: boom\n", want: "A ns/op same; B ns/op failed", outcome: NotJudged},
		"a late failure":     {old: b, fresh: b + "--- FAIL: BenchmarkB-2\nPASS\n", want: "B ns/op failed", outcome: NotJudged},
		"a new failure":      {old: a, fresh: a + "--- FAIL: BenchmarkC\n", want: "A ns/op same; C ns/op failed", outcome: NotJudged},
		"an old failure":     {old: a + "FAIL\n", fresh: a + b, want: "A ns/op same; B ns/op failed", outcome: NotJudged},
		"worse and failed":   {old: a + b, fresh: slowB + "FAIL\n", want: "A ns/op failed; B ns/op worse", outcome: Regressed},
		"from zero":          {old: six("B-2 1 0 ns/op", 0), fresh: b, want: "B ns/op worse", outcome: Regressed},
		"allocations shown":  {old: allocating(0), fresh: allocating(50), want: "A ns/op same; A allocs/op worse", outcome: Passed},
		"allocations gated":  {allocating(0), allocating(50), []string{"allocs/op"}, "A ns/op same; A allocs/op worse", Regressed},
		"a unit went":        {allocating(0), a, []string{"allocs/op"}, "A ns/op same; A allocs/op removed", NotJudged},
		"a mistyped unit":    {a, a, []string{"ns/op", "alocs/op"}, "A ns/op same", NotJudged},
		"a rate alone":       {six("X 1 # MB/s", 500), six("X 1 # MB/s", 50), []string{"MB/s"}, "X MB/s worse", Regressed},
		"nothing gated":      {old: six("X 1 # MB/s", 500), fresh: six("X 1 # MB/s", 50), want: "X MB/s worse", outcome: NotJudged},
		"an exact count":     {"Unit n assume=exact\nBenchmarkX 1 10 n\n", "BenchmarkX 1 11 n\n", []string{"n"}, "X n worse", Regressed},
		"just the threshold": {old: six("X 1 100 ns/op", 0), fresh: six("X 1 105 ns/op", 0), want: "X ns/op same", outcome: Passed},
		"one sample":         {old: a + "BenchmarkB-2 1 5 ns/op\n", fresh: a + "BenchmarkB-2 1 5 ns/op\n", want: "A ns/op same; B ns/op unsure", outcome: NotJudged},
		"one sample, worse":  {old: b + "BenchmarkC-2 1 5 ns/op\n", fresh: slowB + "BenchmarkC-2 1 5 ns/op\n", want: "B ns/op worse; C ns/op unsure", outcome: Regressed},
		"an interruption":    {old: b, fresh: six("B-2 1 # ns/op", 120) + "BenchmarkB-2 1 900 ns/op\n", want: "B ns/op worse", outcome: Regressed},
		"a rare cost":        {old: b + b + b + b, fresh: b + b + b + b + "BenchmarkB-2 1 9000 ns/op\n", want: "B ns/op unsure", outcome: Inconclusive},
		"other cores":        {old: a, fresh: six("A-8 1 # ns/op", 100), want: "A-2 ns/op removed; A-8 ns/op added", outcome: NotJudged},
		"two packages":       {old: "pkg: p\n" + b + "pkg: q\n" + b, fresh: "pkg: p\n" + slowB + "pkg: q\n" + b, want: "p B ns/op worse; q B ns/op same", outcome: Regressed},
		"two data sets": {old: "set: s\n" + b + "set: t\n" + slowB, fresh: "set: t\n" + slowB + "set: s\n" + slowB,
			want: "B set: s ns/op worse; B set: t ns/op same", outcome: Regressed},
		"another data set": {old: a + "set: s\n" + b, fresh: a + "set: t\n" + slowB, want: "A ns/op same; B set: s ns/op removed; B set: t ns/op added", outcome: NotJudged},
		"another commit":   {old: "commit: 1\ncpu: x\n" + b, fresh: "commit: 2\ncpu: y\nextra: 1\n" + slowB, want: "B ns/op worse", outcome: Regressed},
	} {
		gate := timeGate
		if test.units != nil {
			gate.Units = test.units
		}
		c := compareTexts(t, test.old, test.fresh, gate)
		if outcome, reason := c.Outcome(); verdictsOf(c) != test.want || outcome != test.outcome {
			t.Errorf("%s: %s\n%s: %s", name, verdictsOf(c), outcome, reason)
		}
	}
}

func TestAnEmptySide(t *testing.T) {
	some, none := noisyRun(rand.New(rand.NewPCG(1, 1)), 2, 1), new(results.File)
	lenient := Gate{PassesFirstBenchmarks: true}
	for want, c := range map[string]*Comparison{
		"not judged: the old side has no benchmark results":   Compare(none, some, Gate{}),
		"not judged: the new side has no benchmark results":   Compare(some, none, lenient),
		"ok: nothing was compared, as every benchmark is new": Compare(none, some, lenient),
	} {
		if outcome, reason := c.Outcome(); string(outcome)+": "+reason != want {
			t.Errorf("%s: %s", outcome, reason)
		}
	}
}

func TestPairedFilesSeeThroughDrift(t *testing.T) {
	var old, fresh string
	for round := range 8 {
		drift := 100 * (1 + round%3)
		old += fmt.Sprintf("BenchmarkX 1 %d ns/op\n", drift)
		fresh += fmt.Sprintf("BenchmarkX 1 %d ns/op\n", drift*11/10+round%2)
	}
	for pairing, want := range map[string]Verdict{"pairing: a\n": Worse, "pairing: b\n": Unsure, "": Unsure} {
		c := compareTexts(t, "pairing: a\n"+old, pairing+fresh, timeGate)
		if warned := strings.Contains(strings.Join(c.Notes, " "), "lab diff"); c.Rows[0].Verdict != want || warned != (want == Unsure) {
			t.Errorf("%q: %s, with the notes %q", pairing, c.Rows[0].Verdict, c.Notes)
		}
	}
}

// noisyRun makes six samples each of rows B0, B1 and so on, with 2% noise. B0 is slowed by a factor.
func noisyRun(rng *rand.Rand, rows int, factor float64) *results.File {
	f := new(results.File)
	for row := range rows {
		times := make([]float64, 6)
		for i := range times {
			times[i] = factor * 1000 * math.Exp(0.02*rng.NormFloat64())
		}
		f.Benchmarks = append(f.Benchmarks, &results.Benchmark{File: f, Name: fmt.Sprint("B", row), Units: []string{results.Time}, Samples: map[string][]float64{results.Time: times}})
		factor = 1
	}
	return f
}

func TestAlarmRatesAtCountSix(t *testing.T) {
	const trials = 100
	rng := rand.New(rand.NewPCG(1, 1))
	for _, test := range []struct {
		rows              int
		factor, threshold float64
		least, most       int
	}{{20, 1, 0, 0, 6}, {300, 1, 0, 0, 6}, {20, 1.1, 0.05, 97, 100}, {300, 1.15, 0.05, 97, 100}, {20, 1.1, 0.2, 0, 0}, {20, 0.5, 0.05, 0, 0}} {
		alarms := 0
		for range trials {
			c := Compare(noisyRun(rng, test.rows, 1), noisyRun(rng, test.rows, test.factor), Gate{Threshold: test.threshold})
			if outcome, _ := c.Outcome(); outcome == Regressed {
				alarms++
			}
		}
		if alarms < test.least || alarms > test.most {
			t.Errorf("%+v: %d alarms in %d", test, alarms, trials)
		}
	}
}

func TestOnlyAGateThatAsksAboutHarmSettlesForNotWorse(t *testing.T) {
	old := six("A 1 #0 ns/op", 100)
	for _, test := range []struct {
		fresh    string
		onlyHarm bool
		want     Verdict
	}{
		{six("A 1 #0 ns/op", 80), true, Better},
		{six("A 1 #0 ns/op", 96), true, NotWorse},
		{six("A 1 #0 ns/op", 96), false, Unsure},
		{six("A 1 #0 ns/op", 104), true, Unsure},
		{old, true, Same},
	} {
		if got := compareTexts(t, old, test.fresh, Gate{Threshold: 0.05, OnlyHarm: test.onlyHarm}).Rows[0]; got.Verdict != test.want {
			t.Errorf("%+v is %s, want %s", got.Change.Interval, got.Verdict, test.want)
		}
	}
}

func TestOwnRatesAndOtherCostsAreGated(t *testing.T) {
	const kept = `# note live-heap "" "A-2" "more"` + "\n"
	old := six("A-2 1 # ns/op 900 blocks/s 90 B/op", 1000)
	for name, test := range map[string]struct {
		fresh string
		gate  Gate
		want  string
	}{
		"less done": {six("A-2 1 # ns/op 300 blocks/s 30 B/op", 1000), Gate{Units: []string{results.Time}, GatesRates: true},
			"A ns/op same; A blocks/s worse; A B/op unsure; regression: 1 of 2 gated rows worse by more than 5%"},
		"a warning": {old + kept, timeGate, "(1 same); see the warnings of a rise in live-heap"},
		"gated":     {old + kept, Gate{Units: []string{results.Time, "live-heap"}}, "regression: A-2 is worse in live-heap, which is gated"},
		"no rise":   {old, Gate{Units: []string{results.Time, "live-heap"}}, "ok: nothing is significantly worse by more than 5% in ns/op (1 same)"},
	} {
		test.gate.Threshold = 0.05
		c := compareTexts(t, old, test.fresh, test.gate)
		outcome, reason := c.Outcome()
		if got := fmt.Sprintf("%s; %s: %s", verdictsOf(c), outcome, reason); !strings.HasSuffix(got, test.want) {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}
