package verdict

import (
	"slices"

	"github.com/algolab/algolab/internal/perf/judge/results"
)

// A History is benchmarks over a run of commits, with the places where they changed.
type History struct {
	// Commits has the oldest first.
	Commits []Commit
	Series  []*Series
	// Notes are what a reader should know before trusting the steps.
	Notes []string
	// Warnings come from the comparisons, each once. Their names have no GOMAXPROCS suffix.
	Warnings []results.Note
}

// A Commit is one revision in a history.
type Commit struct {
	Hash, Subject string
	// Skipped says why the commit could not be measured, if it was tried.
	Skipped string
}

// A Series is one benchmark in one unit, over the commits.
type Series struct {
	Package, Name, Unit string
	// Config has the settings that tell the series from others of its name.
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
	// Ungated are the benchmark's other units that changed with it, but are no steps because the gate does not cover them.
	Ungated []*Row
}

// Changes returns a series' steps or, if it is not gated, its changes at the steps of the benchmark's other units.
func (h *History) Changes(series *Series) []*Step {
	changes := slices.Clone(series.Steps)
	for _, other := range h.Series {
		if other.Package != series.Package || other.Name != series.Name {
			continue
		}
		for _, step := range other.Steps {
			at := slices.IndexFunc(step.Ungated, func(row *Row) bool { return row.Unit == series.Unit })
			isKnown := slices.ContainsFunc(changes, func(known *Step) bool { return known.From == step.From && known.To == step.To })
			if at >= 0 && !isKnown {
				changes = append(changes, &Step{Row: step.Ungated[at], From: step.From, To: step.To, Note: step.Note})
			}
		}
	}
	slices.SortStableFunc(changes, func(a, b *Step) int { return a.To - b.To })
	return changes
}

// IsDistrusted reports whether the row is unsure because its benchmark does not measure what it seems to, which more samples will not mend.
func (r *Row) IsDistrusted() bool { return r.distrusted }

// JudgeSteps gives a verdict on each step from the samples in its row. Every
// step is one more chance of a false alarm, so they are judged together.
func JudgeSteps(steps []*Step, gate Gate) {
	all := &Comparison{Gate: gate}
	for _, step := range steps {
		step.Rule = gate.RuleFor(results.ID{Package: step.Package, Name: step.Name}, step.Unit)
		step.measure(Alpha)
		all.Rows = append(all.Rows, step.Row)
	}
	all.decide()
}
