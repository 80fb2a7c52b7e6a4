package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
)

// reviewOf has so many benchmarks, of which every tenth is worse, and has a cause whose text is hostile.
func reviewOf(t *testing.T, benchmarks int) Comparison {
	var old, fresh strings.Builder
	for i := range benchmarks {
		name := fmt.Sprintf("Decode/a_rather_long_name=%d", i)
		old.WriteString(samples(name, 100, "16 B/op", "1 allocs/op"))
		fresh.WriteString(samples(name, map[bool]float64{true: 450, false: 100}[i%10 == 0], "16 B/op", "1 allocs/op"))
	}
	c := Comparison{Comparison: verdict.Compare(read(t, "old", old.String()), read(t, "new", fresh.String()), verdict.Gate{Threshold: 0.05})}
	c.Review = &Review{Marker: "algolab", Uncovered: []Function{{Name: "p.Unused", File: "p.go", Line: 9}}, Link: func(file string) string {
		return map[string]string{"p.go": "https://example.com/p.go"}[file]
	}}
	c.Review.Outcome, c.Review.Reason = c.OutcomeOfRows()
	for i, row := range c.Rows {
		c.Records = append(c.Records, results.Note{Kind: results.Chosen, ID: row.ID(), Text: fmt.Sprint("it reaches p.F", i)})
		if row.Verdict == verdict.Worse {
			row.Causes = []verdict.Cause{{
				Kind: verdict.Inlining, File: "a,b:c.go", Line: 5, InRepository: true, Source: "x := <-c",
				Text: "scale is 100% slower\n::stop-commands::x <img> @team",
			}}
		}
	}
	return c
}

func TestAReviewIsShortAndLeadsWithWhatMatters(t *testing.T) {
	for _, benchmarks := range []int{1, 500} {
		comment := string(reviewOf(t, benchmarks).Markdown())
		wantInOrder(t, comment, "**regression:**", "+350%", "is 4.5× slower", "scale is", "p.Unused", "<details>", "<!-- algolab -->")
		if len(comment) > 10_000 || strings.Contains(comment, "<img>") || strings.Contains(comment, "@team") || strings.Contains(comment, "\n::") {
			t.Errorf("%d bytes:\n%s", len(comment), comment)
		}
	}
}

func TestAShortReviewIsNotCut(t *testing.T) {
	c := reviewOf(t, 1)
	c.Notes = []string{"first", "second", "third", "fourth"}
	c.Rows[0].Causes = []verdict.Cause{{Line: 1, Text: "one"}, {Line: 2, Text: "two"}, {Line: 3, Text: "three"}}
	c.Rows[0].Advice = "advice"
	wantInOrder(t, string(c.Markdown()), "- one", "- three", "- advice", "- first", "- fourth")
}

func TestCausesAreInEveryForm(t *testing.T) {
	forms := formsOf(t, reviewOf(t, 1))
	wantInOrder(t, forms["text"], "is 4.5× slower\n  scale is", "\nregression: ")
	wantInOrder(t, forms["json"], `"causes"`, `"kind": "inlining"`, `"line": 5`, `"uncovered"`, `"function": "p.Unused"`)
	wantInOrder(t, forms["html"], "regression:", "is 4.5× slower", "x := &lt;-c", "p.Unused", "The worst row is first")
}

func TestAnnotationsKeepTextAsText(t *testing.T) {
	const want = "::error file=a%2Cb%3Ac.go,line=5,title=Decode/a_rather_long_name=0 is 4.5× slower::" +
		`Decode/a_rather_long_name=0 is 4.5× slower. scale is 100%25 slower\n::stop-commands::x <img> @team` + "\n" +
		"::notice file=p.go,line=9,title=No benchmark::p.Unused changed, and no benchmark runs it.\n"
	if got := string(reviewOf(t, 1).Annotations()); got != want {
		t.Error(got)
	}
}

func TestOnlyTheNewSidesLinesAreLinked(t *testing.T) {
	c := reviewOf(t, 1)
	c.Rows[0].Causes = []verdict.Cause{{Text: "See *this* (p.go:5), the old p.go:6, and fmt/print.go:7."}}
	wantInOrder(t, string(c.Markdown()),
		`- See \*this\* ([p.go:5](https://example.com/p.go#L5)), the old p.go:6, and fmt/print.go:7.`, "[p.go:9](https://example.com/p.go#L9)")
}

func TestWhatAReviewPassesOverIsAnnotated(t *testing.T) {
	c := reviewOf(t, 1)
	c.Review.Outcome, c.Review.Reason = verdict.Inconclusive, "noise"
	c.Warnings = []results.Note{{Kind: results.Removed, ID: results.ID{Name: "Gone"}, Text: "it is gone"}}
	wantInOrder(t, string(c.Annotations()), "::warning title=inconclusive::noise\n", "::warning title=lab review::warning (removed): Gone: it is gone\n")
}
