package report

import (
	"strings"
	"testing"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
)

// sampleHistory has a step at its third commit, and one that a skipped commit leaves in doubt.
func sampleHistory(t *testing.T) History {
	h := &verdict.History{}
	for i, subject := range []string{"Start", "Tidy", "Add a lock", "Break the build", "Mend it"} {
		h.Commits = append(h.Commits, verdict.Commit{Hash: strings.Repeat(string(rune('a'+i)), 40), Subject: subject})
	}
	h.Commits[3].Skipped = "does not build"
	step := func(old, fresh float64) *verdict.Row {
		return comparisonOf(t, samples("X", old), samples("X", fresh)).Rows[0]
	}
	h.Series = []*verdict.Series{{
		Name: "X", Unit: "ns/op", Values: []*verdict.Estimate{{Value: 100}, {Value: 100}, {Value: 110}, nil, {Value: 55}},
		Steps: []*verdict.Step{
			{Row: step(100, 110), From: 1, To: 2, Command: "lab diff -old bbbb -new cccc -profile"},
			{Row: step(110, 55), From: 2, To: 4, Note: "a skipped commit may be the cause"},
		},
	}}
	return History{History: h}
}

func TestHistoryNamesEachStep(t *testing.T) {
	forms := formsOf(t, sampleHistory(t))
	for _, form := range []string{"text", "markdown", "html"} {
		wantInOrder(t, forms[form], "cccccccc Add a lock", "10.0%", "lab diff -old bbbb", "cccccccc..eeeeeeee (2 commits): dddddddd Break the build; eeeeeeee Mend it", "-50.0%",
			"may be the cause", "skipped dddddddd Break the build: does not build")
		wantInOrder(t, forms[form], "2 steps found; 4 of 5 commits measured")
	}
	wantInOrder(t, forms["html"], `class="band worse"`, `class="band better"`)
	wantInOrder(t, forms["json"], `"version": 1`, `"steps"`, `"verdict": "worse"`, `"commit": "`+strings.Repeat("c", 40), `"range": true`)
}

func TestAnEmptyHistorySaysThatNothingWasMeasured(t *testing.T) {
	forms := formsOf(t, History{History: &verdict.History{Commits: []verdict.Commit{{Hash: "v1"}}}})
	wantInOrder(t, forms["text"], "0 of 1 commit measured")
	wantInOrder(t, forms["json"], `"steps": []`)
}

func TestAnUngatedUnitIsChartedWithItsBenchmarksStep(t *testing.T) {
	h := sampleHistory(t)
	rate := comparisonOf(t, samples("X", 100, "500 MB/s"), samples("X", 500, "100 MB/s")).Rows[1]
	rate.Gated = false
	h.Series[0].Steps[0].Ungated = []*verdict.Row{rate}
	h.Series = append(h.Series,
		&verdict.Series{Name: "X", Unit: "B/op", Values: []*verdict.Estimate{{Value: 8}, {Value: 8}, {Value: 8}, nil, nil}},
		&verdict.Series{Name: "X", Unit: "MB/s", Values: []*verdict.Estimate{{Value: 500}, {Value: 500}, {Value: 100}, nil, nil}})
	wantInOrder(t, formsOf(t, h)["html"], "2 steps found", "X: MB/s", "worse (not gated): 500 → 100", "Other charts (1)", "X: B/op")
}

func TestAHistoryShowsItsWarnings(t *testing.T) {
	h := sampleHistory(t)
	h.Warnings = []results.Note{{Kind: results.Dead, ID: results.ID{Name: "X"}, Text: "it has no loop"}}
	forms := formsOf(t, h)
	for _, form := range []string{"text", "markdown", "html"} {
		wantInOrder(t, forms[form], "dead", "X: it has no loop")
	}
	wantInOrder(t, forms["json"], `"warnings"`, `"kind": "dead"`, `"name": "X"`)
}
