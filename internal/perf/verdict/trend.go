package verdict

import (
	"slices"

	"github.com/algolab/algolab/internal/perf/results"
)

// A History is benchmarks over a run of commits, with the places where they changed.
type History struct {
	// Commits has the oldest first.
	Commits []Commit
	Tracks  []*Track
	// Notes are what a reader should know before trusting the steps.
	Notes []string
}

// A Commit is one revision in a history.
type Commit struct {
	Hash, Subject string
	// Skipped says why the commit could not be measured, if it was tried.
	Skipped string
}

// A Track is one benchmark in one unit, over the commits.
type Track struct {
	Package, Name, Unit string
	// Config has the settings that tell the track from others of its name.
	Config results.Config
	// Values has an entry for each commit, which is nil if that was not measured.
	Values []*Estimate
	Steps  []*Step
}

// A Step is a change between two commits.
type Step struct {
	*Row
	// From and To are indexes of commits. If they are neighbours, To made the
	// change. Otherwise it lies somewhere after From, up to To.
	From, To int
	// Note says why the step is a range: a drift, say, or a commit that was skipped.
	Note string
	// Command is one that explains the step.
	Command string
}

// trendGate is what counts as a step between stored results.
var trendGate = Gate{Threshold: 0.05}

// trendOf follows each benchmark through sources in the order given. It returns
// nil unless each has a commit, and not all the same one.
func trendOf(sources []*Source) *History {
	lacksCommit := slices.ContainsFunc(sources, func(s *Source) bool { return s.Commit == "" })
	if lacksCommit || !slices.ContainsFunc(sources, func(s *Source) bool { return s.Commit != sources[0].Commit }) {
		return nil
	}
	h := &History{Notes: []string{"The commits stand in the order given. A step is a significant change of more than 5% from the results before."}}
	ofSource := keysOfSources(sources)
	type identity struct {
		pkg, name, unit string
		config          results.Config
	}
	var tracks index[identity, trackBuilder]
	var steps []*Step
	for i, source := range sources {
		h.Commits = append(h.Commits, Commit{Hash: source.Commit})
		for _, b := range source.benchmarks {
			config := b.Config.Only(func(key string) bool { return !ofSource[key] })
			for _, unit := range b.Units {
				t := tracks.at(identity{b.Package, b.FullName(), unit, config}, func() trackBuilder {
					return trackBuilder{Track: &Track{Package: b.Package, Name: b.Name, Unit: unit, Config: config, Values: make([]*Estimate, len(sources))}}
				})
				if step := t.add(i, b); step != nil {
					steps = append(steps, step)
				}
			}
		}
	}
	// Every step of every track is one more chance of a false alarm, so they are judged together.
	all := &Comparison{Gate: trendGate}
	for _, step := range steps {
		all.Rows = append(all.Rows, step.Row)
	}
	all.decide()
	if slices.ContainsFunc(all.Rows, func(r *Row) bool { return r.Unjudged }) {
		h.Notes = append(h.Notes, "Some results have too few samples to show a step. Take at least 6 at each commit.")
	}
	severalProcs := slices.ContainsFunc(tracks.items, func(t *trackBuilder) bool { return t.latest.Procs != tracks.items[0].latest.Procs })
	severalConfigs := slices.ContainsFunc(tracks.items, func(t *trackBuilder) bool { return t.Config != tracks.items[0].Config })
	for _, t := range tracks.items {
		t.Steps = slices.DeleteFunc(t.Steps, func(s *Step) bool { return s.Verdict != Worse && s.Verdict != Better })
		if severalProcs {
			t.Name = t.latest.FullName()
		}
		if !severalConfigs {
			t.Config = results.Config{}
		}
		h.Tracks = append(h.Tracks, t.Track)
	}
	return h
}

type trackBuilder struct {
	*Track
	latest      *results.Benchmark
	latestIndex int
}

// add records the benchmark at a commit, and returns the change from the one before, yet to be judged.
func (t *trackBuilder) add(commit int, b *results.Benchmark) *Step {
	t.Values[commit] = new(withoutWideInterval(Mean(b.Samples[t.Unit])))
	before, from := t.latest, t.latestIndex
	t.latest, t.latestIndex = b, commit
	if before == nil {
		return nil
	}
	row := &Row{
		Package: b.Package, Name: b.Name, Benchmark: b.FullName(), Unit: t.Unit, Gated: true,
		Meaning: results.MeaningOf(t.Unit, b.File, before.File), Samples: SamplesOf(before, b, t.Unit),
	}
	row.measure(Alpha)
	step := &Step{Row: row, From: from, To: commit}
	t.Steps = append(t.Steps, step)
	return step
}
