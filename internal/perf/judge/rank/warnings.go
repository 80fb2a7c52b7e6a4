package rank

import (
	"fmt"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/judge/results"
	"github.com/algolab/algolab/internal/perf/judge/verdict"
	"github.com/algolab/algolab/internal/perf/ordered"
)

// noisySpread is the typical spread of samples above which a machine is called noisy.
const noisySpread = 0.10

func (r *Ranking) addWarnings() {
	for _, warning := range []string{r.sourcesWarning(), r.clocksWarning(), r.configWarning(), r.rivalsWarning(), r.samplesWarning()} {
		if warning != "" {
			r.Warnings = append(r.Warnings, warning)
		}
	}
}

func (r *Ranking) sourcesWarning() string {
	unpaired := func(g *Group) bool {
		return g.Rivalry == SourceRivals && slices.ContainsFunc(g.Contests(), func(w *Workload) bool { return !w.Paired })
	}
	switch {
	case slices.ContainsFunc(r.Sources, func(s *Source) bool { return s.Config.Machine() != r.Sources[0].Config.Machine() }):
		return "The files come from different machines, so a difference may be the machine's. They are shown side by side, not pooled."
	case slices.ContainsFunc(r.Groups, unpaired):
		return "The runs are shown side by side, not pooled. They were not interleaved, so the machine may have drifted between them. lab diff measures two revisions in turns."
	}
	return ""
}

func (r *Ranking) clocksWarning() string {
	for _, g := range r.Groups {
		for _, w := range g.Workloads() {
			if slices.ContainsFunc(w.Timed(), func(r *Result) bool { return !results.SameClock(r.Source, w.Results[0].Source) }) {
				return results.MixedClocks
			}
		}
	}
	return ""
}

func (r *Ranking) configWarning() string {
	setups := map[Setup]bool{}
	for _, g := range r.Groups {
		setups[g.Setup] = true
	}
	if len(setups) < 2 {
		return ""
	}
	return fmt.Sprintf("The results come from %d different machines or builds. They are shown apart, not pooled.", len(setups))
}

// rivalsWarning says which flag names the rivals, where the names do not.
func (r *Ranking) rivalsWarning() string {
	open := slices.DeleteFunc(slices.Clone(r.Groups), func(g *Group) bool { return len(g.rivalFlags) == 0 })
	if len(open) > 0 {
		example := open[max(0, slices.IndexFunc(open, func(g *Group) bool { return g.Rivalry == GuessedRivals }))]
		subject := example.Name
		if len(open) > 1 {
			subject += fmt.Sprintf(", and of %d more,", len(open)-1)
		}
		return fmt.Sprintf("The sub-benchmarks of %s may be rivals or different inputs, so no winner is named. If they are rivals, give %s.",
			subject, strings.Join(example.rivalFlags, " or "))
	}
	hasRivals := slices.ContainsFunc(r.Groups, func(g *Group) bool { return g.Rivalry != NoRivals })
	if !hasRivals && slices.ContainsFunc(r.Groups, func(g *Group) bool { return g.Name != r.Groups[0].Name }) {
		return "No name has an impl= key, so no winner is named. If the Benchmark functions are rivals, give -impl-level 0."
	}
	return ""
}

// noiseRemark is added to the warning about unconfirmed workloads. If all are confirmed, the noise did no harm.
func (r *Ranking) noiseRemark() string {
	var spreads []float64
	for _, g := range r.Groups {
		for _, w := range g.Workloads() {
			for _, result := range w.Timed() {
				if times := result.Source.Samples[results.Time]; len(times) > 1 {
					spreads = append(spreads, verdict.Spread(times))
				}
			}
		}
	}
	if len(spreads) == 0 || !(median(spreads) > noisySpread) {
		return ""
	}
	return fmt.Sprintf(" The machine was noisy: a typical benchmark varied by %.0f%% between samples. Close other programs.", 100*median(spreads))
}

func (r *Ranking) samplesWarning() string {
	unconfirmed := 0
	for _, g := range r.Groups {
		for _, w := range g.Contests() {
			if slices.ContainsFunc(w.Results, func(r *Result) bool { return r.Standing == SeemsSlower }) {
				unconfirmed++
			}
		}
	}
	if unconfirmed == 0 {
		return ""
	}
	return fmt.Sprintf("Too few rounds: the ranking is unconfirmed in %d of the workloads. Take more samples, at least 6, with go test -count or lab bench -time.", unconfirmed) + r.noiseRemark()
}

// notedWarnings has a line for each different thing that the lab noted of a file's benchmarks.
func notedWarnings(file *results.File) (warnings []string) {
	var names ordered.Map[results.Note, []string]
	for _, note := range file.Notes {
		if note.Kind.IsWarning() || note.Kind == results.Unmeasured {
			ordered.Append(&names, results.Note{Kind: note.Kind, Text: note.Text}, note.Name)
		}
	}
	for _, note := range names.Keys {
		all := names.Get(note)
		subject := all[0]
		if len(all) > 1 {
			subject += fmt.Sprintf(" and %d more", len(all)-1)
		}
		warnings = append(warnings, strings.Trim(fmt.Sprintf("%s: %s: %s", subject, note.Kind, note.Text), ": "))
	}
	return warnings
}
