package measure

import (
	"cmp"
	"slices"
	"time"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/ordered"
	"github.com/algolab/algolab/internal/perf/pair"
	"github.com/algolab/algolab/internal/perf/source/gotest"
	"github.com/algolab/algolab/internal/perf/source/side"
	"github.com/algolab/algolab/internal/perf/timing/sample"
)

// A Plan is what to compare.
type Plan struct {
	Entries   []*Entry
	Preambles pair.Of[Preamble]
}

// An Entry is one benchmark of either side.
type Entry struct {
	results.Key
	// Builds are what to time. Either is nil where there is nothing to.
	Builds pair.Of[*gotest.Benchmark]
	Fate   Fate
	// Detail says more of the fate, or why there is none.
	Detail string
}

// A Fate is what became of an entry. The zero Fate means that nobody knows.
type Fate string

// [Options.Change] gives the first of these. The others are for whoever makes the plan.
const (
	Compared   Fate = "compared"
	Unaffected Fate = "unaffected"
	Added      Fate = "added"
	Removed    Fate = "removed"
	Excluded   Fate = "excluded"
	OtherShard Fate = "in another shard"
	Accepted   Fate = "accepted"
	OldFailed  Fate = "failed on the old side"
)

// A Preamble is what a side's results say before any sample.
type Preamble struct {
	Notes     []results.Note
	Failures  []results.Failure
	UnitLines []string
	Machine   []results.Setting
}

// PreambleOf has all that a listing showed.
func PreambleOf(s *side.Listed) Preamble {
	return Preamble{slices.Concat(s.Notes, s.Skips()), s.Failures, s.UnitLines, s.Machine}
}

// PlanAll times every benchmark that either side has listed.
func PlanAll(sides pair.Of[*side.Listed]) *Plan {
	var entries ordered.Map[results.Key, Entry]
	entryOf := func(b *gotest.Benchmark) *Entry {
		return entries.At(b.Key(), func() Entry { return Entry{Key: b.Key()} })
	}
	for _, b := range sides.Old.Benchmarks {
		entryOf(b).Builds.Old = b
	}
	for _, b := range sides.New.Benchmarks {
		entryOf(b).Builds.New = b
	}
	return &Plan{entries.Values, pair.Map(sides, PreambleOf)}
}

// Timed returns the entry's builds that are not nil, the old one first.
func (e *Entry) Timed() []*gotest.Benchmark {
	return slices.DeleteFunc(e.Builds.Both(), func(b *gotest.Benchmark) bool { return b == nil })
}

// Timed returns the entries that have something to time.
func (p *Plan) Timed() []*Entry {
	return slices.DeleteFunc(slices.Clone(p.Entries), func(e *Entry) bool { return len(e.Timed()) == 0 })
}

// Estimate returns about the longest that the samples of one entry's builds take.
func (o *Options) Estimate(builds []*gotest.Benchmark) time.Duration {
	var round time.Duration
	for _, b := range builds {
		iterations := time.Duration(float64(max(o.Iterations, 1)) * b.Listed.PerIteration() * float64(time.Second))
		round += max(iterations, cmp.Or(o.SampleTime, sample.UsualLength))
	}
	if o.Rounds > 0 {
		return time.Duration(o.Rounds) * round
	}
	return max(o.Time, time.Duration(max(o.LeastRounds, leastRounds))*round)
}
