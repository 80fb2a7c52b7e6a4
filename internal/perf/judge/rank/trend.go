package rank

import (
	"slices"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/ordered"
)

// trendGate is what counts as a step between stored results.
var trendGate = verdict.Gate{Threshold: 0.05}

// trendOf follows each benchmark through sources in the order given. It returns
// nil unless each has a commit, and not all the same one.
func trendOf(sources []*Source) *verdict.History {
	lacksCommit := slices.ContainsFunc(sources, func(s *Source) bool { return s.Commit == "" })
	if lacksCommit || !slices.ContainsFunc(sources, func(s *Source) bool { return s.Commit != sources[0].Commit }) {
		return nil
	}
	h := &verdict.History{Notes: []string{"The commits stand in the order given. A step is a significant change of more than 5% from the results before."}}
	ofSource := keysOfSources(sources)
	type identity struct {
		results.ID
		unit   string
		config results.Config
	}
	var series ordered.Map[identity, seriesBuilder]
	var steps []*verdict.Step
	for i, source := range sources {
		h.Commits = append(h.Commits, verdict.Commit{Hash: source.Commit})
		for _, b := range source.benchmarks {
			config := b.Config.Only(func(key string) bool { return !ofSource[key] })
			for _, unit := range b.Units {
				t := series.At(identity{b.ID(), unit, config}, func() seriesBuilder {
					return seriesBuilder{Series: &verdict.Series{Package: b.Package, Name: b.Name, Unit: unit, Config: config, Values: make([]*verdict.Estimate, len(sources))}}
				})
				if step := t.add(i, b); step != nil {
					steps = append(steps, step)
				}
			}
		}
	}
	verdict.JudgeSteps(steps, trendGate)
	if slices.ContainsFunc(steps, func(s *verdict.Step) bool { return s.Unjudged }) {
		h.Notes = append(h.Notes, "Some results have too few samples to show a step. Take at least 6 at each commit.")
	}
	severalProcs := slices.ContainsFunc(series.Values, func(t *seriesBuilder) bool { return t.latest.Procs != series.Values[0].latest.Procs })
	severalConfigs := slices.ContainsFunc(series.Values, func(t *seriesBuilder) bool { return t.Config != series.Values[0].Config })
	for _, t := range series.Values {
		t.Steps = slices.DeleteFunc(t.Steps, func(s *verdict.Step) bool { return s.Verdict != verdict.Worse && s.Verdict != verdict.Better })
		if severalProcs {
			t.Name = t.latest.FullName()
		}
		if !severalConfigs {
			t.Config = results.Config{}
		}
		h.Series = append(h.Series, t.Series)
	}
	return h
}

type seriesBuilder struct {
	*verdict.Series
	latest      *results.Benchmark
	latestIndex int
}

// add records the benchmark at a commit, and returns the change from the one before, yet to be judged.
func (t *seriesBuilder) add(commit int, b *results.Benchmark) *verdict.Step {
	t.Values[commit] = new(withoutWideInterval(verdict.Mean(b.Samples[t.Unit])))
	before, from := t.latest, t.latestIndex
	t.latest, t.latestIndex = b, commit
	if before == nil {
		return nil
	}
	row := &verdict.Row{
		Package: b.Package, Name: b.Name, Benchmark: b.FullName(), Unit: t.Unit,
		Meaning: results.MeaningOf(t.Unit, b.File, before.File), Samples: verdict.SamplesOf(before, b, t.Unit),
	}
	step := &verdict.Step{Row: row, From: from, To: commit}
	t.Steps = append(t.Steps, step)
	return step
}
