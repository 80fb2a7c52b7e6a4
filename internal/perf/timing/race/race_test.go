package race

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/algolab/algolab/internal/perf/judge/rank"
	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
)

const (
	layouts    = 32
	sampleCost = 50 * time.Millisecond
)

// A simulation is a sampler with a machine that drifts, builds with luck of their own, and the odd interruption.
type simulation struct {
	rng   *rand.Rand
	times []time.Duration
	luck  [][layouts]float64
	// order is who ran in each round.
	order  [][]int
	before func(round int) error
}

func simulate(rng *rand.Rand, times ...time.Duration) *simulation {
	s := &simulation{rng: rng, times: times, luck: make([][layouts]float64, len(times)), before: func(int) error { return nil }}
	for i := range s.luck {
		for layout := range layouts {
			s.luck[i][layout] = s.noise(0.007)
		}
	}
	return s
}

func (s *simulation) noise(size float64) float64 { return math.Exp(size * s.rng.NormFloat64()) }

func (s *simulation) Rest() {}

func (s *simulation) Round(_ context.Context, round int, contenders []int) (Round, error) {
	var outcomes []Outcome
	layout := len(s.order) % layouts
	s.order = append(s.order, contenders)
	drift := s.noise(0.15)
	for _, i := range contenders {
		perOperation := float64(s.times[i]) * drift * s.luck[i][layout] * s.noise(0.015)
		if s.rng.IntN(50) == 0 {
			perOperation *= 1.2
		}
		sample := results.Sample{Iterations: 1, Values: []results.Value{{Value: perOperation, Unit: results.Time}}}
		outcomes = append(outcomes, Outcome{Sample: sample, Cost: max(sampleCost, s.times[i]), Err: s.before(round)})
	}
	return Round{Outcomes: outcomes, Method: "simulated"}, nil
}

// newChange returns a race of old builds against new ones.
func newChange(log io.Writer, threshold float64, onlyHarm bool, groups ...*Group) *Race {
	rules := Change{
		RuleFor: func(*Group, string) verdict.Rule {
			return verdict.Rule{Threshold: threshold, Gated: true, OnlyHarm: onlyHarm}
		},
		Units: new(results.File), Rows: len(groups), Layouts: layouts,
	}
	r := newRace(log, rules.InDoubt, groups...)
	r.LooksChanged = rules.LooksChanged
	return r
}

func groupOf(s *simulation, name string, writers ...*results.Writer) *Group {
	group := &Group{Name: name, Sampler: s}
	for i := range s.times {
		group.Contenders = append(group.Contenders, &Contender{ID: results.ID{Name: name}, Results: writers[i%len(writers)]})
	}
	return group
}

func newRace(log io.Writer, inDoubt func(*Group) []bool, groups ...*Group) *Race {
	return &Race{Groups: groups, Time: 4 * time.Second, LeastRounds: 4, InDoubt: inDoubt, Progress: NewProgress(log, false)}
}

// change races an old time against a new one, and judges the stored results.
func change(t *testing.T, rng *rand.Rand, factor, threshold float64, rounds int) (row *verdict.Row) {
	var texts [2]strings.Builder
	header := []results.Setting{{Key: results.PairingKey, Value: "p"}, {Key: results.LayoutsKey, Value: fmt.Sprint(layouts)}}
	group := groupOf(simulate(rng, 1e6, time.Duration(1e6*factor)), "X", results.NewWriter(&texts[0], header...), results.NewWriter(&texts[1], header...))
	gate := verdict.Gate{Threshold: threshold}
	r := newChange(io.Discard, threshold, false, group)
	r.Rounds = rounds
	runErr := r.Run(t.Context())
	old, oldErr := results.Read(strings.NewReader(texts[0].String()), "old")
	fresh, newErr := results.Read(strings.NewReader(texts[1].String()), "new")
	if err := errors.Join(runErr, oldErr, newErr); err != nil {
		t.Fatal(err)
	}
	return verdict.Compare(old, fresh, gate).Rows[0]
}

// With a threshold of 0 every chance significance is a false alarm, and every look is a chance to stop on one.
func TestConfirmingMakesFalseAlarmsRare(t *testing.T) {
	const trials, allRounds = 400, 40
	alarms := map[int]int{}
	for trial := range uint64(trials) {
		for _, rounds := range []int{0, allRounds} {
			row := change(t, rand.New(rand.NewPCG(trial, 1)), 1, 0, rounds)
			if row.Verdict == verdict.Worse || row.Verdict == verdict.Better {
				alarms[rounds]++
			}
		}
	}
	if early, fixed := alarms[0], alarms[allRounds]; early > trials*2/100 || fixed < trials*3/100 {
		t.Errorf("in %d trials, %d false alarms with stopping and %d without", trials, early, fixed)
	}
}

func TestAClearResultEndsSoonerAndIsRight(t *testing.T) {
	const trials = 100
	rng := rand.New(rand.NewPCG(2, 2))
	for _, test := range []struct {
		factor, threshold float64
		want              verdict.Verdict
		maxRounds         int // on average, of the 40 that there is time for
	}{{1, 0.05, verdict.Same, 8}, {1.2, 0.05, verdict.Worse, 10}, {0.8, 0.05, verdict.Better, 10}, {1.03, 0.01, verdict.Worse, 30}} {
		right, held, rounds := 0, 0, 0
		for range trials {
			row := change(t, rng, test.factor, test.threshold, 0)
			rounds += len(row.Samples.Base)
			if row.Verdict == test.want {
				right++
			}
			if !row.Change.Excludes(test.factor - 1) {
				held++
			}
		}
		if right < 98 || held < 88 || rounds > test.maxRounds*trials {
			t.Errorf("%+v: of %d, %d were right and %d held the truth, in %d rounds", test, trials, right, held, rounds)
		}
	}
}

func TestTimeGoesWhereTheDoubtIs(t *testing.T) {
	group := groupOf(simulate(rand.New(rand.NewPCG(3, 3)), 2*time.Second, 10*time.Millisecond, 11*time.Millisecond, 40*time.Millisecond), "X", results.NewWriter(io.Discard))
	if err := newRace(io.Discard, UntilRanked(0), group).Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	var counts []int
	for _, c := range group.Contenders {
		counts = append(counts, len(c.Samples))
	}
	if counts[0] != 4 || counts[3] != 4 || counts[1] < 20 || counts[2] != counts[1] {
		t.Errorf("samples: %v", counts)
	}
}

// spiky triples one contender's time in one round.
type spiky struct {
	*simulation
	round, contender int
}

func (s spiky) Round(ctx context.Context, round int, contenders []int) (Round, error) {
	taken, err := s.simulation.Round(ctx, round, contenders)
	if round == s.round {
		taken.Outcomes[slices.Index(contenders, s.contender)].Sample.Values[0].Value *= 3
	}
	return taken, err
}

func TestARivalWhosePlaceIsUnconfirmedGetsMoreSamples(t *testing.T) {
	s := simulate(rand.New(rand.NewPCG(6, 6)), 100*time.Millisecond, 101*time.Millisecond, 200*time.Millisecond)
	group := groupOf(s, "X", results.NewWriter(io.Discard))
	group.Sampler = spiky{s, 3, 2}
	r := newRace(io.Discard, UntilRanked(0), group)
	r.Time = 3500 * time.Millisecond // which leaves four rounds after the least four
	if err := r.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	times := [][]float64{}
	for _, c := range group.Contenders {
		times = append(times, c.Values(results.Time))
	}
	if needs := rank.Needs(times, 0); needs[2] == rank.Place || len(times[2]) >= len(times[0]) {
		t.Errorf("the slowest needs %v after %d samples, and the fastest has %d", needs[2], len(times[2]), len(times[0]))
	}
}

func TestASlowBenchmarkGetsTheLeastRoundsAndSaysSo(t *testing.T) {
	var log strings.Builder
	s := simulate(rand.New(rand.NewPCG(4, 4)), 2*time.Second, 2*time.Second)
	err := newChange(&log, 0, false, groupOf(s, "Slow", results.NewWriter(io.Discard))).Run(t.Context())
	if want := [][]int{{0, 1}, {1, 0}, {0, 1}, {1, 0}}; err != nil || !slices.EqualFunc(s.order, want, slices.Equal) {
		t.Errorf("%v, in the order %v", err, s.order)
	}
	if !strings.Contains(log.String(), "-time 4s is too short for Slow") {
		t.Errorf("the user was told only: %s", &log)
	}
}

func TestFailuresAndInterruptionsAreRecorded(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	failing, interrupted := simulate(rng, 1), simulate(rng, 1)
	failing.before = func(int) error { return errors.New("boom") }
	interrupted.before = func(round int) error {
		if round == 2 {
			interrupt()
		}
		return nil
	}
	var text strings.Builder
	w := results.NewWriter(&text)
	runErr := newRace(io.Discard, UntilRanked(0), groupOf(failing, "A", w), groupOf(interrupted, "B", w), groupOf(simulate(rng, 1), "C", w)).Run(ctx)
	f, err := results.Read(strings.NewReader(text.String()), "f")
	if err != nil || !errors.Is(runErr, context.Canceled) {
		t.Fatal(runErr, err)
	}
	got := fmt.Sprint(len(f.Benchmarks), len(f.Benchmarks[0].Lines), f.Benchmarks[0].Method, f.Failures, f.Notes)
	if want := "1 2simulated[f:1: A: boom] [{unmeasured { C} }]"; got != want {
		t.Errorf("%s, from:\n%s", got, &text)
	}
}
