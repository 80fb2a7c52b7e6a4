package report

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/rivo/uniseg"

	"github.com/algolab/algolab/internal/perf/judge/rank"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/render/table"
)

var testGlossary = Glossary{PlainKeys: []string{"phase", "shape"}, Meanings: map[string]string{"phase=solve": "the method alone"}}

func read(t testing.TB, name, text string) *results.File {
	t.Helper()
	file, err := results.Read(strings.NewReader(text), name)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func reportOn(t testing.TB, texts ...string) *Report {
	t.Helper()
	var files []*results.File
	for i, text := range texts {
		files = append(files, read(t, fmt.Sprint("file", i+1), text))
	}
	ranking, err := rank.Rank(files, rank.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return New(ranking, testGlossary)
}

// samples has six results of a name, each within 1% of a time, with more figures after it.
func samples(name string, nanoseconds float64, more ...string) string {
	var text strings.Builder
	for sample := range 6 {
		fmt.Fprintf(&text, "Benchmark%s 1 %f ns/op %s\n", name, nanoseconds*(1+float64(sample-3)/1000), strings.Join(more, " "))
	}
	return text.String()
}

// race has a rival that leads at size 10, ties at 100, and is far behind from then on.
func race(early, late string) string {
	var text strings.Builder
	for size, times := range map[string][3]float64{"10": {5, 10, 20}, "100": {100, 100, 67300}, "1K": {9000, 1000, 50000}, "4K": {90000, 4000, 99000}, "8K": {9e5, 8000, 1e6}} {
		name := "Grid/phase=solve/shape=tunnel/n=" + size + "/impl="
		text.WriteString(samples(name+"base-2", times[2]) + samples(name+early+"-2", times[0]) + samples(name+late+"-2", times[1]))
	}
	return text.String()
}

// A presentation is a report, a comparison or a history.
type presentation interface {
	Text() []byte
	Markdown() []byte
	JSON() ([]byte, error)
	HTML() ([]byte, error)
}

func formsOf(t *testing.T, p presentation) map[string]string {
	t.Helper()
	page, pageErr := p.HTML()
	document, jsonErr := p.JSON()
	if err := errors.Join(pageErr, jsonErr); err != nil {
		t.Fatal(err)
	}
	return map[string]string{"text": string(p.Text()), "markdown": string(p.Markdown()), "json": string(document), "html": string(page)}
}

func wantInOrder(t *testing.T, text string, wants ...string) {
	t.Helper()
	rest := text
	for _, want := range wants {
		_, after, found := strings.Cut(rest, want)
		if !found {
			t.Errorf("no %q in the rest:\n%.1500s", want, rest)
			return
		}
		rest = after
	}
}

func wantNarrow(t *testing.T, text string) {
	t.Helper()
	for line := range strings.Lines(text) {
		if width := uniseg.StringWidth(line); width > table.TerminalWidth {
			t.Errorf("%d columns: %s", width, line)
		}
	}
}

func TestFindingsAreInPlainWords(t *testing.T) {
	forms := formsOf(t, reportOn(t, race("early", "late")))
	for _, form := range []string{"markdown", "json", "html"} {
		wantInOrder(t, forms[form],
			"Use late: it is the fastest on the whole, and unbeaten in 4 of the 5 workloads.",
			"late is typically 46× as fast as base, the baseline, and at best 673×.", // 673× is in the tied workload
			"early is faster in one workload (solve, tunnel, N = 10), by 2.0×.")
	}
	wantInOrder(t, forms["text"], "Grid: use late", "solve, tunnel, N = 100", "673×", "tie", "70 times slower")
	wantInOrder(t, forms["html"], "use late", "“solve” is the method alone", `id="grid-solve-tunnel-time"`, ">1K</text>", "673× slower")
}

// rivals has samples of each implementation's time in a workload. A time of 0 leaves it out.
func rivals(workload string, times ...float64) (text string) {
	for i, time := range times {
		if time > 0 {
			text += samples(fmt.Sprintf("X/%s/impl=%c", workload, 'a'+i), time)
		}
	}
	return text
}

func TestFindingsSayWhatToUseTheGainAndTheExceptions(t *testing.T) {
	var smallStars string
	for _, n := range []string{"1", "2", "4", "8"} {
		smallStars += rivals("shape=line/n="+n, 40, 10, 20)
	}
	smallStars += rivals("shape=star/n=1", 5, 10, 20) + rivals("shape=star/n=2", 40, 10, 8) + rivals("shape=star/n=4", 40, 10, 20)
	for text, want := range map[string]string{
		rivals("n=1", 1, 2):                             "Use a: it is the fastest. a is 2.0× as fast as b, the next best.",
		rivals("n=1", 3, 1, 1) + rivals("n=2", 3, 1, 1): "b and c tie on the whole, to within 10%. b is 3.0× as fast as a, the baseline.",
		rivals("n=1", 1, 2) + rivals("n=2", 9, 2): "b is the best on the whole, but the fastest depends on the workload. " +
			"b is typically 1.5× as fast as a, the baseline, and at best 4.5×. a is faster in one workload (N = 1), by 2.0×.",
		rivals("n=1", 9, 1, 9) + rivals("n=2", 9, 1, 9) + rivals("n=3", 9, 0, 9): "Use b: it is the fastest in 2 of the 3 workloads; " +
			"b did not run 1 workload. b is 9.0× as fast as a, the baseline.",
		rivals("n=1", 9, 1) + rivals("n=2", 9, 1) + rivals("n=3", 9, 0): "Use b: it is the fastest in 2 of the 3 workloads; " +
			"b did not run 1 workload. b is 9.0× as fast as a, the baseline.",
		rivals("n=1", 1, 1) + rivals("n=2", 1, 1) + rivals("n=3", 1, 1.03): "a and b tie on the whole, to within 10%. " +
			"a is typically 1.01× as fast as b, the next best, and at best 1.03×.",
		rivals("n=1", 1, 9) + rivals("n=2", 4, 1) + rivals("n=3", 1, 1) + rivals("n=4", 1, 1): "Use a: it is the fastest on the whole, and unbeaten in 3 of the 4 workloads. " +
			"a is typically 1.2× as fast as b, the next best, and at best 9.0×. b is faster in one workload (N = 2), by 4.0×.",
		"BenchmarkX/n=1/impl=a 1 1 ns/op\nBenchmarkX/n=1/impl=b 1 2 ns/op\nBenchmarkX/n=2/impl=a 1 6 ns/op\nBenchmarkX/n=2/impl=b 1 5 ns/op\n": "a seems the fastest, but it takes more samples to confirm that.",
		smallStars: "Use b: it is the fastest on the whole, and unbeaten in 5 of the 7 workloads. " +
			"b is typically 3.0× as fast as a, the baseline, and at best 4.0×. a or c is faster in 2 workloads (star, N up to 2), by up to 2.0×.",
		"BenchmarkX/impl=a 1 1 ns/op\nBenchmarkX/impl=b 1 2 ns/op\n": "a seems the fastest, but it takes more samples to confirm that.",
	} {
		if got := strings.Join(reportOn(t, text).groups[0].findings(), " "); got != want {
			t.Errorf(" got %s\nwant %s", got, want)
		}
	}
}

func TestARivalThatSkippedSizesDoesNotLookTheBest(t *testing.T) {
	g := reportOn(t, rivals("n=1", 1, 5, 50)+rivals("n=2", 0, 5, 50)+rivals("n=3", 0, 5, 50)+rivals("n=4", 0, 5, 50)).groups[0]
	bars := g.answer(nil).Bars
	if toy := bars[1]; bars[0].Name != "b" || toy.Width != "" || toy.Text != "unbeaten in 1 of 4, skipped 3" {
		t.Errorf("%+v", bars)
	}
}

func TestNothingLeavesTheFirstScreenSilently(t *testing.T) {
	answerOn := func(rivalCount, sizes int) *answer {
		var text strings.Builder
		for i := range rivalCount * sizes {
			text.WriteString(samples(fmt.Sprintf("X/n=%d/impl=r%d", i%sizes, i/sizes), float64(1+i)))
		}
		return reportOn(t, text.String()).groups[0].answer(nil)
	}
	if a := answerOn(14, 2); len(a.Bars) != 14 || len(a.Maps) != 1 || len(a.Omissions) != 0 {
		t.Errorf("14 rivals have %d bars and %d maps: %q", len(a.Bars), len(a.Maps), a.Omissions)
	}
	wantInOrder(t, fmt.Sprint(answerOn(maxBars+2, 2).Omissions), "2 slower implementations")
	wantInOrder(t, fmt.Sprint(answerOn(2, maxMapColumns+1).Omissions), "too many workloads")
}

func TestASectionOpensWithAChart(t *testing.T) {
	for _, first := range []string{"n=0", "n=none"} {
		e := reportOn(t, rivals(first, 1, 2)+rivals("n=10", 3, 4)+rivals("n=100", 5, 6)).groups[0].explorer(slugs{})
		chart := e.Views[e.First].Chart
		if chart == nil {
			t.Fatalf("with %s, the first view has no chart", first)
		}
		if points := chart.Curves[0].points; first == "n=0" && (len(points) != 3 || points[1].x-points[0].x < 0.2) {
			t.Errorf("0 has no place of its own: %v", points)
		}
	}
}

func TestEachFileHasItsOwnFlameGraphs(t *testing.T) {
	r := reportOn(t, samples("X", 1), samples("X", 2))
	for _, result := range r.Groups[0].Workloads()[0].Results {
		r.Flames[result.Source.File] = map[results.ID][]byte{{Name: "X"}: []byte("graph of " + result.Implementation)}
	}
	wantInOrder(t, formsOf(t, r)["html"], "<b>file1</b> flame graph", "graph of file1", "<b>file2</b> flame graph", "graph of file2")
}

func TestCountsAreShownWithTheirGrowth(t *testing.T) {
	text := race("early", "late")
	for size, count := range map[string]int{"10": 5321, "100": 532100} {
		text += strings.Repeat(fmt.Sprintf("BenchmarkGrid/phase=solve/shape=tunnel/n=%s/impl=late-2 1 %d stmts/op\n", size, count), 4)
	}
	forms := formsOf(t, reportOn(t, text))
	wantInOrder(t, forms["text"], "stmts/op", "532100", "Growth, from the counts", "Grid, solve, tunnel", "late", "2.00")
	wantInOrder(t, forms["markdown"], "stmts/op", "532100", "k of stmts/op", "| late |", "| 2.00 | 2.00 |")
	wantInOrder(t, forms["html"], `id="grid-solve-tunnel-stmts-op"`, `class="plot"`, "532100", "k of stmts/op", ">2.00<")
	wantInOrder(t, forms["json"], `"stmts/op"`, `"countedGrowth"`, `"implementation": "late"`, `"lastExponent": 2`)
	wantNarrow(t, forms["text"])
}

func TestHeadlineClaimsNoMoreThanWasShown(t *testing.T) {
	for want, text := range map[string]string{
		"use a":                            samples("X/impl=a", 1) + samples("X/impl=b", 2),
		"a and b tie":                      samples("X/impl=a", 1) + samples("X/impl=b", 1),
		"a seems the fastest, unconfirmed": "BenchmarkX/impl=a 1 1 ns/op\nBenchmarkX/impl=b 1 2 ns/op\n",
		"":                                 samples("X/small", 1) + samples("X/large", 2),
		"it depends on the workload; b is the best on the whole": samples("X/p/impl=a", 1) + samples("X/p/impl=b", 2) + samples("X/q/impl=a", 9) + samples("X/q/impl=b", 2),
	} {
		if got := reportOn(t, text).groups[0].headline(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTerminalTableFits(t *testing.T) {
	long := strings.Repeat("w", 34)
	for _, text := range []string{race("early", "late"), race(long+"1", long+"2"), race("漢字漢字漢字漢字漢字漢字漢字漢字漢字", long)} {
		wantNarrow(t, string(reportOn(t, text).Text()))
	}
	programs := strings.ReplaceAll(race("early", "late"), "ns/op", "ns/op 8.5 MB/s 3145728 peak-B")
	text := string(reportOn(t, programs).Text())
	wantNarrow(t, text)
	wantInOrder(t, text, "peak memory", "3.00 MiB")
}

func TestEveryUnitAndFailureIsShown(t *testing.T) {
	var many []string
	for i := range 2 * maxUnitColumns {
		many = append(many, fmt.Sprintf("%d u%d/op", 7000+i, i))
	}
	forms := formsOf(t, reportOn(t, samples("X", 1, many...)+"BenchmarkY 1 52.5 MB/s\npanic: boom\n"))
	for _, form := range []string{"markdown", "json", "html"} {
		wantInOrder(t, forms[form], "panic: boom", "7000", "7019", "52.5")
	}
}

func TestJSONKeepsItsFields(t *testing.T) {
	document, err := reportOn(t, "goos: linux\n"+strings.ReplaceAll(race("early", "late"), "ns/op", "ns/op 2 MB/s")).JSON()
	if err != nil || !json.Valid(document) {
		t.Fatal(err)
	}
	for field := range strings.FieldsSeq(`version groups name setup goos suffix findings implementations base series workloads size paired results
		implementation benchmark samples seconds value interval low high ratio tie speedup metrics B/s growth exponent lastExponent
		crossovers from to afterSize bySize`) {
		wantInOrder(t, string(document), `"`+field+`": `)
	}
	wantInOrder(t, string(document), `"name": "phase=solve/shape=tunnel"`, `"name": "phase=solve/shape=tunnel/n=10"`)
}

func TestNamesStayText(t *testing.T) {
	const name = "<script>x|*y*[z](u)\x07\u202e"
	old := "cpu: " + name + "\ncommit: a" + name + "\n" + strings.ReplaceAll(race(name, "late"), "Grid", "G"+name)
	fresh := strings.NewReplacer("commit: a", "commit: b", "ns/op", "ns/op 1 "+name).Replace(old)
	history := sampleHistory(t)
	history.Commits[2].Subject = name + "\n\x1b[2J"
	history.Series[0].Steps[0].Command = "lab diff\n\n" + strings.TrimPrefix(name, "<script>x|")
	for _, p := range []presentation{reportOn(t, old), reportOn(t, old, fresh), comparisonOf(t, old, fresh), history} {
		forms := formsOf(t, p)
		for _, form := range []string{"text", "markdown", "html"} {
			if strings.ContainsAny(forms[form], "\x07\x1b\u202e") || !strings.Contains(forms[form], `\u202e`) {
				t.Errorf("%T as %s does not spell out control characters", p, form)
			}
		}
		if strings.Contains(forms["html"], "<script>x") {
			t.Errorf("%T: the HTML does not escape names", p)
		}
		if strings.Contains(forms["markdown"], "<script") || strings.Contains(forms["markdown"], "x|") {
			t.Errorf("%T: the Markdown does not escape names", p)
		}
		wantInOrder(t, forms["markdown"], `&lt;script&gt;x\|\*y\*\[z\](u)`)
	}
}

func TestChartFilesAreWholeSVG(t *testing.T) {
	const name = "a<b&encoding_json_v2_Unmarshal_fast"
	text := race(name, "late")
	charts := reportOn(t, text+"set: other\n"+text).Charts()
	if files := slices.Sorted(maps.Keys(charts)); !slices.Equal(files, []string{"grid-solve-tunnel-2.svg", "grid-solve-tunnel.svg"}) {
		t.Fatalf("files: %q", files)
	}
	var words []string
	decoder := xml.NewDecoder(strings.NewReader(string(charts["grid-solve-tunnel.svg"])))
	for token, err := decoder.Token(); err != io.EOF; token, err = decoder.Token() {
		if err != nil {
			t.Fatal(err)
		}
		if text, isText := token.(xml.CharData); isText {
			words = append(words, string(text))
		}
	}
	for _, want := range []string{name, "1K", "1 µs", "Grid, solve, tunnel: time"} {
		if !slices.Contains(words, want) {
			t.Errorf("no %q in the chart", want)
		}
	}
}

func TestAxesHaveRoundTicks(t *testing.T) {
	for _, test := range []struct {
		unit   string
		values []float64
		want   string
	}{
		{"ns/op", []float64{9, 1100}, "10 ns|20 ns|50 ns|100 ns|200 ns|500 ns|1 µs"},
		{"ns/op", []float64{100, 101}, "100 ns|110 ns"},
		{"B/op", []float64{64, 3 << 20}, "100 B|1 KiB|10 KiB|100 KiB|1 MiB"},
		{"allocs/op", []float64{0, 2}, "0|1|2"},
		{"allocs/op", []float64{0, 0}, "0|0.2|0.4|0.6|0.8|1"},
		{"stmts/op", []float64{1e9, 3e9}, "1e9|2e9|3e9"},
		{"stmts/op", []float64{9e4, 6e6}, "100000|200000|500000|1e6|2e6|5e6"},
		{"x", []float64{1.2e-5, 2.6e-5}, "1.5e-5|2e-5|2.5e-5"},
		{"ns/op", []float64{1e17, 3e17}, "1e8 s|2e8 s|3e8 s"},
		{"x", []float64{-4, 4}, "-4|-2|0|2|4"},
	} {
		var labels []string
		for _, mark := range axisFor(test.values).ticks(test.unit) {
			labels = append(labels, mark.label)
		}
		if got := strings.Join(labels, "|"); got != test.want {
			t.Errorf("%v: got %s, want %s", test.values, got, test.want)
		}
	}
}

func BenchmarkManyFamilies(b *testing.B) {
	for _, families := range []int{5_000, 50_000} {
		var text strings.Builder
		for i := range families {
			text.WriteString(samples(fmt.Sprintf("F%d-2", i), 100))
		}
		b.Run(fmt.Sprint("n=", families), func(b *testing.B) {
			for b.Loop() {
				if _, err := reportOn(b, text.String()).HTML(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestOneSampleDoesNotMakeASlowRivalUnbeaten(t *testing.T) {
	var text string
	for n := range 3 {
		text += fmt.Sprintf("BenchmarkX/n=%d/impl=a 1 1 ns/op\nBenchmarkX/n=%[1]d/impl=b 1 2 ns/op\n", n)
	}
	if g := reportOn(t, text).groups[0]; g.describeRecord(g.Records[1]) != "2.00× slower?" {
		t.Error(g.describeRecord(g.Records[1]))
	}
}

func TestCPUTimeIsNotQuietlyComparedWithTheClock(t *testing.T) {
	byClock := samples("X", 100)
	byCPU := "# measured BenchmarkX together on one core, " + results.ByCPUTime + "\n" + byClock
	for _, other := range []string{byClock, byCPU} {
		ranked := slices.Contains(reportOn(t, byCPU, other).Warnings, results.MixedClocks)
		compared := slices.Contains(comparisonOf(t, byCPU, other).Notes, results.MixedClocks)
		if want := other == byClock; ranked != want || compared != want {
			t.Errorf("warned in a ranking: %t, in a comparison: %t, want %t", ranked, compared, want)
		}
	}
}
