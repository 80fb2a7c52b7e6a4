package race

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/algolab/algolab/internal/perf/judge/results"
)

// A script is a suite that logs its passes: "[" for a beginning, "[!" for one that confirms, and each group's name for its round.
type script struct{ log strings.Builder }

func (s *script) Begin(_ int, confirms bool) {
	s.log.WriteString(map[bool]string{false: "[", true: "[!"}[confirms])
}

func (s *script) End() { s.log.WriteString("]") }

// A scripted sampler gives the old side 100 ns, and the new side what a function of the number of its calls says.
type scripted struct {
	suite *script
	name  string
	calls int
	round func(call int) (ns float64, method string, isTrial bool)
}

func (s *scripted) Rest() {}

func (s *scripted) Round(_ context.Context, _ int, contenders []int) (round Round, err error) {
	s.suite.log.WriteString(s.name)
	var ns float64
	ns, round.Method, round.IsTrial = s.round(s.calls)
	s.calls++
	for _, i := range contenders {
		sample := results.Sample{Iterations: 1, Values: []results.Value{{Value: []float64{100, ns}[i], Unit: results.Time}}}
		round.Outcomes = append(round.Outcomes, Outcome{Sample: sample, Cost: sampleCost})
	}
	return round, nil
}

// group has a new side that takes so many nanoseconds, and a little more or less in turn.
func (s *script) group(name string, out io.Writer, ns func(call int) float64) *Group {
	sampler := &scripted{suite: s, name: name, round: func(call int) (float64, string, bool) { return ns(call) + float64(call%3-1)/2, "", false }}
	contender := func(side string) *Contender {
		return &Contender{ID: results.ID{Name: side + name}, Results: results.NewWriter(out)}
	}
	return &Group{Name: name, Suite: s, Sampler: sampler, Contenders: []*Contender{contender("Old"), contender("New")}}
}

func always(ns float64) func(int) float64 { return func(int) float64 { return ns } }

func TestAPassHasOnlyTheGroupsInDoubtAndAChangeIsToldAtOnce(t *testing.T) {
	var s script
	r := newChange(io.Discard, 0.05, false, s.group("a", io.Discard, always(100)), s.group("B", io.Discard, always(150)), s.group("c", io.Discard, always(105)))
	r.Ended = func(g *Group) { s.log.WriteString(".") }
	if err := r.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	want := strings.Repeat("[aBc]", 4) + "[!aBc][!a.Bc]" + strings.Repeat("[!Bc]", 5) + "[!B.c]"
	if got := s.log.String(); !strings.HasPrefix(got, want) || !strings.HasSuffix(got, "c.]") {
		t.Errorf("got  %s\nwant %s…", got, want)
	}
}

func TestOnlyFreshSamplesAreStored(t *testing.T) {
	for name, test := range map[string]struct {
		later       float64
		interruptAt int
		// want is how many samples are stored of those before the suspicion, and of those after it.
		want string
	}{
		"confirmed": {120, 0, "0 8"}, "refuted": {100, 0, "0 6"}, "interrupted": {120, 6, "4 0"},
	} {
		var s script
		var text strings.Builder
		ctx, interrupt := context.WithCancel(t.Context())
		err := newChange(io.Discard, 0.05, false, s.group("X", &text, func(call int) float64 {
			if call > 0 && call == test.interruptAt {
				interrupt()
			}
			return map[bool]float64{true: 150, false: test.later}[call < 4]
		})).Run(ctx)
		interrupt()
		first := strings.Count(text.String(), "NewX 1 15") + strings.Count(text.String(), "NewX 1 149")
		if got := fmt.Sprint(first, strings.Count(text.String(), "NewX")-first); got != test.want || (err != nil) != (test.interruptAt > 0) {
			t.Errorf("%s: %s and %v, from:\n%s", name, got, err, &text)
		}
	}
}

func TestAReviewNeedsOnlyToKnowThatARowIsNotWorse(t *testing.T) {
	rounds := map[bool]int{}
	for _, onlyHarm := range []bool{false, true} {
		var s script
		group := s.group("X", io.Discard, func(call int) float64 { return 96 + float64(call%2*6-3) })
		if err := newChange(io.Discard, 0.05, onlyHarm, group).Run(t.Context()); err != nil {
			t.Fatal(err)
		}
		rounds[onlyHarm] = strings.Count(s.log.String(), "X")
	}
	if rounds[true] != roundsToClear || rounds[false] < 3*roundsToClear {
		t.Errorf("a review took %d rounds, and a diff %d", rounds[true], rounds[false])
	}
}

func TestTrialsAndSamplesOfAnotherMethodDoNotCount(t *testing.T) {
	var s script
	var text strings.Builder
	group := s.group("X", &text, nil)
	group.Sampler.(*scripted).round = func(call int) (float64, string, bool) {
		return float64(call), map[bool]string{true: "first", false: "second"}[call < 3], call == 0 || call == 4
	}
	r := newChange(io.Discard, 0.05, false, group)
	r.Rounds = 3
	if err := r.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(group.Contenders[1].Values(results.Time)); got != "[3 5 6]" || strings.Contains(text.String(), "first") {
		t.Errorf("%s, stored as:\n%s", got, &text)
	}
}

// A fixedDeadline is always as far away, so that no clock decides a test.
type fixedDeadline struct {
	context.Context
	left time.Duration
}

func (d fixedDeadline) Deadline() (time.Time, bool) { return time.Now().Add(d.left), true }

func TestASmallBudgetBuysVerdictsTheLikeliestRegressionsFirst(t *testing.T) {
	var s script
	var groups []*Group
	for i, name := range []string{"a", "b", "c", "d"} {
		groups = append(groups, s.group(name, io.Discard, always(100)))
		groups[i].Suspicion = []float64{1, 3, 0.5, 2}[i]
	}
	var log strings.Builder
	r := newChange(&log, 0.05, true, groups...)
	r.Time = 4 * time.Hour
	if err := r.Run(fixedDeadline{t.Context(), 150 * time.Minute}); err != nil {
		t.Fatal(err)
	}
	if got, want := s.log.String(), strings.Repeat("[bd]", roundsToClear)+strings.Repeat("[ac]", roundsToClear); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if !strings.Contains(log.String(), "up to about 2h") {
		t.Errorf("the estimate is past the budget: %s", &log)
	}
}
