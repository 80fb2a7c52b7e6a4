package history

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/algolab/algolab/internal/perf/judge/verdict"
)

const threshold = 0.05

// A simulation is a judge whose intervals have random widths, and always hold the truth.
type simulation struct {
	// costs has the truth for each commit in each unit. A commit that does not build has a negative cost.
	costs map[string][]float64
	// noise is the greatest half-width of an interval.
	noise  float64
	random *rand.Rand
	// sameBinaries makes commits with the same costs identical.
	sameBinaries bool
	// blurred are two commits whose first comparison gives +4% ± 9%.
	blurred [2]int
	// failAt is the comparison, counting confirmations, that is interrupted.
	failAt int

	comparisons, confirmations int
	steps, doubts              []*verdict.Step
}

func simulate(costs ...float64) *simulation {
	return &simulation{costs: map[string][]float64{"ns/op": costs}, random: rand.New(rand.NewPCG(1, 1))}
}

func (s *simulation) has(_ context.Context, commit int) (bool, error) {
	return s.costs["ns/op"][commit] >= 0, nil
}

func (s *simulation) identical(from, to int) bool {
	for _, costs := range s.costs {
		if costs[from] != costs[to] {
			return false
		}
	}
	return s.sameBinaries
}

func (s *simulation) compare(_ context.Context, from, to int) ([]*verdict.Row, error) {
	s.comparisons++
	return s.rows(from, to)
}

func (s *simulation) confirm(_ context.Context, from, to int) ([]*verdict.Row, error) {
	s.confirmations++
	return s.rows(from, to)
}

func (s *simulation) rows(from, to int) (rows []*verdict.Row, err error) {
	if s.comparisons+s.confirmations == s.failAt {
		return nil, context.Canceled
	}
	for _, unit := range []string{"ns/op", "B/op"} {
		if costs := s.costs[unit]; costs != nil {
			rows = append(rows, s.row(unit, costs[from], costs[to]))
		}
	}
	if s.blurred == [2]int{from, to} {
		s.blurred = [2]int{}
		rows[0].New, rows[0].Verdict = new(1.04**rows[0].Old), verdict.Unsure
		rows[0].Change = &verdict.Estimate{Value: 0.04, Interval: &verdict.Interval{Low: -0.05, High: 0.13}}
	}
	return rows, nil
}

func (s *simulation) row(unit string, old, fresh float64) *verdict.Row {
	row := &verdict.Row{Unit: unit, Old: &old, New: &fresh, Rule: verdict.Rule{Threshold: threshold, Gated: true}, Verdict: verdict.Same}
	if old == 0 {
		if fresh > 0 {
			row.Verdict = verdict.Worse
		}
		return row
	}
	margin := s.noise * s.random.Float64()
	change := fresh/old - 1 + margin*(2*s.random.Float64()-1)
	row.New = new(old * (1 + change))
	row.Change = &verdict.Estimate{Value: change, Interval: &verdict.Interval{Low: change - margin, High: change + margin}}
	switch {
	case change > max(threshold, margin):
		row.Verdict = verdict.Worse
	case change < -max(threshold, margin):
		row.Verdict = verdict.Better
	case math.Abs(change)+margin > threshold:
		row.Verdict = verdict.Unsure
	}
	return row
}

func (s *simulation) found(step *verdict.Step) { s.steps = append(s.steps, step) }

func (s *simulation) unsettled(row *verdict.Row, from, to int) {
	s.doubts = append(s.doubts, &verdict.Step{Row: row, From: from, To: to})
}

// neighbours returns each two commits that build, with none between that does.
func (s *simulation) neighbours() (pairs [][2]int) {
	before := 0
	for commit, cost := range s.costs["ns/op"] {
		if commit > 0 && cost >= 0 {
			pairs, before = append(pairs, [2]int{before, commit}), commit
		}
	}
	return pairs
}

func (s *simulation) search(ctx context.Context, all bool) (err error) {
	b := &bisection{judge: s}
	if all {
		for _, pair := range s.neighbours() {
			err = errors.Join(err, b.scan(ctx, pair[0], pair[1]))
		}
	} else {
		err = b.start(ctx, 0, len(s.costs["ns/op"])-1)
	}
	for err == nil && b.next() != nil {
		err = b.advance(ctx)
	}
	if err == nil {
		err = b.finish(ctx)
	}
	if err != nil {
		b.abandon(b.root)
	}
	return err
}

func describe(steps []*verdict.Step) string {
	var texts []string
	for _, step := range steps {
		note, _, _ := strings.Cut(strings.ReplaceAll(step.Note, ":", ","), ",")
		texts = append(texts, strings.TrimSpace(fmt.Sprintf("%s %d..%d %s", step.Verdict, step.From, step.To, note)))
	}
	return strings.Join(texts, "; ")
}

func TestStepsAndDriftsAreFound(t *testing.T) {
	for _, c := range []struct {
		costs            []float64
		halving, withAll string
	}{
		{[]float64{100, 100, 150, 150, 150, 150, 150}, "worse 1..2", "worse 1..2"},
		{[]float64{100, 100, 100, 100, -1, 50, 50}, "better 3..5 any of these 2 commits", "better 3..5 any of these 2 commits"},
		{[]float64{100, 104, 108, 112, 116, 120, 124}, "worse 0..6 a drift", "worse 0..6 a drift"},
		{[]float64{100, 104, 108, 108, 108, 108, 108}, "worse 0..3 a drift", "worse 0..6 a drift"},
		{[]float64{100, 100, 200, 100, 100, 100, 100}, "", "worse 1..2; better 2..3"},
		{[]float64{0, 0, 0, 0, 2, 2, 3}, "worse 3..4; worse 5..6", "worse 3..4; worse 5..6"},
		{[]float64{2, 0, 0, 0, 0, 0, 3}, "better 0..1; worse 5..6", "better 0..1; worse 5..6"},
	} {
		for all, want := range map[bool]string{false: c.halving, true: c.withAll} {
			s := simulate(c.costs...)
			if err := s.search(t.Context(), all); err != nil || describe(s.steps) != want || len(s.doubts) > 0 {
				t.Errorf("%v, all=%v: got %q and %v, with doubts %q, want %q", c.costs, all, describe(s.steps), err, describe(s.doubts), want)
			}
		}
	}
}

func TestOneStepTakesOneComparisonForEachHalving(t *testing.T) {
	for at := 1; at <= 64; at++ {
		s := simulate(slices.Concat(slices.Repeat([]float64{100}, at), slices.Repeat([]float64{150}, 65-at))...)
		err := s.search(t.Context(), false)
		if err != nil || describe(s.steps) != fmt.Sprintf("worse %d..%d", at-1, at) || s.comparisons != 1+6 || s.confirmations != 1 {
			t.Errorf("at %d: %q and %v, by %d comparisons and %d confirmations", at, describe(s.steps), err, s.comparisons, s.confirmations)
		}
	}
}

func TestAnInterruptedSearchKeepsItsRange(t *testing.T) {
	s := simulate(100, 100, 150, 150, 150, 150, 150)
	s.failAt = 3
	if err := s.search(t.Context(), false); !errors.Is(err, context.Canceled) || describe(s.steps) != "worse 0..3 not narrowed down or confirmed" {
		t.Errorf("%v: %s", err, describe(s.steps))
	}
}

// randomHistory has steps that all go one way in each unit, since halving cannot see those that cancel.
func randomHistory(seed uint64) *simulation {
	random := rand.New(rand.NewPCG(seed, 0))
	pick := func(choices ...float64) float64 { return choices[random.IntN(len(choices))] }
	s := &simulation{costs: map[string][]float64{}, random: random, noise: pick(0, 0.02, 0.1, 0.3), sameBinaries: seed%2 == 0}
	commits := 2 + random.IntN(40)
	for _, unit := range []string{"ns/op", "B/op"} {
		costs := []float64{100}
		chance, direction, largest := pick(0.05, 0.3, 1), pick(1, -1), pick(0.03, 0.12)
		for len(costs) < commits {
			cost := costs[len(costs)-1]
			if random.Float64() < chance {
				cost *= 1 + direction*pick(0.01, 0.03, largest)
			}
			costs = append(costs, cost)
		}
		s.costs[unit] = costs
	}
	for commit := 1; commit < commits-1; commit++ {
		if random.IntN(10) == 0 {
			s.costs["ns/op"][commit] = -1
		}
	}
	return s
}

func TestANoisyJudgeCostsNoMoreThanAScanAndHidesNoStep(t *testing.T) {
	notes := map[string]int{}
	for seed := range uint64(2000) {
		for _, all := range []bool{false, true} {
			s := randomHistory(seed)
			if err := s.search(t.Context(), all); err != nil {
				t.Fatal(err)
			}
			if scan := len(s.costs["ns/op"]) - 1; s.comparisons > scan {
				t.Fatalf("seed %d, all=%v: %d comparisons, where a scan takes %d", seed, all, s.comparisons, scan)
			}
			if s.noise == 0 && s.confirmations > len(s.steps) {
				t.Fatalf("seed %d, all=%v: %d confirmations for %d steps", seed, all, s.confirmations, len(s.steps))
			}
			for unit := range s.costs {
				if err := s.checkTrueSteps(unit); err != nil {
					t.Fatalf("seed %d, all=%v: %v", seed, all, err)
				}
			}
			for _, step := range s.steps {
				notes[step.Note]++
			}
		}
	}
	if notes[""] == 0 || notes[drift] == 0 || notes[notNarrowed] == 0 {
		t.Errorf("the histories lack a kind of step: %v", notes)
	}
}

// checkTrueSteps makes sure that each is named, or in a range that is said to be in doubt, and never in a drift.
func (s *simulation) checkTrueSteps(unit string) error {
	for _, pair := range s.neighbours() {
		if math.Abs(s.costs[unit][pair[1]]/s.costs[unit][pair[0]]-1) < 0.11 {
			continue
		}
		holding := slices.DeleteFunc(slices.Concat(s.steps, s.doubts), func(step *verdict.Step) bool {
			return step.Unit != unit || pair[0] < step.From || step.To < pair[1]
		})
		if len(holding) == 0 || slices.ContainsFunc(holding, func(step *verdict.Step) bool { return step.Note == drift }) {
			return fmt.Errorf("the step in %s at %v is reported as %q", unit, pair, describe(holding))
		}
	}
	return nil
}

func TestWhatIsUnsureIsLookedInto(t *testing.T) {
	for _, blurred := range [][2]int{{0, 4}, {0, 1}} {
		s := simulate(100, 112, 112, 112, 112, 112, 112, 112, 112)
		s.blurred = blurred
		if err := s.search(t.Context(), false); err != nil || describe(s.steps) != "worse 0..1" {
			t.Errorf("unsure of %v: got %q and %v", blurred, describe(s.steps), err)
		}
	}
}
