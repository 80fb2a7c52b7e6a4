package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/algolab/algolab/internal/perf/judge/rank"
	"github.com/algolab/algolab/internal/perf/ordered"
)

// headline says in a few words which implementation to use. It is empty if no rivals met.
func (g *group) headline() string {
	if g.Advice == rank.NoAdvice || g.followsCommits {
		return ""
	}
	return g.recommendation(g.Records[0]) + g.caveat(g.Records[0])
}

// caveat stands beside a winner whose answers may be wrong.
func (g *group) caveat(best *rank.Record) string {
	switch unchecked, ran := g.Unchecked(best.Implementation); unchecked {
	case 0:
		return ""
	case ran:
		return " (answers not checked)"
	default:
		return " (answers not checked in " + counted(unchecked, "workload") + ")"
	}
}

func (g *group) recommendation(best *rank.Record) string {
	switch {
	case g.Advice == rank.NeedsMoreSamples:
		return best.Implementation + " seems the fastest, unconfirmed"
	case g.Advice == rank.DependsOnWorkload:
		return "it depends on the workload; " + best.Implementation + " is the best on the whole"
	case g.Advice == rank.UseAnyTied:
		return joinedWithAnd(g.Level()) + " tie"
	case g.Rivalry == rank.SourceRivals:
		return best.Implementation + " is the fastest"
	}
	if best.Missed > 0 {
		return "use " + best.Implementation + ", which did not run " + counted(best.Missed, "workload")
	}
	return "use " + best.Implementation
}

// findings are at most three sentences: what to use, what that gains, and where something else is faster.
func (g *group) findings() []string {
	if g.Advice == rank.NoAdvice || g.followsCommits {
		return nil
	}
	best := g.Records[0]
	sentences := []string{g.describeAdvice(best), g.describeGain(best), g.describeLosses(best)}
	return slices.DeleteFunc(sentences, func(sentence string) bool { return sentence == "" })
}

func (g *group) describeAdvice(best *rank.Record) string {
	name := best.Implementation
	var advice string
	switch {
	case g.Advice == rank.NeedsMoreSamples:
		advice = name + " seems the fastest, but it takes more samples to confirm that"
	case g.Advice == rank.DependsOnWorkload:
		advice = name + " is the best on the whole, but the fastest depends on the workload"
	case g.Advice == rank.UseAnyTied:
		advice = joinedWithAnd(g.Level()) + fmt.Sprintf(" tie on the whole, to within %.0f%%", 100*rank.TieMargin)
	case len(best.Won) == best.Ran && g.Rivalry == rank.SourceRivals:
		advice = name + " is the fastest" + share(best.Ran, best)
	case len(best.Won) == best.Ran:
		advice = "Use " + name + ": it is the fastest" + share(best.Ran, best)
	case g.Rivalry == rank.SourceRivals:
		advice = name + " is the fastest on the whole, and unbeaten" + share(best.Unbeaten(), best)
	default:
		advice = "Use " + name + ": it is the fastest on the whole, and unbeaten" + share(best.Unbeaten(), best)
	}
	if best.Missed > 0 {
		advice += "; " + name + " did not run " + counted(best.Missed, "workload")
	}
	return advice + g.caveat(best) + "."
}

// share says in how many of a record's workloads something holds, unless there is only one.
func share(count int, r *rank.Record) string {
	switch r.Workloads() {
	case 1:
		return ""
	case count:
		return " in every workload"
	}
	return fmt.Sprintf(" in %d of the %d workloads", count, r.Workloads())
}

// describeGain compares the best with the baseline or, if it is the baseline, with the next best.
// It is empty if no gain is known.
func (g *group) describeGain(best *rank.Record) string {
	other, role := g.Base, "the baseline"
	if best.Implementation == g.Base {
		other, role = g.Records[1].Implementation, "the next best"
	}
	var gains []float64
	isKnown := false
	for _, w := range g.Contests() {
		own, theirs := w.Result(best.Implementation), w.Result(other)
		if own == nil || theirs == nil || own.Standing == "" || theirs.Standing == "" {
			continue
		}
		gains = append(gains, theirs.Ratio.Value/own.Ratio.Value)
		isKnown = isKnown || theirs.Standing == rank.Slower
	}
	if !isKnown {
		return ""
	}
	typical, most := stat.GeometricMean(gains, nil), slices.Max(gains)
	switch {
	case typical <= 1:
		return ""
	case roughRatio(typical) == roughRatio(most):
		return fmt.Sprintf("%s is %s as fast as %s, %s.", best.Implementation, roughRatio(typical), other, role)
	}
	return fmt.Sprintf("%s is typically %s as fast as %s, %s, and at best %s.", best.Implementation, roughRatio(typical), other, role, roughRatio(most))
}

// describeLosses is empty if the best is never known to be slower.
func (g *group) describeLosses(best *rank.Record) string {
	var faster []string
	most := 1.0
	for _, w := range best.Lost {
		faster = append(faster, w.Results[0].Implementation)
		most = max(most, w.Result(best.Implementation).Ratio.Value)
	}
	switch len(best.Lost) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("%s is faster in one workload (%s), by %s.", faster[0], g.label(best.Lost[0]), roughRatio(most))
	}
	where := counted(len(best.Lost), "workload")
	if traits := g.sharedTraits(best.Lost); len(traits) > 0 {
		where += " (" + strings.Join(traits, ", ") + ")"
	}
	return fmt.Sprintf("%s is faster in %s, by up to %s.", joined(ordered.Distinct(faster), "or"), where, roughRatio(most))
}

// sharedTraits returns what some contests have in common, and the others do not all have: parts of their names, and a range of sizes.
func (g *group) sharedTraits(some []*rank.Workload) (traits []string) {
	all := g.Contests()
	for _, part := range some[0].Parts {
		lacksIt := func(w *rank.Workload) bool { return !slices.Contains(w.Parts, part) }
		if part != some[0].Along && !slices.ContainsFunc(some, lacksIt) && slices.ContainsFunc(all, lacksIt) {
			traits = append(traits, g.glossary.phrase(part))
		}
	}
	smallest, largest := slices.MinFunc(some, byPosition), slices.MaxFunc(some, byPosition)
	hasSmaller := slices.MinFunc(all, byPosition).Position < smallest.Position
	hasLarger := slices.MaxFunc(all, byPosition).Position > largest.Position
	key := keyWords(smallest.Along.Key)
	switch {
	case smallest.Position == rank.NoSize || !hasSmaller && !hasLarger:
		return traits
	case smallest.Position == largest.Position:
		return append(traits, g.size(smallest))
	case !hasSmaller:
		return append(traits, key+" up to "+largest.Along.Value)
	case !hasLarger:
		return append(traits, key+" from "+smallest.Along.Value)
	}
	return append(traits, key+" from "+smallest.Along.Value+" to "+largest.Along.Value)
}

func byPosition(a, b *rank.Workload) int { return cmp.Compare(a.Position, b.Position) }
