package rank

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/algolab/algolab/internal/perf/judge/results"
)

func tryRank(t *testing.T, options Options, texts ...string) (*Ranking, error) {
	t.Helper()
	var files []*results.File
	for i, text := range texts {
		file, err := results.Read(strings.NewReader(text), fmt.Sprint("file", i+1))
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	return Rank(files, options)
}

func mustRank(t *testing.T, options Options, texts ...string) *Ranking {
	t.Helper()
	r, err := tryRank(t, options, texts...)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// slowerInTurn has six samples of each name. The first takes about so many nanoseconds, and each later one twice the last.
func slowerInTurn(nanoseconds float64, names ...string) string {
	var text strings.Builder
	for _, name := range names {
		for sample := range 6 {
			fmt.Fprintf(&text, "Benchmark%s 1 %f ns/op\n", name, nanoseconds*(1+float64(sample)/1000))
		}
		nanoseconds *= 2
	}
	return text.String()
}

// outline gives each group's rivals, and each workload as series@size:winner.
func outline(r *Ranking) string {
	var groups []string
	for _, g := range r.Groups {
		text := fmt.Sprintf("%s %s %v", g.Name, g.Rivalry, g.Implementations)
		for _, s := range g.Series {
			for _, w := range s.Workloads {
				text += fmt.Sprintf(" %s@%v:%s", s.Name, w.Size, w.Winner)
			}
		}
		groups = append(groups, text)
	}
	return strings.Join(groups, "; ")
}

func TestHowNamesAreRead(t *testing.T) {
	const levels = "S/quick/random/8-2 S/merge/random/8-2 S/quick/sorted/8-2 S/merge/sorted/8-2"
	for _, test := range []struct {
		names      string
		options    Options
		want, hint string
	}{
		{names: "X/impl=a/n=4K-2 X/impl=b/n=4K-2", want: "X named [a b] @4096:a"},
		{names: "X/impl=a/size=64-2 X/impl=b/size=64-2", want: "X named [a b] @64:a"},
		{names: "X/impl=a,n=10-2 X/impl=b,n=10-2 X/impl=a,n=20-2 X/impl=b,n=20-2", want: "X named [a b] @10:a @20:a"},
		{names: "X/a=1,b=2-2 X/a=1,b=4-2", want: "X none [X] a=1@2: a=1@4:"},
		{names: "X/a=1,b=2-2 X/a=1,b=4-2", options: Options{SizeKey: "a"}, want: "X none [X] b=2@1: b=4@1:"},
		{names: "X/impl=x/y/n=big-2", want: "X named [x] y/n=big@0:"},
		{names: "X/impl=encoding/json/n=1-2 X/impl=vendor/fast/n=1-2", want: "X named [encoding/json vendor/fast] @1:encoding/json"},
		{names: "X/impl=a/small-2 X/impl=b/small-2 X/impl=a/large-2", want: "X named [a b] small@0:a large@0:"},
		{names: "X/fast-10-2 X/slow-10-2 X/fast-100-2 X/slow-100-2", want: "X guessed [fast slow] @10: @100:", hint: "-impl-level 1 (fast, slow)"},
		{names: "X/fast-10-2 X/slow-10-2", options: Options{RivalLevel: new(1)}, want: "X named [fast slow] @10:fast"},
		{names: "X/size-10-2 X/size-20-2", want: "X none [X] size@10: size@20:"},
		{names: "X/utf-8 X/utf-16 X/latin-1", want: "X guessed [utf-8 utf-16 latin-1] @0:", hint: "-impl-level 1"},
		{names: "X/sha-256-2 X/sha-512-2", want: "X guessed [sha-256 sha-512] @0:", hint: "-impl-level 1"},
		{names: "X/1M_64K-2 X/10M_64K-2", want: "X none [X] 1M_64K@0: 10M_64K@0:", hint: "-impl-level 1"},
		{names: levels, want: "S guessed [random sorted] quick@8: merge@8:", hint: "-impl-level 1 (quick, merge) or -impl-level 2 (random, sorted)"},
		{names: levels, options: Options{RivalLevel: new(1)}, want: "S named [quick merge] random@8:quick sorted@8:quick"},
		{names: "Std-2 Mine-2", want: "Std none [Std] @0:; Mine none [Mine] @0:", hint: "-impl-level 0"},
		{names: "Std/8-2 Mine/8-2", options: Options{RivalLevel: new(0)}, want: "Benchmarks named [Std Mine] @8:Std"},
		{names: "Std-2 Mine-2", options: Options{RivalKey: ".name"}, want: "Benchmarks named [Std Mine] @0:Std"},
		{names: "X/algo=a-2 X/algo=b-2", want: "X none [X] algo=a@0: algo=b@0:", hint: "-impl-key algo (a, b)"},
		{names: "X/algo=a-2 X/algo=b-2", options: Options{RivalKey: "algo"}, want: "X named [a b] @0:a"},
	} {
		r := mustRank(t, test.options, slowerInTurn(100, strings.Fields(test.names)...))
		if got := outline(r); got != test.want {
			t.Errorf("%s:\n got %s\nwant %s", test.names, got, test.want)
		}
		warnings := strings.Join(r.Warnings, " ")
		if !strings.Contains(warnings, test.hint) || test.hint == "" && warnings != "" {
			t.Errorf("%s: warnings %q, want the hint %q", test.names, warnings, test.hint)
		}
	}
}

func TestAnOptionThatMatchesNothingIsAnError(t *testing.T) {
	for want, options := range map[string]Options{
		`key "algorithm"; keys in the names: algo`: {RivalKey: "algorithm"},
		`key "len"`:                   {SizeKey: "len"},
		"level 2":                     {RivalLevel: new(2)},
		`unknown base "c"; known: a,`: {RivalKey: "algo", Base: "c"},
	} {
		_, err := tryRank(t, options, slowerInTurn(100, "X/algo=a-2", "X/algo=b-2"))
		if _, isOption := errors.AsType[OptionError](err); !isOption || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// crossingRivals has a quadratic and a linear rival that cross at n=100, on a machine that drifts.
func crossingRivals(rounds int) (lines []string) {
	for round := range rounds {
		drift, jitter := 1+float64(round%3), 1+0.01*float64(round%2*2-1)
		for _, n := range []float64{10, 100, 1000} {
			lines = append(lines,
				fmt.Sprintf("BenchmarkSort/n=%v/impl=square-2 1 %f ns/op\n", n, n*n*drift*jitter),
				fmt.Sprintf("BenchmarkSort/n=%v/impl=line-2 1 %f ns/op\n", n, 100*n*drift))
		}
	}
	return lines
}

func TestWinnersTiesCrossoversAndGrowth(t *testing.T) {
	r := mustRank(t, Options{}, strings.Join(crossingRivals(6), ""))
	if got, want := outline(r), "Sort named [square line] @10:square @100: @1000:line"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	s := r.Groups[0].Series[0]
	if w := s.Workloads[1]; !w.Paired || len(w.Leaders()) != 2 || !w.Results[1].Tie {
		t.Errorf("n=100 is no paired tie: %+v", w.Results[1])
	}
	if ratio := s.Workloads[2].Results[1].Ratio; ratio.Excludes(10) || !ratio.Excludes(10.3) {
		t.Errorf("the ratio is %v in %v", ratio.Value, ratio.Interval)
	}
	if speedup := s.Workloads[0].Result("line").Speedup; speedup.Excludes(0.1) || !speedup.Excludes(0.103) {
		t.Errorf("the speed-up is %v in %v", speedup.Value, speedup.Interval)
	}
	if c := s.Crossovers; len(c) != 1 || c[0].From != "square" || c[0].AfterSize != 10 || c[0].BySize != 1000 {
		t.Errorf("crossovers: %v", c)
	}
	for i, want := range []float64{2, 1} {
		if math.Abs(s.Growth[i].Exponent.Value-want) > 1e-6 {
			t.Errorf("growth: %+v", s.Growth[i])
		}
	}
	if few := mustRank(t, Options{}, strings.Join(crossingRivals(3), "")); len(r.Warnings) > 0 || !strings.Contains(fmt.Sprint(few.Warnings), "noisy") {
		t.Errorf("a drift of threefold gives %q if all is confirmed, and else %q", r.Warnings, few.Warnings)
	}
	inRuns := strings.Join(slices.Sorted(slices.Values(crossingRivals(6))), "")
	if mustRank(t, Options{}, inRuns).Groups[0].Series[0].Workloads[0].Paired {
		t.Error("samples that did not take turns were paired")
	}
}

func TestARivalThatStoppedEarlyIsJudgedOnSharedRounds(t *testing.T) {
	var text strings.Builder
	for round, machine := range []float64{100, 101, 102, 100, 900, 900, 900, 900, 900, 900} {
		fmt.Fprintf(&text, "BenchmarkX/impl=fast-2 1 %f ns/op\n", machine)
		if round < 4 {
			fmt.Fprintf(&text, "BenchmarkX/impl=slow-2 1 %f ns/op\n", 2*machine+float64(round%2))
		}
	}
	w := mustRank(t, Options{}, text.String()).Groups[0].Series[0].Workloads[0]
	if w.Winner != "fast" || math.Abs(w.Results[1].Ratio.Value-2) > 0.01 {
		t.Errorf("the winner is %q, by %v", w.Winner, w.Results[1].Ratio.Value)
	}
}

func TestTooFewRoundsLeaveARankingUnconfirmed(t *testing.T) {
	const oneRound = "BenchmarkX/impl=slow-2 1 200 ns/op\nBenchmarkX/impl=fast-2 1 100 ns/op\n"
	for _, text := range []string{oneRound, oneRound + "BenchmarkX/impl=slow-2 1 260 ns/op\nBenchmarkX/impl=fast-2 1 100 ns/op\n"} {
		r := mustRank(t, Options{}, text)
		w := r.Groups[0].Series[0].Workloads[0]
		first, second := w.Results[0], w.Results[1]
		if first.Implementation != "fast" || first.Standing != SeemsFastest || second.Tie || second.Ratio.Interval != nil || w.Winner != "" {
			t.Errorf("%+v\n%+v", first, second)
		}
		if !strings.Contains(strings.Join(r.Warnings, " "), "unconfirmed") {
			t.Errorf("warnings: %q", r.Warnings)
		}
	}
}

func TestARivalFarBehindIsSlowerOnFewRoughSamples(t *testing.T) {
	var text strings.Builder
	for _, slow := range []int{400, 700, 1300} {
		fmt.Fprintf(&text, "BenchmarkX/impl=fast-2 1 1 ns/op\nBenchmarkX/impl=slow-2 1 %d ns/op\n", slow)
	}
	if w := mustRank(t, Options{}, text.String()).Groups[0].Series[0].Workloads[0]; w.Winner != "fast" {
		t.Errorf("no winner: %+v", w.Results[1])
	}
}

func TestTheBestOnTheWholeIsNotOneThatMissedContests(t *testing.T) {
	text := slowerInTurn(100, "X/n=1/impl=toy-2", "X/n=1/impl=good-2", "X/n=1/impl=bad-2") +
		slowerInTurn(100, "X/n=2/impl=good-2", "X/n=2/impl=bad-2") + slowerInTurn(100, "X/n=3/impl=good-2", "X/n=3/impl=bad-2")
	best := mustRank(t, Options{}, text).Groups[0].Records[0]
	if best.Implementation != "good" || len(best.Won) != 2 || math.Abs(best.Typical-math.Cbrt(2)) > 1e-6 {
		t.Errorf("%+v", best)
	}
}

func TestScaling(t *testing.T) {
	r := mustRank(t, Options{}, slowerInTurn(100, "X/impl=a-4", "X/impl=a-2", "X/impl=a"))
	workloads := r.Groups[0].Workloads()
	if len(r.Groups) != 1 || len(workloads) != 3 || len(r.Groups[0].Series[0].Growth) != 0 {
		t.Fatal(outline(r))
	}
	if w := workloads[2]; w.Name != "gomaxprocs=4" || math.Abs(w.Results[0].Scaling.Value-4) > 1e-6 {
		t.Errorf("%s scales by %v", w.Name, w.Results[0].Scaling)
	}
}

func TestResultsAreNeverPooled(t *testing.T) {
	fast, slow := slowerInTurn(100, "X-2"), slowerInTurn(400, "X-2")
	rivals := slowerInTurn(100, "X/impl=a-2", "X/impl=b-2")
	for _, test := range []struct {
		files         []string
		options       Options
		want, warning string
	}{
		{files: []string{fast, slow}, want: "X files [file1 file2] @0:file1", warning: "may have drifted"},
		{files: []string{"go: 1\n" + slow, "go: 2\n" + fast}, want: "X files [file1 file2] @0:file2", warning: "lab diff"},
		{files: []string{"cpu: a\n" + fast, "cpu: b\n" + slow}, want: "X files [file1 file2] @0:file1", warning: "different machines"},
		{files: []string{"cpu: a\n" + fast + "cpu: b\n" + slow}, want: "X none [X] @0:; X none [X] @0:", warning: "not pooled"},
		{files: []string{"set: a\n" + fast + "set: b\n" + slow}, want: "X none [X] @0:; X none [X] @0:"},
		{files: []string{"set: a\n" + fast + "set: b\n" + slow}, options: Options{RivalKey: "set"}, want: "X named [a b] @0:a"},
		{files: []string{"set: a\n" + fast + "set: b\n" + slow, "set: b\n" + fast}, want: "X files [file1] @0:; X files [file1 file2] @0:file2"},
		{files: []string{"pkg: a\n" + fast, "pkg: b\n" + slow}, want: "X none [X] @0:; X none [X] @0:"},
		{files: []string{rivals, rivals}, want: "X files [file1 file2] impl=a@0: impl=b@0:"},
		{files: []string{rivals, rivals}, options: Options{RivalKey: "impl"}, want: "X named [a b] .file=file1@0:a .file=file2@0:a"},
	} {
		r := mustRank(t, test.options, test.files...)
		if got := outline(r); got != test.want || !strings.Contains(strings.Join(r.Warnings, " "), test.warning) || r.Trend != nil {
			t.Errorf(" got %s, %q\nwant %s, %q", got, r.Warnings, test.want, test.warning)
		}
	}
}

func TestEveryUnitIsKept(t *testing.T) {
	r := mustRank(t, Options{}, "BenchmarkX/impl=a-2 1 5 MB/s 0 allocs/op\nBenchmarkX/impl=b-2 1 7 ns/op\nBenchmarkX/impl=c-2 1 0 ns/op\n")
	w := r.Groups[0].Workloads()[0]
	a := w.Result("a")
	if _, hasAllocs := a.Values["allocs/op"]; !hasAllocs || a.Values["MB/s"].Value != 5 || a.Metrics["B/s"] != 5e6 {
		t.Errorf("%+v", a)
	}
	if len(w.Results) != 3 || len(w.Timed()) != 1 || w.Winner != "" {
		t.Errorf("%d results, %d timed, and the winner %q", len(w.Results), len(w.Timed()), w.Winner)
	}
}

func TestTrendOfStoredFiles(t *testing.T) {
	steady := slowerInTurn(50, "Steady-2")
	files := []string{
		"commit: c0\n" + slowerInTurn(100, "X-2") + steady,
		"commit: c1\n" + slowerInTurn(102, "X-2") + steady,
		"commit: c2\n" + slowerInTurn(120, "X-2") + steady,
		"commit: c3\n" + steady,
		"commit: c4\n" + slowerInTurn(60, "X-2") + steady,
	}
	for _, texts := range [][]string{files, {strings.Join(files, "")}} {
		h := mustRank(t, Options{}, texts...).Trend
		var got []string
		for _, track := range h.Series {
			for _, step := range track.Steps {
				got = append(got, fmt.Sprintf("%s %s..%s %s", step.Name, h.Commits[step.From].Hash, h.Commits[step.To].Hash, step.Verdict))
			}
		}
		if want := []string{"X c1..c2 worse", "X c2..c4 better"}; !slices.Equal(got, want) || h.Series[0].Values[3] != nil {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestATieIsKnownToBeClose(t *testing.T) {
	for want, slow := range map[Standing][]int{Tied: {99, 102, 100, 101}, SeemsSlower: {187, 250, 178, 398}, Slower: {187, 190, 178, 198}} {
		var text strings.Builder
		for _, time := range slow {
			fmt.Fprintf(&text, "BenchmarkX/impl=a-2 1 100 ns/op\nBenchmarkX/impl=b-2 1 %d ns/op\nBenchmarkX/impl=c-2 1 900 ns/op\nBenchmarkX/impl=d-2 1 900 ns/op\nBenchmarkX/impl=e-2 1 900 ns/op\n", time)
		}
		b := mustRank(t, Options{}, text.String()).Groups[0].Workloads()[0].Result("b")
		if b.Standing != want || b.Tie != (want == Tied) || b.Ratio.Interval == nil {
			t.Errorf("%v against 100 is %q, within %v", slow, b.Standing, b.Ratio.Interval)
		}
	}
}

func TestZeroIsASize(t *testing.T) {
	r := mustRank(t, Options{}, slowerInTurn(100, "X/n=0/impl=a-2", "X/n=0/impl=b-2", "X/n=1/impl=b-2", "X/n=1/impl=a-2", "X/n=2/impl=b-2", "X/n=2/impl=a-2"))
	series := r.Groups[0].Series
	if len(series) != 1 || len(series[0].Crossovers) != 1 || math.Abs(series[0].Growth[0].Exponent.Value-2) > 1e-6 {
		t.Errorf("%s: %+v", outline(r), series[0])
	}
}

func TestCountsGiveGrowthAndLeaveTimesPaired(t *testing.T) {
	text := strings.Join(crossingRivals(8), "")
	for range 3 {
		for _, n := range []int{10, 100, 1000} {
			text += fmt.Sprintf("BenchmarkSort/n=%d/impl=square-2 1 %d stmts/op\nBenchmarkSort/n=%[1]d/impl=line-2 1 %[3]d stmts/op\n", n, n*n*n, 7*n)
		}
	}
	s := mustRank(t, Options{}, text).Groups[0].Series[0]
	if got := fmt.Sprintf("%.2f %.2f", s.CountedGrowth[0].Exponent.Value, s.CountedGrowth[1].LastExponent); got != "3.00 1.00" {
		t.Errorf("the counts grow by %s", got)
	}
	if w := s.Workloads[1]; !w.Paired || w.Results[0].Samples != 8 || !w.Results[1].Tie {
		t.Errorf("paired: %t, with %+v", w.Paired, w.Results[1])
	}
}

func TestTheTimesDivideToTheRatios(t *testing.T) {
	// The machine is twice as slow in the first rounds, and the slowest rival stops after those.
	var text strings.Builder
	for round := range 30 {
		drift := float64(1+max(0, 1-round/3)) * (1 + float64(round%2)/100)
		for i, rounds := range []int{3, 30, 8} {
			if round < rounds {
				nanoseconds := []float64{800, 100, 200}[i] * drift
				fmt.Fprintf(&text, "BenchmarkX/impl=%c 1 %f ns/op %f MB/s\n", 'a'+i, nanoseconds, 1000/nanoseconds)
			}
		}
	}
	w := mustRank(t, Options{}, text.String()).Groups[0].Series[0].Workloads[0]
	for i, want := range []float64{1, 2, 8} {
		r := w.Results[i]
		if quotient := r.Seconds.Value / w.Results[0].Seconds.Value; math.Abs(quotient-want) > 1e-6 || math.Abs(r.Ratio.Value-want) > 1e-6 {
			t.Errorf("%s: the times give %v and the ratio is %v, want %v", r.Implementation, quotient, r.Ratio.Value, want)
		}
		if bytes := r.Metrics["B/s"] * r.Seconds.Value; math.Abs(bytes-1) > 0.15 {
			t.Errorf("%s: its rate and its time give %v bytes an operation, want 1", r.Implementation, bytes)
		}
		if r.Speedup != nil && math.Abs(r.Speedup.Value-8/want) > 1e-6 {
			t.Errorf("%s: the speed-up is %v", r.Implementation, r.Speedup.Value)
		}
	}
}
