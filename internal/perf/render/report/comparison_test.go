package report

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
)

func comparisonOf(t *testing.T, old, fresh string) Comparison {
	t.Helper()
	return Comparison{Comparison: verdict.Compare(read(t, "old", old), read(t, "new", fresh), verdict.Gate{Threshold: 0.05})}
}

func mixedComparison(t *testing.T) Comparison {
	return comparisonOf(t,
		samples("Steady", 100)+samples("Faster", 100)+samples("Slower", 100)+samples("Slowest", 100, "0 allocs/op")+samples("Gone", 100),
		samples("Steady", 100)+samples("Faster", 50)+samples("Slower", 120)+samples("Slowest", 900, "3 allocs/op"))
}

func TestComparisonPutsTheWorstFirst(t *testing.T) {
	c := mixedComparison(t)
	c.Title = "HEAD against the tree"
	c.Flames = map[*verdict.Row][]byte{c.Rows[2]: []byte(`<p id="flame">`)}
	forms := formsOf(t, c)
	wantInOrder(t, forms["markdown"], "**regression:**", "from 0", "+800%", "+20.0%", "-50.0%", "removed", "<details>", "Steady", "</details>")
	wantInOrder(t, forms["html"], "regression:", "Slowest", "Slower", "99.7, 99.8", "&lt;p id=&#34;flame", "Faster", "Gone", "Steady")
	wantInOrder(t, forms["text"], c.Title, "Slower", "120 ns", "+20.0%", "worse", "\nregression: 3 of 6")
	wantNarrow(t, forms["text"])
}

func TestOnlyAPassSaysOK(t *testing.T) {
	clean := samples("A", 100)
	for fresh, want := range map[string]string{
		clean:                       "ok: ",
		samples("A", 200):           "regression: ",
		clean + "panic: ok: fine\n": "not judged: ",
		"BenchmarkA 1 100 ns/op\n":  "not judged: ",
		samples("B", 100):           "not judged: ",
	} {
		text := string(comparisonOf(t, clean, fresh).Text())
		lines := strings.Split(strings.TrimSpace(text), "\n")
		if !strings.HasPrefix(lines[0], "benchmark") || !strings.HasPrefix(lines[len(lines)-1], want) {
			t.Errorf("want a table and then %q:\n%s", want, text)
		}
	}
}

func TestRowsNameTheirPackageAndSettings(t *testing.T) {
	for _, prefix := range []string{"m/", "example.com/" + strings.Repeat("long/", 12)} {
		text := "pkg: " + prefix + "a\n" + samples("X", 1) + "pkg: " + prefix + "b\nset: small\n" + samples("X", 1) + "set: big\n" + samples("X", 2)
		forms := formsOf(t, comparisonOf(t, text, text))
		wantNarrow(t, forms["text"])
		for _, form := range forms {
			wantInOrder(t, form, prefix+"a", prefix+"b", "small", "big")
		}
	}
}

func TestComparisonJSON(t *testing.T) {
	var document struct {
		Version int
		Rows    []struct {
			Package, Name, Unit, Verdict *string
			Old, New, Change, Low, High  *float64
		}
	}
	if err := json.Unmarshal([]byte(formsOf(t, mixedComparison(t))["json"]), &document); err != nil || document.Version != 1 || len(document.Rows) != 6 {
		t.Fatal(document, err)
	}
	slower, fromZero, gone := document.Rows[2], document.Rows[4], document.Rows[5]
	if *slower.Name != "Slower" || *slower.Unit != "ns/op" || *slower.Verdict != "worse" || !(0.19 < *slower.Low && *slower.Low < *slower.Change && *slower.Change < *slower.High && *slower.High < 0.21) {
		t.Errorf("%s is %s, by %v in [%v, %v]", *slower.Name, *slower.Verdict, *slower.Change, *slower.Low, *slower.High)
	}
	if *fromZero.Old != 0 || fromZero.Change != nil || gone.New != nil || gone.Low != nil || gone.Package == nil {
		t.Errorf("%+v\n%+v", fromZero, gone)
	}
}

func TestAComparisonAgreesWithItself(t *testing.T) {
	inTwoPackages := func(first, second float64) string {
		return "pkg: m/a\n" + samples("X", first, "8 B/op") + "pkg: m/b\n" + samples("X", second, "8 B/op")
	}
	c := comparisonOf(t, inTwoPackages(100, 100), inTwoPackages(75.4, 120))
	for _, row := range c.Rows {
		row.Gated = row.Unit == results.Time
		if row.Gated {
			row.Advice = "advice"
		}
	}
	c.Unmeasured = []results.Note{{Kind: results.Unmeasured, ID: results.ID{Package: "m/a", Name: "Late"}}}
	forms := formsOf(t, c)
	wantInOrder(t, forms["html"], "1 of 2 gated rows worse", "X in m/b is 20.0% slower", "X in m/a takes 24.6% less time",
		"2 gated rows: 1 worse, 1 better; 2 ungated rows: 2 same", "-24.6%", "the run ended first (1)", "Late in m/a")
	for _, form := range []string{"text", "markdown"} {
		wantInOrder(t, forms[form], "the run ended first: Late")
	}
}
