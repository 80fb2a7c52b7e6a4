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

	"github.com/algolab/algolab/internal/perf/rank"
	"github.com/algolab/algolab/internal/perf/results"
	"github.com/algolab/algolab/internal/perf/table"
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
			"late wins 3 of 5 workloads", "ties for the lead in 1",
			"24.7× to 673× as fast as base", // 673× is in the tied workload
			"early and late tie, within the noise, in 1 of 5 workloads (solve, tunnel, N = 100)",
			"late overtakes early between N = 10 and N = 1K")
	}
	wantInOrder(t, forms["text"], "Grid: use late", "solve, tunnel, N = 100", "673×", "tie", "70 times slower")
	wantInOrder(t, forms["html"], "use late", "“solve” is the method alone", `id="grid-solve-tunnel-time"`, ">1K</text>", "673× slower")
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
	for i := range 2 * mostUnitColumns {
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
	history.Tracks[0].Steps[0].Command = "lab diff\n\n" + strings.TrimPrefix(name, "<script>x|")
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
