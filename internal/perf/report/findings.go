package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/algolab/algolab/internal/perf/units"
)

// mostNamed is how many workloads a finding lists by name.
const mostNamed = 4

// findings says in sentences who wins where, by how much, and where that changes.
func (g *Group) findings(sizeKey string) (sentences []string) {
	byWinner, contests := map[string][]*Workload{}, 0
	for _, w := range g.workloads() {
		if len(w.Results) > 1 {
			byWinner[w.winner()] = append(byWinner[w.winner()], w)
			contests++
		}
	}
	winners := slices.Clone(g.Implementations)
	slices.SortStableFunc(winners, func(a, b string) int { return len(byWinner[b]) - len(byWinner[a]) })
	for _, winner := range winners {
		if won := byWinner[winner]; len(won) > 0 {
			sentences = append(sentences, g.describeWins(winner, won, contests))
		}
	}
	if tied := byWinner[""]; len(tied) > 0 {
		sentences = append(sentences, fmt.Sprintf("The lead is a tie, within the noise, in %s.", share(tied, contests)))
	}
	for _, s := range g.Series {
		for _, c := range s.Crossovers {
			sentences = append(sentences, fmt.Sprintf("In %s the lead passes from %s to %s between %s=%s and %[4]s=%[6]s.",
				g.label(s.Name), c.From, c.To, sizeKey, formatSize(c.AfterSize), formatSize(c.BySize)))
		}
	}
	return sentences
}

func (g *Group) describeWins(winner string, won []*Workload, contests int) string {
	var margins, speedups []float64
	for _, w := range won {
		if margins = append(margins, w.Results[1].Ratio.Value); w.Results[0].Speedup != nil {
			speedups = append(speedups, w.Results[0].Speedup.Value)
		}
	}
	sentence := fmt.Sprintf("%s wins %s: %s as fast as the runner-up", winner, share(won, contests), span(margins))
	if len(speedups) > 0 && len(g.Implementations) > 2 {
		sentence += fmt.Sprintf(", and %s as fast as %s", span(speedups), g.Base)
	}
	return sentence + "."
}

func share(workloads []*Workload, contests int) string {
	if contests == 1 {
		return "the one workload"
	}
	text := fmt.Sprintf("%d of %d workloads", len(workloads), contests)
	if len(workloads) > mostNamed || len(workloads) == contests {
		return text
	}
	var names []string
	for _, w := range workloads {
		names = append(names, w.Name)
	}
	return text + " (" + strings.Join(names, ", ") + ")"
}

func span(ratios []float64) string {
	low, high := units.Ratio(slices.Min(ratios)), units.Ratio(slices.Max(ratios))
	if low == high {
		return low
	}
	return low + " to " + high
}

func formatSize(size float64) string { return strconv.FormatFloat(size, 'f', -1, 64) }

// label names a series or a workload, which may have no parts of its own.
func (g *Group) label(name string) string {
	if name == "" {
		return g.Name
	}
	return name
}
