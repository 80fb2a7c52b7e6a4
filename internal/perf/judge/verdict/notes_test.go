package verdict

import (
	"fmt"
	"strings"
	"testing"

	"github.com/algolab/algolab/internal/perf/judge/results"
)

func samples(unit string, values ...float64) (text string) {
	for _, value := range values {
		text += fmt.Sprintf("BenchmarkA-2 1 %v %s\n", value, unit)
	}
	return text
}

func note(kind results.NoteKind, name, text string) string {
	return fmt.Sprintf("# note %s \"\" %q %q\n", kind, name, text)
}

func TestNotesQualifyAVerdict(t *testing.T) {
	count := func(n float64) string { return samples(results.Statements, n, n, n, n, n) }
	steady, noisy := samples(results.Time, 100, 101, 100, 101, 100), samples(results.Time, 70, 150, 90, 130, 85)
	for name, test := range map[string]struct {
		old, fresh, want string
		outcome          Outcome
	}{
		"a worse count":            {steady + count(100), noisy + count(150), "A ns/op unsure; A stmts/op worse", Inconclusive},
		"the same count":           {steady + count(100), noisy + count(100), "A ns/op unsure; A stmts/op same", Inconclusive},
		"dead":                     {steady + count(100), steady + count(100) + note(results.Dead, "A-2", ""), "A ns/op unsure; A stmts/op unsure", Inconclusive},
		"dependent":                {steady + note(results.Dependent, "A-2", ""), steady, "A ns/op unsure", Inconclusive},
		"a new skip":               {steady, note(results.Skipped, "A-2", "no database"), "A ns/op skipped", Inconclusive},
		"a parent's skip":          {note(results.OldOnly, "P/x-2", "P/x"), note(results.Skipped, "P-2", ""), "P/x ns/op skipped", Inconclusive},
		"a skip at another count":  {note(results.OldOnly, "P/x-2", "P/x"), note(results.Skipped, "P-4", ""), "P/x ns/op removed", Passed},
		"a break":                  {steady, "--- FAIL: BenchmarkA\n", "A ns/op failed", NotJudged},
		"the run ended":            {steady, steady + note(results.Unmeasured, "B-2", ""), "A ns/op same", NotJudged},
		"it ended between sides":   {steady, note(results.Unmeasured, "A-2", ""), "", NotJudged},
		"a failure's text in note": {steady, steady + note(results.Edited, "A", "--- FAIL: BenchmarkA 1 2 ns/op"), "A ns/op same", Passed},
	} {
		c := compareTexts(t, test.old, test.fresh, timeGate)
		if outcome, reason := c.OutcomeOfRows(); verdictsOf(c) != test.want || outcome != test.outcome {
			t.Errorf("%s: %s\n%s: %s", name, verdictsOf(c), outcome, reason)
		}
	}
}

func TestEachRowHasItsOwnRule(t *testing.T) {
	old, fresh := six("A-2 1 # ns/op", 100)+six("B-2 1 # ns/op", 100), six("A-2 1 # ns/op", 120)+six("B-2 1 # ns/op", 120)
	for want, rule := range map[string]Rule{
		"regression: 1 of 2 gated rows worse by more than 5%":            {Threshold: 0.5, Gated: true},
		"regression: 1 of 1 gated row worse by more than 5%":             {Threshold: 0.05},
		"regression: 2 of 2 gated rows worse by more than its threshold": {Threshold: 0.1, Gated: true},
	} {
		gate := timeGate
		gate.Adjust = func(id results.ID, _ string, usual Rule) Rule { return map[string]Rule{"A": rule, "B": usual}[id.Name] }
		if outcome, reason := compareTexts(t, old, fresh, gate).Outcome(); string(outcome)+": "+reason != want {
			t.Errorf("%+v: %s: %s", rule, outcome, reason)
		}
	}
	accepting := Gate{Adjust: func(results.ID, string, Rule) Rule { return Rule{Gated: true, Accepted: "it checks more"} }}
	c := compareTexts(t, old, fresh, accepting)
	if outcome, reason := c.Outcome(); outcome != Passed || !strings.Contains(reason, "2 accepted") || c.Rows[0].Verdict != Worse {
		t.Error(outcome, reason)
	}
	accepted := compareTexts(t, samples(results.Time, 100, 101, 100, 101, 100), samples(results.Time, 70, 150, 90, 130, 85), accepting)
	if outcome, reason := accepted.Outcome(); outcome != Passed || accepted.Rows[0].Verdict != Unsure {
		t.Error(outcome, reason)
	}
}

func TestAFigureIsOneThatWasMeasured(t *testing.T) {
	zeros := []float64{0, 0, 0, 0, 0, 0}
	for want, sides := range map[string][2][]float64{
		"0 -1 [-1, -1] better": {{96, 97, 99, 104, 110, 131}, zeros},
		"0 0 0 same":           {{0, 0, 40, 0, 0, 0}, zeros},
		"0 0 0 same ":          {zeros, {0, 1, 0, 0, 0, 3}},
		"0 4096 0 worse":       {{0, 0, 0, 0, 1, 0, 0, 2}, {4096, 4096, 4096, 4096, 4096, 4096, 4096, 4096}},
		"64 better":            {{1000, 1010, 990, 1400, 1003, 998}, {64, 64, 64, 64, 64, 64}},
	} {
		row := compareTexts(t, samples(results.Bytes, sides[0]...), samples(results.Bytes, sides[1]...), Gate{Threshold: 0.05}).Rows[0]
		got := fmt.Sprint(*row.New, " ", row.Verdict)
		switch {
		case row.Change == nil:
			got = fmt.Sprint(*row.Old, *row.New, " 0 ", row.Verdict)
		case *row.New == 0:
			got = fmt.Sprintf("0 %v [%v, %v] %s", row.Change.Value, row.Change.Interval.Low, row.Change.Interval.High, row.Verdict)
		}
		if got != strings.TrimSpace(want) {
			t.Errorf("%v: got %s, want %s", sides, got, want)
		}
	}
}
