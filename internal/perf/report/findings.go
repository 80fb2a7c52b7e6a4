package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/algolab/algolab/internal/perf/ordered"
	"github.com/algolab/algolab/internal/perf/rank"
)

// mostNamed is how many workloads a finding lists by name.
const mostNamed = 3

// headline says in a few words which implementation to use. It is empty if no rivals met.
func (g *group) headline() string {
	if len(g.Records) == 0 || g.followsCommits {
		return ""
	}
	best := g.Records[0]
	// Plain advice needs a lead in two contests of three.
	isClear := 3*best.Leads() >= 2*g.contests
	isConfirmed := len(best.Unconfirmed) <= len(best.Won)+len(best.Tied)
	switch {
	case !isConfirmed && isClear:
		return best.Implementation + " seems the fastest, unconfirmed"
	case !isConfirmed:
		return tooFewRounds + " to name a winner"
	case !isClear:
		return "it depends on the workload; " + best.Implementation + " is the best on the whole"
	case len(best.Won) == 0:
		return joinedWithAnd(best.Tied[0].Leaders()) + " tie"
	case g.Rivalry == rank.SourceRivals:
		return best.Implementation + " is the fastest"
	}
	return "use " + best.Implementation
}

// findings says in sentences who wins where, by how much, and where that changes.
func (g *group) findings() (sentences []string) {
	if g.followsCommits {
		return nil
	}
	for _, record := range g.Records {
		if len(record.Won)+len(record.Unconfirmed) > 0 {
			sentences = append(sentences, g.describeLeads(record)+" "+g.describeMargins(record))
		}
	}
	return slices.Concat(sentences, g.describeTies(), g.describeCrossovers())
}

func (g *group) describeLeads(record *rank.Record) string {
	var clauses []string
	if len(record.Won) > 0 {
		clauses = append(clauses, "wins "+g.share(record.Won))
	}
	if len(record.Unconfirmed) > 0 {
		clauses = append(clauses, "is the fastest, unconfirmed, in "+g.share(record.Unconfirmed))
	}
	if len(record.Tied) > 0 {
		clauses = append(clauses, fmt.Sprintf("ties for the lead in %d", len(record.Tied)))
	}
	return record.Implementation + " " + joinedWithAnd(clauses) + "."
}

// describeMargins covers every workload that the implementation leads, the tied ones too.
func (g *group) describeMargins(record *rank.Record) string {
	var margins, speedups []float64
	var closest []string
	for _, w := range slices.Concat(record.Won, record.Unconfirmed, record.Tied) {
		own, rival := w.Result(record.Implementation), w.Results[0]
		if rival == own {
			rival = w.Results[1]
		}
		margins = append(margins, rival.Ratio.Value/own.Ratio.Value)
		closest = append(closest, rival.Implementation)
		if own.Speedup != nil {
			speedups = append(speedups, own.Speedup.Value)
		}
	}
	rival := "its closest rival"
	if len(slices.Compact(closest)) == 1 {
		rival = closest[0]
	}
	sentence := fmt.Sprintf("There it is %s as fast as %s", ratioRange(slices.Min(margins), slices.Max(margins)), rival)
	if len(speedups) > 0 && rival != g.Base {
		sentence += fmt.Sprintf(", and %s as fast as %s", ratioRange(slices.Min(speedups), slices.Max(speedups)), g.Base)
	}
	return sentence + "."
}

// describeTies says between whom the ties are, the commonest first.
func (g *group) describeTies() []string {
	var ties ordered.Map[string, []*rank.Workload]
	for _, w := range g.Contests() {
		if w.Results[0].Standing == rank.Tied {
			ordered.Append(&ties, joinedWithAnd(slices.Sorted(slices.Values(w.Leaders()))), w)
		}
	}
	if len(ties.Keys) == 0 {
		return nil
	}
	slices.SortStableFunc(ties.Keys, func(a, b string) int { return cmp.Compare(len(ties.Get(b)), len(ties.Get(a))) })
	sentence := fmt.Sprintf("%s tie, within the noise, in %s", ties.Keys[0], g.share(ties.Get(ties.Keys[0])))
	for _, tied := range ties.Keys[1:] {
		sentence += fmt.Sprintf("; %s in %d", tied, len(ties.Get(tied)))
	}
	return []string{sentence + "."}
}

// describeCrossovers has one sentence for all the series in which the lead changes alike.
func (g *group) describeCrossovers() (sentences []string) {
	var changes ordered.Map[string, []string]
	for _, s := range g.Series {
		for _, c := range s.Crossovers {
			ordered.Append(&changes, fmt.Sprintf("%s overtakes %s between %s and %s", c.To, c.From, g.size(c.After), g.size(c.By)), g.seriesLabel(s))
		}
	}
	for _, change := range changes.Keys {
		if len(g.Series) > 1 {
			change += " (" + strings.Join(changes.Get(change), "; ") + ")"
		}
		sentences = append(sentences, change+".")
	}
	return sentences
}

func (g *group) share(workloads []*rank.Workload) string {
	if g.contests == 1 {
		return "the one workload"
	}
	text := fmt.Sprintf("%d of %d workloads", len(workloads), g.contests)
	if len(workloads) > mostNamed || len(workloads) == g.contests {
		return text
	}
	var names []string
	for _, w := range workloads {
		names = append(names, g.label(w))
	}
	return text + " (" + strings.Join(names, "; ") + ")"
}
